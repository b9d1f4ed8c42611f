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
mod origins;
mod patterns;
mod presence;
mod restarts;
mod saved_names;
mod saves;
mod states;
mod targets;
mod types;
mod values;

use crate::errors::Errors;
use crate::model::{Machine, Property, Requirement};
use crate::reuse::Reuse;
use crate::syntax::{self, MAX_STATES};
use builder::{Builder, MAX_EVENTS};
pub use clashes::ItemNames;
use proc_macro2::TokenStream;

/// The machine, unless it is past a limit. Its `use`s have been spliced.
pub fn build(
    krate: &TokenStream,
    source: &syntax::MachineDecl,
    reuse: Reuse,
    items: &mut ItemNames,
    errors: &mut Errors,
) -> Option<Machine> {
    within_limits(source, errors)
        .then(|| Builder::new(krate, source, reuse, errors).finish(items))?
}

fn within_limits(source: &syntax::MachineDecl, errors: &mut Errors) -> bool {
    let mut states = source.body.descendants();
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
        self.origin = None;
        self.arguments_of_uses();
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
