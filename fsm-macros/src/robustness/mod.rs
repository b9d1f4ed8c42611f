//! Whatever the input, the macro ends soon, does not panic, and leaves a well-formed model.

mod editor;
mod finds;
mod invariants;
mod limits;
mod mutation;
mod reading;

use fsm_lang::errors::Errors;
use fsm_lang::model::{self, Machine};
use fsm_lang::syntax::{self, Parsed};
use fsm_lang::user_code::{Token, tokens};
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
    let machines = match syntax::parse(call(declaration), &mut errors) {
        Parsed::Declarations(declarations) => model::build(&declarations, &mut errors),
        Parsed::Instead(_) => Vec::new(),
    };
    (machines, errors)
}

/// The messages of the errors among the items of the whole expansion.
fn messages(declaration: &TokenStream) -> Vec<String> {
    let output = tokens(crate::expand_machines(call(declaration)));
    let errors = output.windows(3).filter(|call| call[0].is("compile_error"));
    let text = |error: &[Token]| syn::parse2::<syn::LitStr>(error[2].any_group().unwrap().stream());
    errors.map(|error| text(error).unwrap().value()).collect()
}
