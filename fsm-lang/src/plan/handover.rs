//! What becomes of the old leaf's data at a switch.

use super::{Plan, Slot, Transition, TransitionKind};
use crate::model::{ArmId, FieldId, Machine, Route, StateId, Value, moves};

pub struct Handover {
    /// The slots of the states that are not left.
    pub kept: Vec<Slot>,
    /// The fields for a `move` to consume.
    pub consumed: Vec<FieldId>,
    /// The leaves of the old leaf's regions that a field is taken from, and those around them.
    pub unpacked: Vec<StateId>,
    /// The user's data that goes nowhere, inner states first.
    pub dropped: Vec<Slot>,
    /// Whether the old leaf must be taken apart. If not, assigning the new one will do.
    pub uses_old: bool,
}

impl Plan<'_> {
    pub fn handover(&self, transition: &Transition, route: &Route) -> Handover {
        let machine = self.machine;
        let consumed = match transition.kind {
            TransitionKind::Move { .. } => consumed_fields(machine, transition.arm, route),
            _ => Vec::new(),
        };
        let moved = route.values.iter().filter_map(|(_, value)| match value {
            Value::Moved(field, _) => Some(field),
            _ => None,
        });
        let mut taken: Vec<_> =
            moved.chain(&consumed).map(|&field| Slot::field(machine, field)).collect();

        let held = self.layout.held_by(machine, transition.from).into_iter();
        let (kept, mut left): (Vec<_>, Vec<_>) =
            held.partition(|&slot| transition.keeps(machine, slot));
        let unpacked = self.unpacked(transition, &taken);
        for &leaf in &unpacked {
            taken.push(Slot::region(machine, machine.region_of(leaf)));
            left.extend(self.layout.held_by(machine, leaf));
        }

        let outermost = machine.child_holding(transition.domain, transition.from);
        let passes_on_paused =
            machine[outermost].is_interrupt && !transition.abandons(machine, outermost);
        let is_push = matches!(transition.kind, TransitionKind::Push(_));
        let goes_nowhere = |slot: &Slot| {
            let is_passed_on = passes_on_paused && slot.is_paused_in(machine, transition.domain);
            slot.holds_user_data() && !is_push && !is_passed_on && !taken.contains(slot)
        };
        let dropped: Vec<_> = left.iter().copied().rev().filter(goes_nowhere).collect();

        let pauses_data = is_push && !left.is_empty();
        let carries_data = !kept.is_empty() || !taken.is_empty() || passes_on_paused || pauses_data;
        // An assignment would drop several too, but outer states first.
        let uses_old = carries_data || dropped.len() > 1;
        Handover { kept, consumed, unpacked, dropped, uses_old }
    }

    fn unpacked(&self, transition: &Transition, taken: &[Slot]) -> Vec<StateId> {
        let deepest = taken.iter().map(|slot| self.level(slot.owner)).max().unwrap_or(0);
        let levels = self.level(transition.from) + 1..=deepest;
        let mut leaves = self.machine.path(transition.site);
        leaves
            .retain(|&state| !self.machine.is_group(state) && levels.contains(&self.level(state)));
        leaves
    }

    /// The user's data that a `pop` leaves behind, inner states first.
    pub fn dropped_by_pop(&self, transition: &Transition) -> Vec<Slot> {
        let machine = self.machine;
        let goes_nowhere = |&slot: &Slot| {
            slot.holds_user_data()
                && !transition.keeps(machine, slot)
                && !slot.is_paused_in(machine, transition.domain)
        };
        self.layout
            .held_by(machine, transition.from)
            .into_iter()
            .rev()
            .filter(goes_nowhere)
            .collect()
    }
}

/// The fields that the expressions of a `move` get by value: those in scope that are left, except
/// what the `else` state takes.
pub fn consumed_fields(machine: &Machine, arm: ArmId, otherwise: &Route) -> Vec<FieldId> {
    let mut fields = machine.fields_in_scope(machine[arm].state);
    fields.retain(|&field| {
        machine.encloses(otherwise.domain, machine[field].state) && !moves(&otherwise.values, field)
    });
    fields
}
