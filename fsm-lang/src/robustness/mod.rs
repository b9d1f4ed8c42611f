//! Whatever the input, the parser ends soon, does not panic, and leaves a well-formed model.

mod endings;
mod invariants;
mod limits;
mod mutants;
mod reading;

use crate::errors::Errors;
use crate::model::Machine;
use crate::syntax::{self, Parsed};
use crate::user_code::{Token, tokens};
use proc_macro2::TokenStream;
use quote::quote;

fn lex(text: &str) -> TokenStream {
    text.parse().unwrap()
}

/// The models of a declaration, and the messages of the errors that were met in building them.
fn models(declaration: &TokenStream) -> (Vec<Machine>, Vec<String>) {
    let mut errors = Errors::default();
    match syntax::parse(quote!(fsm_core; #declaration), &mut errors) {
        Parsed::Declarations(declarations) => {
            (crate::front::models(declarations, &mut errors), messages(errors.into_tokens()))
        }
        Parsed::Instead(output) => (Vec::new(), messages(output)),
    }
}

fn messages(output: TokenStream) -> Vec<String> {
    let items = tokens(output);
    let errors = items.windows(3).filter(|call| call[0].is("compile_error"));
    let text = |error: &[Token]| syn::parse2::<syn::LitStr>(error[2].any_group().unwrap().stream());
    errors.map(|error| text(error).unwrap().value()).collect()
}
