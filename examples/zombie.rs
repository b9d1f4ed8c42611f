//! A zombie idles, chases or attacks by its distance from the player.
//!
//! It shows `every`, to think twice a second whatever the frame rate, a `match` target that may
//! `stay`, and a flag kept right by `enter` and `exit`.
//!
//! ```text
//! cargo run --example zombie
//! ```

use std::time::Duration;

use fsm_core::state_machine;

const SIGHT: f32 = 6.0;
const REACH: f32 = 1.0;
const SPEED: f32 = 2.0;

state_machine! {
    machine Zombie(me: &mut Body, player: f32) {
        state Idle { every 0.5s if me.distance(player) <= SIGHT => Chase }
        state Chase {
            enter { me.chasing = true }
            exit { me.chasing = false }
            update(dt) { me.shamble_toward(player, dt) }
            every 0.5s => match me.distance(player) {
                ..=REACH => Attack,
                ..=SIGHT => stay,
                _ => Idle,
            }
        }
        state Attack {
            every 0.5s if me.distance(player) > REACH => Chase,
            every 0.5s do { me.bites += 1 }
        }
    }
}

#[derive(Default)]
struct Body {
    x: f32,
    chasing: bool,
    bites: u32,
}

impl Body {
    fn distance(&self, to: f32) -> f32 {
        (to - self.x).abs()
    }

    fn shamble_toward(&mut self, goal: f32, dt: Duration) {
        let step = SPEED * dt.as_secs_f32();
        self.x += (goal - self.x).clamp(-step, step);
    }
}

/// Where the player stands: out of sight, then near, then far away.
fn player_at(time: Duration) -> f32 {
    match time.as_millis() {
        ..700 => 10.0,
        700..3700 => 3.5,
        _ => 30.0,
    }
}

/// Plays five seconds, and reports each change of state with its time.
fn play(frame: Duration, mut report: impl FnMut(Duration, ZombieState, &Body)) {
    let (mut now, mut body) = (Duration::ZERO, Body::default());
    let mut zombie = Zombie::new(&mut body, player_at(now));
    while now < Duration::from_secs(5) {
        now += frame;
        let before = zombie.state();
        zombie.update(frame, &mut body, player_at(now));
        if zombie.state() != before {
            report(now, zombie.state(), &body);
        }
    }
}

fn main() {
    play(Duration::from_millis(20), |now, state, Body { x, chasing, bites }| {
        println!(
            "{:.1}s  {:<6}  at {x:.1}, chasing: {chasing}, bites: {bites}",
            now.as_secs_f32(),
            state.name()
        );
    });
}

#[cfg(test)]
mod tests {
    use super::ZombieState::{Attack, Chase, Idle};
    use super::*;

    #[test]
    fn thinks_twice_a_second_at_any_frame_rate() {
        for frame in [1, 20, 250] {
            let mut seen = Vec::new();
            play(Duration::from_millis(frame), |now, state, body| {
                seen.push((now.as_millis(), state, body.chasing, body.bites));
            });
            let expected = [
                (1000, Chase, true, 0),
                (2500, Attack, false, 0),
                (4000, Chase, true, 2),
                (4500, Idle, false, 2),
            ];
            assert_eq!(seen, expected, "with frames of {frame} ms");
        }
    }
}
