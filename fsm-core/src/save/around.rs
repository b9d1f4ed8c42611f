//! What lies around a state that is being read.

use super::{Memory, StateId, TimerSlot};

/// The places that a state in a region, or a paused one, shares with the states that hold it.
#[derive(Clone, Copy)]
pub struct Around<'a, Id> {
    /// That of the machine, which hears of every state that is loaded.
    pub(super) history: &'a [Memory<Id>],
    timers: &'a [TimerSlot<Id>],
    outer: Option<&'a Self>,
}

impl<'a, Id> Around<'a, Id> {
    pub(super) const NOTHING: Self = Self { history: &[], timers: &[], outer: None };

    pub fn with_history(self, history: &'a [Memory<Id>]) -> Self {
        Self { history, ..self }
    }

    pub fn with_timers(&'a self, timers: &'a [TimerSlot<Id>]) -> Self {
        Self { history: self.history, timers, outer: Some(self) }
    }
}

impl<Id: StateId> Around<'_, Id> {
    /// The timer arms of a leaf and its ancestors.
    pub(super) fn timers_of(&self, leaf: Id) -> impl Iterator<Item = &TimerSlot<Id>> {
        let levels = core::iter::successors(Some(self), |around| around.outer);
        levels.flat_map(|around| around.timers).filter(move |slot| {
            slot.key.state.is_none_or(|owner| leaf.outwards().any(|state| state == owner))
        })
    }
}
