//! A syntax tree to a model: each name is resolved, and each mistake reported and repaired.

mod arms;
mod attributes;
mod clashes;
mod code;
#[cfg(feature = "alloc")]
pub mod crowd;
mod events;
mod hooks;
mod initial;
mod lookup;
mod patterns;
mod restarts;
mod saves;
mod states;
mod targets;
mod types;
mod values;

use super::{FieldId, Machine, Options, Property, Requirement, StateId};
use crate::errors::Errors;
use crate::syntax;
use clashes::ItemNames;
use lookup::Names;
use proc_macro2::{Span, TokenStream};
use std::collections::{HashMap, HashSet};
use std::fmt::Display;

const MAX_STATES: usize = 4_096;
const MAX_EVENTS: usize = 1_024;
const DEFAULT_DEFER_CAPACITY: usize = 8;

/// The machines that can be generated. One that is past a limit, or has another's name, is not.
pub fn build(declarations: &syntax::Declarations, errors: &mut Errors) -> Vec<Machine> {
    let mut items = ItemNames::default();
    let mut sources: Vec<_> = declarations.machines.iter().collect();
    sources.retain(|source| within_limits(source, errors) && items.reserve(source, errors));
    let build_one = |source| Builder::new(&declarations.krate, source, errors).finish(&mut items);
    sources.into_iter().filter_map(build_one).collect()
}

fn within_limits(source: &syntax::Machine, errors: &mut Errors) -> bool {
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

struct Builder<'b> {
    source: &'b syntax::Machine,
    machine: Machine,
    errors: &'b mut Errors,
    /// The declaration of each state.
    bodies: Vec<&'b syntax::State>,
    state_names: Names,
    event_names: Names,
    /// Each field's name as it was written, which a repair may have changed in the model.
    field_names: Vec<String>,
    /// Fields with a reported mistake, which no target is blamed for leaving out.
    excused: HashSet<FieldId>,
    /// For each field that is a timer, the region and the state of each arm that counts it down.
    countdowns: HashMap<FieldId, Vec<(StateId, StateId, Span)>>,
    /// States that `push` was wrongly used on, so that `pop` is not blamed as well.
    failed_interrupts: HashSet<StateId>,
    lost_a_path: bool,
}

impl<'b> Builder<'b> {
    fn new(krate: &TokenStream, source: &'b syntax::Machine, errors: &'b mut Errors) -> Self {
        let machine = Machine {
            krate: krate.clone(),
            attrs: Vec::new(),
            derives: Vec::new(),
            saves: None,
            vis: source.vis.clone(),
            is_async: source.is_async,
            name: source.body.name.clone(),
            generics: source.generics.clone(),
            context: Vec::new(),
            error: None,
            options: Options {
                defer_capacity: DEFAULT_DEFER_CAPACITY,
                diagram: false,
                crowd: None,
            },
            event_attrs: Vec::new(),
            events: Vec::new(),
            states: Vec::new(),
            fields: Vec::new(),
            presets: Vec::new(),
            arms: Vec::new(),
            requirements: Vec::new(),
            graph_is_partial: source.is_partial,
            lost_targets: Vec::new(),
            unknown_type: TokenStream::new(),
        };
        Self {
            source,
            machine,
            errors,
            bodies: Vec::new(),
            state_names: Names::default(),
            event_names: Names::default(),
            field_names: Vec::new(),
            excused: HashSet::new(),
            countdowns: HashMap::new(),
            failed_interrupts: HashSet::new(),
            lost_a_path: false,
        }
    }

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

    /// Reports a mistake whose repair may take a path out of the graph.
    fn reject<T>(&mut self, span: Span, message: impl Display) -> Option<T> {
        self.errors.add(span, message);
        self.lost_a_path = true;
        None
    }

    /// Keeps the checks quiet about what a lost path may have reached. The others still apply.
    fn excuse_lost_paths(&mut self) {
        if self.lost_a_path {
            self.machine.states.iter_mut().for_each(|state| state.waivers.unreachable = true);
            self.machine.requirements.clear();
            self.machine.unknown_type = self.errors.stand_in_type();
        }
    }

    /// Reports a conflict at both of its sides.
    fn conflict(&mut self, span: Span, message: impl Display, other: Span, note: impl Display) {
        self.errors.add(span, message);
        self.errors.add(other, note);
    }
}
