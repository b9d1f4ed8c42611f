//! The value of a timer, as text that owes nothing to how it is kept in memory.

use super::read::ReadText;
use super::{StateId, TimerKey};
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
            FieldTimer::Armed => Self::FieldRunning,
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
        serializer.collect_str(self)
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

/// Decimal seconds, exactly: `2s`, `0.25s`.
struct Seconds(Duration);

impl Seconds {
    const DECIMALS: usize = 9;

    fn parse(text: &str) -> Option<Duration> {
        let number = text.strip_suffix('s')?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
        if !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let missing = Self::DECIMALS.checked_sub(fraction.len())?;
        let nanos = fraction.parse::<u32>().ok()? * 10_u32.pow(missing as u32);
        let time = Duration::new(whole.parse().ok()?, nanos);
        // A timer would saturate.
        Timer::new(time).deadline().deadline().filter(|&kept| kept == time)
    }
}

impl Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, mut fraction, mut width) =
            (self.0.as_secs(), self.0.subsec_nanos(), Self::DECIMALS);
        if fraction == 0 {
            return write!(f, "{whole}s");
        }
        while fraction % 10 == 0 {
            (fraction, width) = (fraction / 10, width - 1);
        }
        write!(f, "{whole}.{fraction:0width$}s")
    }
}

/// A timer of the declaration, with what the save says of it. One that the save lacks starts anew.
pub struct TimerSlot<Id> {
    pub(super) key: TimerKey<Id>,
    pub(super) reading: Option<Reading>,
}

impl<Id: StateId> TimerSlot<Id> {
    pub fn new(key: TimerKey<Id>) -> Self {
        Self { key, reading: None }
    }

    /// For `after 2s`, given a new timer.
    pub fn after_literal<E: Error>(&self, new: Timer) -> Result<Timer, E> {
        match self.reading {
            Some(Reading::Off) => Ok(Timer::OFF),
            Some(Reading::Left(left)) => Ok(counting(left)),
            _ => self.literal(new),
        }
    }

    /// For `every 2s`, given a new timer.
    pub fn every_literal<E: Error>(&self, new: Timer) -> Result<Timer, E> {
        match self.reading {
            Some(Reading::Cycle { left, .. }) => Ok(counting(left)),
            _ => self.literal(new),
        }
    }

    fn literal<E: Error>(&self, new: Timer) -> Result<Timer, E> {
        match self.reading {
            None => Ok(new),
            Some(Reading::NextUpdate) if new == Timer::new(Duration::ZERO) => Ok(new),
            // The length was zero and no longer is, so no update would wake the timer.
            Some(Reading::NextUpdate) => Ok(counting(Duration::ZERO)),
            Some(other) => Err(self.misfit(other)),
        }
    }

    /// For `after expression`. `length` is `None` if it would need the context.
    pub fn after_computed<E: Error>(
        &self,
        length: impl FnOnce() -> Option<Duration>,
    ) -> Result<Timer, E> {
        match self.reading {
            None => length().map(Timer::new).ok_or_else(|| self.unknown_length()),
            Some(_) => self.after_literal(Timer::new(Duration::ZERO)),
        }
    }

    /// For `every expression`. `period` is `None` if it would need the context.
    pub fn every_computed<E: Error>(
        &self,
        period: impl FnOnce() -> Option<Duration>,
    ) -> Result<Repeating, E> {
        match self.reading {
            None => period().map(Repeating::new).ok_or_else(|| self.unknown_length()),
            // It stays off if computing the period panics.
            Some(Reading::Off) => Ok(Repeating::OFF),
            Some(Reading::NextUpdate) => Ok(Repeating::new(Duration::ZERO)),
            Some(Reading::Cycle { left, period }) => {
                Ok(Repeating { next: counting(left), period: Timer::new(period) })
            }
            Some(other) => Err(self.misfit(other)),
        }
    }

    /// For `after field`.
    pub fn after_field<E: Error>(&self) -> Result<FieldTimer, E> {
        match self.reading {
            None | Some(Reading::FieldSet) => Ok(FieldTimer::Fresh),
            Some(Reading::FieldRunning) => Ok(FieldTimer::Armed),
            Some(Reading::Off) => Ok(FieldTimer::Fired),
            Some(other) => Err(self.misfit(other)),
        }
    }

    fn misfit<E: Error>(&self, reading: Reading) -> E {
        E::custom(format_args!("the timer `{}` cannot be \"{reading}\"", self.key))
    }

    fn unknown_length<E: Error>(&self) -> E {
        E::custom(format_args!(
            "the save lacks the timer `{}`, whose length cannot be computed while loading",
            self.key
        ))
    }
}

/// A timer that is under way. With no time left it is due, where a new one would wait.
fn counting(left: Duration) -> Timer {
    let mut timer = Timer::new(left);
    timer.wake();
    timer
}
