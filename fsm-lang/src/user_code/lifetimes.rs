//! The lifetimes and names that a type leaves out.

use super::{Cursor, Token, inside, regroup, stream, tokens};
use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};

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

/// The type with what `name` gives for the bounds of each `impl Trait`, inner ones first.
pub fn replace_impl_traits(
    ty: &[Token],
    name: &mut dyn FnMut(TokenStream) -> TokenStream,
) -> TokenStream {
    let mut named = TokenStream::new();
    let input = &mut Cursor::new(ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        let start = input.position;
        if token.is("impl") && input.ty().is_ok() {
            let bounds = replace_impl_traits(input.since(start + 1), name);
            named.extend(name(bounds));
            continue;
        }
        input.advance();
        let Some(group) = token.any_group() else {
            token.tree.to_tokens(&mut named);
            continue;
        };
        let contents = replace_impl_traits(&inside(token), name);
        // The parentheses of `&(impl A + B)` would now be needless.
        let is_needless = group.delimiter() == Delimiter::Parenthesis
            && inside(token).len() > 1
            && tokens(contents.clone()).len() == 1;
        match is_needless {
            true => named.extend(contents),
            false => regroup(group, group.delimiter(), contents).to_tokens(&mut named),
        }
    }
    named
}

/// The type with a private parameter for each `impl Trait`, which joins `generics` with its bounds.
pub fn name_impl_traits(ty: &[Token], generics: &mut Vec<(Ident, TokenStream)>) -> TokenStream {
    replace_impl_traits(ty, &mut |bounds| {
        let name = format_ident!("__Impl{}", generics.len());
        generics.push((name.clone(), bounds));
        name.into_token_stream()
    })
}
