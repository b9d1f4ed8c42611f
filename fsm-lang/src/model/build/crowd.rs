//! The type that a crowd stores beside each machine, from that of the first context parameter.

use super::types::name_lifetimes;
use crate::model::{GenericKind, GenericParam, Generics, Machine};
use crate::user_code::{Cursor, Token, inside, regroup, stream, tokens};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

pub struct Body {
    pub ty: TokenStream,
    /// The machine's, and a parameter for each `impl Trait` and one for the elided lifetimes.
    pub generics: Generics,
    pub holding: Holding,
    pub is_mutable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    Value,
    /// A slice, a `str` or a trait object.
    Boxed,
    /// The reference itself, since its lifetime is named and so outlasts any loan.
    Reference,
}

impl Machine {
    pub fn crowd_body(&self) -> Option<Body> {
        let whole = opened(tokens(self.options.crowd.and(self.context.first())?.ty.clone()));
        let input = &mut Cursor::new(&whole, Span::call_site());
        input.eat("&");
        let lifetime = input.eat("'").then(|| input.eat("_") || input.ident().is_none());
        let is_mutable = input.eat("mut");
        let referent = opened(whole[input.position..].to_vec());
        let (holding, ty) = match lifetime {
            Some(false) => (Holding::Reference, &whole),
            _ if is_unsized(&referent) => (Holding::Boxed, &referent),
            _ => (Holding::Value, &referent),
        };

        let (mut generics, mut elided) = (self.generics.clone(), None);
        let ty = tokens(name_lifetimes(ty, "'body", &mut elided));
        if elided.is_some() {
            generics.params.insert(0, param(GenericKind::Lifetime, quote!('body), quote!('body)));
        }
        let ty = name_impls(&ty, &mut generics);
        Some(Body { ty, generics, holding, is_mutable })
    }
}

/// The type without the parentheses, or the `macro_rules!` fragment, around the whole of it.
fn opened(ty: Vec<Token>) -> Vec<Token> {
    let [only] = ty.as_slice() else { return ty };
    let contents = inside(only);
    let is_bounds = contents.first().is_some_and(|first| first.is("dyn") || first.is("impl"));
    let in_parentheses = is_bounds
        && only.group(Delimiter::Parenthesis).is_some()
        && Cursor::new(&contents, only.span()).ty().len() == contents.len();
    if in_parentheses || only.group(Delimiter::None).is_some() { opened(contents) } else { ty }
}

fn is_unsized(ty: &[Token]) -> bool {
    match ty {
        [only] if only.group(Delimiter::Bracket).is_some() => {
            !inside(only).iter().any(|token| token.is(";"))
        }
        [only] => only.is("str"),
        _ => ty.first().is_some_and(|first| first.is("dyn")),
    }
}

/// The type with a new parameter for each `impl Trait`.
fn name_impls(ty: &[Token], generics: &mut Generics) -> TokenStream {
    let mut named = TokenStream::new();
    let input = &mut Cursor::new(ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        input.advance();
        if token.is("impl") {
            let bounds = name_impls(&without_maybe_sized(input.ty()), generics);
            let name = format_ident!("Impl{}", generics.params.len()).into_token_stream();
            named.extend(name.clone());
            // It comes last, so those before it can have no default.
            generics.params.iter_mut().for_each(|earlier| earlier.default = None);
            generics.params.push(param(GenericKind::Type, name.clone(), quote!(#name: #bounds)));
        } else if let Some(group) = token.any_group() {
            let contents = name_impls(&inside(token), generics);
            regroup(group, group.delimiter(), contents).to_tokens(&mut named);
        } else {
            token.tree.to_tokens(&mut named);
        }
    }
    named
}

fn without_maybe_sized(bounds: &[Token]) -> Vec<Token> {
    let kept = bounds.split_inclusive(|token| token.is("+")).filter(|bound| !bound[0].is("?"));
    tokens(kept.map(stream).collect())
}

fn param(kind: GenericKind, name: TokenStream, declaration: TokenStream) -> GenericParam {
    GenericParam { kind, name, declaration, default: None }
}
