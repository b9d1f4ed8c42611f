//! What only rust-analyzer is given: a path for each name of a state or an event.
//!
//! It completes a word by expanding twice, once with a marker typed at the cursor, and looking at the
//! marker's offset in the other expansion. So these paths come before all else, and a missing name
//! has one too.

use super::tokens::{mention, quiet};
use fsm_lang::model::{Machine, Reference, Referent};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::sync::LazyLock;

static IS_IN_EDITOR: LazyLock<bool> = LazyLock::new(|| {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
});

/// The name of an item that stands for a state or an event.
///
/// To a `quiet` name, rust-analyzer offers the macro's call as a second place to go.
pub fn declared(name: &Ident) -> Ident {
    if *IS_IN_EDITOR { name.clone() } else { quiet(name) }
}

pub fn paths(machine: &Machine) -> TokenStream {
    if !*IS_IN_EDITOR {
        return TokenStream::new();
    }
    let (states, events) = (mention(&machine.state_enum()), mention(&machine.event_enum()));
    let paths = machine.references.iter().map(|Reference { to, name }| {
        let names = match to {
            Referent::State => quote!(#states),
            Referent::Event => quote!(__Events),
        };
        name.as_ref().map_or(quote!(use #names::*;), |name| quote!(use #names::#name as _;))
    });
    // The real enum takes in a half-typed name, which would then be offered.
    let declared = &machine.events[..machine.events.len() - machine.assumed_events];
    let declared = declared.iter().map(|event| &event.name);
    let events = match machine.assumed_events {
        0 => quote!(use #events as __Events;),
        _ => quote!(enum __Events { #(#declared),* }),
    };
    quote!(const _: () = { #(#paths)* #events };)
}
