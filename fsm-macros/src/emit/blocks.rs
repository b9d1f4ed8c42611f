//! The user's blocks, as they stand among generated code.

use fsm_lang::user_code::{Token, tokens};
use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::{ToTokens, quote};

/// The user's block, with braces that raise no `unused_braces`.
pub fn quiet_block(block: &Group) -> Group {
    let mut block = block.clone();
    block.set_span(block.span().resolved_at(Span::mixed_site()));
    block
}

/// The user's block as a statement. `if true` keeps a `todo!()` from making the rest unreachable,
/// and a bare `return` ends the block alone, so that the raises and the target still follow.
pub fn statement(block: &Group) -> TokenStream {
    let block = quiet_block(block);
    match with_breaks(&block) {
        Some(block) => quote!(if true { 'block: #block }),
        None => quote!(if true #block),
    }
}

/// The group with a `break` for each bare `return` of its own, if it has any.
fn with_breaks(group: &Group) -> Option<Group> {
    let code = tokens(group.stream());
    let mut breaks = Vec::new();
    let mut position = 0;
    while let Some(token) = code.get(position) {
        let is_bare = code.get(position + 1).is_none_or(|next| next.is(";") || next.is(","));
        if token.is("return") && is_bare {
            breaks.push((position, quote!(break 'block)));
        } else if let Some(inner) = token.any_group().and_then(with_breaks) {
            breaks.push((position, inner.into_token_stream()));
        }
        position += 1 + inner_body_length(&code, position);
    }
    breaks.first()?;
    let mut parts: Vec<TokenStream> = code.iter().map(|it| it.tree.to_token_stream()).collect();
    for (position, replacement) in breaks {
        parts[position] = replacement;
    }
    let mut mended = Group::new(group.delimiter(), parts.into_iter().collect());
    mended.set_span(group.span());
    Some(mended)
}

/// How many tokens after this one are a closure, a function or an `async` block that it opens.
fn inner_body_length(code: &[Token], position: usize) -> usize {
    let (token, rest) = (&code[position], &code[position + 1..]);
    let through = |rest: &[Token], is_last: fn(&Token) -> bool| {
        rest.iter().position(is_last).map_or(rest.len(), |last| last + 1)
    };
    let before = position.checked_sub(1).map(|before| &code[before]);
    let starts_value = before.is_none_or(|before| {
        (before.is_punct() && !before.is("|") && !before.is("?"))
            || ["move", "async", "mut", "return", "break"].iter().any(|word| before.is(word))
    });
    if token.is("|") && starts_value {
        let params = through(rest, |token| token.is("|"));
        params + through(&rest[params..], |token| token.is(";"))
    } else if token.is("fn") || token.is("async") || token.is("macro_rules") {
        through(rest, |token| token.group(Delimiter::Brace).is_some() || token.is(";"))
    } else {
        0
    }
}
