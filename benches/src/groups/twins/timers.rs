//! A machine that has only timers, and what it pays to keep the time that an error would hold back.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use std::time::Duration;

const BEAT: u64 = 100_000_000;
const UP: u64 = 3_000_000_000;
const DOWN: u64 = 1_000_000_000;

fsm_core::state_machine! {
    machine Fallible(beats: &mut u64) {
        type Error = &'static str;

        state Up {
            every 100ms do { *beats = beats.checked_add(1).ok_or("too many beats")? }
            after 3s => Down,
        }
        state Down { after 1s => Up }
    }

    machine Infallible(beats: &mut u64) {
        state Up {
            every 100ms do { *beats += 1 }
            after 3s => Down,
        }
        state Down { after 1s => Up }
    }
}

/// Each number is the nanoseconds that a timer has left.
enum ByHand {
    Up { beat: u64, left: u64 },
    Down { left: u64 },
}

impl ByHand {
    #[inline(always)]
    fn update(&mut self, dt: Duration, beats: &mut u64) {
        let mut dt = dt.as_nanos() as u64;
        loop {
            match self {
                Self::Up { beat, left } if dt < (*beat).min(*left) => {
                    (*beat, *left) = (*beat - dt, *left - dt);
                    return;
                }
                Self::Up { beat, left } if *beat <= *left => {
                    (dt, *left, *beat) = (dt - *beat, *left - *beat, BEAT);
                    *beats += 1;
                }
                Self::Up { left, .. } => (dt, *self) = (dt - *left, Self::Down { left: DOWN }),
                Self::Down { left } if dt < *left => {
                    *left -= dt;
                    return;
                }
                Self::Down { left } => {
                    (dt, *self) = (dt - *left, Self::Up { beat: BEAT, left: UP })
                }
            }
        }
    }
}

pub fn rows(effort: Effort) -> [Row; 2] {
    let frames = drawn(effort, |rng| Duration::from_micros(rng.u64(15_000..18_000)));
    let infallible = |name| {
        player(
            name,
            &frames,
            (Infallible::new(&mut 0), 0),
            #[inline(always)]
            |(machine, beats), dt| machine.update(dt, beats),
            |(machine, beats)| (machine.is(InfallibleState::Up), *beats),
        )
    };
    let fallible = player(
        OURS,
        &frames,
        (Fallible::new(&mut 0), 0),
        #[inline(always)]
        |(machine, beats), dt| _ = machine.update(dt, beats),
        |(machine, beats)| (machine.is(FallibleState::Up), *beats),
    );
    let by_hand = player(
        BY_HAND,
        &frames,
        (ByHand::Up { beat: BEAT, left: UP }, 0),
        #[inline(always)]
        |(machine, beats), dt| machine.update(dt, beats),
        |(machine, beats)| (matches!(machine, ByHand::Up { .. }), *beats),
    );
    let row = |work, contenders, targets: &[Target]| {
        Row::new(work, "ns per update", race(effort.rounds(), frames.len(), contenders), targets)
    };
    [
        row("Only timers", vec![infallible(OURS), by_hand], &[Target::WithinPercent(5.0)]),
        row("The same, with arms that can fail", vec![fallible, infallible("with no error")], &[]),
    ]
}
