//! What differs for an item that `use` brought: the names that it knows, and when it applies.

use super::builder::Builder;
use super::code::Role;
use crate::model::{Arm, EventPattern, FieldId, Pattern, StateId, Trigger, UseId};
use crate::syntax::FieldDecl;
use crate::user_code::{plain, tokens};
use proc_macro2::Span;

impl Builder<'_> {
    /// The field that a name means in the item that is being built.
    pub(super) fn known_field(&self, state: StateId, name: &str) -> Option<FieldId> {
        let field = self.field_in_scope(state, name)?;
        self.machine.reuse.knows(self.origin, self.machine[field].origin).then_some(field)
    }

    /// If the state stands for the body of the used machine, the states in which that has ended.
    pub(super) fn ends_of(&self, state: StateId, origin: Option<UseId>) -> Vec<StateId> {
        let holds = self.items(state).zip(origin).is_some_and(|(it, id)| it.holds.contains(&id));
        let mut ends = self.machine[state].children.clone();
        ends.retain(|&it| holds && self.machine.is_final(it) && !self.machine.ends_machine(it));
        ends
    }

    /// A used machine's `on _` is for the events that it has itself.
    pub(super) fn narrow_wildcard(&self, arm: &mut Arm) {
        let (Trigger::AnyEvent, Some(id)) = (&arm.trigger, arm.origin) else { return };
        let reuse = &self.machine.reuse;
        let patterns = reuse.uses[id.0].events.iter().filter_map(|(own, _)| {
            let event = self.event_names.get(&plain(&reuse.event_name(arm.origin, own)))?;
            let payload = vec![Pattern::Ignored; self.machine.events[event].payload.len()];
            Some(EventPattern { event: crate::model::EventId(event), span: arm.span, payload })
        });
        match patterns.collect::<Vec<_>>() {
            none if none.is_empty() => arm.ended_in = vec![arm.state],
            patterns => arm.trigger = Trigger::On(patterns),
        }
        arm.waivers.shadowed = true;
    }

    pub(super) fn arguments_of_uses(&mut self) {
        for position in 0..self.machine.reuse.uses.len() {
            let mut arguments = std::mem::take(&mut self.machine.reuse.uses[position].arguments);
            for code in &mut arguments {
                *code = tokens(self.code(code, Role::Setup("an argument of `use`")));
            }
            self.machine.reuse.uses[position].arguments = arguments;
        }
    }

    /// Reports a field's clash with a name of another machine, on the side that the user can rename.
    pub(super) fn clashes_across(
        &mut self,
        field: &FieldDecl,
        other: Span,
        other_origin: Option<UseId>,
    ) -> bool {
        let reuse = &self.machine.reuse;
        let (span, origin) = match (reuse.direct(field.attrs.origin), reuse.direct(other_origin)) {
            (None, None) => return false,
            (None, Some(id)) => (field.name.span(), id),
            (Some(id), None) => (other, id),
            (Some(inner), Some(outer)) => (reuse.uses[inner.0].machine.span(), outer),
        };
        let message = format!(
            "`{}` is also a field of the used machine `{}`, and both would be in scope; rename one",
            field.name, reuse.uses[origin.0].machine
        );
        self.errors.add(span, message);
        true
    }
}
