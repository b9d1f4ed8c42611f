//! Where the new leaf gets its data at a switch, and what becomes of the old one's.

use super::attempt::{Transition, TransitionKind};
use super::code::consumed_fields;
use super::lowering::Lowering;
use crate::model::{ArmId, Entry, FieldId, Inside, Place, StateId, Value};
use crate::program::{Fill, FunctionId, Input, Local, Mention, Motion, Next, Op, Portion};
use crate::program::{Recollection, Slot, SlotKind, Switch};
use crate::user_code::{is_plain_data, is_scalar, is_shared_reference, same_tokens};
use proc_macro2::Span;
use std::collections::BTreeMap;

/// A switch, and the user code that must run for it.
pub struct Handover {
    /// The defaults and the history of the states to enter, before anything is left.
    pub prepare: Vec<Op>,
    /// What must follow the exits.
    pub coerce: Vec<Op>,
    pub switch: Switch,
}

/// Works out the leaves that an entry leads to.
struct Entering<'l, 'm> {
    lowering: &'l Lowering<'m>,
    /// `None` in a new machine.
    domain: Option<StateId>,
    arm: Option<ArmId>,
    places: &'m [Place],
    values: &'m [(FieldId, Value)],
    /// The interrupt that is handed the domain's paused states.
    heir: Option<StateId>,
}

impl<'m> Lowering<'m> {
    /// The handover that makes a machine. It has no history yet.
    pub fn first_handover(&self, entry: &Entry) -> Handover {
        let entering = Entering {
            lowering: self,
            domain: None,
            arm: None,
            places: &[],
            values: &[],
            heir: None,
        };
        let mut prepare = Vec::new();
        let switch = Switch {
            motion: Motion::Start,
            domain: StateId::ROOT,
            opened: Vec::new(),
            next: entering.enter(entry, Vec::new(), &mut prepare),
            consumed: Vec::new(),
            dropped: Vec::new(),
            is_assignment: true,
        };
        Handover { prepare, coerce: Vec::new(), switch }
    }

    /// With `is_mentioned`, an editor can go from the arm's target to the state.
    pub fn handover(&self, transition: &Transition<'m>, is_mentioned: bool) -> Handover {
        let machine = self.machine;
        let Transition { arm, source, domain, kind, .. } = *transition;
        let outermost = machine.child_holding(domain, source);
        let keeps_paused = machine[outermost].is_interrupt && transition.keeps_paused(outermost);
        let (mut prepare, mut coerce, mut taken) = (Vec::new(), Vec::new(), Vec::new());
        let next = match transition.route() {
            None => Next::Resumed(outermost),
            Some(route) => {
                let entering = Entering {
                    lowering: self,
                    domain: Some(domain),
                    arm: Some(arm),
                    places: if is_mentioned { &route.places } else { &[] },
                    values: &route.values,
                    heir: (keeps_paused || transition.is_push()).then_some(route.entry.state),
                };
                for &(field, _) in &route.values {
                    match entering.moved(field) {
                        Some((from, mention)) if entering.is_coerced(field, from) => {
                            coerce.push(Op::Coerce(field, Slot::field(machine, from), mention));
                        }
                        moved => taken.extend(moved.map(|(from, _)| Slot::field(machine, from))),
                    }
                }
                let kept = self.layout.held_by(machine, domain).into_iter();
                entering.enter(
                    &route.entry,
                    kept.map(|it| (it, Fill::Kept)).collect(),
                    &mut prepare,
                )
            }
        };
        let (motion, consumed) = match kind {
            TransitionKind::Go(_) => (Motion::Go, Vec::new()),
            TransitionKind::Push(_) => (Motion::Push, Vec::new()),
            TransitionKind::Pop { .. } => (Motion::Pop, Vec::new()),
            TransitionKind::Move { otherwise, .. } => {
                (Motion::Go, consumed_fields(machine, &machine[arm], domain, otherwise))
            }
        };
        taken.extend(consumed.iter().map(|&field| Slot::field(machine, field)));
        taken.extend(keeps_paused.then(|| Slot::shelf(machine, outermost)));
        let opened =
            if motion == Motion::Push { vec![domain] } else { self.opened(transition, &taken) };
        let dropped =
            if motion == Motion::Push { Vec::new() } else { self.dropped(domain, &opened, &taken) };
        // Taking a small machine by value reads it as one word, which stalls after a store to a part.
        let kept = self.layout.held_by(machine, domain);
        let copies = motion == Motion::Go
            && consumed.is_empty()
            && opened.len() == 1
            && kept.iter().chain(&taken).all(|&slot| self.is_copy(slot));
        // An assignment would drop several too, but outer states first.
        let drops_several = |&leaf: &StateId| {
            let slots = self.layout.held_by(machine, leaf).into_iter();
            slots.filter(|&slot| self.may_have_destructor(slot)).count() > 1
        };
        let is_assignment =
            copies && (dropped.is_empty() || !self.leaves(opened[0]).iter().any(drops_several));
        let switch = Switch { motion, domain, opened, next, consumed, dropped, is_assignment };
        Handover { prepare, coerce, switch }
    }

    fn is_copy(&self, slot: Slot) -> bool {
        match slot.kind {
            SlotKind::Field(field) => is_scalar(&self.machine[field].ty),
            _ => !slot.holds_user_data(),
        }
    }

    fn may_have_destructor(&self, slot: Slot) -> bool {
        match slot.kind {
            SlotKind::Field(field) => !is_plain_data(&self.machine[field].ty),
            SlotKind::Region(region) => {
                let inside = self.machine.subtree(region).flat_map(|it| self.layout.owned_by(it));
                let mut own = inside.filter(|it| !matches!(it.kind, SlotKind::Region(_)));
                own.any(|&slot| self.may_have_destructor(slot))
            }
            _ => slot.holds_user_data(),
        }
    }

    fn opened(&self, transition: &Transition, taken: &[Slot]) -> Vec<StateId> {
        let machine = self.machine;
        let outer = machine.region_of(transition.domain);
        let is_needed = |&region: &StateId| {
            region == outer
                || machine.is_region(region)
                    && machine.encloses(outer, region)
                    && taken.iter().any(|slot| machine.contains(region, slot.owner))
        };
        let finals = machine[transition.arm].finals.iter().copied();
        let givers = finals.filter(|&state| taken.iter().any(|slot| slot.owner == state));
        let mut opened = BTreeMap::new();
        for active in [transition.source].into_iter().chain(givers) {
            let regions = machine.path(active).into_iter().filter(is_needed);
            opened.extend(regions.map(|region| (region, machine.leaf_in(region, active))));
        }
        opened.into_values().collect()
    }

    fn dropped(&self, domain: StateId, opened: &[StateId], taken: &[Slot]) -> Vec<Portion> {
        let (machine, layout) = (self.machine, self.layout);
        let goes_nowhere = |slot: &Slot| {
            let is_opened = |region| opened.iter().any(|&it| machine.contains(region, it));
            machine.encloses(domain, slot.owner)
                && slot.holds_user_data()
                && !taken.contains(slot)
                && !matches!(slot.kind, SlotKind::Region(region) if is_opened(region))
        };
        let mut parts = Vec::new();
        for &state in opened {
            parts.extend(
                layout.held_by(machine, state).into_iter().filter(goes_nowhere).map(Portion::Slot),
            );
            parts.extend(layout.has_data_below(machine, state).then_some(Portion::Below(state)));
        }
        parts.reverse();
        parts
    }
}

impl Entering<'_, '_> {
    fn value(&self, field: FieldId) -> Option<&Value> {
        self.values.iter().find(|(given, _)| *given == field).map(|(_, value)| value)
    }

    fn moved(&self, field: FieldId) -> Option<(FieldId, Mention)> {
        let &Value::Moved(from, span) = self.value(field)? else { return None };
        Some((from, Mention { arm: self.arm?, span }))
    }

    fn is_coerced(&self, field: FieldId, from: FieldId) -> bool {
        let machine = self.lowering.machine;
        is_shared_reference(&machine[from].ty)
            && !same_tokens(&machine[from].ty, &machine[field].ty)
    }

    /// `slots` are those of the states around the entry, in its region.
    fn enter(&self, entry: &Entry, mut slots: Vec<(Slot, Fill)>, prepare: &mut Vec<Op>) -> Next {
        let Lowering { machine, layout, .. } = self.lowering;
        for (&field, preset) in machine[entry.state].fields.iter().zip(&entry.presets) {
            if let (None, &Some(preset)) = (self.value(field), preset) {
                let read = &self.lowering.code.functions[&FunctionId::Default(preset)].fields;
                prepare.push(Op::Default(preset, read.iter().map(|&it| self.input(it)).collect()));
            }
        }
        for &slot in layout.owned_by(entry.state) {
            let fill = match slot.kind {
                SlotKind::Field(field) => match self.moved(field) {
                    Some((from, at)) if !self.is_coerced(field, from) => Fill::Moved(from, at),
                    _ => Fill::Value,
                },
                SlotKind::Paused(_) if self.heir == Some(slot.owner) => Fill::Kept,
                SlotKind::Region(_) => continue,
                _ => Fill::Fresh,
            };
            slots.push((slot, fill));
        }
        self.enter_inside(entry.state, &entry.inside, slots, prepare)
    }

    fn input(&self, field: FieldId) -> Input {
        let machine = self.lowering.machine;
        let is_kept = self.domain.is_some_and(|it| machine.contains(machine[field].state, it));
        match self.moved(field) {
            _ if is_kept => Input::Held(Slot::field(machine, field)),
            Some((from, _)) => Input::Held(Slot::field(machine, from)),
            None => Input::New(field),
        }
    }

    fn enter_inside(
        &self,
        state: StateId,
        inside: &Inside,
        mut slots: Vec<(Slot, Fill)>,
        prepare: &mut Vec<Op>,
    ) -> Next {
        let machine = self.lowering.machine;
        match inside {
            Inside::Nothing => {}
            Inside::Child(child) => return self.enter(child, slots, prepare),
            Inside::Regions(regions) => slots.extend(regions.iter().map(|region| {
                let next = self.enter(region, Vec::new(), prepare);
                (Slot::region(machine, region.state), Fill::Region(next))
            })),
            Inside::Recall { cases, otherwise } => {
                let known = cases.iter().map(|(memory, inside)| (Some(*memory), inside));
                let recollect = |(memory, inside)| {
                    let mut ops = Vec::new();
                    let next = self.enter_inside(state, inside, slots.clone(), &mut ops);
                    let locals = self.lowering.prepared_by(&ops);
                    (Recollection { memory, ops, locals: locals.clone() }, (locals, next))
                };
                let (cases, nexts) = known.chain([(None, &**otherwise)]).map(recollect).unzip();
                prepare.push(Op::Recall(state, cases));
                return Next::Recalled(state, nexts);
            }
        }
        let place = self.places.iter().find(|place| machine.contains(place.state, state));
        // A group's name should lead an editor to the group, and not to the leaf that it starts in.
        let span = place.map(|it| if it.state == state { it.span } else { Span::call_site() });
        let mention = self.arm.zip(span).map(|(arm, span)| Mention { arm, span });
        Next::Leaf { leaf: state, mention, slots }
    }
}

impl Lowering<'_> {
    /// The locals that [`Handover::prepare`] gives.
    pub fn prepared_by(&self, prepare: &[Op]) -> Vec<Local> {
        let given = |op: &Op| match *op {
            Op::Default(preset, _) => Some(Local::Value(self.code.field_of(preset))),
            Op::Recall(state, _) => Some(Local::Recalled(state)),
            _ => None,
        };
        prepare.iter().filter_map(given).collect()
    }
}
