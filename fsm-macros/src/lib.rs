//! The procedural macro behind `fsm_core::state_machine!`. Depend on `fsm-core`, not on this crate.
//!
//! A declaration passes one way through [`parse`], [`model`], [`check`], [`plan`] and [`emit`].

mod check;
mod emit;
mod errors;
mod model;
mod parse;
mod plan;

use proc_macro2::TokenStream;

/// Expands `<path to fsm-core>; <declarations>`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_machines(input.into()).into()
}

fn expand_machines(input: TokenStream) -> TokenStream {
    input
}
