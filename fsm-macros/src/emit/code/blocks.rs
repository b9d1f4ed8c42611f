//! The user's blocks, as they stand among generated code.

use fsm_lang::user_code::{Token, grouped_expression, may_await, may_return, tokens};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// The user's block, with braces that raise no `unused_braces`.
pub fn quiet_block(block: &Group) -> Group {
    let mut block = block.clone();
    block.set_span(block.span().resolved_at(Span::mixed_site()));
    block
}

/// The body of a function, a closure or an `async` block that holds the user's code. Line coverage
/// counts only what lies within a body's braces, and only if those have the user's own span.
pub fn counted(code: TokenStream, span: Span) -> Group {
    let mut body = Group::new(Delimiter::Brace, code);
    body.set_span(span);
    body
}

/// The head of an `async fn`, whose body is [`counted`] only if this begins and ends with the user's
/// span too. Clippy then takes the signature for the user's, who cannot change it.
pub fn counted_async(vis: TokenStream, signature: TokenStream, span: Span) -> TokenStream {
    let mut head: Vec<_> = vis.into_iter().chain(signature).collect();
    let first = head.iter().position(|token| matches!(token, TokenTree::Ident(_))).unwrap_or(0);
    for end in [first, head.len() - 1] {
        head[end].set_span(span);
    }
    quote! {
        #[allow(
            clippy::extra_unused_lifetimes,
            clippy::fn_params_excessive_bools,
            clippy::needless_lifetimes,
            clippy::needless_pass_by_ref_mut,
            clippy::ref_option,
            clippy::trivially_copy_pass_by_ref,
            clippy::unused_async
        )]
        #(#head)*
    }
}

/// Where a block stands.
pub struct Setting {
    /// The machine's, if the block can fail.
    pub error: Option<TokenStream>,
    /// In an async machine, the names that it has as `&mut`.
    pub unique_names: Option<Vec<Ident>>,
    /// Whether its function does nothing after it.
    pub is_last: bool,
    /// Whether it is in `run`, and so has no function whose body [`counted`] could be.
    pub is_in_run: bool,
}

/// The user's block as a statement. A `return`, even from a macro, ends the block alone, so that
/// the raises and the target still follow. `if true` keeps a `todo!()` from making them unreachable.
pub fn statement(block: &Group, setting: &Setting) -> TokenStream {
    let (code, span) = (block.stream(), block.span());
    let block = quiet_block(block);
    // Where the block's own `return` takes a `Result`, a bare one must be a `break`.
    let statement = match setting.error.as_ref().and_then(|_| with_breaks(&block)) {
        Some(block) => quote!(if true { 'block: #block }),
        None => quote!(if true #block),
    };
    // An `async` block of its own could keep the future from being `Send`.
    let needs_body = setting.is_in_run && !may_await(&code);
    if !needs_body && (setting.is_last || !may_return(&code)) {
        return statement;
    }
    let names = setting.unique_names.as_deref().filter(|_| may_await(&code));
    match (&setting.error, names) {
        (None, None) => {
            let body = counted(code, span);
            quote!(__fsm::block::<()>(|| #body);)
        }
        (None, Some(names)) => {
            let ran = awaited(statement, names, span);
            quote!(let () = #ran;)
        }
        (Some(error), None) => {
            let body = counted(quote!(#statement __fsm::Ok::<(), #error>(())), span);
            quote!(__fsm::block(|| #body)?;)
        }
        (Some(error), Some(names)) => {
            let ran = awaited(quote!(#statement __fsm::Ok::<(), #error>(())), names, span);
            quote!(#ran?;)
        }
    }
}

/// The future that a `task` block gives, which is also what any `return` in it must give.
pub fn task_block(block: &Group, unique_names: &[Ident]) -> TokenStream {
    if may_await(&block.stream()) {
        let future = awaited(quiet_block(block).into_token_stream(), unique_names, block.span());
        quote!({ #[allow(clippy::async_yields_async)] let future = #future; future })
    } else {
        quote!(__fsm::block(|| #block))
    }
}

/// The value of code that no `return` or `break` can leave. Borrowing the names uniquely keeps the
/// future `Send` where their types are not `Sync`.
pub fn awaited(code: TokenStream, unique_names: &[Ident], span: Span) -> TokenStream {
    let body = counted(quote!(#(let _ = &mut *#unique_names;)* #code), span);
    quote!(async #body.await)
}

/// The group with a `break` for each bare `return` of its own, if it has any.
fn with_breaks(group: &Group) -> Option<Group> {
    let code = tokens(grouped_expression(&tokens(group.stream())));
    let mut breaks = Vec::new();
    let mut position = 0;
    while let Some(token) = code.get(position) {
        let is_unit = |next: &Token| {
            next.group(Delimiter::Parenthesis).is_some_and(|it| it.stream().is_empty())
        };
        let is_bare =
            code.get(position + 1).is_none_or(|next| next.is(";") || next.is(",") || is_unit(next));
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
        // A leading `|` in a pattern is followed by that arm's `=>`, and not by a body.
        let arrow = rest.windows(2).position(|pair| pair[0].is("=") && pair[1].is(">"));
        if arrow.is_some_and(|arrow| !rest[..arrow].iter().any(|it| it.is(",") || it.is(";"))) {
            return 0;
        }
        params + through(&rest[params..], |token| token.is(";"))
    } else if token.is("fn") || token.is("async") || token.is("macro_rules") {
        through(rest, |token| token.group(Delimiter::Brace).is_some() || token.is(";"))
    } else {
        0
    }
}
