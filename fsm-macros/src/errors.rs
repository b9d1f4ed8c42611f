//! Collects every mistake in a declaration, so that one build reports them all.

use crate::gather::Gather;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::fmt::Display;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn add(&mut self, span: Span, message: impl Display) {
        self.0.push(syn::Error::new(span, message));
    }

    /// Marks all of `tokens`, where [`Self::add`] marks one.
    pub fn add_over(&mut self, tokens: TokenStream, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// An expression to put where a mistake, already reported, left none.
    ///
    /// It repeats the first error. The compiler shows that only once, and says nothing more about
    /// code that depends on it.
    pub fn stand_in(&self) -> TokenStream {
        self.0.first().map(syn::Error::to_compile_error).unwrap_or_default()
    }

    /// A type that the compiler takes for any other. The error alone would be read as `()`.
    pub fn stand_in_type(&self) -> TokenStream {
        let length = self.stand_in();
        quote!([(); #length])
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).gather()
    }
}
