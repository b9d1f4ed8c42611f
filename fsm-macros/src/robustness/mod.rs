//! Whatever the input, the macro ends soon, does not panic, and leaves a well-formed model.

mod finds;
mod invariants;
mod limits;
mod mutation;
mod reading;

use crate::errors::Errors;
use crate::model::{self, Machine};
use crate::parse::{self, Parsed};
use proc_macro2::TokenStream;
use quote::quote;

fn call(declaration: &TokenStream) -> TokenStream {
    quote!(fsm_core; #declaration)
}

fn lex(text: &str) -> TokenStream {
    text.parse().unwrap()
}

/// The models of a declaration, and the errors that were met in building them.
fn models(declaration: &TokenStream) -> (Vec<Machine>, Errors) {
    let mut errors = Errors::default();
    let machines = match parse::parse(call(declaration), &mut errors) {
        Parsed::Declarations(declarations) => model::build(&declarations, &mut errors),
        Parsed::Instead(_) => Vec::new(),
    };
    (machines, errors)
}

/// The messages with which the whole expansion starts.
fn messages(declaration: &TokenStream) -> Vec<String> {
    const TOKENS_PER_ERROR: usize = 8;
    let output = parse::tokens(crate::expand_machines(call(declaration)));
    let errors =
        output.chunks_exact(TOKENS_PER_ERROR).take_while(|error| error[5].is("compile_error"));
    let text =
        |error: &[parse::Token]| syn::parse2::<syn::LitStr>(error[7].any_group().unwrap().stream());
    errors.map(|error| text(error).unwrap().value()).collect()
}
