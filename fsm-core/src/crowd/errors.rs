//! The errors of a crowd's calls.

use super::Id;
use crate::{Failed, Named, Refused};
use alloc::vec::{self, Vec};
use core::{convert::Infallible, error::Error, fmt, ops::Deref};

/// The id names no member: the one that it named has been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stale {
    /// The id that was given.
    pub id: Id,
}

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the crowd has no member {:?}", self.id)
    }
}

impl Error for Stale {}

/// The error of a crowd's `handle`: that of a lone machine, or a stale id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undelivered<S, Ev, E = Infallible> {
    /// The id names no member.
    Stale {
        /// The id that was given.
        id: Id,
        /// The event, with its payload.
        event: Ev,
    },
    /// No arm took the event.
    Refused(Refused<S, Ev>),
    /// Your code returned an error. Only a machine with `type Error` has this case.
    Error {
        /// Where the error occurred, which may be after the event was taken.
        state: S,
        /// What your code returned.
        error: E,
    },
}

impl<S, Ev, E> From<Refused<S, Ev>> for Undelivered<S, Ev, E> {
    fn from(refused: Refused<S, Ev>) -> Self {
        Self::Refused(refused)
    }
}

impl<S, Ev, E> From<Failed<S, Ev, E>> for Undelivered<S, Ev, E> {
    fn from(failed: Failed<S, Ev, E>) -> Self {
        match failed {
            Failed::Refused(refused) => Self::Refused(refused),
            Failed::Error { state, error } => Self::Error { state, error },
        }
    }
}

impl<S: Named + Copy, Ev: Named, E: fmt::Debug> fmt::Debug for Undelivered<S, Ev, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale { id, event } => f
                .debug_struct("Stale")
                .field("id", id)
                .field("event", &format_args!("{}", event.name()))
                .finish(),
            Self::Refused(refused) => refused.fmt(f),
            &Self::Error { state, ref error } => Failed::<S, Ev, _>::Error { state, error }.fmt(f),
        }
    }
}

impl<S: Named + Copy, Ev: Named, E: fmt::Display> fmt::Display for Undelivered<S, Ev, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stale { id, event } => {
                write!(f, "event `{}` was not delivered: {}", event.name(), Stale { id: *id })
            }
            Self::Refused(refused) => refused.fmt(f),
            &Self::Error { state, ref error } => Failed::<S, Ev, _>::Error { state, error }.fmt(f),
        }
    }
}

impl<S: Named + Copy, Ev: Named, E: fmt::Debug + fmt::Display> Error for Undelivered<S, Ev, E> {}

/// The members whose code returned an error in one `update`, each with its error. There is at
/// least one. The other members were updated all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failures<E>(Vec<(Id, E)>);

impl<E> Failures<E> {
    pub(super) fn check(failures: Vec<(Id, E)>) -> Result<(), Self> {
        if failures.is_empty() { Ok(()) } else { Err(Self(failures)) }
    }
}

impl<E> Deref for Failures<E> {
    type Target = [(Id, E)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<E> IntoIterator for Failures<E> {
    type Item = (Id, E);
    type IntoIter = vec::IntoIter<(Id, E)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<E: fmt::Display> fmt::Display for Failures<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, error) = &self[0];
        match self.len() {
            1 => write!(f, "member {id:?} failed: {error}"),
            count => write!(f, "{count} members failed, first {id:?}: {error}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> Error for Failures<E> {}
