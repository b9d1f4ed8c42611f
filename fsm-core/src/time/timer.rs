//! The timers that hold their own time.
//!
//! Each has a `wait`, the time until it fires in the current update, and a `deadline`, which also
//! counts a timer that waits for the next update.

use super::{TimeField, Wait};
use core::{fmt, time::Duration};

/// The timer of an `after` arm, or of an `every` arm with a literal period.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer(pub(crate) Wait);

impl Timer {
    pub const OFF: Self = Self(Wait::NEVER);
    /// A save lacked it. The next update gives it its length.
    pub const UNARMED: Self = Self(Wait::UNARMED);

    #[inline]
    pub const fn new(time: Duration) -> Self {
        Self(if time.is_zero() { Wait::NEXT_UPDATE } else { Wait::new(time) })
    }

    #[inline]
    pub const fn secs(count: u64) -> Self {
        Self::new(Duration::from_secs(count))
    }

    #[inline]
    pub const fn millis(count: u64) -> Self {
        Self::new(Duration::from_millis(count))
    }

    #[inline]
    pub const fn nanos(count: u64) -> Self {
        Self::new(Duration::from_nanos(count))
    }

    #[inline]
    pub fn is_unarmed(&self) -> bool {
        *self == Self::UNARMED
    }

    #[inline]
    pub fn set(&mut self, timer: Self) {
        *self = timer;
    }

    /// Tells the timer that an update begins.
    #[inline]
    pub fn wake(&mut self) {
        self.0 = self.deadline();
    }

    #[inline]
    pub fn wait(&self) -> Wait {
        self.0
    }

    #[inline]
    pub fn deadline(&self) -> Wait {
        if self.0.is_for_next_update() { Wait::ZERO } else { self.0 }
    }

    #[inline]
    pub fn elapse(&mut self, passed: Wait) {
        if self.0.is_counting() {
            self.0 = self.0.minus(passed);
        }
    }

    #[inline]
    pub fn postpone(&mut self, delay: Wait) {
        self.0 = self.0.delayed(delay);
    }
}

impl fmt::Debug for Timer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.deadline().deadline() {
            Some(left) => left.fmt(f),
            None => f.write_str("off"),
        }
    }
}

/// A [`Timer`], or one that can be owed time.
pub trait Countdown: Copy {
    const OFF: Self;

    fn timer(&self) -> Timer;

    fn set(&mut self, timer: Timer);
}

impl Countdown for Timer {
    const OFF: Self = Self::OFF;

    #[inline]
    fn timer(&self) -> Timer {
        *self
    }

    #[inline]
    fn set(&mut self, timer: Timer) {
        *self = timer;
    }
}

/// The timer of an `every` arm whose period is not a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Repeating<Next = Timer> {
    pub next: Next,
    pub period: Timer,
}

impl<Next: Countdown> Repeating<Next> {
    pub const OFF: Self = Self { next: Next::OFF, period: Timer::OFF };

    #[inline]
    pub fn start(&mut self, period: Timer) {
        self.period = period;
        self.repeat();
    }

    #[inline]
    pub fn repeat(&mut self) {
        self.next.set(self.period);
    }

    /// Starts a period of the field's length, or stops.
    #[inline]
    pub fn read(&mut self, field: &impl TimeField) {
        self.start(field.time().map_or(Timer::OFF, Timer::new));
    }

    /// Stops if the field has no time, and starts if it has been given one.
    #[inline]
    pub fn follow(&mut self, field: &impl TimeField) {
        if field.time().is_none() || matches!(self.next.timer(), Timer::OFF | Timer::UNARMED) {
            self.read(field);
        }
    }

    /// The countdown as [`Self::follow`] would leave it.
    #[inline]
    pub fn following(mut self, field: &impl TimeField) -> Next {
        self.follow(field);
        self.next
    }
}
