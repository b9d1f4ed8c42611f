//! The errors of event calls.

use crate::Named;
use core::fmt;

/// No arm took the event, and the machine changed nothing.
///
/// It prints the names of the state and the event, so neither needs `Debug`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Refused<S, Ev> {
    /// The state's id, or the state itself if the method took `self`.
    pub state: S,
    /// The event, with its payload.
    pub event: Ev,
}

/// The error of an event call on a machine that declares `type Error`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failed<S, Ev, E> {
    /// No arm took the event.
    Refused(Refused<S, Ev>),
    /// Your code returned an error.
    Error {
        /// Where the error occurred, which may be after the event was taken.
        state: S,
        /// What your code returned.
        error: E,
    },
}

#[inline(always)]
pub fn refused<S, Ev>(state: S, event: Ev) -> Refused<S, Ev> {
    Refused { state, event }
}

impl<S, Ev> Refused<S, Ev> {
    /// The same refusal, with another state.
    #[doc(hidden)]
    #[inline]
    pub fn with_state<T>(self, state: T) -> Refused<T, Ev> {
        Refused { state, event: self.event }
    }
}

impl<S, Ev, E> Failed<S, Ev, E> {
    /// The same failure, with another state.
    #[doc(hidden)]
    #[inline]
    pub fn with_state<T>(self, state: T) -> Failed<T, Ev, E> {
        match self {
            Self::Refused(refused) => Failed::Refused(refused.with_state(state)),
            Self::Error { error, .. } => Failed::Error { state, error },
        }
    }
}

impl<S, Ev, E> From<Refused<S, Ev>> for Failed<S, Ev, E> {
    fn from(refused: Refused<S, Ev>) -> Self {
        Self::Refused(refused)
    }
}

impl<S: Named, Ev: Named> fmt::Debug for Refused<S, Ev> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Refused")
            .field("state", &format_args!("{}", self.state.name()))
            .field("event", &format_args!("{}", self.event.name()))
            .finish()
    }
}

impl<S: Named, Ev: Named> fmt::Display for Refused<S, Ev> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "event `{}` was refused in state `{}`", self.event.name(), self.state.name())
    }
}

impl<S: Named, Ev: Named> core::error::Error for Refused<S, Ev> {}

impl<S: Named, Ev: Named, E: fmt::Debug> fmt::Debug for Failed<S, Ev, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refused) => refused.fmt(f),
            Self::Error { state, error } => f
                .debug_struct("Error")
                .field("state", &format_args!("{}", state.name()))
                .field("error", error)
                .finish(),
        }
    }
}

impl<S: Named, Ev: Named, E: fmt::Display> fmt::Display for Failed<S, Ev, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(refused) => refused.fmt(f),
            Self::Error { state, error } => write!(f, "in state `{}`: {error}", state.name()),
        }
    }
}

// `E: Error` would allow a `source`, but shut out `String`, `Box<dyn Error>` and `anyhow::Error`.
impl<S: Named, Ev: Named, E: fmt::Debug + fmt::Display> core::error::Error for Failed<S, Ev, E> {}
