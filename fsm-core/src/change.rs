//! What a `changed` hook is told.

use core::fmt;

/// A change of state, given to `changed` hooks. `S` is the machine's enum of state ids.
///
/// Inside a parallel state, `from` and `to` are leaves of the region that changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Change<S> {
    /// The leaf that was left or paused: `None` when the machine starts.
    pub from: Option<S>,
    /// The leaf that is now active.
    pub to: S,
    /// What set the transition off.
    pub cause: Cause,
}

#[inline]
pub fn changed<S>(from: S, to: S, cause: Cause) -> Change<S> {
    Change { from: Some(from), to, cause }
}

#[inline]
pub fn started<S>(to: S) -> Change<S> {
    Change { from: None, to, cause: Cause::Start }
}

/// What set a transition off. It displays as the event's name, or as the arm's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cause {
    /// The machine started.
    Start,
    /// The event of this name, whether sent, raised or deferred.
    Event(&'static str),
    /// A `when` arm.
    When,
    /// An `after` timer.
    After,
    /// An `every` timer.
    Every,
    /// A `done` arm.
    Done,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Start => "start",
            Self::Event(name) => name,
            Self::When => "when",
            Self::After => "after",
            Self::Every => "every",
            Self::Done => "done",
        })
    }
}
