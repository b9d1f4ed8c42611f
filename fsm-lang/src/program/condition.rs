//! What ops ask about the machine and the call.

use super::{Mark, Operand, Var};
use crate::model::{ArmId, Machine, StateId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Condition {
    Always,
    Never,
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    /// `state` is active in `region`, which is known to be.
    Active {
        region: StateId,
        state: StateId,
    },
    /// This interrupt, whose group is active, is paused under another.
    Paused(StateId),
    /// This active interrupt has paused something. One that `in_*` or a save gives may not have.
    HasPaused(StateId),
    /// Deferred events are waiting.
    HasWaiting,
    /// The queue has room for an event from [`super::Local::Sender`].
    Admits,
    Is(Var, Operand),
    Marked(Mark),
    /// The settling's budget for choices is not spent.
    MayChoose,
    /// A save lacked the timer, and its length needs the context.
    Unarmed(ArmId),
    Frame(FrameTest),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FrameTest {
    /// No time has passed in it yet.
    IsOpening,
    /// It is opening, or is not one of `run`, where awaits would keep it from ending.
    CanRewind,
    /// A timer that it has measured is owed time.
    IsBehind,
    /// It is opening, or has time left.
    RunsHooks,
    /// It has reached a timer.
    IsDue,
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }
}

impl Condition {
    pub fn known(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts.into_iter().collect(), &Self::Always, Self::All)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts.into_iter().collect(), &Self::Never, Self::Any)
    }

    fn join(mut parts: Vec<Self>, neutral: &Self, several: fn(Vec<Self>) -> Self) -> Self {
        let decisive = !neutral.clone();
        parts.retain(|part| part != neutral);
        match parts.len() {
            _ if parts.contains(&decisive) => decisive,
            0 | 1 => parts.pop().unwrap_or_else(|| neutral.clone()),
            _ => several(parts),
        }
    }

    /// Whether `state` is active, given that `known` is.
    pub fn active(machine: &Machine, known: StateId, state: StateId) -> Self {
        let meeting = machine.common_ancestor(known, state);
        let region = match machine.is_parallel(meeting) {
            _ if meeting == state => return Self::Always,
            true => machine.child_holding(meeting, state),
            false if meeting == known => machine.region_of(known),
            false => return Self::Never,
        };
        if region == state { Self::Always } else { Self::Active { region, state } }
    }

    /// The condition with each simple part replaced.
    pub fn map(&self, replace: &dyn Fn(&Self) -> Self) -> Self {
        match self {
            Self::Not(inner) => !inner.map(replace),
            Self::All(parts) => Self::all(parts.iter().map(|part| part.map(replace))),
            Self::Any(parts) => Self::any(parts.iter().map(|part| part.map(replace))),
            simple => replace(simple),
        }
    }

    pub fn simple_parts(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => inner.simple_parts(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::simple_parts).collect()
            }
            simple => vec![simple],
        }
    }
}
