//! A machine's generic parameters and `where` clause.

use super::tree::{GenericKind, GenericParam};
use super::{Parser, Part};
use crate::user_code::{Cursor, grouped_type, stream};
use proc_macro2::{Delimiter, Group, TokenStream};
use quote::ToTokens;
use syn::parse::Parse;

impl Parser<'_> {
    pub(super) fn generic_params(&mut self, input: &mut Cursor) -> Option<Vec<GenericParam>> {
        let start = input.position;
        let span = input.span();
        if !input.is("<") {
            return Some(Vec::new());
        }
        if !input.angle_brackets() {
            return self.fail(span, "this `<` has no `>`");
        }
        let bracketed = input.since(start);
        self.mark(Part::Generics, bracketed);
        let inside = stream(&bracketed[1..bracketed.len() - 1]);
        let params = self.list(&Group::new(Delimiter::None, inside), Self::generic);
        Some(params.into_iter().flatten().collect())
    }

    /// Gives `Some(None)` for a parameter that `cfg` turns off.
    fn generic(&mut self, input: &mut Cursor) -> Option<Option<GenericParam>> {
        let attrs = self.attributes(input);
        let start = input.position;
        let (kind, name) = match input.parse(syn::GenericParam::parse) {
            Ok(syn::GenericParam::Lifetime(it)) => {
                (GenericKind::Lifetime, it.lifetime.into_token_stream())
            }
            Ok(syn::GenericParam::Type(it)) => (GenericKind::Type, it.ident.into_token_stream()),
            Ok(syn::GenericParam::Const(it)) => (GenericKind::Const, it.ident.into_token_stream()),
            Err(_) => {
                let what = "a generic parameter, as in `'a`, `T: Clone` or `const N: usize`";
                return self.fail(input.span(), format!("expected {what}"));
            }
        };
        let declaration = grouped_type(input.since(start));
        let default = input.eat("=").then(|| self.generic_default(input)).flatten();
        Some((!attrs.is_disabled).then_some(GenericParam { kind, name, declaration, default }))
    }

    fn generic_default(&mut self, input: &mut Cursor) -> Option<TokenStream> {
        let start = input.position;
        if input.parse(syn::GenericArgument::parse).is_err() {
            self.expected::<()>(input, "a default");
            input.skip_to_comma();
            return None;
        }
        // The `=` shows that a fragment after it is a generic argument.
        Some(grouped_type(input.since(start - 1)).into_iter().skip(1).collect())
    }

    pub(super) fn predicates(&mut self, input: &mut Cursor) -> Vec<TokenStream> {
        let mut predicates = Vec::new();
        while !input.is_empty() && !input.is_group(Delimiter::Brace) {
            let start = input.position;
            let span = input.span();
            let is_end = |input: &Cursor| input.is_separator() || input.is_group(Delimiter::Brace);
            if input.parse(syn::WherePredicate::parse).is_ok() && is_end(input) {
                predicates.push(grouped_type(input.since(start)));
            } else {
                self.errors.add(span, "expected a bound, as in `where T: Clone`");
                while !is_end(input) {
                    input.advance();
                }
            }
            let _ = input.eat(",") || input.eat(";");
        }
        predicates
    }
}
