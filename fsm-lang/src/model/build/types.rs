//! The little that the model needs to know about the user's types.

use super::builder::Builder;
use crate::user_code::{Cursor, Token, inside, opened, regroup, stream, whole_type};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::ToTokens;

pub fn is_reference(ty: &TokenStream) -> bool {
    matches!(whole_type(&opened(ty)), Some(syn::Type::Reference(_)))
}

/// The type with `lifetime` for each elided one, of which `elided` is told the first.
pub fn name_lifetimes(ty: &[Token], lifetime: &str, elided: &mut Option<Span>) -> TokenStream {
    let mut named = TokenStream::new();
    let input = &mut Cursor::new(ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        let start = input.position;
        input.advance();
        let is_function = token.word().is_some_and(|word| !matches!(word, "mut" | "dyn" | "const"))
            && !input.since(0).iter().rev().nth(1).is_some_and(|before| before.is("'"));
        if is_function && input.group(Delimiter::Parenthesis).is_some() {
            // A function's signature elides lifetimes of its own.
            _ = input.parse(syn::ReturnType::without_plus);
            named.extend(stream(input.since(start)));
        } else if (token.is("&") && !input.is("'")) || (token.is("'") && input.eat("_")) {
            named.extend(token.is("&").then(|| token.tree.clone()));
            syn::Lifetime::new(lifetime, token.span()).to_tokens(&mut named);
            elided.get_or_insert(token.span());
        } else if let Some(group) = token.any_group().filter(|g| g.delimiter() != Delimiter::Brace)
        {
            // What follows the `;` of an array is an expression.
            let inside = inside(token);
            let end = inside.iter().position(|token| token.is(";")).unwrap_or(inside.len());
            let mut contents = name_lifetimes(&inside[..end], lifetime, elided);
            contents.extend(stream(&inside[end..]));
            regroup(group, group.delimiter(), contents).to_tokens(&mut named);
        } else {
            named.extend([token.tree.clone()]);
        }
    }
    named
}

fn find(ty: &[Token], word: &str) -> Option<Span> {
    ty.iter().find_map(|it| if it.is(word) { Some(it.span()) } else { find(&inside(it), word) })
}

impl Builder<'_> {
    /// A type that the machine holds, which can neither elide a lifetime nor be `impl Trait`.
    pub(super) fn stored_type(&mut self, ty: &[Token], what: &str) -> TokenStream {
        let mut elided = None;
        name_lifetimes(ty, "'static", &mut elided);
        if let Some(span) = elided {
            let message = format!(
                "{what} needs a named lifetime: write `'static`, or declare one, as in \
                 `machine {}<'a>`",
                self.machine.name
            );
            self.errors.add(span, message);
            return self.errors.stand_in_type();
        }
        if self.is_nameable(ty, what) { stream(ty) } else { self.errors.stand_in_type() }
    }

    pub(super) fn is_nameable(&mut self, ty: &[Token], what: &str) -> bool {
        if let Some(span) = find(ty, "Self") {
            let message = format!("{what} cannot name `Self`; write `{}`", self.machine.name);
            self.errors.add(span, message);
            return false;
        }
        let Some(span) = find(ty, "impl") else { return true };
        let message = format!(
            "{what} cannot be `impl Trait`; give the machine a type parameter, as in \
             `machine {}<T: Trait>`",
            self.machine.name
        );
        self.errors.add(span, message);
        false
    }
}
