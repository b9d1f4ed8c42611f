//! `defmt::Format` for the types that cannot derive it. Each prints as its `Debug` does.

use crate::queue::Deferred;
use crate::time::{OwedTimer, ShortTimer, Timer, Wait};
use crate::{Failed, Named, Refused};
use defmt::{Format, Formatter, write};

impl Format for Wait {
    fn format(&self, f: Formatter<'_>) {
        match self.deadline() {
            Some(left) => left.format(f),
            None => write!(f, "off"),
        }
    }
}

impl Format for Timer {
    fn format(&self, f: Formatter<'_>) {
        self.deadline().format(f);
    }
}

impl<const CAN_STOP: bool> Format for ShortTimer<CAN_STOP> {
    fn format(&self, f: Formatter<'_>) {
        self.deadline().format(f);
    }
}

impl Format for OwedTimer {
    fn format(&self, f: Formatter<'_>) {
        self.deadline().format(f);
    }
}

impl<T: Format, const N: usize> Format for Deferred<T, N> {
    fn format(&self, f: Formatter<'_>) {
        write!(f, "[");
        for (position, event) in self.iter().enumerate() {
            if position > 0 {
                write!(f, ", ");
            }
            write!(f, "{}", event);
        }
        write!(f, "]");
    }
}

impl<S: Named, Ev: Named> Format for Refused<S, Ev> {
    fn format(&self, f: Formatter<'_>) {
        write!(
            f,
            "Refused {{ state: {=str}, event: {=str} }}",
            self.state.name(),
            self.event.name()
        );
    }
}

impl<S: Named, Ev: Named, E: Format> Format for Failed<S, Ev, E> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Refused(refused) => write!(f, "{}", refused),
            Self::Error { state, error } => {
                write!(f, "Error {{ state: {=str}, error: {} }}", state.name(), error)
            }
        }
    }
}

#[cfg(feature = "alloc")]
impl<S: Named, Ev: Named, E: Format> Format for crate::crowd::Undelivered<S, Ev, E> {
    fn format(&self, f: Formatter<'_>) {
        match self {
            Self::Stale { id, event } => {
                write!(f, "Stale {{ id: {}, event: {=str} }}", id, event.name())
            }
            Self::Refused(refused) => write!(f, "{}", refused),
            Self::Error { state, error } => {
                write!(f, "Error {{ state: {=str}, error: {} }}", state.name(), error)
            }
        }
    }
}
