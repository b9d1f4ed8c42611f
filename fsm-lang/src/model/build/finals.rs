//! `done Final { fields }`: which final states an arm waits for, and which of their fields it sees.

use super::arms::ArmScope;
use super::builder::Builder;
use super::directory::listed;
use super::patterns;
use crate::model::{Pattern, StateId};
use crate::user_code::{Cursor, Token, plain, split};
use proc_macro2::{Delimiter, Ident, Span};

impl Builder<'_> {
    /// Reads what follows the `done` of a state with no task.
    pub(super) fn finals(&mut self, written: &[Token], scope: &mut ArmScope) -> Option<()> {
        let group = scope.state;
        for part in written.split(|token| token.is("&")) {
            let (name, fields) = match part {
                [name] => (name, Vec::new()),
                [name, braces] if braces.group(Delimiter::Brace).is_some() => {
                    (name, split(braces.any_group()?))
                }
                _ => return self.not_a_final(part.first().unwrap_or(&written[0]).span(), group),
            };
            let Some(name) = name.ident().filter(|it| name.is_capitalised() || self.is_state(it))
            else {
                return self.not_a_final(name.span(), group);
            };
            let state = self.state_named(name)?;
            self.check_final(name, state, scope)?;
            scope.finals.push(state);
            for field in fields.iter().filter(|field| !patterns::is_rest(field)) {
                scope.is_blind |= self.see_field(field, state, scope).is_none();
            }
        }
        Some(())
    }

    fn is_state(&self, name: &Ident) -> bool {
        self.state_names.get(&plain(name)).is_some()
    }

    fn not_a_final<T>(&mut self, span: Span, group: StateId) -> Option<T> {
        let message = format!(
            "only a task has an output to match; give `{}` a `task`, or write `done` alone or \
             with a final state, as in `done Paid {{ cents }}`",
            self.machine[group].name
        );
        self.reject(span, message)
    }

    /// The final states that complete `state`.
    fn finals_of(&self, state: StateId) -> Vec<StateId> {
        let machine = &self.machine;
        let of_child = |&child: &StateId| match machine.is_final(child) {
            true => vec![child],
            false if machine.is_parallel(state) => self.finals_of(child),
            false => Vec::new(),
        };
        machine[state].children.iter().flat_map(of_child).collect()
    }

    fn check_final(&mut self, name: &Ident, state: StateId, scope: &ArmScope) -> Option<()> {
        let machine = &self.machine;
        let finals = self.finals_of(scope.state);
        let excludes = |&&it: &&StateId| it == state || !machine.can_be_active_together(it, state);
        let message = if !finals.contains(&state) {
            let names: Vec<_> = finals.iter().map(|&it| machine.name_of(it)).collect();
            let group = &machine[scope.state].name;
            format!("`{name}` is not a final state of `{group}`; name {}", listed(&names, "or"))
        } else if let Some(&other) = scope.finals.iter().find(excludes) {
            format!(
                "`&` joins the final states of different regions, and `{name}` is in the region \
                 of `{}`; write an arm for each",
                machine[other].name
            )
        } else {
            return Some(());
        };
        self.reject(name.span(), message)
    }

    /// Reads `field` or `field: name`.
    fn see_field(&mut self, written: &[Token], state: StateId, scope: &mut ArmScope) -> Option<()> {
        let is_renamed = Cursor::new(written, written[0].span()).is_label();
        let binding = patterns::pattern(&written[if is_renamed { 2 } else { 0 }..]);
        let (Some(field), Pattern::Name { name, .. }) =
            (written[0].ident().filter(|_| is_renamed || written.len() == 1), binding.clone())
        else {
            if is_renamed && matches!(binding, Pattern::Ignored) {
                return Some(());
            }
            let message = "write `field` or `field: other_name`; to test a field, add a guard";
            return self.reject(written[0].span(), message);
        };
        let fields = &self.machine[state].fields;
        let names: Vec<_> = fields.iter().map(|it| self.field_names[it.0].clone()).collect();
        let found = names.iter().position(|it| *it == plain(field)).map(|it| fields[it]);
        let text = plain(&name);
        let is_taken = self.known_field(scope.state, &text).is_some()
            || self.origin.is_none() && self.context_named(&text).is_some()
            || scope.seen.iter().any(|(_, other)| plain(other) == text);
        let message = match found {
            None => {
                let has = if names.is_empty() { "none".into() } else { listed(&names, "and") };
                format!("`{}` has no field named `{field}`; it has {has}", self.machine[state].name)
            }
            Some(id) if scope.seen.iter().any(|(other, _)| *other == id) => {
                format!("`{field}` is named twice")
            }
            Some(_) if is_taken => {
                format!("`{name}` is already in scope here; write `{field}: other_name`")
            }
            Some(id) => {
                scope.seen.push((id, name));
                return Some(());
            }
        };
        self.reject(field.span(), message)
    }
}
