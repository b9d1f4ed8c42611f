//! `#[cfg]`, which a macro cannot evaluate.
//!
//! It asks the compiler instead: it expands to one call of itself for each possible answer, each
//! under the `cfg` that makes that answer the true one.

use proc_macro2::TokenStream;
use quote::quote;

/// Each round of questions uses one of the compiler's 128 levels of macro recursion.
const PER_ROUND: usize = 4;
const MAX_PREDICATES: usize = 256;

pub struct Conditions {
    /// The distinct predicates so far, in the order in which they were written.
    predicates: Vec<(String, TokenStream)>,
    /// Whether each of the first predicates holds.
    pub answers: Vec<bool>,
    /// The positions of those that the current machine has, in the order in which it has them.
    asked: Vec<usize>,
}

impl Conditions {
    pub fn new(answers: Vec<bool>) -> Self {
        Self { predicates: Vec::new(), answers, asked: Vec::new() }
    }

    /// The answers with which the machine that has just been read would be read alike on its own.
    pub fn take_own_answers(&mut self) -> Vec<bool> {
        let asked = std::mem::take(&mut self.asked).into_iter();
        asked.map(|position| self.answers.get(position).copied().unwrap_or(true)).collect()
    }

    /// The answer, or a guess that [`Self::ask`] makes up for.
    pub fn holds(&mut self, predicate: TokenStream) -> bool {
        let text = predicate.to_string();
        let known = self.predicates.iter().position(|(other, _)| *other == text);
        let position = known.unwrap_or(self.predicates.len());
        if known.is_none() && position <= MAX_PREDICATES {
            self.predicates.push((text, predicate));
        }
        if !self.asked.contains(&position) {
            self.asked.push(position);
        }
        self.answers.get(position).copied().unwrap_or(true)
    }

    /// The calls that bring the next answers, if any is missing.
    pub fn ask(&self, krate: &TokenStream, source: &TokenStream) -> Option<TokenStream> {
        if let Some((_, predicate)) = self.predicates.get(MAX_PREDICATES) {
            let message = format!(
                "more than {MAX_PREDICATES} different `cfg` conditions; split the machine up"
            );
            return Some(syn::Error::new_spanned(predicate, message).into_compile_error());
        }
        let known = &self.answers;
        let open = self.predicates.iter().skip(known.len()).take(PER_ROUND);
        let open: Vec<_> = open.map(|(_, predicate)| predicate).collect();
        let call = |bits: usize| {
            let answers: Vec<_> = (0..open.len()).map(|bit| bits >> bit & 1 == 1).collect();
            let cases = open.iter().zip(&answers).map(|(predicate, holds)| match holds {
                true => quote!(#predicate),
                false => quote!(not(#predicate)),
            });
            quote! {
                #[cfg(all(#(#cases),*))]
                #krate::__private::expand! { #krate [#(#known)* #(#answers)*]; #source }
            }
        };
        (!open.is_empty()).then(|| (0..1 << open.len()).map(call).collect())
    }
}
