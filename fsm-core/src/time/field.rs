//! Fields that are timers.

use super::Wait;
use core::time::Duration;

/// The type of a field that `after` or `every` names.
#[diagnostic::on_unimplemented(
    message = "a field that `after` or `every` names must be a `Duration` or an `Option<Duration>`, not `{Self}`",
    label = "make this a `Duration`, or compute one in the arm"
)]
pub trait TimeField {
    /// `Self`. Through it, a wrong type is one error and not one for each use.
    type Checked: TimeField;
    const CAN_STOP: bool;

    fn checked(&self) -> &Self::Checked;

    fn checked_mut(&mut self) -> &mut Self::Checked;

    /// `None` if it is stopped.
    fn time(&self) -> Option<Duration>;

    /// One that cannot stop takes `None` for zero.
    fn set_time(&mut self, time: Option<Duration>);
}

macro_rules! time_field {
    ($ty:ty, $can_stop:literal, $from_option:expr) => {
        #[diagnostic::do_not_recommend]
        impl TimeField for $ty {
            type Checked = Self;
            const CAN_STOP: bool = $can_stop;

            #[inline]
            fn checked(&self) -> &Self {
                self
            }

            #[inline]
            fn checked_mut(&mut self) -> &mut Self {
                self
            }

            #[inline]
            fn time(&self) -> Option<Duration> {
                (*self).into()
            }

            #[inline]
            fn set_time(&mut self, time: Option<Duration>) {
                *self = $from_option(time);
            }
        }
    };
}

time_field!(Duration, false, Option::unwrap_or_default);
time_field!(Option<Duration>, true, core::convert::identity);

/// What `after field` needs to know beside the field, which holds the time left. It matters only
/// while the field is zero or `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum FieldTimer {
    /// It waits for the next update.
    Fresh,
    Armed,
    Fired,
    /// It is due, though another timer has stopped its field.
    Due,
    /// Its arm has begun, and not ended.
    Ringing,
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
    pub fn is_fresh(&self) -> bool {
        *self == Self::Fresh
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        *self == Self::Due
    }

    #[inline]
    pub fn has_fired(&self) -> bool {
        *self == Self::Fired
    }

    #[inline]
    pub fn wait(&mut self, field: &impl TimeField) -> Wait {
        *self = match (*self, field.time()) {
            (_, Some(left)) if !left.is_zero() => Self::Armed,
            (Self::Due | Self::Ringing, None) => return Wait::ZERO,
            (Self::Due, _) | (_, None) => Self::Fresh,
            (status, _) => status,
        };
        if matches!(self, Self::Fresh | Self::Fired) { Wait::NEVER } else { self.deadline(field) }
    }

    #[inline]
    pub fn deadline(&self, field: &impl TimeField) -> Wait {
        match (self, field.time()) {
            (Self::Fired, Some(Duration::ZERO)) => Wait::NEVER,
            (_, Some(left)) => Wait::new(left),
            (Self::Due | Self::Ringing, None) => Wait::ZERO,
            (_, None) => Wait::NEVER,
        }
    }

    /// Another timer on the field is about to ring.
    #[inline]
    pub fn come_due<Field: TimeField>(&mut self, field: &Field) {
        if Field::CAN_STOP && *self == Self::Armed && field.time() == Some(Duration::ZERO) {
            *self = Self::Due;
        }
    }

    /// If it awaits its turn, a new time in the field takes the place of that.
    #[inline]
    pub fn follow(&mut self, field: &impl TimeField) {
        if *self == Self::Due {
            self.wait(field);
        }
    }

    #[inline]
    pub fn ring(&mut self, field: &mut impl TimeField) {
        *self = Self::Ringing;
        field.set_time(None);
    }

    /// Its arm has run. A field that can stop needs nothing else to say so.
    #[inline]
    pub fn spend<Field: TimeField>(&mut self, _: &Field) {
        *self = if Field::CAN_STOP { Self::Fresh } else { Self::Fired };
    }

    /// It is due, and waits for the next update.
    #[inline]
    pub fn sit_out(&mut self, field: &mut impl TimeField) {
        *self = Self::Fresh;
        field.set_time(Some(Duration::ZERO));
    }

    /// If it still awaits its turn, [`Self::recover`] is to give its field a time again.
    #[inline]
    pub fn stay_due(&mut self, field: &impl TimeField) {
        if *self == Self::Due && field.time().is_none() {
            *self = Self::Ringing;
        }
    }

    /// It has had its turn, though the field is about to be due again for a later timer.
    #[inline]
    pub fn precede(&mut self, later: Self, field: &mut impl TimeField) {
        if later == Self::Ringing && *self != Self::Ringing {
            *self = Self::Fired;
            field.set_time(Some(Duration::ZERO));
        }
    }

    /// Makes it due again if its arm failed, and notes a time that the field was given.
    #[inline]
    pub fn recover(&mut self, field: &mut impl TimeField) {
        if *self == Self::Ringing {
            *self = Self::Armed;
            field.set_time(Some(Duration::ZERO));
        }
        self.wait(field);
    }
}

#[inline]
pub fn count_down(field: &mut impl TimeField, passed: Wait) {
    field.set_time(field.time().map(|left| left.saturating_sub(passed.duration())));
}

#[inline]
pub fn postpone(field: &mut impl TimeField, delay: Wait) {
    if let Some(left) = field.time().filter(|left| !left.is_zero()) {
        field.set_time(Some(left.saturating_add(delay.duration())));
    }
}
