//! A chain of typestate calls that hands data along and has a guard in the middle.

use super::player;
use crate::events::drawn;
use crate::race::{Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};

fsm_core::state_machine! {
    machine Upload(sent: &mut u64) {
        events { Connect(token: u32), Login(attempt: u32), Write(bytes: u32), Close }

        state Offline { on Connect(token) => Greeting { token } }
        state Greeting {
            token: u32,
            on Login(attempt) if attempt == *token => Ready { token },
            on Close => Offline,
        }
        state Ready {
            token: u32,
            written: u32 = 0,
            on Write(bytes) do { *written += bytes }
            on Close do { *sent += u64::from(*written ^ *token) } => Offline,
        }
    }
}

struct Offline;

struct Greeting {
    token: u32,
}

struct Ready {
    token: u32,
    written: u32,
}

impl Offline {
    fn connect(self, token: u32) -> Greeting {
        Greeting { token }
    }
}

impl Greeting {
    fn login(self, attempt: u32) -> Result<Ready, Self> {
        if attempt == self.token { Ok(Ready { token: self.token, written: 0 }) } else { Err(self) }
    }

    fn close(self) -> Offline {
        Offline
    }
}

impl Ready {
    fn write(&mut self, bytes: u32) {
        self.written += bytes;
    }

    fn close(self, sent: &mut u64) -> Offline {
        *sent += u64::from(self.written ^ self.token);
        Offline
    }
}

/// The token, the attempt at it, and the size of each write.
type Session = (u32, u32, u32);

fn ours(sent: &mut u64, (token, attempt, bytes): Session) {
    let _ = match Upload::start(sent).connect(token, sent).login(attempt, sent) {
        Ok(mut ready) => {
            ready.write(bytes, sent);
            ready.write(bytes, sent);
            ready.close(sent)
        }
        Err(refused) => refused.state.close(sent),
    };
}

fn by_hand(sent: &mut u64, (token, attempt, bytes): Session) {
    let _ = match Offline.connect(token).login(attempt) {
        Ok(mut ready) => {
            ready.write(bytes);
            ready.write(bytes);
            ready.close(sent)
        }
        Err(greeting) => greeting.close(),
    };
}

pub fn row(effort: Effort) -> Row {
    let sessions = drawn(effort, |rng| (rng.u32(..2), rng.u32(..2), rng.u32(..1000)));
    let contenders = vec![
        player(OURS, &sessions, 0, ours, |&sent| sent),
        player(BY_HAND, &sessions, 0, by_hand, |&sent| sent),
    ];
    let figures = race(effort.rounds(), sessions.len(), contenders);
    Row::new("Typestate chain", "ns per chain", figures, &[Target::WithinPercent(5.0)])
}
