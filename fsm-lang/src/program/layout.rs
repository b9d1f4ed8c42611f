//! What the struct of each leaf holds.

use super::Timer;
use crate::model::{ArmId, EventId, FieldId, Machine, StateId};
use proc_macro2::Ident;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A field of the generated structs, present while its owner is active.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub owner: StateId,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SlotKind {
    Field(FieldId),
    Timer(ArmId),
    /// The time owed to the field that this timer counts down.
    Owed(ArmId),
    /// The time owed to this state's `update` hook.
    Share(StateId),
    /// What each of [`Layout::remembering`] remembers. It is written on entry, so leaving costs nothing.
    History,
    Deferred,
    /// The [`Shelf`] of this group, which its interrupts hand to one another.
    Paused(StateId),
    /// The active leaf of this region.
    Region(StateId),
}

/// The paused children of one group. No child is paused twice, and only the one at the bottom can
/// be other than an interrupt, so each has one place.
#[derive(Default)]
pub struct Shelf {
    /// The leaves that can be in each place. An interrupt names its own, and the group the one
    /// that the other children share.
    pub tiers: BTreeMap<StateId, BTreeSet<StateId>>,
}

pub struct Layout {
    pub(crate) owned: Vec<Vec<Slot>>,
    pub(crate) names: HashMap<SlotKind, Ident>,
    pub timers: BTreeMap<ArmId, Timer>,
    /// Whether time can be owed, so that timers and `update` hooks keep account of it.
    pub owes: bool,
    /// For each group with interrupts in it.
    pub shelves: BTreeMap<StateId, Shelf>,
    /// For each interrupt, the leaves of its region that it can pause.
    pub pausable: BTreeMap<StateId, BTreeSet<StateId>>,
    /// For each interrupt, those that can be paused while it is active.
    pub(crate) stacked: BTreeMap<StateId, BTreeSet<StateId>>,
    /// The states whose history some target reads, in document order.
    pub remembering: Vec<StateId>,
    /// The events that can wait, in declaration order.
    pub deferred_events: Vec<EventId>,
}

impl Slot {
    pub const DEFERRED: Self = Self { owner: StateId::ROOT, kind: SlotKind::Deferred };
    pub const HISTORY: Self = Self { owner: StateId::ROOT, kind: SlotKind::History };

    pub fn field(machine: &Machine, field: FieldId) -> Self {
        Self { owner: machine[field].state, kind: SlotKind::Field(field) }
    }

    pub fn region(machine: &Machine, region: StateId) -> Self {
        Self { owner: machine.parent(region), kind: SlotKind::Region(region) }
    }

    pub fn shelf(machine: &Machine, interrupt: StateId) -> Self {
        Self { owner: interrupt, kind: SlotKind::Paused(machine.parent(interrupt)) }
    }

    pub fn share(state: StateId) -> Self {
        Self { owner: state, kind: SlotKind::Share(state) }
    }

    pub fn as_field(self) -> Option<FieldId> {
        if let SlotKind::Field(field) = self.kind { Some(field) } else { None }
    }

    /// Whether dropping it can run user code.
    pub fn holds_user_data(self) -> bool {
        use SlotKind::{Deferred, Field, Paused, Region};
        matches!(self.kind, Field(_) | Deferred | Paused(_) | Region(_))
    }
}

impl Shelf {
    /// Whether it can hold more than one leaf. If not, it is only an `Option` of its one tier.
    pub fn is_stack(&self, group: StateId) -> bool {
        self.tiers.keys().any(|&tier| tier != group)
    }
}

impl Layout {
    pub fn owned_by(&self, state: StateId) -> &[Slot] {
        &self.owned[state.0]
    }

    pub fn name(&self, slot: Slot) -> &Ident {
        &self.names[&slot.kind]
    }

    pub fn timer_slot(&self, timer: ArmId) -> Slot {
        Slot { owner: self.timers[&timer].state, kind: SlotKind::Timer(timer) }
    }

    pub fn owed_slot(&self, counter: ArmId) -> Slot {
        Slot { owner: self.timers[&counter].state, kind: SlotKind::Owed(counter) }
    }

    /// The slots of a state and its ancestors in its region, outermost first.
    pub fn held_by(&self, machine: &Machine, state: StateId) -> Vec<Slot> {
        let states = machine.region_path(state).into_iter();
        states.flat_map(|state| self.owned_by(state).iter().copied()).collect()
    }

    pub fn is_empty(&self, machine: &Machine, state: StateId) -> bool {
        machine.region_path(state).into_iter().all(|state| self.owned_by(state).is_empty())
    }

    /// The slots of a leaf that go on the shelf of `group` while the leaf is paused.
    pub fn frozen(&self, machine: &Machine, group: StateId, leaf: StateId) -> Vec<Slot> {
        let mut slots = self.held_by(machine, leaf);
        slots.retain(|slot| {
            machine.encloses(group, slot.owner) && slot.kind != SlotKind::Paused(group)
        });
        slots
    }

    /// The place on a group's shelf that a leaf has.
    pub fn tier_of(&self, machine: &Machine, group: StateId, leaf: StateId) -> StateId {
        Some(machine.child_holding(group, leaf))
            .filter(|it| self.pausable.contains_key(it))
            .unwrap_or(group)
    }

    /// Whether the state is a group whose descendants can hold the user's data.
    pub fn has_data_below(&self, machine: &Machine, state: StateId) -> bool {
        let mut below = machine.subtree(state).skip(1).flat_map(|it| self.owned_by(it));
        machine.is_group(state) && below.any(|slot| slot.holds_user_data())
    }

    /// Whether `interrupt` can be paused while `known`, which lies in a sibling of it, is active.
    pub fn can_be_paused(&self, machine: &Machine, known: StateId, interrupt: StateId) -> bool {
        let holder = machine.child_holding(machine.parent(interrupt), known);
        holder != interrupt && self.stacked.get(&holder).is_some_and(|it| it.contains(&interrupt))
    }
}
