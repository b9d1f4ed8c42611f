//! What only rust-analyzer is given: a path for each name of a state or an event.
//!
//! It completes a word by expanding twice, once with a marker typed at the cursor, and looking at the
//! marker's offset in the other expansion. So these paths come before all else, and a missing name
//! has one too.

use crate::emit::{mention, quiet};
use fsm_lang::model::{Machine, Reference, Referent};
use proc_macro2::TokenStream;
use quote::quote;

/// Whether this process is rust-analyzer's, and not the compiler.
pub fn is_asking() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
}

pub fn paths(machine: &Machine) -> TokenStream {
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
    let declared = declared.iter().map(|event| quiet(&event.name));
    let events = match machine.assumed_events {
        0 => quote!(use #events as __Events;),
        _ => quote!(enum __Events { #(#declared),* }),
    };
    quote!(const _: () = { #(#paths)* #events };)
}
