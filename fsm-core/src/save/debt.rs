//! The values of the `owed` section: time that a timer or an `update` hook has yet to be given.

use super::read::ReadText;
use super::text::{Seconds, serialize_text};
use super::write::Entry;
use crate::time::{Countdown, OwedField, OwedShare, OwedTimer, Timer, Wait};
use core::fmt::{self, Display};
use core::time::Duration;
use serde::de::{Error, Unexpected};
use serde::{Serialize, Serializer};

/// Written as `{owed}`, then any ` from {before}`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Debt {
    pub(super) owed: Duration,
    /// What a field that is owed time would hold without it.
    pub(super) before: Option<Duration>,
}

impl Debt {
    pub fn timer(timer: &OwedTimer) -> Self {
        Self { owed: timer.owed().duration(), before: None }
    }

    pub fn field(account: &OwedField) -> Self {
        let before = account.before.filter(|_| account.owed != Wait::ZERO);
        Self { owed: before.map_or(Duration::ZERO, |_| account.owed.duration()), before }
    }

    pub fn hook(account: &OwedShare) -> Self {
        Self { owed: account.owed.duration(), before: None }
    }

    /// Its entry in the section, unless it is nothing.
    pub fn entry(self, key: &str) -> Option<Entry<&str, Self>> {
        (self != Self::default()).then_some(Entry(key, self))
    }

    fn parse(text: &str) -> Option<Self> {
        let (owed, before) = match text.split_once(" from ") {
            Some((owed, before)) => (owed, Some(Seconds::parse_any(before)?)),
            None => (text, None),
        };
        Some(Self { owed: Seconds::parse(owed)?, before })
    }
}

impl Display for Debt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Seconds(self.owed).fmt(f)?;
        self.before.map_or(Ok(()), |before| write!(f, " from {}", Seconds(before)))
    }
}

impl Serialize for Debt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_text(self, serializer)
    }
}

pub(super) struct DebtText;

impl ReadText for DebtText {
    type Value = Debt;
    const EXPECTED: &'static str =
        "owed time such as \"2s\" or \"2s from 0.5s\", in whole nanoseconds and under 544 years";

    fn read<E: Error>(self, text: &str) -> Result<Debt, E> {
        Debt::parse(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}

/// A timer as a declaration keeps it, with or without an account of what it is owed.
pub trait Debtor: Countdown {
    /// `owed` is zero unless the timer is counting.
    fn owed(timer: Timer, owed: Wait) -> Self;
}

impl Debtor for OwedTimer {
    fn owed(timer: Timer, owed: Wait) -> Self {
        Self::owing(timer, owed)
    }
}

impl Debtor for Timer {
    /// With no account, the time has simply passed.
    fn owed(mut timer: Timer, owed: Wait) -> Self {
        timer.elapse(owed.sooner(timer.wait()));
        timer
    }
}
