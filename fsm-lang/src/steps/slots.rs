//! Decides what each state holds.

use super::code::is_tried_in_settling;
use crate::lists::{Namer, sorted_set};
use crate::model::{ArmId, Inside, Machine, StateId, Time, Trigger, escaped, snake_case};
use crate::program::{
    FunctionId, HookKind, Layout, Length, Shelf, Slot, SlotKind, Timer, UserCode,
};
use crate::user_code::plain;
use proc_macro2::{Ident, Span};
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub fn lay_out(machine: &Machine, code: &UserCode) -> Layout {
    let pausable = machine.pausable_leaves();
    let timers = machine.arm_ids().filter_map(|arm| Some((arm, timer(machine, arm)?)));
    let defers = machine.arms.iter().filter(|arm| arm.defers());
    let mut layout = Layout {
        owned: Vec::new(),
        names: HashMap::new(),
        timers: timers.collect(),
        owes: update_can_stop(machine, code),
        shelves: shelves(machine, &pausable),
        stacked: pausable.keys().map(|&it| (it, stacked(machine, &pausable, it))).collect(),
        pausable,
        remembering: remembering_states(machine),
        deferred_events: sorted_set(defers.flat_map(|arm| machine.events_of(arm)).collect()),
    };
    layout.owned = machine.state_ids().map(|state| slots(machine, code, &layout, state)).collect();
    let mut namer = Namer::reserving(machine.fields.iter().map(|field| plain(&field.name)));
    for &slot in layout.owned.iter().flatten() {
        layout.names.entry(slot.kind).or_insert_with(|| slot_name(machine, slot, &mut namer));
    }
    layout
}

fn slots(machine: &Machine, code: &UserCode, layout: &Layout, owner: StateId) -> Vec<Slot> {
    let mut kinds: Vec<_> = machine[owner].fields.iter().copied().map(SlotKind::Field).collect();
    for &arm in &machine[owner].arms {
        let Some(timer) = layout.timers.get(&arm) else { continue };
        kinds.push(SlotKind::Timer(arm));
        let counts = matches!(timer.length, Length::Countdown { counter, .. } if counter == arm);
        kinds.extend((layout.owes && counts).then_some(SlotKind::Owed(arm)));
    }
    let updates = code.has(FunctionId::Hook(owner, HookKind::Update));
    kinds.extend((layout.owes && updates).then_some(SlotKind::Share(owner)));
    if owner == StateId::ROOT {
        kinds.extend((!layout.remembering.is_empty()).then_some(SlotKind::History));
        kinds.extend((!layout.deferred_events.is_empty()).then_some(SlotKind::Deferred));
    }
    let pauses = layout.pausable.contains_key(&owner);
    kinds.extend(pauses.then(|| SlotKind::Paused(machine.parent(owner))));
    kinds.extend(machine.regions(owner).iter().copied().map(SlotKind::Region));
    kinds.into_iter().map(|kind| Slot { owner, kind }).collect()
}

fn slot_name(machine: &Machine, slot: Slot, namer: &mut Namer) -> Ident {
    let snake = |state: StateId| snake_case(&machine[state].name);
    let name = match slot.kind {
        SlotKind::Field(field) => plain(&machine[field].name),
        SlotKind::Region(region) => snake(region),
        SlotKind::Timer(_) => namer.fresh(format!("{}_timer", snake(slot.owner))),
        SlotKind::Owed(_) => namer.fresh(format!("{}_owed", snake(slot.owner))),
        SlotKind::Share(_) => namer.fresh(format!("{}_share", snake(slot.owner))),
        SlotKind::History => namer.fresh("remembered".to_owned()),
        SlotKind::Deferred => namer.fresh("deferred_events".to_owned()),
        SlotKind::Paused(_) => namer.fresh("paused".to_owned()),
    };
    escaped(&name, Span::call_site())
}

fn timer(machine: &Machine, id: ArmId) -> Option<Timer> {
    let arm = &machine[id];
    let repeats = matches!(arm.trigger, Trigger::Every(_));
    let length = match *arm.time()? {
        Time::Literal { nanos, .. } => Length::Literal { nanos },
        Time::Expr(_) => Length::Computed,
        Time::Field(field, _) if repeats => Length::Period(field),
        Time::Field(field, _) => {
            let counts = |&arm: &ArmId| match machine[arm].trigger {
                Trigger::After(Time::Field(counted, _)) => counted == field,
                _ => false,
            };
            let states = machine.path(arm.state).into_iter();
            let counter =
                states.flat_map(|state| machine[state].arms.iter().copied()).find(counts)?;
            Length::Countdown { field, counter }
        }
    };
    Some(Timer { state: arm.state, repeats, length })
}

/// Whether an update can end, by an error or by being dropped, with time that a timer or a hook
/// has not had.
fn update_can_stop(machine: &Machine, code: &UserCode) -> bool {
    let is_timed = machine.arms.iter().any(|arm| arm.time().is_some())
        || machine.states.iter().any(|state| state.hooks.update.is_some());
    let handles_events = machine.arms.iter().any(|arm| arm.defers()) || code.can_raise;
    let runs_in_update = |function: FunctionId| match function {
        FunctionId::Arm(arm) | FunctionId::Consume(arm, _) => {
            handles_events || is_tried_in_settling(&machine[arm]) || machine[arm].time().is_some()
        }
        _ => true,
    };
    let can_fail = code.functions.iter().any(|(&id, it)| it.can_fail && runs_in_update(id));
    is_timed && (machine.is_async || can_fail)
}

fn shelves(
    machine: &Machine,
    pausable: &BTreeMap<StateId, BTreeSet<StateId>>,
) -> BTreeMap<StateId, Shelf> {
    let mut shelves: BTreeMap<StateId, Shelf> = BTreeMap::new();
    for (&interrupt, leaves) in pausable {
        let group = machine.parent(interrupt);
        let tiers = &mut shelves.entry(group).or_default().tiers;
        tiers.entry(group).or_default();
        for &leaf in leaves {
            let child = machine.child_holding(group, leaf);
            let tier = if pausable.contains_key(&child) { child } else { group };
            tiers.entry(tier).or_default().insert(leaf);
        }
    }
    shelves
}

/// An interrupt, and the sibling interrupts that can be paused while it is active.
fn stacked(
    machine: &Machine,
    pausable: &BTreeMap<StateId, BTreeSet<StateId>>,
    interrupt: StateId,
) -> BTreeSet<StateId> {
    let group = machine.parent(interrupt);
    let mut found = BTreeSet::from([interrupt]);
    let mut unvisited = vec![interrupt];
    while let Some(above) = unvisited.pop() {
        for &leaf in &pausable[&above] {
            let sibling = machine.child_holding(group, leaf);
            if pausable.contains_key(&sibling) && found.insert(sibling) {
                unvisited.push(sibling);
            }
        }
    }
    found
}

fn remembering_states(machine: &Machine) -> Vec<StateId> {
    let mut states = Vec::new();
    for route in machine.arms.iter().flat_map(|arm| arm.target.routes()) {
        route.entry.walk(&mut |entry, _| {
            states.extend(matches!(entry.inside, Inside::Recall { .. }).then_some(entry.state));
        });
    }
    sorted_set(states)
}
