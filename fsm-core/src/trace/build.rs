//! How generated code makes the types that users can only read.

pub use super::Kind::*;
pub use super::{Arm, Declaration, Step, Traced};

use super::Kind;
use crate::Cause;
use crate::queue::Sender;

/// What becomes of an event that nothing takes. One that was waiting goes on waiting.
#[inline]
pub fn fate(sender: Sender) -> Option<Kind> {
    match sender {
        Sender::Caller => Some(Refused),
        Sender::Raised => Some(Dropped),
        Sender::Deferred => None,
    }
}

#[inline]
pub fn step<S>(kind: Kind, state: S, cause: Cause) -> Step<S> {
    Step { kind, state: Some(state), cause, arm: None }
}

#[inline]
pub fn tried<S: Traced>(kind: Kind, state: Option<S>, cause: Cause, arm: usize) -> Step<S> {
    Step { kind, state, cause, arm: S::DECLARATION.arms.get(arm) }
}

pub const fn arm(
    index: usize,
    text: &'static str,
    (file, line): (&'static str, u32),
    (has_pattern, has_guard): (bool, bool),
) -> Arm {
    Arm { index, text, file, line, has_pattern, has_guard }
}

pub const fn declaration(
    name: &'static str,
    file: &'static str,
    fingerprint: u64,
    arms: &'static [Arm],
) -> Declaration {
    Declaration { name, file, fingerprint, arms }
}
