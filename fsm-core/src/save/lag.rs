//! Saving a crowd's sleeper, whose timers are ahead by the crowd's clock, as a lone machine.

use super::Reading;
use crate::time::{TimeField, Wait, count_down};
use core::time::Duration;
use serde::{Serialize, Serializer};

/// The time that the running timers of a machine have yet to count down.
#[derive(Clone, Copy)]
pub struct Lag<'a, Id> {
    pub(crate) time: Duration,
    pub(crate) is_active: &'a dyn Fn(Id) -> bool,
}

/// Implemented for the dispatcher, the regions and the structs of a machine with a crowd.
pub trait SaveLagging<Id> {
    fn save<S: Serializer>(&self, lag: Lag<'_, Id>, serializer: S) -> Result<S::Ok, S::Error>;
}

impl<'a, Id: Copy> Lag<'a, Id> {
    pub const NONE: Self = Self { time: Duration::ZERO, is_active: &|_| false };

    pub fn state<T: SaveLagging<Id>>(self, state: &'a T) -> impl Serialize {
        Lagging { state, lag: self }
    }

    pub fn timer(self, reading: Reading) -> Reading {
        match reading {
            Reading::Left(left) => Reading::Left(left.saturating_sub(self.time)),
            Reading::Cycle { left, period } => {
                Reading::Cycle { left: left.saturating_sub(self.time), period }
            }
            _ => reading,
        }
    }

    pub fn is(self, state: Id) -> bool {
        (self.is_active)(state)
    }

    pub fn field<Field: TimeField + Copy>(self, field: &Field, is_counting: bool) -> Field {
        let mut field = *field;
        if is_counting {
            count_down(&mut field, Wait::new(self.time));
        }
        field
    }
}

struct Lagging<'a, T, Id> {
    state: &'a T,
    lag: Lag<'a, Id>,
}

impl<T: SaveLagging<Id>, Id: Copy> Serialize for Lagging<'_, T, Id> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.state.save(self.lag, serializer)
    }
}
