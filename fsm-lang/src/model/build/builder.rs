//! A model while it is being built, and what is known about the mistakes so far.

use super::directory::Directory;
use crate::errors::Errors;
use crate::model::{FieldId, Machine, Options, StateId, UseId};
use crate::reuse::Reuse;
use crate::syntax;
use proc_macro2::{Span, TokenStream};
use std::collections::{HashMap, HashSet};
use std::fmt::Display;

pub const MAX_EVENTS: usize = 1_024;
const DEFAULT_DEFER_CAPACITY: usize = 8;

pub struct Builder<'b> {
    pub source: &'b syntax::MachineDecl,
    pub machine: Machine,
    pub errors: &'b mut Errors,
    /// The declaration of each state.
    pub bodies: Vec<&'b syntax::StateDecl>,
    pub state_names: Directory,
    pub event_names: Directory,
    /// Each field's name as it was written, which a repair may have changed in the model.
    pub field_names: Vec<String>,
    /// Fields with a reported mistake, which no target is blamed for leaving out.
    pub excused: HashSet<FieldId>,
    /// For each field that is a timer, the region and the state of each arm that counts it down.
    pub countdowns: HashMap<FieldId, Vec<(StateId, StateId, Span)>>,
    /// States that `push` was wrongly used on, so that `pop` is not blamed as well.
    pub failed_interrupts: HashSet<StateId>,
    pub lost_a_path: bool,
    /// That of the item that is being built, which says what its names mean.
    pub origin: Option<UseId>,
}

impl<'b> Builder<'b> {
    pub fn new(
        krate: &TokenStream,
        source: &'b syntax::MachineDecl,
        reuse: Reuse,
        errors: &'b mut Errors,
    ) -> Self {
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
            options: Options { defer_capacity: DEFAULT_DEFER_CAPACITY, ..Options::default() },
            event_attrs: Vec::new(),
            events: Vec::new(),
            assumed_events: 0,
            states: Vec::new(),
            fields: Vec::new(),
            references: source.parts.references.clone(),
            presets: Vec::new(),
            arms: Vec::new(),
            requirements: Vec::new(),
            reuse,
            graph_is_partial: source.is_partial,
            lost_targets: Vec::new(),
            unknown_type: TokenStream::new(),
        };
        Self {
            source,
            machine,
            errors,
            bodies: Vec::new(),
            state_names: Directory::default(),
            event_names: Directory::default(),
            field_names: Vec::new(),
            excused: HashSet::new(),
            countdowns: HashMap::new(),
            failed_interrupts: HashSet::new(),
            lost_a_path: false,
            origin: None,
        }
    }

    /// Reports a mistake whose repair may take a path out of the graph.
    pub fn reject<T>(&mut self, span: Span, message: impl Display) -> Option<T> {
        self.errors.add(span, message);
        self.lost_a_path = true;
        None
    }

    /// Reports a conflict at both of its sides.
    pub fn conflict(&mut self, span: Span, message: impl Display, other: Span, note: impl Display) {
        self.errors.add(span, message);
        self.errors.add(other, note);
    }
}
