//! Making each kind of timer from its saved value. One that the save lacks starts anew.

use super::{Reading, TimerSlot};
use crate::time::{FieldTimer, Repeating, Timer};
use core::time::Duration;
use serde::de::Error;

impl<Id> TimerSlot<Id> {
    /// For `after 2s`, given a new timer.
    pub fn after_literal<E: Error>(&self, new: Timer) -> Result<Timer, E> {
        match self.reading()? {
            Some(Reading::Off) => Ok(Timer::OFF),
            Some(Reading::Left(left)) => Ok(counting(left)),
            _ => self.literal(new),
        }
    }

    /// For `every 2s`, given a new timer.
    pub fn every_literal<E: Error>(&self, new: Timer) -> Result<Timer, E> {
        match self.reading()? {
            Some(Reading::Cycle { left, .. }) => Ok(counting(left)),
            _ => self.literal(new),
        }
    }

    fn literal<E: Error>(&self, new: Timer) -> Result<Timer, E> {
        match self.reading()? {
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
        match self.reading()? {
            None => length().map(Timer::new).ok_or_else(|| self.unknown_length()),
            Some(_) => self.after_literal(Timer::new(Duration::ZERO)),
        }
    }

    /// For `every expression`. `period` is `None` if it would need the context.
    pub fn every_computed<E: Error>(
        &self,
        period: impl FnOnce() -> Option<Duration>,
    ) -> Result<Repeating, E> {
        match self.reading()? {
            None => period().map(repeating).ok_or_else(|| self.unknown_length()),
            // It stays off if computing the period panics.
            Some(Reading::Off) => Ok(Repeating::OFF),
            Some(Reading::NextUpdate) => Ok(repeating(Duration::ZERO)),
            Some(Reading::Cycle { left, period }) => {
                Ok(Repeating { next: counting(left), period: Timer::new(period) })
            }
            Some(other) => Err(self.misfit(other)),
        }
    }

    /// For `after field`.
    pub fn after_field<E: Error>(&self) -> Result<FieldTimer, E> {
        match self.reading()? {
            None | Some(Reading::FieldSet) => Ok(FieldTimer::Fresh),
            Some(Reading::FieldRunning) => Ok(FieldTimer::Armed),
            Some(Reading::Off) => Ok(FieldTimer::Fired),
            Some(other) => Err(self.misfit(other)),
        }
    }

    fn misfit<E: Error>(&self, reading: Reading) -> E {
        E::custom(format_args!("the timer `{}` cannot be \"{reading}\"", self.key.text))
    }

    fn unknown_length<E: Error>(&self) -> E {
        E::custom(format_args!(
            "the save lacks the timer `{}`, whose length cannot be computed while loading",
            self.key.text
        ))
    }
}

fn repeating(period: Duration) -> Repeating {
    Repeating { next: Timer::new(period), period: Timer::new(period) }
}

/// A timer that is under way. With no time left it is due, where a new one would wait.
fn counting(left: Duration) -> Timer {
    let mut timer = Timer::new(left);
    timer.wake();
    timer
}
