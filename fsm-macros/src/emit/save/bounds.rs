//! What a generic machine's parameters must be for it to be saved, by the rules of serde's derive.

use super::{has, named};
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{GenericKind, Saves, SerdeOption};
use fsm_lang::user_code::{Token, flattened, split, tokens, words};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Serialize,
    Deserialize,
}

pub fn where_clause_for(emitter: &Emitter, saves: &Saves, direction: Direction) -> TokenStream {
    let machine = emitter.machine;
    let lists = saves.states.iter().chain(&saves.fields);
    let mut bounds: Vec<_> = lists.filter_map(|options| written(options, direction)).collect();
    let is_written_for =
        |state| machine.outwards(state).any(|it| written(&saves.states[it.0], direction).is_some());
    if emitter.is_generic() {
        for (field, options) in machine.fields.iter().zip(&saves.fields) {
            let is_written = is_written_for(field.state) || written(options, direction).is_some();
            bounds.extend(inferred(emitter, &field.ty, options, is_written, direction));
        }
        let is_written = written(&saves.states[0], direction).is_some();
        for param in emitter.layout.deferred_events.iter().flat_map(|&it| &machine[it].payload) {
            bounds.extend(inferred(emitter, &param.ty, &[], is_written, direction));
        }
    }
    let distinct: BTreeMap<_, _> = bounds.into_iter().map(|it| (it.to_string(), it)).collect();
    let mut predicates = machine.generics.predicates.clone();
    predicates.extend(distinct.into_values().filter(|bound| !bound.is_empty()));
    where_clause(&predicates)
}

/// The predicates in `bound = ".."`, or in this direction's half of `bound(..)`.
fn written(options: &[SerdeOption], direction: Direction) -> Option<TokenStream> {
    let half = if direction == Direction::Serialize { "serialize" } else { "deserialize" };
    let text = named(options, &["bound"]).find_map(|option| {
        let last = tokens(option.rest.clone()).pop()?;
        let Some(halves) = last.any_group() else { return Some(last) };
        split(halves).into_iter().find(|part| part[0].is(half))?.pop()
    })?;
    let text: syn::LitStr = syn::parse2(text.tree.into()).ok()?;
    let predicates = text.value().trim_end().trim_end_matches(',').parse().ok()?;
    Some(respanned(&predicates, text.span()))
}

fn inferred(
    emitter: &Emitter,
    ty: &TokenStream,
    options: &[SerdeOption],
    is_written: bool,
    direction: Direction,
) -> Vec<TokenStream> {
    let (wanted, skip, with) = match direction {
        Direction::Serialize => (quote!(Serialize), "skip_serializing", "serialize_with"),
        Direction::Deserialize => {
            (quote!(Deserialize<'de>), "skip_deserializing", "deserialize_with")
        }
    };
    let is_skipped = has(options, &["skip", skip]);
    let is_read = direction == Direction::Deserialize;
    let mut defaults = named(options, &["default"]);
    let needs_default = defaults.next().map_or(is_skipped, |default| default.rest.is_empty());
    let flat = flattened(ty);
    let mentioned = words(ty);
    let mut bounds = Vec::new();
    for param in &emitter.machine.generics.params {
        let name = &param.name;
        if !words(name).is_subset(&mentioned) {
            continue;
        }
        if param.kind == GenericKind::Lifetime {
            let borrows = has(options, &["borrow"]) || flat.iter().any(|token| token.is("&"));
            bounds.extend((is_read && borrows && !is_skipped).then(|| quote!('de: #name)));
        }
        if param.kind != GenericKind::Type || is_phantom(&flat) {
            continue;
        }
        // Of `T::Item` it is the whole type that must be saved, not `T`.
        let text = name.to_string();
        let is_path = |pair: &[Token]| pair[0].is(&text) && (pair[1].is(":") || pair[1].is("as"));
        let subject = if flat.windows(2).any(is_path) { ty } else { name };
        if !is_skipped && !is_written && !has(options, &["with", with]) {
            bounds.push(quote!(#subject: __fsm::save::#wanted));
        }
        bounds
            .extend((is_read && needs_default).then(|| quote!(#subject: ::core::default::Default)));
    }
    bounds
}

fn is_phantom(ty: &[Token]) -> bool {
    outermost_name(ty).is_some_and(|name| name.is("PhantomData"))
}

/// `Vec`, of `std::vec::Vec<T>`.
fn outermost_name(ty: &[Token]) -> Option<&Token> {
    ty.iter().take_while(|token| token.ident().is_some() || token.is(":")).last()
}
