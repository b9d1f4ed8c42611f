//! Keeps the generated names apart.

use super::builder::Builder;
use super::code::unused_name;
use crate::errors::Errors;
use crate::model::{Arm, EventId, StateId, Target, Trigger, snake_case};
use crate::syntax::{self, Setting};
use crate::user_code::plain;
use proc_macro2::{Ident, Span};
use quote::format_ident;
use std::collections::{BTreeMap, HashMap};

/// The types that one call of the macro declares, each with what it is and where it comes from.
#[derive(Default)]
pub struct ItemNames(BTreeMap<String, (String, Span)>);

impl ItemNames {
    /// Claims the names that only the machine's own name decides.
    pub fn reserve(&mut self, machine: &syntax::MachineDecl, errors: &mut Errors) -> bool {
        let name = plain(&machine.body.name);
        let span = machine.body.name.span();
        let mut items = vec![
            (name.clone(), format!("the machine `{name}`")),
            (format!("{name}Event"), format!("the enum of `{name}`'s events")),
            (format!("{name}State"), format!("the enum of `{name}`'s states")),
        ];
        if machine.body.attrs.options.iter().any(|(_, setting)| matches!(setting, Setting::Crowd)) {
            items.push((format!("{name}Crowd"), format!("the crowd of `{name}`")));
        }
        if let Some((item, (what, other))) =
            items.iter().find_map(|(item, _)| self.0.get_key_value(item))
        {
            errors.add(span, format!("the name `{item}` is taken by {what}; rename this machine"));
            errors.add(*other, format!("`{item}` comes from here"));
            return false;
        }
        self.0.extend(items.into_iter().map(|(item, what)| (item, (what, span))));
        true
    }

    fn has_one_starting(&self, prefix: String) -> bool {
        self.0.range(prefix.clone()..).next().is_some_and(|(name, _)| name.starts_with(&prefix))
    }
}

impl Builder<'_> {
    pub(super) fn separate_names(&mut self, items: &mut ItemNames) {
        self.separate_states();
        self.separate_methods();
        if let Some(event) = self.machine.events.iter_mut().find(|event| event.name == "name") {
            self.errors.add(event.name.span(), hides_function(&event.name));
            event.name = format_ident!("{}_", event.name);
        }
        if self.machine.arms.iter().any(Arm::defers) {
            let what = format!("the enum of `{}`'s deferred events", self.machine.name);
            items.0.insert(plain(&self.machine.deferred_enum()), (what, self.machine.name.span()));
        }
        for state in self.machine.state_ids().skip(1) {
            let name = self.machine[state].name.clone();
            if !self.machine.is_group(state) || self.machine[state].has_trait {
                let item = if self.machine[state].has_trait { "trait" } else { "struct" };
                let what = format!("the {item} of `{name}`");
                self.claim(items, state, what, |builder| {
                    builder.machine[state].struct_name.clone()
                });
            }
            if self.machine.is_region(state) {
                let what = format!("the enum of the region `{name}`");
                self.claim(items, state, what, |builder| builder.machine.region_enum(state));
            }
        }
        for leaf in self.machine.leaves(StateId::ROOT) {
            // Listing every leaf's outcomes would be slow, and few can clash.
            if items.has_one_starting(format!("{}On", plain(&self.machine[leaf].struct_name))) {
                for event in self.events_with_outcomes(leaf) {
                    let state = &self.machine[leaf].name;
                    let name = &self.machine[event].name;
                    let what = format!("the enum of where `{name}` leads from `{state}`");
                    self.claim(items, leaf, what, |builder| {
                        builder.machine.outcome_enum(leaf, event)
                    });
                }
            }
        }
    }

    /// Claims a name that is made from the state's `struct_name`, changing that if it must.
    fn claim(
        &mut self,
        items: &mut ItemNames,
        state: StateId,
        what: String,
        name: impl Fn(&Self) -> Ident,
    ) {
        let struct_name = self.machine[state].struct_name.clone();
        let span = struct_name.span();
        let wanted = plain(&name(self));
        if let Some((owner, other)) = items.0.get(&wanted) {
            let message = format!(
                "{what} would be `{wanted}`, which is {owner}; rename the state, or put \
                 `#[fsm(name = OtherName)]` on it"
            );
            self.errors.add(span, message);
            if !self.is_machines_own(&wanted) {
                self.errors.add(*other, format!("the other `{wanted}` comes from here"));
            }
            let free = format_ident!("{}_{}", struct_name, items.0.len());
            self.machine.states[state.0].struct_name = free;
        }
        items.0.insert(plain(&name(self)), (what, span));
    }

    fn is_machines_own(&self, item: &str) -> bool {
        matches!(
            item.strip_prefix(&plain(&self.machine.name)),
            Some("" | "Event" | "State" | "Crowd")
        )
    }

    /// The events that may lead from the leaf to one of several states.
    fn events_with_outcomes(&self, leaf: StateId) -> Vec<EventId> {
        let machine = &self.machine;
        let states = machine.outwards(leaf).chain(machine.subtree(leaf).skip(1));
        let arms: Vec<_> =
            states.flat_map(|state| &machine[state].arms).map(|&arm| &machine[arm]).collect();
        let has_several = |&event: &EventId| {
            let mut arms = arms.iter().filter(|arm| arm.handles(event));
            let Some(first) = arms.next() else { return false };
            let can_refuse =
                matches!(&first.trigger, Trigger::On(on) if on.iter().any(|p| p.can_refuse()));
            let can_pass = can_refuse || first.guard.is_some() || machine.is_parallel(leaf);
            matches!(first.target, Target::Match { .. })
                || first.target.destinations().len() > 1
                || (can_pass && arms.next().is_some())
        };
        machine.event_ids().filter(has_several).collect()
    }

    fn separate_methods(&mut self) {
        let mut methods = HashMap::new();
        for event in self.machine.event_ids() {
            let method = self.machine[event].method.clone();
            let first = *methods.entry(plain(&method)).or_insert(event);
            if first != event {
                let one = &self.machine[first].name;
                let other = &self.machine[event].name;
                let message = format!(
                    "`{one}` and `{other}` would both have the method `{method}`; rename one, or \
                     put `#[fsm(name = other_name)]` on it"
                );
                let span = self.machine[first].method.span();
                self.conflict(
                    method.span(),
                    message,
                    span,
                    format!("the other `{method}` comes from here"),
                );
                let free = unused_name(&method, |name| methods.contains_key(name));
                methods.insert(plain(&free), event);
                self.machine.events[event.0].method = free;
            }
        }
    }

    /// States whose names clash as variants, as `in_*` functions or as the fields of regions.
    fn separate_states(&mut self) {
        let constants: &[_] = if self.machine.options.diagram {
            &["ALL", "MERMAID", "DOT", "SCXML"]
        } else {
            &["ALL"]
        };
        let mut snake_names = HashMap::new();
        for state in self.machine.state_ids().skip(1) {
            let name = self.machine[state].name.clone();
            let snake = snake_case(&name);
            let parent =
                self.machine[state].parent.filter(|&parent| self.machine.is_parallel(parent));
            let has_builder =
                !self.machine.is_group(state) && self.machine.region_of(state) == StateId::ROOT;
            let first = match has_builder || parent.is_some() {
                true => *snake_names.entry((parent, snake.clone())).or_insert(state),
                false => state,
            };
            let is_arms = name == "ARMS" && self.machine.is_traced();
            if is_arms || constants.iter().any(|constant| name == constant) {
                let message =
                    format!("`{name}` is a constant that the machine generates; rename this state");
                self.errors.add(name.span(), message);
            } else if name == "name" || (has_builder && (name == "new" || name == "start")) {
                self.errors.add(name.span(), hides_function(&name));
            } else if first != state {
                let other = self.machine[first].name.clone();
                let item = if has_builder {
                    format!("function `in_{snake}`")
                } else {
                    format!("field `{snake}`")
                };
                let message =
                    format!("`{other}` and `{name}` would both have the {item}; rename one");
                self.conflict(name.span(), message, other.span(), format!("`{other}` is here"));
            } else if let Some(field) =
                parent.and_then(|parent| self.field_in_scope(parent, &snake))
            {
                let message = format!(
                    "the region `{name}` is kept in a field `{snake}`, and there is one already; rename either"
                );
                let span = self.machine[field].name.span();
                self.conflict(name.span(), message, span, format!("the other `{snake}` is here"));
            } else {
                continue;
            }
            self.machine.states[state.0].name = format_ident!("{}__{}", name, state.0);
        }
    }
}

/// A variant hides the function of its enum that has the same name.
fn hides_function(name: &Ident) -> String {
    let text = name.to_string();
    let capitalised = text[..1].to_uppercase() + &text[1..];
    format!(
        "this would hide the function `{name}` that the machine generates; write `{capitalised}`"
    )
}
