//! Making each kind of timer from its saved value. One that the save lacks starts anew.

use super::debt::Debtor;
use super::{Reading, TimerSlot};
use crate::time::{FieldTimer, OwedField, Repeating, TimeField, Timer, Wait};
use core::time::Duration;
use serde::de::Error;

const INSTANT: Timer = Timer::new(Duration::ZERO);

impl<Id> TimerSlot<Id> {
    /// For `after 2s`, given a new timer.
    pub fn after_literal<E: Error, T: Debtor>(&self, new: Timer) -> Result<T, E> {
        Ok(self.with_debt(match self.reading()? {
            Some(Reading::Off) => Timer::OFF,
            Some(Reading::Left(left)) => counting(left),
            other => self.literal(other, new)?,
        }))
    }

    /// For `every 2s`, given a new timer.
    pub fn every_literal<E: Error, T: Debtor>(&self, new: Timer) -> Result<T, E> {
        Ok(self.with_debt(match self.reading()? {
            Some(Reading::Cycle { left, .. }) => counting(left),
            other => self.literal(other, new)?,
        }))
    }

    fn literal<E: Error>(&self, reading: Option<Reading>, new: Timer) -> Result<Timer, E> {
        match reading {
            None => Ok(new),
            Some(Reading::NextUpdate) if new == INSTANT => Ok(new),
            // The length was zero and no longer is, so no update would wake the timer.
            Some(Reading::NextUpdate) => Ok(counting(Duration::ZERO)),
            Some(other) => Err(self.misfit(other)),
        }
    }

    /// For `after expression`, given how to make a new timer.
    pub fn after_computed<E: Error, T: Debtor>(&self, new: impl FnOnce() -> Timer) -> Result<T, E> {
        match self.reading()? {
            None => Ok(self.with_debt(new())),
            Some(_) => self.after_literal(INSTANT),
        }
    }

    /// For `every expression`, given how to make a new timer.
    pub fn every_computed<E: Error, T: Debtor>(
        &self,
        new: impl FnOnce() -> Timer,
    ) -> Result<Repeating<T>, E> {
        let twice = |timer| (timer, timer);
        let (next, period) = match self.reading()? {
            None => twice(new()),
            Some(Reading::Off) => twice(Timer::OFF),
            Some(Reading::NextUpdate) => twice(INSTANT),
            Some(Reading::Cycle { left, period }) => (counting(left), Timer::new(period)),
            Some(other) => return Err(self.misfit(other)),
        };
        Ok(Repeating { next: self.with_debt(next), period })
    }

    /// For `every field`, where the field is in the same `data`.
    pub fn every_field<E: Error, T: Debtor>(
        &self,
        field: &impl TimeField,
    ) -> Result<Repeating<T>, E> {
        let mut timer = self.every_computed(|| Timer::OFF)?;
        timer.follow(field);
        Ok(timer)
    }

    /// For `after field`.
    pub fn after_field<E: Error>(&self) -> Result<FieldTimer, E> {
        match self.reading()? {
            None => Ok(FieldTimer::Fresh),
            Some(Reading::Field(status)) => Ok(status),
            Some(Reading::Off) => Ok(FieldTimer::Fired),
            Some(other) => Err(self.misfit(other)),
        }
    }

    /// The account of the field that this timer counts down.
    pub fn field_account(&self) -> OwedField {
        let debt = self.debt();
        let owed = debt.before.map_or(Wait::ZERO, |_| Wait::new(debt.owed));
        OwedField { owed, before: debt.before, ..OwedField::NOTHING }
    }

    fn with_debt<T: Debtor>(&self, timer: Timer) -> T {
        let debt = self.debt();
        T::owed(timer, if timer.wait().is_counting() { Wait::new(debt.owed) } else { Wait::ZERO })
    }

    fn misfit<E: Error>(&self, reading: Reading) -> E {
        E::custom(format_args!("the timer `{}` cannot be \"{reading}\"", self.key.text))
    }
}

/// A timer that is under way. With no time left it is due, where a new one would wait.
fn counting(left: Duration) -> Timer {
    Timer(Wait::new(left))
}
