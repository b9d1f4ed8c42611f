//! A timer in four bytes, which halves the arithmetic on a 32-bit processor.

use super::{Countdown, Timer, Wait};
use core::fmt;

/// A [`Timer`] whose length is more than zero and under four seconds.
///
/// Most never stop, since they repeat or leave their state. Those are never tested for being off.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShortTimer<const CAN_STOP: bool = false>(u32);

impl<const CAN_STOP: bool> ShortTimer<CAN_STOP> {
    #[inline]
    pub const fn secs(count: u64) -> Self {
        Self::of(Timer::secs(count))
    }

    #[inline]
    pub const fn millis(count: u64) -> Self {
        Self::of(Timer::millis(count))
    }

    #[inline]
    pub const fn nanos(count: u64) -> Self {
        Self::of(Timer::nanos(count))
    }

    #[inline]
    const fn of(timer: Timer) -> Self {
        Self(timer.0.low_word())
    }

    #[inline]
    fn is_off(self) -> bool {
        CAN_STOP && self == Self::OFF
    }

    #[inline]
    pub fn set(&mut self, timer: Timer) {
        *self = Self::of(timer);
    }

    #[inline]
    pub fn wait(&self) -> Wait {
        if self.is_off() { Wait::NEVER } else { Wait::of_low_word(self.0) }
    }

    #[inline]
    pub fn deadline(&self) -> Wait {
        self.wait()
    }

    #[inline]
    pub fn elapse(&mut self, passed: Wait) {
        if !self.is_off() {
            self.0 = self.wait().minus(passed).low_word();
        }
    }
}

impl<const CAN_STOP: bool> Countdown for ShortTimer<CAN_STOP> {
    const OFF: Self = Self::of(Timer::OFF);

    #[inline]
    fn timer(&self) -> Timer {
        Timer(self.wait())
    }

    #[inline]
    fn set(&mut self, timer: Timer) {
        self.set(timer);
    }
}

impl<const CAN_STOP: bool> fmt::Debug for ShortTimer<CAN_STOP> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.timer().fmt(f)
    }
}
