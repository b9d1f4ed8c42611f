//! The procedural macro behind `fsm_core::state_machine!`. Depend on `fsm-core`, not on this crate.
//!
//! A declaration passes one way through `parse`, `model`, `check`, `plan` and `emit`.

mod emit;
#[cfg(feature = "doc-pictures")]
mod picture;
#[cfg(test)]
mod robustness;
#[cfg(all(test, not(feature = "doc-pictures")))]
mod snapshots;

use fsm_lang::errors::Errors;
use fsm_lang::plan::Plan;
use fsm_lang::syntax::{self, Parsed};
use fsm_lang::{check, model};
use proc_macro2::TokenStream;

/// Expands `<path to fsm-core>; <declarations>`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_machines(input.into()).into()
}

/// Expands a string of Mermaid source to a string of documentation that shows its picture.
#[cfg(feature = "doc-pictures")]
#[doc(hidden)]
#[proc_macro]
pub fn picture(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let source = syn::parse_macro_input!(input as syn::LitStr);
    let html = picture::render(&source.value());
    quote::quote!(#html).into()
}

fn expand_machines(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let declarations = match syntax::parse(input, &mut errors) {
        Parsed::Declarations(declarations) => declarations,
        Parsed::Instead(output) => return output,
    };
    let mut items = TokenStream::new();
    for machine in model::build(&declarations, &mut errors) {
        if check::check(&machine, &mut errors) {
            items.extend(emit::emit(&Plan::new(&machine)));
        }
    }
    // An editor compares expansions with and without the cursor, so errors must not shift the code.
    items.extend(errors.into_tokens());
    items
}
