//! The value of a timer, as text that owes nothing to how it is kept in memory.

use super::read::ReadText;
use super::text::{Seconds, serialize_text};
use crate::time::{FieldTimer, Repeating, Timer};
use core::fmt::{self, Display};
use core::time::Duration;
use serde::de::{Error, Unexpected};
use serde::{Serialize, Serializer};

#[derive(Clone, Copy)]
pub enum Reading {
    Off,
    /// A timer of zero length, waiting for an update to begin.
    NextUpdate,
    Left(Duration),
    Cycle {
        left: Duration,
        period: Duration,
    },
    /// The time is in a field, and no update has looked at it yet.
    FieldSet,
    FieldRunning,
}

impl Reading {
    pub fn after(timer: &Timer) -> Self {
        match timer.deadline().deadline() {
            None => Self::Off,
            Some(_) if *timer == Timer::new(Duration::ZERO) => Self::NextUpdate,
            Some(left) => Self::Left(left),
        }
    }

    pub fn every(next: &Timer, period: &Timer) -> Self {
        match (Self::after(next), Self::after(period)) {
            (Self::Left(left), Self::Left(period)) => Self::Cycle { left, period },
            (Self::Left(_), _) => Self::Cycle { left: Duration::ZERO, period: Duration::ZERO },
            (reading, _) => reading,
        }
    }

    pub fn repeating(timer: &Repeating) -> Self {
        Self::every(&timer.next, &timer.period)
    }

    pub fn field(timer: &FieldTimer) -> Self {
        match timer {
            FieldTimer::Fresh => Self::FieldSet,
            FieldTimer::Armed | FieldTimer::Due | FieldTimer::Ringing => Self::FieldRunning,
            FieldTimer::Fired => Self::Off,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match (text, text.split_once(" of ")) {
            ("off", _) => Self::Off,
            ("next update", _) => Self::NextUpdate,
            ("field set", _) => Self::FieldSet,
            ("field running", _) => Self::FieldRunning,
            (_, None) => Self::Left(Seconds::parse(text)?),
            (_, Some((left, period))) => {
                let (left, period) = (Seconds::parse(left)?, Seconds::parse(period)?);
                (left.is_zero() || !period.is_zero()).then_some(Self::Cycle { left, period })?
            }
        })
    }
}

impl Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Off => f.write_str("off"),
            Self::NextUpdate => f.write_str("next update"),
            Self::Left(left) => Seconds(left).fmt(f),
            Self::Cycle { left, period } => write!(f, "{} of {}", Seconds(left), Seconds(period)),
            Self::FieldSet => f.write_str("field set"),
            Self::FieldRunning => f.write_str("field running"),
        }
    }
}

impl Serialize for Reading {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_text(self, serializer)
    }
}

pub(super) struct ReadingText;

impl ReadText for ReadingText {
    type Value = Reading;
    const EXPECTED: &'static str = "a timer such as \"0.25s\", \"0.25s of 2s\" or \"off\", in whole \
        nanoseconds, under 544 years, and with no time left if its period is zero";

    fn read<E: Error>(self, text: &str) -> Result<Reading, E> {
        Reading::parse(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}
