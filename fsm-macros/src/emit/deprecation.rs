//! `#[deprecated]` is meant for a machine's callers, and not for the code generated from it.

use super::tokens::is_named;
use fsm_lang::model::Machine;
use fsm_lang::user_code::tokens;
use proc_macro2::{Delimiter, TokenStream};
use quote::quote;

/// The items, each with an `allow` if the declaration deprecates anything.
pub fn allowed(machine: &Machine, items: TokenStream) -> TokenStream {
    let mut attributes = (machine.attrs.iter().chain(&machine.event_attrs))
        .chain(machine.states.iter().flat_map(|state| &state.attrs))
        .chain(machine.events.iter().flat_map(|event| &event.attrs))
        .chain(machine.fields.iter().flat_map(|field| &field.attrs));
    if !attributes.any(|attribute| is_named(attribute, "deprecated")) {
        return items;
    }
    let (mut allowed, mut follows_item) = (TokenStream::new(), true);
    for token in tokens(items) {
        // Other marks follow the braces of a const argument.
        if follows_item && (token.is("#") || !token.is_punct()) {
            allowed.extend(quote!(#[allow(deprecated)]));
        }
        follows_item = token.is(";") || token.group(Delimiter::Brace).is_some();
        allowed.extend([token.tree]);
    }
    allowed
}
