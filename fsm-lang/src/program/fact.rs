//! What the `trace` hook is told.

use super::{Layout, Reason, UserCode};
use crate::model::{ArmId, EventId, StateId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    Arm(FactKind, ArmId, Reason),
    /// Its cause is [`super::Local::Cause`].
    State(FactKind, StateId),
    Event(FactKind, EventId),
    /// Nothing took the event, and [`super::Local::Sender`] decides what becomes of it.
    Untaken(EventId),
    /// An error drops each raised event that is pending.
    Pending,
    /// An error defers the event of an [`super::Op::Hold`].
    Held,
}

impl Fact {
    /// [`Self::Untaken`], or a refusal if only the caller can send events.
    pub fn untaken(code: &UserCode, layout: &Layout, event: EventId) -> Self {
        let has_queues = code.can_raise || !layout.deferred_events.is_empty();
        if has_queues { Self::Untaken(event) } else { Self::Event(FactKind::Refused, event) }
    }
}

/// Named as in `fsm_core::trace::Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FactKind {
    Taken,
    Passed,
    Failed,
    Entered,
    Left,
    Paused,
    Resumed,
    Refused,
    Deferred,
}
