//! The procedural macro behind `fsm_core::state_machine!`. Depend on `fsm-core`, not on this crate.
//!
//! `fsm-lang` compiles a declaration to steps, and this crate prints them.

mod emit;
#[cfg(test)]
mod growth;
mod manual;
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

/// Expands the path of a page of the manual, from the calling package's folder, to its text.
#[doc(hidden)]
#[proc_macro]
pub fn manual_page(path: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let path = std::path::Path::new(&package).join(path.to_string().trim_matches('"'));
    // A checkout may have no symbolic links, and that must not fail its users' `cargo doc`.
    let page = std::fs::read_to_string(path).unwrap_or_else(|error| format!("Missing: {error}"));
    let page = manual::for_rustdoc(&page);
    quote::quote!(#page).into()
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
