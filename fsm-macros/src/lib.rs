//! The procedural macro behind `fsm_core::state_machine!`. Depend on `fsm-core`, not on this crate.
//!
//! `fsm-lang` compiles a declaration to steps, and this crate prints them.

mod emit;
#[cfg(test)]
mod growth;
#[cfg(feature = "doc-pictures")]
mod picture;
#[cfg(test)]
mod robustness;
#[cfg(all(test, not(feature = "doc-pictures")))]
mod snapshots;

use fsm_lang::Compiled;
use proc_macro2::TokenStream;

/// Expands `<path to fsm-core>; <declarations>`.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_machines(input.into()).into()
}

/// Starts to fetch the machines that a declaration uses. A macro that is not found gives an error of
/// the compiler's own, whose note names the macro that asked for it: so this name is the advice.
#[doc(hidden)]
#[proc_macro]
pub fn a_used_machine_must_be_in_scope_and_have_fsm_export(
    input: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    emit::fetch(input.into()).into()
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
    match fsm_lang::compile(input) {
        // An editor compares expansions with and without the cursor, so errors must not shift the code.
        Compiled::Machines(machines, errors) => {
            let paths = machines.iter().map(|it| emit::editor::paths(&it.program.machine));
            paths.chain(machines.iter().map(emit::emit)).chain([errors.into_tokens()]).collect()
        }
        Compiled::Instead(output) => output,
    }
}
