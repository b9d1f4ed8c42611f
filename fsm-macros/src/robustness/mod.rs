//! Whatever the input, the macro ends soon, does not panic, and expands to Rust.

mod editor;
mod finds;
mod mutants;
mod mutation;

use proc_macro2::TokenStream;
use quote::quote;

fn expand(declaration: &TokenStream) -> TokenStream {
    crate::expand_machines(quote!(fsm_core; #declaration))
}

fn lex(text: &str) -> TokenStream {
    text.parse().unwrap()
}

/// The user's code passes through unread, so this holds only where that is Rust itself.
fn assert_expands_to_rust(declaration: &TokenStream) {
    let output = expand(declaration);
    if let Err(error) = syn::parse2::<syn::File>(output.clone()) {
        panic!("the expansion is not Rust: {error}\n{output}");
    }
}
