//! Timers, and what ops do to them and to the frame of an `update`.

use super::Condition;
use crate::model::{ArmId, FieldId, StateId};

pub struct Timer {
    pub state: StateId,
    /// Whether it is an `every`.
    pub repeats: bool,
    pub length: Length,
}

impl Timer {
    /// Whether it is an `every` that must hold its period.
    pub fn keeps_period(&self) -> bool {
        self.repeats && !matches!(self.length, Length::Literal { .. })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Literal {
        nanos: u64,
    },
    /// A function gives it on entry.
    Computed,
    /// The field of an `every`.
    Period(FieldId),
    /// The field of an `after`. Of several timers on one field, only `counter` counts it down.
    Countdown {
        field: FieldId,
        counter: ArmId,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TimerOp {
    /// Gives it a length that is not a literal, or notes that of its field.
    Arm,
    /// An update begins, so it fires if it was waiting for one.
    Wake,
    /// An `every field` starts or stops as its field says.
    Follow,
    /// Tells the frame when it is due.
    Watch,
    /// Counts down the time that the frame has just passed.
    Elapse,
    /// Another timer on its field is about to take that field's time.
    ComeDue,
    /// Its arm is about to run.
    Ring,
    /// It is due a second time at one moment, and waits for the next update.
    SitOut,
    /// Its arm has run: it stops, or repeats.
    Spend,
    /// Reports its deadline.
    Deadline,
    /// If it is due and its turn has not come, it counts as one whose arm did not end.
    StayDue,
    /// If this later timer on its field is to be due again, it is not.
    Precede(ArmId),
    /// Undoes a [`Self::Ring`] whose arm did not end, and notes a time that its field was given.
    Recover,
    /// Becomes owed [`super::Local::Lapse`].
    Owe,
    /// Tells the frame what it is owed.
    Measure,
    /// The frame has gone back by the most that any timer is owed.
    Rewind,
    /// Its state is paused, so a frame that has gone back holds it back no longer.
    Pause,
    /// Grows longer, while a crowd lets its machine sleep.
    Postpone,
}

/// As the [`TimerOp`] of the same name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShareOp {
    Elapse,
    Owe,
    Rewind,
    /// Its state is paused, so the time that it was given in advance never comes.
    Pause,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FrameOp {
    /// Passes the time up to the first timer that was watched, or to the end.
    Advance,
    /// Clears each [`super::Mark::Rang`], if that passed any time.
    Unring,
    /// Forgets what timers are owed, since settling may leave their states.
    Unmeasure,
    /// Goes back by the most that any timer is owed.
    Rewind,
}

/// A timer that leaves every active state below `domain`, whatever its arm computes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Departure {
    pub timer: ArmId,
    pub domain: StateId,
    /// That its `push` or `pop` will not stay.
    pub condition: Condition,
}

/// A departure that happens unless a rival fires before it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cut {
    pub departure: Departure,
    /// Those that leave this one's state but not all that it does, with whether each wins a tie.
    pub rivals: Vec<(Departure, bool)>,
}
