//! The names of the generated public items.

use super::{EventId, FieldId, Machine, StateId};
use crate::user_code::{plain, words};
use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use std::collections::HashMap;

/// The lifetime of whatever an event's payload borrows.
pub const EVENT_LIFETIME: &str = "'event";

/// `HttpGet` and `HTTPGet` both give `http_get`.
pub fn snake_case(name: &Ident) -> String {
    let letters: Vec<char> = plain(name).chars().collect();
    let mut snake = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        if position > 0 && letter.is_uppercase() {
            let before = letters[position - 1];
            let starts_word = letters.get(position + 1).is_some_and(|next| next.is_lowercase());
            if before != '_' && (!before.is_uppercase() || starts_word) {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

impl Machine {
    /// A name for an added lifetime or type parameter, which none of the user's types has in it.
    pub fn unused_parameter(&self, wanted: &str) -> TokenStream {
        let payloads = self.events.iter().flat_map(|event| &event.payload);
        let types = (self.generics.params.iter().map(|param| &param.declaration))
            .chain(&self.generics.predicates)
            .chain(self.context.iter().chain(payloads).map(|param| &param.ty))
            .chain(self.fields.iter().map(|field| &field.ty))
            .chain(&self.error);
        let (taken, mut name) = (words(&types.cloned().collect()), wanted.to_owned());
        while taken.contains(&name) || self.name == name {
            name.push('_');
        }
        name.parse().unwrap_or_default()
    }

    /// Each getter, with the fields that share it, in the order of the declaration.
    pub fn getters(&self) -> Vec<(Ident, Vec<FieldId>)> {
        let mut getters: Vec<(Ident, Vec<FieldId>)> = Vec::new();
        let mut positions = HashMap::new();
        for (id, field) in self.fields.iter().enumerate() {
            let Some(name) = &field.getter else { continue };
            let position = *positions.entry(plain(name)).or_insert_with(|| {
                getters.push((name.clone(), Vec::new()));
                getters.len() - 1
            });
            getters[position].1.push(FieldId(id));
        }
        getters
    }

    pub fn event_enum(&self) -> Ident {
        format_ident!("{}Event", self.name)
    }

    pub fn state_enum(&self) -> Ident {
        format_ident!("{}State", self.name)
    }

    #[cfg(feature = "alloc")]
    pub fn crowd_struct(&self) -> Ident {
        format_ident!("{}Crowd", self.name)
    }

    /// The enum of the leaves of a parallel state's child.
    pub fn region_enum(&self, region: StateId) -> Ident {
        format_ident!("{}Region", self[region].struct_name)
    }

    /// The private enum of the events that can wait.
    pub fn deferred_enum(&self) -> Ident {
        format_ident!("{}DeferredEvent", self.name)
    }

    /// The enum of the states that an event can lead to from a leaf.
    pub fn outcome_enum(&self, leaf: StateId, event: EventId) -> Ident {
        format_ident!("{}On{}", self[leaf].struct_name, self[event].name)
    }

    pub fn builder(&self, leaf: StateId) -> Ident {
        format_ident!("in_{}", snake_case(&self[leaf].name), span = self[leaf].name.span())
    }
}
