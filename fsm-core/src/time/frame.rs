//! The time of one `update`, spent from one deadline to the next.

use super::{Countdown, Wait};
use crate::call::Marks;
use core::time::Duration;

/// `Id` tells the machine's timers apart.
pub struct Frame<Id> {
    pub(super) left: Wait,
    /// Whether it stops at the first timer and fires none, since something else has its turn.
    is_held: bool,
    is_in_run: bool,
    has_advanced: bool,
    /// Whether the latest advance passed any time.
    has_moved: bool,
    /// Of the timers watched so far, the first to fire, and when.
    due: Option<Id>,
    due_before: Wait,
    /// The most that any timer is owed.
    behind: Wait,
}

impl<Id> Frame<Id> {
    #[inline]
    pub fn new(dt: Duration) -> Self {
        Self { is_in_run: false, ..Self::for_run(dt, false) }
    }

    #[inline]
    pub fn for_run(dt: Duration, is_held: bool) -> Self {
        let left = Wait::new(dt);
        Self {
            left,
            is_held,
            is_in_run: true,
            has_advanced: false,
            has_moved: false,
            due: None,
            due_before: left.just_over(),
            behind: Wait::ZERO,
        }
    }

    /// The frame, for a function that is seldom called.
    #[inline]
    pub fn take(&mut self) -> Self {
        Self { due: self.due.take(), ..*self }
    }

    #[inline]
    pub fn is_opening(&self) -> bool {
        !self.has_advanced
    }

    #[inline]
    pub fn can_rewind(&self) -> bool {
        self.is_opening() || !self.is_in_run
    }

    /// Whether `update` hooks run now: always at the opening, and later if time is left.
    #[inline]
    pub fn runs_hooks(&self) -> bool {
        !self.has_advanced || self.left != Wait::ZERO
    }

    #[inline]
    pub fn left(&self) -> Duration {
        self.left.duration()
    }

    /// The `dt` of a hook whose state lasts at most `stay` longer.
    #[inline]
    pub fn share(&self, stay: Wait) -> Duration {
        self.left.sooner(stay).duration()
    }

    /// Of timers that are due together, the one watched first fires first.
    #[inline]
    pub fn watch(&mut self, timer: Id, wait: Wait) {
        if wait < self.due_before {
            // Told this, the optimiser keeps the usual frame from waiting on the comparison.
            crate::call::cold_path();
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
        self.has_moved = passed != Wait::ZERO;
        passed
    }

    /// Passes the time to the only timer that is running.
    #[inline]
    pub fn pass(&mut self, id: Id, countdown: &mut impl Countdown) {
        let mut timer = countdown.timer();
        self.watch(id, timer.wait());
        timer.elapse(self.advance());
        countdown.set(timer);
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.due.is_some() && !self.is_held
    }

    /// Begins the search for the next timer.
    #[inline]
    pub fn take_due(&mut self) -> Option<Id> {
        self.due_before = self.left.just_over();
        self.due.take()
    }

    /// Forgets which timers have fired, if this is another moment.
    #[inline]
    pub fn unring<const WORDS: usize>(&self, rang: &mut Marks<WORDS>) {
        if self.has_moved {
            *rang = Marks::NONE;
        }
    }

    #[inline]
    pub fn measure(&mut self, owed: Wait) {
        self.behind = self.behind.max(owed);
    }

    #[inline]
    pub fn unmeasure(&mut self) {
        self.behind = Wait::ZERO;
    }

    #[inline]
    pub fn behind(&self) -> Wait {
        self.behind
    }

    #[inline]
    pub fn is_behind(&self) -> bool {
        self.behind != Wait::ZERO
    }

    /// Starts that much earlier.
    #[inline]
    pub fn rewind(&mut self) {
        self.left = self.left.plus(self.behind);
        self.unmeasure();
        self.due_before = self.left.just_over();
    }
}
