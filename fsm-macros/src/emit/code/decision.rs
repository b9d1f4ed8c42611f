//! The `match` of a target.

use crate::emit::tokens::tuple;
use fsm_lang::program::{Decision, Output};
use proc_macro2::TokenStream;
use quote::quote;

/// Comes to a branch, and `answer`s with its position and its outputs.
pub fn choose(
    branches: &[Vec<Output>],
    decision: &Decision,
    answer: &dyn Fn(usize, TokenStream) -> TokenStream,
) -> TokenStream {
    match decision {
        &Decision::Branch(index) => answer(index, tuple(branches[index].iter().map(|it| &it.expr))),
        Decision::Match { scrutinee, cases } => {
            let cases = cases.iter().map(|case| {
                let (pattern, guard) = (&case.pattern, case.guard.iter());
                let value = choose(branches, &case.decision, answer);
                quote!(#pattern #(if #guard)* => #value,)
            });
            quote!(match #scrutinee { #(#cases)* })
        }
    }
}
