//! Collects every mistake in a declaration, so that one build reports them all.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use std::cell::Cell;
use std::fmt::Display;

#[derive(Default)]
pub struct Errors {
    found: Vec<syn::Error>,
    /// The name of [`Self::stand_in_type`], made from a machine's so as to be free in its module.
    alias: Option<Ident>,
    is_alias_used: Cell<bool>,
}

impl Errors {
    pub fn add(&mut self, span: Span, message: impl Display) {
        self.found.push(syn::Error::new(span, message));
    }

    /// Marks all of `tokens`, where [`Self::add`] marks one.
    pub fn add_over(&mut self, tokens: TokenStream, message: impl Display) {
        self.found.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn first(&self) -> Option<syn::Error> {
        self.found.first().cloned()
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }

    /// Drops all but the first `count`.
    pub fn forget_after(&mut self, count: usize) {
        self.found.truncate(count);
    }

    /// An expression to put where a mistake, already reported, left none.
    ///
    /// It repeats the first error. The compiler shows that only once, and says nothing more about
    /// code that depends on it.
    pub fn stand_in(&self) -> TokenStream {
        self.found.first().map(syn::Error::to_compile_error).unwrap_or_default()
    }

    /// A type that the compiler takes for any other.
    ///
    /// It is an alias, since `derive` refuses a macro in a field of a generic type.
    pub fn stand_in_type(&self) -> TokenStream {
        self.is_alias_used.set(true);
        let alias = &self.alias;
        quote!(#alias)
    }

    pub fn name_stand_in_after(&mut self, machine: &Ident) {
        self.alias
            .get_or_insert_with(|| format_ident!("{}__Unknown", machine, span = Span::call_site()));
    }

    pub fn into_tokens(self) -> TokenStream {
        // There is no error here if the mistake is in a machine that this call only uses.
        let length = if self.found.is_empty() { quote!(0) } else { self.stand_in() };
        let alias = self.alias.iter().filter(|_| self.is_alias_used.get());
        let errors: TokenStream = self.found.iter().map(syn::Error::to_compile_error).collect();
        // The error alone would be read as `()`.
        quote!(#errors #(type #alias = [(); #length];)*)
    }
}
