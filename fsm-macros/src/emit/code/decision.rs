//! The `match` of a target.

use crate::emit::tokens::tuple;
use fsm_lang::program::{Actions, Decision, Output};
use fsm_lang::user_code::binding_let;
use proc_macro2::TokenStream;
use quote::quote;

/// Comes to a branch, and `answer`s with its position and its outputs. `act` prints what a case
/// does, given all that binds names around it.
pub fn choose(
    branches: &[Vec<Output>],
    decision: &Decision,
    act: &dyn Fn(&Actions, &[TokenStream]) -> TokenStream,
    rebinding: &[TokenStream],
    answer: &dyn Fn(usize, TokenStream) -> TokenStream,
) -> TokenStream {
    match decision {
        &Decision::Branch(index) => answer(index, tuple(branches[index].iter().map(|it| &it.expr))),
        Decision::Match { scrutinee, cases } => {
            let cases = cases.iter().map(|case| {
                let (pattern, guard) = (&case.pattern, case.guard.iter());
                let rebinding =
                    [rebinding, &[pattern.clone(), let_guard(case.guard.as_ref())]].concat();
                let value = choose(branches, &case.decision, act, &rebinding, answer);
                match act(&case.actions, &rebinding) {
                    actions if actions.is_empty() => quote!(#pattern #(if #guard)* => #value,),
                    actions => quote!(#pattern #(if #guard)* => { #actions #value }),
                }
            });
            quote!(match #scrutinee { #(#cases)* })
        }
    }
}

/// The guard, if it may bind names.
pub fn let_guard(guard: Option<&TokenStream>) -> TokenStream {
    guard.filter(|guard| binding_let(guard).is_some()).cloned().unwrap_or_default()
}
