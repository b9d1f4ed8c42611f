//! What timers pay for keeping the time that an error would hold back.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{OURS, Row};
use std::time::Duration;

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

pub fn row(effort: Effort) -> Row {
    let frames = drawn(effort, |rng| Duration::from_micros(rng.u64(15_000..18_000)));
    let ours = player(
        OURS,
        &frames,
        (Fallible::new(&mut 0), 0),
        #[inline(always)]
        |(machine, beats), dt| _ = machine.update(dt, beats),
        |(machine, beats)| (machine.next_deadline(), *beats),
    );
    let twin = player(
        "with no error",
        &frames,
        (Infallible::new(&mut 0), 0),
        #[inline(always)]
        |(machine, beats), dt| machine.update(dt, beats),
        |(machine, beats)| (machine.next_deadline(), *beats),
    );
    let figures = race(effort.rounds(), frames.len(), vec![ours, twin]);
    Row::new("Timers whose arms can fail", "ns per update", figures, &[])
}
