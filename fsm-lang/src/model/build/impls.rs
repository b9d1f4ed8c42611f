//! Gives a name to each `impl Trait` of the context, where its type must be spelt out.

use crate::model::{GenericKind, GenericParam, Generics, Machine};
use crate::user_code::{Cursor, Token, inside, regroup, stream, tokens};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{ToTokens, quote};

/// The type with a new parameter for each `impl Trait`.
pub fn name_impls(
    machine: &Machine,
    ty: &[Token],
    may_be_unsized: bool,
    generics: &mut Generics,
) -> TokenStream {
    let mut named = TokenStream::new();
    let input = &mut Cursor::new(ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        let start = input.position;
        if token.is("impl") && input.ty().is_ok() {
            let bounds = input.since(start + 1);
            let bounds = if may_be_unsized { bounds.to_vec() } else { without_maybe_sized(bounds) };
            let bounds = name_impls(machine, &bounds, may_be_unsized, generics);
            let name = machine.unused_parameter(&format!("Impl{}", generics.params.len()));
            named.extend(name.clone());
            // It comes last, so those before it can have no default.
            generics.params.iter_mut().for_each(|earlier| earlier.default = None);
            generics.params.push(param(GenericKind::Type, name.clone(), quote!(#name: #bounds)));
            continue;
        }
        input.advance();
        if let Some(group) = token.any_group() {
            let contents = name_impls(machine, &inside(token), may_be_unsized, generics);
            // The parentheses of `&(impl A + B)` would now be needless.
            let is_needless = group.delimiter() == Delimiter::Parenthesis
                && inside(token).len() > 1
                && tokens(contents.clone()).len() == 1;
            named.extend(if is_needless {
                contents
            } else {
                regroup(group, group.delimiter(), contents).into_token_stream()
            });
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

pub fn param(kind: GenericKind, name: TokenStream, declaration: TokenStream) -> GenericParam {
    GenericParam { kind, name, declaration, default: None }
}
