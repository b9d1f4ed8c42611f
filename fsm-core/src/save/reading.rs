//! The value of a timer, as text that owes nothing to how it is kept in memory.

use super::read::ReadText;
use super::text::{Seconds, serialize_text};
use super::write::Entry;
use crate::time::{Countdown, FieldTimer, Repeating, Timer};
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
    /// The time is in a field.
    Field(FieldTimer),
    /// A save lacked it, and the next one leaves it out.
    Unarmed,
}

impl Reading {
    pub fn after(countdown: &impl Countdown) -> Self {
        let timer = countdown.timer();
        match timer.deadline().deadline() {
            None => Self::Off,
            Some(_) if timer.is_unarmed() => Self::Unarmed,
            Some(_) if timer == Timer::new(Duration::ZERO) => Self::NextUpdate,
            Some(left) => Self::Left(left),
        }
    }

    pub fn every(next: &impl Countdown, period: &Timer) -> Self {
        match (Self::after(next), Self::after(period)) {
            (Self::Left(left), Self::Left(period)) => Self::Cycle { left, period },
            (Self::Left(_), _) => Self::Cycle { left: Duration::ZERO, period: Duration::ZERO },
            (reading, _) => reading,
        }
    }

    pub fn repeating(timer: &Repeating<impl Countdown>) -> Self {
        Self::every(&timer.next, &timer.period)
    }

    pub fn field(status: &FieldTimer) -> Self {
        Self::Field(*status)
    }

    /// Its entry in the `timers` section.
    pub fn entry(self, key: &str) -> Option<Entry<&str, Self>> {
        (!matches!(self, Self::Unarmed)).then_some(Entry(key, self))
    }

    fn parse(text: &str) -> Option<Self> {
        Some(match (text, text.split_once(" of ")) {
            ("off", _) => Self::Off,
            ("next update", _) => Self::NextUpdate,
            ("field set", _) => Self::Field(FieldTimer::Fresh),
            ("field running", _) => Self::Field(FieldTimer::Armed),
            ("field due", _) => Self::Field(FieldTimer::Due),
            ("field ringing", _) => Self::Field(FieldTimer::Ringing),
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
            Self::Off | Self::Field(FieldTimer::Fired) => f.write_str("off"),
            Self::NextUpdate => f.write_str("next update"),
            Self::Left(left) => Seconds(left).fmt(f),
            Self::Cycle { left, period } => write!(f, "{} of {}", Seconds(left), Seconds(period)),
            Self::Field(FieldTimer::Fresh) => f.write_str("field set"),
            Self::Field(FieldTimer::Armed) => f.write_str("field running"),
            Self::Field(FieldTimer::Due) => f.write_str("field due"),
            Self::Field(FieldTimer::Ringing) => f.write_str("field ringing"),
            Self::Unarmed => f.write_str("unarmed"),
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
