//! Time that has passed, but that an error, an await or a dropped future kept from a timer or an
//! `update` hook.
//!
//! Each keeps its own account, so one that starts later is owed nothing. The next update goes back
//! by the most that any timer is owed, and holds each back by what it is not.

use super::{Countdown, Frame, TimeField, Timer, Wait};
use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::time::Duration;

/// Time that becomes owed.
#[derive(Clone, Copy)]
pub struct Lapse {
    pub(crate) time: Wait,
    /// How long the step that has ended has awaited. An `every` does not make up for those beats.
    pub(crate) awaited: Wait,
    /// Whether it is what was left of a frame, which a hook may have had in advance.
    pub(crate) ends_frame: bool,
}

impl Lapse {
    /// No time. It has the timers note what their fields hold.
    pub(crate) const NONE: Self = Self { time: Wait::ZERO, awaited: Wait::ZERO, ends_frame: false };
}

/// A frame whose time is owed if it is not all passed, however the update ends.
pub struct Owing<'m, Machine, Id> {
    machine: &'m mut Machine,
    frame: Frame<Id>,
    owe: fn(&mut Machine, Lapse),
    has_ended: bool,
}

impl<'m, Machine, Id> Owing<'m, Machine, Id> {
    #[inline]
    pub fn new(machine: &'m mut Machine, frame: Frame<Id>, owe: fn(&mut Machine, Lapse)) -> Self {
        Self { machine, frame, owe, has_ended: false }
    }

    #[inline]
    pub fn parts(&mut self) -> (&mut Machine, &mut Frame<Id>) {
        (self.machine, &mut self.frame)
    }

    #[inline]
    pub fn end(mut self) {
        self.has_ended = true;
    }
}

impl<Machine, Id> Drop for Owing<'_, Machine, Id> {
    #[inline]
    fn drop(&mut self) {
        if !self.has_ended || self.frame.left != Wait::ZERO {
            (self.owe)(self.machine, Lapse::NONE);
            (self.owe)(
                self.machine,
                Lapse { time: self.frame.left, ends_frame: true, ..Lapse::NONE },
            );
        }
    }
}

/// A [`Timer`] that can be owed time.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwedTimer {
    pub(crate) timer: Timer,
    /// Above [`EVEN`] by what it is owed. While a frame holds it back, below by what is left of that.
    balance: Wait,
}

const EVEN: Wait = Wait::HALFWAY;

impl OwedTimer {
    #[inline]
    pub const fn new(timer: Timer) -> Self {
        Self { timer, balance: EVEN }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn owing(timer: Timer, owed: Wait) -> Self {
        Self { timer, balance: EVEN.plus(owed) }
    }

    #[inline]
    pub fn is_unarmed(&self) -> bool {
        self.timer.is_unarmed()
    }

    /// An `every` that repeats is still owed what it was.
    #[inline]
    pub fn set(&mut self, timer: Timer) {
        self.timer = timer;
        if !timer.wait().is_counting() {
            self.balance = EVEN;
        }
    }

    #[inline]
    pub fn wake(&mut self) {
        self.timer.wake();
    }

    #[inline]
    pub fn wait(&self) -> Wait {
        self.timer.wait()
    }

    #[inline]
    pub fn deadline(&self) -> Wait {
        let deadline = self.timer.deadline();
        if deadline.is_counting() { deadline.beyond(self.owed()) } else { deadline }
    }

    #[inline]
    pub fn elapse(&mut self, passed: Wait) {
        self.timer.elapse(passed);
        if self.balance < EVEN {
            self.balance = self.balance.plus(passed).min(EVEN);
        }
    }

    #[inline]
    pub fn postpone(&mut self, delay: Wait) {
        self.timer.postpone(delay);
    }

    #[inline]
    pub fn owe(&mut self, lapse: Lapse) {
        if self.wait().is_counting() {
            self.timer.elapse(self.delay().sooner(lapse.time));
            self.balance = self.balance.plus(lapse.time);
        }
    }

    /// [`Self::owe`] for an `every`. One that came due during an await is due as that ends.
    #[inline]
    pub fn owe_beats(&mut self, lapse: Lapse) {
        self.owe(lapse);
        self.balance = self.balance.minus(self.owed().beyond(self.wait()).sooner(lapse.awaited));
    }

    #[inline]
    pub fn owed(&self) -> Wait {
        self.balance.beyond(EVEN)
    }

    #[inline]
    fn delay(&self) -> Wait {
        EVEN.beyond(self.balance)
    }

    #[inline]
    pub fn rewind(&mut self, by: Wait) {
        if self.wait().is_counting() {
            self.postpone(by.beyond(self.owed()));
            self.balance = self.balance.beyond(by);
        }
    }

    /// It leaves the frame, which holds it back no longer.
    #[inline]
    pub fn pause(&mut self) {
        self.elapse(self.delay());
    }
}

impl fmt::Debug for OwedTimer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwedTimer").field("timer", &self.timer).field("owed", &self.owed()).finish()
    }
}

impl Countdown for OwedTimer {
    const OFF: Self = Self::new(Timer::OFF);

    #[inline]
    fn timer(&self) -> Timer {
        self.timer
    }

    #[inline]
    fn set(&mut self, timer: Timer) {
        Self::set(self, timer);
    }
}

/// The account of a field that is counted down. The field shows owed time as passed, and gets it
/// back as the frame is rewound. If it holds anything else, the user has armed it anew.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct OwedField {
    pub(crate) owed: Wait,
    /// How much of the frame passes before the field counts.
    pub(crate) delay: Wait,
    /// What the field would hold if nothing were owed.
    pub(crate) before: Option<Duration>,
}

impl OwedField {
    pub const NOTHING: Self = Self { owed: Wait::ZERO, delay: Wait::ZERO, before: None };

    #[inline]
    fn shown(&self) -> Option<Duration> {
        self.before.map(|before| before.saturating_sub(self.owed.duration()))
    }

    /// Takes what the field holds for its time.
    #[inline]
    pub fn note(&mut self, field: &impl TimeField) {
        self.look(field);
    }

    /// Returns whether the field is as this left it.
    #[inline]
    fn look(&mut self, field: &impl TimeField) -> bool {
        let is_unchanged = field.time() == self.shown();
        if !is_unchanged {
            self.before = field.time();
            self.owed = Wait::ZERO;
        }
        is_unchanged
    }

    /// The wait of a timer on the field, given what the field shows.
    #[inline]
    pub fn wait(&mut self, shown: Wait, field: &impl TimeField) -> Wait {
        self.look(field);
        self.deadline(self.before.filter(|_| shown.is_counting()).map_or(shown, Wait::new))
    }

    #[inline]
    pub fn deadline(&self, shown: Wait) -> Wait {
        shown.delayed(self.delay)
    }

    #[inline]
    pub fn elapse(&mut self, field: &mut impl TimeField, passed: Wait) {
        self.look(field);
        if self.before == Some(Duration::ZERO) && passed != Wait::ZERO {
            self.owed = Wait::ZERO;
        }
        self.before = self.before.map(|it| it.saturating_sub(passed.beyond(self.delay).duration()));
        self.delay = self.delay.beyond(passed);
        field.set_time(self.shown());
    }

    /// A timer that `is_fresh` waits for the next update, and so is owed nothing.
    #[inline]
    pub fn owe(&mut self, is_fresh: bool, field: &mut impl TimeField, lapse: Lapse) {
        if self.look(field) && self.before.is_some() && !is_fresh {
            self.owed = self.owed.plus(lapse.time.beyond(self.delay));
            field.set_time(self.shown());
        }
        self.delay = self.delay.beyond(lapse.time);
    }

    /// A spent timer takes no frame back. Its account counts only if another timer does.
    #[inline]
    pub fn owed(&mut self, has_fired: bool, field: &impl TimeField) -> Wait {
        self.look(field);
        if has_fired && self.before == Some(Duration::ZERO) { Wait::ZERO } else { self.owed }
    }

    /// A stopped field counts from whichever moment starts it, but an arm that `is_due` keeps its own.
    #[inline]
    pub fn rewind(&mut self, is_due: bool, field: &mut impl TimeField, by: Wait) {
        if self.before.is_some() || is_due {
            self.delay = self.delay.plus(by.beyond(self.owed));
        }
        self.owed = Wait::ZERO;
        field.set_time(self.before);
    }

    #[inline]
    pub fn pause(&mut self) {
        self.delay = Wait::ZERO;
    }

    /// With nothing owed, `before` is only what the field held when it was last looked at.
    fn key(&self) -> (Wait, Wait, Option<Duration>) {
        (self.owed, self.delay, self.before.filter(|_| self.owed != Wait::ZERO))
    }
}

impl PartialEq for OwedField {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for OwedField {}

impl PartialOrd for OwedField {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for OwedField {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for OwedField {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// The account of an `update` hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct OwedShare {
    pub(crate) owed: Wait,
    /// How much of the frame it has had, or is not to have. Between calls, none.
    ahead: Wait,
}

impl OwedShare {
    pub const NOTHING: Self = Self { owed: Wait::ZERO, ahead: Wait::ZERO };

    /// The hook's `dt`, given its share of the frame.
    #[inline]
    pub fn due(&self, share: Duration) -> Duration {
        Wait::new(share).plus(self.owed).beyond(self.ahead).duration()
    }

    #[inline]
    pub fn pay(&mut self, share: Duration) {
        self.ahead = self.ahead.beyond(self.owed).max(Wait::new(share));
        self.owed = Wait::ZERO;
    }

    #[inline]
    pub fn elapse(&mut self, passed: Wait) {
        self.ahead = self.ahead.beyond(passed);
    }

    #[inline]
    pub fn owe(&mut self, lapse: Lapse) {
        self.owed = self.owed.plus(lapse.time);
        if lapse.ends_frame {
            self.owed = self.owed.beyond(self.ahead);
            self.ahead = Wait::ZERO;
        }
    }

    #[inline]
    pub fn rewind(&mut self, by: Wait) {
        self.ahead = self.ahead.plus(by.beyond(self.owed));
        self.owed = self.owed.beyond(by);
    }

    #[inline]
    pub fn pause(&mut self) {
        self.ahead = Wait::ZERO;
    }
}
