//! The time of one `update`, spent from one deadline to the next.

use super::Wait;
use core::time::Duration;

#[derive(Clone)]
pub struct Frame {
    left: Wait,
    /// Whether a timer that is due at the very end fires in this frame.
    fires_at_end: bool,
    has_advanced: bool,
    /// Of the timers watched so far, the first to fire, and when.
    due: Option<usize>,
    due_before: Wait,
}

impl Frame {
    #[inline]
    pub fn new(dt: Duration) -> Self {
        Self::with_end(dt, true)
    }

    /// Leaves the timers that are due at the very end to the next frame.
    pub(crate) fn stopping_short(dt: Duration) -> Self {
        Self::with_end(dt, false)
    }

    #[inline]
    fn with_end(dt: Duration, fires_at_end: bool) -> Self {
        let left = Wait::new(dt);
        Self { left, fires_at_end, has_advanced: false, due: None, due_before: Wait::ZERO }
    }

    /// Whether `update` hooks run now: always at the opening, and later if time is left.
    #[inline]
    pub fn runs_hooks(&self) -> bool {
        !self.has_advanced || self.left != Wait::ZERO
    }

    /// The `dt` of a hook whose state lasts at most `stay` longer.
    #[inline]
    pub fn share(&self, stay: Wait) -> Duration {
        self.left.sooner(stay).duration()
    }

    /// Begins the search for the next timer.
    #[inline]
    pub fn seek(&mut self) {
        self.due = None;
        self.due_before = if self.fires_at_end { self.left.just_over() } else { self.left };
    }

    /// Of timers that are due together, the one watched first fires first.
    #[inline]
    pub fn watch(&mut self, timer: usize, wait: Wait) {
        if wait < self.due_before {
            self.due = Some(timer);
            self.due_before = wait;
        }
    }

    /// Moves on to the next timer, or to the end, and returns the time passed.
    #[inline]
    pub fn advance(&mut self) -> Wait {
        let passed = if self.due.is_some() { self.due_before } else { self.left };
        self.left = self.left.minus(passed);
        self.has_advanced = true;
        passed
    }

    #[inline]
    pub fn is_due(&self, timer: usize) -> bool {
        self.due == Some(timer)
    }
}
