//! What scripts and laws may do with a chart.

use super::{Arm, Chart, Hook, Kind, StateId, Time, Trigger};

impl Chart {
    /// Whether the arm's block may give a time of zero. Elsewhere the rules leave it open whether
    /// the timer is due at once, or is one of zero length.
    pub fn may_assign_zero(&self, arm: &Arm, state: StateId) -> bool {
        let field = self[state].timer_field.unwrap();
        let is_own_arm = arm.source == field.user && arm.trigger.time() == Some(Time::Field);
        field.repeats || field.is_optional && is_own_arm
    }

    pub fn has_regions(&self) -> bool {
        self.states.iter().any(|state| state.kind == Kind::Parallel)
    }

    /// Whether the arm's `in` leaves it to the structs and the queries of this leaf.
    pub fn applies_at(&self, arm: &Arm, leaf: StateId) -> bool {
        self.has_regions() || arm.is_in(|state| self.contains(state, leaf))
    }

    pub fn defers(&self) -> bool {
        self.arms().any(|arm| matches!(arm.trigger, Trigger::Defer(_)))
    }

    /// Whether its dispatcher is sure to have an `update` method.
    pub fn has_update(&self) -> bool {
        let decides_deferral = |arm: &Arm| {
            let mut arms = self.outwards(arm.source).flat_map(|state| &self[state].arms);
            arms.any(|other| {
                matches!(other.trigger, Trigger::Defer(kind) if arm.trigger.named().contains(&kind))
            })
        };
        let polls = |arm: &Arm| {
            arm.trigger == Trigger::When
                || arm.guard.is_some() && (arm.trigger == Trigger::Done || decides_deferral(arm))
        };
        self.arms().any(|arm| polls(arm) || arm.trigger.time().is_some())
            || self.states.iter().any(|state| state.hook(Hook::Update).is_some())
    }

    /// Whether timers can fail, and a further `update(Duration::ZERO)` does nothing but retry them.
    pub fn can_retry_unseen(&self) -> bool {
        let acts_in_each_update = |arm: &Arm| {
            // A field that has run out gives a timer of zero length to a child that is entered anew.
            let borrows_field =
                self.field_used_by(arm.source).is_some_and(|owner| owner != arm.source);
            arm.trigger.is_condition()
                || arm.trigger.time() == Some(Time::Millis(0))
                || arm.trigger == Trigger::After(Time::Field) && borrows_field
        };
        self.is_fallible
            && self.arms().any(|arm| arm.trigger.time().is_some())
            && !self.defers()
            && !self.states.iter().any(|state| state.is_field_set_by(Hook::Update))
            && !self.arms().any(acts_in_each_update)
    }
}
