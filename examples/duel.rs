//! Two fighters wait, attack and wait again. A hit makes one flinch.
//!
//! It shows machines that talk through their context, and that an arm which stays runs no hook and
//! restarts no timer.
//!
//! ```text
//! cargo run --example duel
//! ```

use std::time::Duration;

use fsm_core::state_machine;

state_machine! {
    machine Fighter(me: &mut Body) {
        events { Hit }

        state Ready {
            on Hit => Flinch,

            state Wait {
                enter { me.clips.push("waits") }
                after 2s => Attack,
            }
            state Attack {
                enter {
                    me.clips.push("attacks");
                    me.striking = true
                }
                after 400ms => Wait,
            }
        }
        state Flinch {
            enter { me.clips.push("flinches") }
            // `=> Flinch` would start the flinch again, and quick hits could hold a fighter in it.
            on Hit => stay,
            after 300ms => Wait,
        }
    }
}

#[derive(Default)]
struct Body {
    /// Animations waiting to be shown.
    clips: Vec<&'static str>,
    /// A blow is on its way to the opponent.
    striking: bool,
}

fn main() {
    let frame = Duration::from_millis(100);
    let mut duellists = ["knight", "bandit"].map(|name| {
        let mut body = Body::default();
        (name, Fighter::new(&mut body), body)
    });
    // A head start, so that they do not strike as one.
    let (_, knight, body) = &mut duellists[0];
    knight.update(Duration::from_secs(1), body);

    for number in 0..80 {
        for (name, fighter, body) in &mut duellists {
            for clip in body.clips.drain(..) {
                println!("{:.1}s  the {name} {clip}", (frame * number).as_secs_f32());
            }
            fighter.update(frame, body);
        }
        for (attacker, defender) in [(0, 1), (1, 0)] {
            if std::mem::take(&mut duellists[attacker].2.striking) {
                let (_, fighter, body) = &mut duellists[defender];
                fighter.handle(FighterEvent::Hit, body).expect("every state takes a hit");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FighterState::{Attack, Flinch, Wait};
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn waits_attacks_and_waits_again() {
        let body = &mut Body::default();
        let mut fighter = Fighter::new(body);
        for (dt, state) in [(1999, Wait), (1, Attack), (399, Attack), (1, Wait), (2000, Attack)] {
            fighter.update(ms(dt), body);
            assert_eq!(fighter.state(), state);
        }
        assert_eq!(body.clips, ["waits", "attacks", "waits", "attacks"]);
    }

    #[test]
    fn a_second_hit_runs_no_hook_and_restarts_no_timer() {
        let body = &mut Body::default();
        let mut fighter = Fighter::new(body);
        fighter.update(ms(1500), body);
        for left in [300, 200, 100] {
            fighter.handle(FighterEvent::Hit, body).unwrap();
            assert_eq!((fighter.state(), fighter.next_deadline()), (Flinch, Some(ms(left))));
            fighter.update(ms(100), body);
        }
        assert_eq!((fighter.state(), fighter.next_deadline()), (Wait, Some(ms(2000))));
        assert_eq!(body.clips, ["waits", "flinches", "waits"]);
    }
}
