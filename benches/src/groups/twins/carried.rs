//! A large field of the machine's, which every leaf's struct holds. By hand it sits beside the enum.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use FramerEvent::{Byte, End, Start};

fsm_core::state_machine! {
    machine Framer {
        #[derive(Clone, Copy)]
        events { Start, Byte(byte: u8), End }
        buffer: [u8; 256] = [0; 256],

        state Waiting { on Start => Header }
        state Header { on Byte(byte) => Payload { at: byte, sum: 0 } }
        state Payload {
            at: u8,
            sum: u64,
            on Byte(byte) do { *sum += u64::from(byte); buffer[usize::from(*at)] ^= byte }
            on End => Trailer { check: *sum as u16 },
        }
        state Trailer { check: u16, on Byte(byte) do { buffer[usize::from(byte)] ^= *check as u8 } => Waiting }
    }
}

struct ByHand {
    buffer: [u8; 256],
    stage: Stage,
}

enum Stage {
    Waiting,
    Header,
    Payload { at: u8, sum: u64 },
    Trailer { check: u16 },
}

impl ByHand {
    #[inline(always)]
    fn handle(&mut self, event: FramerEvent) -> Result<(), FramerEvent> {
        match (&mut self.stage, event) {
            (Stage::Waiting, Start) => self.stage = Stage::Header,
            (Stage::Header, Byte(byte)) => self.stage = Stage::Payload { at: byte, sum: 0 },
            (Stage::Payload { at, sum }, Byte(byte)) => {
                *sum += u64::from(byte);
                self.buffer[usize::from(*at)] ^= byte;
            }
            (Stage::Payload { sum, .. }, End) => self.stage = Stage::Trailer { check: *sum as u16 },
            (Stage::Trailer { check }, Byte(byte)) => {
                self.buffer[usize::from(byte)] ^= *check as u8;
                self.stage = Stage::Waiting;
            }
            _ => return Err(event),
        }
        Ok(())
    }
}

pub fn row(effort: Effort) -> Row {
    let frames =
        drawn(effort, |rng| [Start, Byte(rng.u8(..)), Byte(rng.u8(..)), End, Byte(rng.u8(..))]);
    let events = frames[..frames.len() / 5].as_flattened();
    let ours = player(
        OURS,
        events,
        Framer::new(),
        #[inline(always)]
        |machine, event| _ = machine.handle(event),
        |machine| match machine {
            Framer::Waiting(waiting) => Some(waiting.buffer),
            _ => None,
        },
    );
    let by_hand = player(
        BY_HAND,
        events,
        ByHand { buffer: [0; 256], stage: Stage::Waiting },
        #[inline(always)]
        |machine, event| _ = machine.handle(event),
        |machine| matches!(machine.stage, Stage::Waiting).then_some(machine.buffer),
    );
    let figures = race(effort.rounds(), events.len(), vec![ours, by_hand]);
    Row::new("256 bytes kept across states", "ns per event", figures, &[Target::WithinPercent(5.0)])
}
