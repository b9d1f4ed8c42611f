//! What a `trace(step) { .. }` hook is told: one [`Step`] for each thing that happens in a machine.
//!
//! [Tracing](crate::manual::tracing) has examples.

pub(crate) mod build;
mod declaration;
#[cfg(feature = "serde")]
mod serialize;

pub use declaration::{Arm, Declaration, Traced};

use crate::Cause;
use core::fmt;

/// One thing that happened. `S` is the machine's enum of state ids.
///
/// It displays as one line. With the `serde` feature it is `Serialize`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Step<S> {
    /// What happened.
    pub kind: Kind,
    /// For an arm, the state that declares it, or `None` if the machine's body does. For an event
    /// that no arm took, the active leaf. Otherwise, the state that it happened to.
    pub state: Option<S>,
    /// What set it off.
    pub cause: Cause,
    /// The arm that was taken, was passed or failed.
    pub arm: Option<&'static Arm>,
}

/// What a [`Step`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Kind {
    /// The arm's block has run, and its transition, if it has one, follows.
    Taken,
    /// The arm's pattern or guard did not hold.
    Passed,
    /// The arm's code returned an error.
    Failed,
    /// The state became active.
    Entered,
    /// The state, which was active or paused, is now neither.
    Left,
    /// The state was paused by a `push`.
    Paused,
    /// The paused state became active again.
    Resumed,
    /// No arm took the event, and it goes back to the caller.
    Refused,
    /// The event waits in the queue.
    Deferred,
    /// A raised event is gone: no arm took it, or an error ended its call.
    Dropped,
}

impl Kind {
    /// The name of the variant.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Taken => "Taken",
            Self::Passed => "Passed",
            Self::Failed => "Failed",
            Self::Entered => "Entered",
            Self::Left => "Left",
            Self::Paused => "Paused",
            Self::Resumed => "Resumed",
            Self::Refused => "Refused",
            Self::Deferred => "Deferred",
            Self::Dropped => "Dropped",
        }
    }
}

impl<S> Step<S> {
    /// For an arm that was passed, a phrase such as "its guard is false".
    pub fn why(&self) -> Option<&'static str> {
        self.arm.filter(|_| self.kind == Kind::Passed).map(Arm::why_passed)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl<S: Traced> fmt::Display for Step<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, cause, .. } = self;
        let state = self.state.as_ref().map_or(S::DECLARATION.name, S::name);
        match (kind, self.arm) {
            (_, Some(arm)) => write!(f, "{kind} in {state}: {arm}")?,
            (Kind::Refused | Kind::Deferred | Kind::Dropped, _) => {
                write!(f, "{kind} {cause} in {state}")?;
            }
            _ => write!(f, "{kind} {state} ({cause})")?,
        }
        self.why().map_or(Ok(()), |why| write!(f, ", as {why}"))
    }
}
