//! The timers that states hold.
//!
//! Each has a `wait`, the time until it fires in the current update, and a `deadline`, which also
//! counts a timer that waits for the next update.

use super::Wait;
use core::{fmt, time::Duration};

/// The timer of an `after` arm, or of an `every` arm with a literal period.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer(Wait);

impl Timer {
    pub const OFF: Self = Self(Wait::NEVER);

    #[inline]
    pub const fn new(time: Duration) -> Self {
        Self(if time.is_zero() { Wait::NEXT_UPDATE } else { Wait::new(time) })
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
        if self.0.is_next_update() { Wait::ZERO } else { self.0 }
    }

    #[inline]
    pub fn elapse(&mut self, passed: Wait) {
        if self.0.is_counting() {
            self.0 = self.0.minus(passed);
        }
    }

    #[inline]
    pub fn postpone(&mut self, delay: Duration) {
        if self.0.is_counting() {
            self.0 = self.0.plus(Wait::new(delay));
        }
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

/// The timer of an `every` arm whose period was computed on entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Repeating {
    pub next: Timer,
    pub period: Timer,
}

impl Repeating {
    pub const OFF: Self = Self { next: Timer::OFF, period: Timer::OFF };

    #[inline]
    pub const fn new(period: Duration) -> Self {
        Self { next: Timer::new(period), period: Timer::new(period) }
    }

    #[inline]
    pub fn repeat(&mut self) {
        self.next = self.period;
    }
}

/// What `after field` needs to know beside the field, which holds the time left.
/// It matters only while the field is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FieldTimer {
    /// Entered since the latest update began.
    Fresh,
    Armed,
    Fired,
}

impl FieldTimer {
    /// Tells the timer that an update begins.
    #[inline]
    pub fn wake(&mut self) {
        if *self == Self::Fresh {
            *self = Self::Armed;
        }
    }

    #[inline]
    pub fn wait(&mut self, left: Duration) -> Wait {
        if !left.is_zero() {
            *self = Self::Armed;
        }
        if *self == Self::Armed { Wait::new(left) } else { Wait::NEVER }
    }

    #[inline]
    pub fn deadline(&self, left: Duration) -> Wait {
        if *self == Self::Fired && left.is_zero() { Wait::NEVER } else { Wait::new(left) }
    }
}

/// The type of a field that `after` or `every` names.
#[diagnostic::on_unimplemented(
    message = "a field that `after` or `every` names must be a `Duration`, not `{Self}`",
    label = "make this a `Duration`, or compute one in the arm"
)]
pub trait TimeField {
    fn get(&self) -> &Duration;
    fn get_mut(&mut self) -> &mut Duration;
}

#[diagnostic::do_not_recommend]
impl TimeField for Duration {
    #[inline]
    fn get(&self) -> &Duration {
        self
    }

    #[inline]
    fn get_mut(&mut self) -> &mut Duration {
        self
    }
}

/// [`Timer::elapse`] for a field that is a timer.
#[inline]
pub fn count_down(left: &mut Duration, passed: Wait) {
    *left = left.saturating_sub(passed.duration());
}

/// [`Timer::postpone`] for a field that is a timer.
#[inline]
pub fn postpone(left: &mut Duration, delay: Duration) {
    if !left.is_zero() {
        *left = left.saturating_add(delay);
    }
}
