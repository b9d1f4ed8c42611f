//! What the struct of each leaf holds.

use super::remembering_states;
use crate::model::{Arm, ArmId, FieldId, Machine, StateId, escaped, snake_case};
use crate::user_code::plain;
use proc_macro2::{Ident, Span};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A field of the generated structs, present while its owner is active.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub owner: StateId,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SlotKind {
    Field(FieldId),
    Timer(ArmId),
    /// What each of [`Layout::remembering`] remembers. It is written on entry, so leaving costs nothing.
    History,
    Deferred,
    /// What this interrupt has paused. Interrupts that can pause one another hold these side by
    /// side, since nesting them would make a type of infinite size.
    Paused(StateId),
    /// The active leaf of this region.
    Region(StateId),
}

pub struct Layout {
    owned: Vec<Vec<Slot>>,
    names: HashMap<SlotKind, Ident>,
    /// For each interrupt, the leaves of its region that it can pause.
    pub pausable: BTreeMap<StateId, BTreeSet<StateId>>,
    /// The states whose history some target reads, in document order.
    pub remembering: Vec<StateId>,
    /// The alignment of the structs that have fixed offsets.
    pub alignment: usize,
}

impl Slot {
    pub const DEFERRED: Self = Self { owner: StateId::ROOT, kind: SlotKind::Deferred };
    pub const HISTORY: Self = Self { owner: StateId::ROOT, kind: SlotKind::History };

    pub fn field(machine: &Machine, field: FieldId) -> Self {
        Self { owner: machine[field].state, kind: SlotKind::Field(field) }
    }

    pub fn timer(machine: &Machine, arm: ArmId) -> Self {
        Self { owner: machine[arm].state, kind: SlotKind::Timer(arm) }
    }

    pub fn region(machine: &Machine, region: StateId) -> Self {
        Self { owner: machine.parent(region), kind: SlotKind::Region(region) }
    }

    /// Whether dropping it can run user code.
    pub fn holds_user_data(self) -> bool {
        !matches!(self.kind, SlotKind::Timer(_) | SlotKind::History)
    }

    /// Whether it is one of the paused states that the children of `domain` hand to one another.
    pub fn is_paused_in(self, machine: &Machine, domain: StateId) -> bool {
        matches!(self.kind, SlotKind::Paused(_)) && machine.parent(self.owner) == domain
    }
}

impl Layout {
    pub fn new(machine: &Machine) -> Self {
        let pausable = machine.pausable_leaves();
        let remembering = remembering_states(machine);
        let owned_by = |owner: StateId| {
            let state = &machine[owner];
            let mut kinds: Vec<_> = state.fields.iter().copied().map(SlotKind::Field).collect();
            let timers = state.arms.iter().filter(|&&arm| machine[arm].time().is_some());
            kinds.extend(timers.copied().map(SlotKind::Timer));
            if owner == StateId::ROOT {
                kinds.extend((!remembering.is_empty()).then_some(SlotKind::History));
                let defers = machine.arms.iter().any(Arm::defers);
                kinds.extend(defers.then_some(SlotKind::Deferred));
            }
            if pausable.contains_key(&owner) {
                kinds.extend(stacked(machine, &pausable, owner).into_iter().map(SlotKind::Paused));
            }
            kinds.extend(machine.regions(owner).iter().copied().map(SlotKind::Region));
            kinds.into_iter().map(|kind| Slot { owner, kind }).collect()
        };
        let owned: Vec<Vec<Slot>> = machine.state_ids().map(owned_by).collect();

        let mut taken = Namer::reserving(machine.fields.iter().map(|field| plain(&field.name)));
        let mut names = HashMap::new();
        for slot in owned.iter().flatten() {
            names.entry(slot.kind).or_insert_with(|| slot_name(machine, *slot, &mut taken));
        }
        let alignment = super::offsets::common_alignment(machine, &owned);
        Self { owned, names, pausable, remembering, alignment }
    }

    pub fn owned_by(&self, state: StateId) -> &[Slot] {
        &self.owned[state.0]
    }

    pub fn name(&self, slot: Slot) -> &Ident {
        &self.names[&slot.kind]
    }

    /// The slots of a leaf's struct, outermost first.
    pub fn held_by(&self, machine: &Machine, leaf: StateId) -> Vec<Slot> {
        let states = machine.region_path(leaf).into_iter();
        states.flat_map(|state| self.owned_by(state).iter().copied()).collect()
    }

    /// The slots of `leaf` that `interrupt` keeps while the leaf is paused.
    pub fn frozen(&self, machine: &Machine, interrupt: StateId, leaf: StateId) -> Vec<Slot> {
        let domain = machine.parent(interrupt);
        let mut slots = self.held_by(machine, leaf);
        slots.retain(|slot| {
            machine.encloses(domain, slot.owner) && !slot.is_paused_in(machine, domain)
        });
        slots
    }

    /// The slot in which `holder` keeps what `interrupt` has paused, if it can be paused under it.
    pub fn paused_slot(&self, holder: StateId, interrupt: StateId) -> Option<Slot> {
        self.owned_by(holder).iter().copied().find(|slot| slot.kind == SlotKind::Paused(interrupt))
    }
}

fn slot_name(machine: &Machine, slot: Slot, taken: &mut Namer) -> Ident {
    let snake = |state: StateId| snake_case(&machine[state].name);
    match slot.kind {
        SlotKind::Field(field) => escaped(&plain(&machine[field].name), Span::call_site()),
        SlotKind::Region(region) => escaped(&snake(region), Span::call_site()),
        SlotKind::Timer(_) => taken.fresh(format!("{}_timer", snake(slot.owner))),
        SlotKind::History => taken.fresh("remembered".to_owned()),
        SlotKind::Deferred => taken.fresh("deferred_events".to_owned()),
        SlotKind::Paused(interrupt) => taken.fresh(format!("paused_by_{}", snake(interrupt))),
    }
}

/// An interrupt, and the sibling interrupts that can be paused while it is active.
fn stacked(
    machine: &Machine,
    pausable: &BTreeMap<StateId, BTreeSet<StateId>>,
    interrupt: StateId,
) -> BTreeSet<StateId> {
    let domain = machine.parent(interrupt);
    let mut found = BTreeSet::from([interrupt]);
    let mut unvisited = vec![interrupt];
    while let Some(above) = unvisited.pop() {
        for &leaf in &pausable[&above] {
            let sibling = machine.child_holding(domain, leaf);
            if pausable.contains_key(&sibling) && found.insert(sibling) {
                unvisited.push(sibling);
            }
        }
    }
    found
}

/// Hands out names that differ from one another, by numbering repeats.
pub struct Namer(HashMap<String, usize>);

impl Namer {
    pub fn reserving(names: impl Iterator<Item = String>) -> Self {
        Self(names.map(|name| (name, 1)).collect())
    }

    pub fn fresh(&mut self, name: String) -> Ident {
        let uses = self.0.entry(name.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => Ident::new(&name, Span::call_site()),
            number => self.fresh(format!("{name}_{number}")),
        }
    }
}
