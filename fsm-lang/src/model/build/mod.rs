//! A syntax tree to a model: each name is resolved, and each mistake reported and repaired.

mod arms;
mod attributes;
mod builder;
mod clashes;
mod code;
#[cfg(feature = "alloc")]
pub mod crowd;
mod directory;
mod events;
mod finals;
mod getters;
mod hooks;
mod initial;
mod lookup;
mod moves;
mod patterns;
mod restarts;
mod saved_names;
mod saves;
mod states;
mod targets;
mod types;
mod values;

use crate::errors::Errors;
use crate::model::{Machine, Property, Requirement};
use crate::syntax;
use builder::{Builder, MAX_EVENTS};
use clashes::ItemNames;

const MAX_STATES: usize = 4_096;

/// The machines that can be generated. One that is past a limit, or has another's name, is not.
pub fn build(declarations: &syntax::Declarations, errors: &mut Errors) -> Vec<Machine> {
    let mut items = ItemNames::default();
    let mut sources: Vec<_> = declarations.machines.iter().collect();
    sources.retain(|source| within_limits(source, errors) && items.reserve(source, errors));
    let build_one = |source| Builder::new(&declarations.krate, source, errors).finish(&mut items);
    sources.into_iter().filter_map(build_one).collect()
}

fn within_limits(source: &syntax::MachineDecl, errors: &mut Errors) -> bool {
    let mut pending: Vec<_> = source.body.items.states.iter().rev().collect();
    let mut states = std::iter::from_fn(|| {
        let state = pending.pop()?;
        pending.extend(state.items.states.iter().rev());
        Some(state)
    });
    let (name, limit) = match (states.nth(MAX_STATES), source.parts.events.get(MAX_EVENTS)) {
        (Some(state), _) => (&state.name, "4,096 states"),
        (_, Some(event)) => (&event.name, "1,024 events"),
        _ => return true,
    };
    errors.add(name.span(), format!("a machine has at most {limit}; split this one up"));
    false
}

impl Builder<'_> {
    fn finish(mut self, items: &mut ItemNames) -> Option<Machine> {
        self.header();
        self.declare_states();
        self.declare_events();
        // An entry depends on every `initial` and interrupt, so those come before any arm.
        self.initial_places()?;
        self.find_interrupts();
        self.initial_values();
        for state in self.machine.state_ids() {
            self.hooks(state);
            self.arms(state);
        }
        self.check_start();
        self.requirements();
        self.excuse_lost_paths();
        self.check_crowd();
        self.saves();
        self.separate_names(items);
        self.separate_getters();
        Some(self.machine)
    }

    fn requirements(&mut self) {
        for written in &self.source.parts.requirements {
            let state = self.state_named(&written.state);
            let property = match &written.only_after {
                Some(earlier) => self.state_named(earlier).map(Property::OnlyAfter),
                None => Some(Property::AlwaysReachable),
            };
            if let (Some(state), Some(property)) = (state, property) {
                self.machine.requirements.push(Requirement { span: written.span, state, property });
            }
        }
    }

    /// Keeps the checks quiet about what a lost path may have reached. The others still apply.
    fn excuse_lost_paths(&mut self) {
        if self.lost_a_path {
            self.machine.states.iter_mut().for_each(|state| state.waivers.unreachable = true);
            self.machine.requirements.clear();
            self.machine.unknown_type = self.errors.stand_in_type();
        }
    }
}
