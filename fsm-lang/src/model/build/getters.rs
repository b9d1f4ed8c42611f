//! Keeps the getters apart from one another, and from the other methods.

use super::builder::Builder;
use crate::model::{FieldId, Machine, StateId, snake_case};
use crate::user_code::{is_among, plain, same_tokens};
use proc_macro2::Ident;
use quote::format_ident;
use std::collections::BTreeSet;

const DISPATCHER_METHODS: &str = "accepted accepts can handle is is_finished is_paused new \
    next_deadline run start state take_deferred update";
const REMEDY: &str = "give it another name, as in `#[fsm(get = other_name)]`";

impl Builder<'_> {
    pub(super) fn separate_getters(&mut self) {
        self.prefix_getters();
        for (name, fields) in self.machine.getters() {
            for (position, &field) in fields.iter().enumerate() {
                let clash = self.rival_method(field, &name).or_else(|| {
                    let mut earlier = fields[..position].iter();
                    earlier.find_map(|&other| self.rival_field(field, other, &name))
                });
                if let Some(message) = clash
                    && let Some(name) = self.machine.fields[field.0].getter.take()
                {
                    self.errors.add(name.span(), message);
                }
            }
        }
    }

    /// A host cannot rename a used machine's getter, so copies that cannot share one take their prefix.
    fn prefix_getters(&mut self) {
        for (name, fields) in self.machine.getters() {
            let clashes = |&field: &FieldId| {
                fields.iter().any(|&it| it != field && self.rival_field(field, it, &name).is_some())
            };
            if self.machine.reuse.uses.is_empty() || !fields.iter().any(clashes) {
                continue;
            }
            for field in fields {
                let Machine { fields, reuse, .. } = &mut self.machine;
                let prefixes =
                    reuse.chain(fields[field.0].origin).flat_map(|it| &reuse.uses[it.0].prefix);
                let prefixed = |name, prefix| format_ident!("{}_{}", snake_case(prefix), name);
                fields[field.0].getter = Some(prefixes.fold(name.clone(), prefixed));
            }
        }
    }

    fn rival_method(&self, field: FieldId, name: &Ident) -> Option<String> {
        let (machine, text) = (&self.machine, plain(name));
        let is_builder = |leaf: &StateId| machine.builder(*leaf) == text;
        if is_among(DISPATCHER_METHODS, &text)
            || text.starts_with("in_") && machine.leaves(StateId::ROOT).iter().any(is_builder)
        {
            return Some(format!(
                "this getter would clash with the machine's own `{name}`; {REMEDY}"
            ));
        }
        let event = machine.event_ids().find(|&it| plain(&machine[it].method) == text)?;
        let owner = machine[field].state;
        let mut arms = machine.arms.iter().filter(|arm| arm.handles(event));
        let shares_struct = machine.region_of(owner) == StateId::ROOT
            && arms.any(|arm| machine.can_be_active_together(arm.state, owner));
        let event = &machine[event].name;
        shares_struct.then(|| {
            format!("this getter would clash with the method of the event `{event}`; {REMEDY}")
        })
    }

    fn rival_field(&self, field: FieldId, other: FieldId, name: &Ident) -> Option<String> {
        let machine = &self.machine;
        let (field, other) = (&machine[field], &machine[other]);
        other.getter.as_ref()?;
        let (own, owner) = (machine.name_of(field.state), machine.name_of(other.state));
        let obstacle = if machine.can_be_active_together(field.state, other.state) {
            "can be active at once"
        } else if can_lie_under(machine, field.state, other.state)
            || can_lie_under(machine, other.state, field.state)
        {
            "can both exist while one is paused"
        } else if !same_tokens(&field.ty, &other.ty) {
            "give it different types"
        } else {
            return None;
        };
        Some(format!(
            "`{owner}` and `{own}` cannot share the getter `{name}`, since they {obstacle}; {REMEDY}"
        ))
    }
}

/// Whether `state` can be paused while `above` is active.
fn can_lie_under(machine: &Machine, state: StateId, above: StateId) -> bool {
    let pausable = machine.pausable_leaves();
    let (mut unvisited, mut interrupts) = (vec![above], BTreeSet::new());
    while let Some(present) = unvisited.pop() {
        if machine.can_be_active_together(state, present) {
            return true;
        }
        let sibling = machine.child_holding(machine.common_ancestor(state, present), present);
        if interrupts.insert(sibling) {
            unvisited.extend(pausable.get(&sibling).into_iter().flatten());
        }
    }
    false
}
