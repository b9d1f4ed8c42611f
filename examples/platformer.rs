//! A platformer's hero, who moves and fights at once.
//!
//! It shows parallel regions, `in` to ask about another region, and `raise`. Short timers make the
//! controls forgiving: coyote time, a buffered jump and a combo window.
//!
//! ```text
//! cargo run --example platformer
//! ```

use std::time::Duration;

use fsm_core::state_machine;

state_machine! {
    machine Hero(body: &mut impl Body) {
        events { Jump, Attack }

        changed(change) { body.animate(change.to) }

        parallel state Playing {
            state Movement {
                state Footing {
                    on Jump do { body.jump() } => Airborne,

                    state Ground { when !body.on_ground() => Coyote }
                    /// Just past the edge, where a late jump still counts.
                    state Coyote {
                        when body.on_ground() => Ground,
                        after 100ms => Airborne,
                    }
                }
                state Air {
                    on Jump => Buffered,

                    state Airborne { when body.on_ground() => Ground }
                    /// Jump came a little early, and will count on landing.
                    state Buffered {
                        when body.on_ground() raise Jump => Ground,
                        after 150ms => Airborne,
                    }
                }
            }
            state Weapon {
                state Ready { on Attack => Swing { combo: 1 } }
                state Swing {
                    combo: u8,
                    enter { body.strike(*combo) }
                    after 200ms => match *combo {
                        3 => Ready,
                        _ => Window { combo },
                    }
                }
                /// Another attack now, with both feet on the ground, carries the combo on.
                state Window {
                    combo: u8,
                    on Attack in Ground => Swing { combo: *combo + 1 },
                    on Attack => Swing { combo: 1 },
                    after 300ms => Ready,
                }
            }
        }
    }
}

trait Body {
    fn on_ground(&self) -> bool;
    fn jump(&mut self);
    fn strike(&mut self, combo: u8);
    fn animate(&mut self, _clip: HeroState) {}
}

/// Runs to the right, off a ledge that ends at 2.
struct Runner {
    millis: u32,
    x: f32,
    y: f32,
    climb: f32,
}

impl Runner {
    fn floor(&self) -> f32 {
        if self.x < 2.0 { 1.0 } else { 0.0 }
    }

    fn advance(&mut self, dt: f32) {
        self.x += 4.0 * dt;
        self.climb -= 20.0 * dt;
        self.y += self.climb * dt;
        if self.on_ground() {
            (self.y, self.climb) = (self.floor(), 0.0);
        }
    }
}

impl Body for Runner {
    fn on_ground(&self) -> bool {
        self.y <= self.floor() && self.climb <= 0.0
    }

    fn jump(&mut self) {
        self.climb = 6.0;
    }

    fn strike(&mut self, combo: u8) {
        println!("{:>4} ms    strike {combo} lands", self.millis);
    }

    fn animate(&mut self, clip: HeroState) {
        println!("{:>4} ms    -> {clip}", self.millis);
    }
}

fn main() {
    use HeroEvent::{Attack, Jump};
    let frame = Duration::from_millis(10);
    let mut keys =
        [(560, Jump), (800, Attack), (1220, Jump), (2000, Attack), (2300, Attack), (2600, Attack)]
            .into_iter()
            .peekable();

    let mut runner = Runner { millis: 0, x: 0.0, y: 1.0, climb: 0.0 };
    let mut hero = Hero::new(&mut runner);
    for millis in (0..3000).step_by(10) {
        if let Some((_, key)) = keys.next_if(|(time, _)| *time == millis) {
            println!("{millis:>4} ms  {} pressed", key.name());
            // An attack in mid-swing is refused, which is what the game wants.
            let _ = hero.handle(key, &mut runner);
        }
        runner.millis += 10;
        runner.advance(frame.as_secs_f32());
        hero.update(frame, &mut runner);
    }
}

#[cfg(test)]
mod tests {
    use super::HeroEvent::{Attack, Jump};
    use super::HeroState::{Airborne, Buffered, Coyote, Ground, Ready, Swing, Window};
    use super::*;

    #[derive(Default)]
    struct Mock {
        aloft: bool,
        jumps: u32,
        strikes: Vec<u8>,
    }

    impl Body for Mock {
        fn on_ground(&self) -> bool {
            !self.aloft
        }

        fn jump(&mut self) {
            self.aloft = true;
            self.jumps += 1;
        }

        fn strike(&mut self, combo: u8) {
            self.strikes.push(combo);
        }
    }

    fn start() -> (Hero, Mock) {
        let mut body = Mock::default();
        (Hero::new(&mut body), body)
    }

    #[test]
    fn a_jump_counts_for_100_ms_past_the_edge() {
        for (late, state, jumps) in [(99, Coyote, 1), (100, Airborne, 0)] {
            let (mut hero, mut body) = start();
            body.aloft = true;
            hero.update(Duration::from_millis(late), &mut body);
            assert!(hero.is(state));
            hero.handle(Jump, &mut body).unwrap();
            assert_eq!(body.jumps, jumps);
        }
    }

    #[test]
    fn a_jump_counts_for_150_ms_before_landing() {
        for (early, landed, jumps) in [(149, Airborne, 2), (150, Ground, 1)] {
            let (mut hero, mut body) = start();
            hero.handle(Jump, &mut body).unwrap();
            hero.handle(Jump, &mut body).unwrap();
            assert!(hero.is(Buffered));
            hero.update(Duration::from_millis(early), &mut body);
            body.aloft = false;
            hero.update(Duration::ZERO, &mut body);
            assert!(hero.is(landed));
            assert_eq!(body.jumps, jumps);
        }
    }

    #[test]
    fn a_combo_is_three_attacks_each_within_its_window() {
        let (mut hero, mut body) = start();
        for (wait, state) in
            [(200, Window), (499, Window), (200, Ready), (500, Ready), (199, Swing)]
        {
            hero.handle(Attack, &mut body).unwrap();
            hero.update(Duration::from_millis(wait), &mut body);
            assert!(hero.is(state));
        }
        assert!(hero.handle(Attack, &mut body).is_err());
        assert_eq!(body.strikes, [1, 2, 3, 1, 1]);
    }

    #[test]
    fn a_jump_does_not_stop_a_swing_but_breaks_the_combo() {
        let (mut hero, mut body) = start();
        hero.handle(Attack, &mut body).unwrap();
        hero.handle(Jump, &mut body).unwrap();
        assert!(hero.is(Airborne) && hero.is(Swing));
        hero.update(Duration::from_millis(200), &mut body);
        hero.handle(Attack, &mut body).unwrap();
        assert_eq!(body.strikes, [1, 1]);
    }
}
