//! Small pieces of syntax that know nothing of machines.

use fsm_lang::blueprint::Inline;
use fsm_lang::model::escaped;
use fsm_lang::user_code::{Token, flattened, is_among, plain};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// Where the user wrote it, but the macro's own, so that lints pass it by.
pub fn quiet(name: &Ident) -> Ident {
    mention_at(name, name.span())
}

/// A mention of an item at the place where the user referred to it, so that an editor can follow it.
pub fn mention_at(name: &Ident, span: Span) -> Ident {
    let mut name = name.clone();
    name.set_span(span.resolved_at(Span::mixed_site()));
    name
}

/// A mention of an item, which editors and lints do not take for the user's.
pub fn mention(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::call_site());
    name
}

/// A local named after one of the user's, which user code cannot see.
pub fn local(name: &Ident) -> Ident {
    escaped(&plain(name), Span::mixed_site())
}

pub fn respanned(tokens: &TokenStream, span: Span) -> TokenStream {
    let respan = |mut token: TokenTree| {
        token.set_span(span);
        token
    };
    tokens.clone().into_iter().map(respan).collect()
}

/// A tuple, or the item itself if there is one.
pub fn tuple<T: ToTokens>(items: impl IntoIterator<Item = T>) -> TokenStream {
    match &items.into_iter().collect::<Vec<T>>()[..] {
        [only] => only.to_token_stream(),
        items => quote!((#(#items),*)),
    }
}

/// The parentheses after a variant's name: none if it is a unit.
pub fn fields<T: ToTokens>(items: impl IntoIterator<Item = T>) -> TokenStream {
    let items: Vec<T> = items.into_iter().collect();
    if items.is_empty() { TokenStream::new() } else { quote!((#(#items),*)) }
}

pub fn angled(items: &[TokenStream]) -> TokenStream {
    if items.is_empty() { TokenStream::new() } else { quote!(<#(#items),*>) }
}

pub fn where_clause(predicates: &[TokenStream]) -> TokenStream {
    if predicates.is_empty() { TokenStream::new() } else { quote!(where #(#predicates),*) }
}

pub fn number(value: usize) -> proc_macro2::Literal {
    proc_macro2::Literal::usize_unsuffixed(value)
}

pub fn ok(value: impl ToTokens) -> TokenStream {
    quote!(__fsm::Ok(#value))
}

pub fn err(value: impl ToTokens) -> TokenStream {
    quote!(__fsm::Err(#value))
}

pub fn some(value: impl ToTokens) -> TokenStream {
    quote!(__fsm::Some(#value))
}

pub fn none() -> TokenStream {
    quote!(__fsm::None)
}

pub fn result(value: impl ToTokens, error: impl ToTokens) -> TokenStream {
    quote!(__fsm::Result<#value, #error>)
}

pub fn duration() -> TokenStream {
    quote!(__fsm::Duration)
}

pub fn unreachable() -> TokenStream {
    quote!(__fsm::unreachable!())
}

/// `matches!`, spelt out: the macro's own expansion carries an attribute that is noise to a reader.
pub fn matches(value: impl ToTokens, pattern: impl ToTokens) -> TokenStream {
    quote!(match #value { #pattern => true, _ => false })
}

/// `name: value` in a struct expression, or the name alone if the value is a local of that name.
pub fn field_value(name: &Ident, value: TokenStream) -> TokenStream {
    let mut tokens = value.clone().into_iter();
    match (tokens.next(), tokens.next()) {
        (Some(TokenTree::Ident(local)), None) if local == *name => value,
        _ => quote!(#name: #value),
    }
}

/// `-> ty`, or nothing for the unit type.
pub fn returns(ty: Option<TokenStream>) -> TokenStream {
    ty.map(|ty| quote!(-> #ty)).unwrap_or_default()
}

/// `if test { then } else { otherwise }`, with no empty `else`. Two tests in a row become one, so
/// `test` must bind as tightly as `&&`.
pub fn if_else(test: TokenStream, then: TokenStream, otherwise: TokenStream) -> TokenStream {
    if !otherwise.is_empty() {
        return quote!(if #test { #then } else { #otherwise });
    }
    let inner: Vec<_> = then.clone().into_iter().collect();
    let is_simple = |test: &[TokenTree]| {
        !test.iter().any(|it| is_block(it) || is_token(it, "let") || is_token(it, "|"))
    };
    match &inner[..] {
        [first, second @ .., block]
            if is_token(first, "if")
                && is_simple(second)
                && is_simple(&Vec::from_iter(test.clone())) =>
        {
            quote!(if #test && #(#second)* #block)
        }
        _ => quote!(if #test { #then }),
    }
}

/// `pattern => { code }`, with no braces around one expression. A statement alone must be a unit.
pub fn match_arm(pattern: &TokenStream, code: &TokenStream) -> TokenStream {
    let tokens: Vec<_> = code.clone().into_iter().collect();
    let expression = if tokens.last().is_some_and(|it| is_token(it, ";")) {
        &tokens[..tokens.len() - 1]
    } else {
        &tokens
    };
    let Some((_, inner)) = expression.split_last() else { return quote!(#pattern => {}) };
    if inner.iter().any(|it| is_block(it) || is_token(it, ";") || is_token(it, "let")) {
        return quote!(#pattern => { #code });
    }
    quote!(#pattern => #(#expression)*,)
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn is_token(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

pub fn doc(text: &str) -> TokenStream {
    let text = format!(" {text}");
    quote!(#[doc = #text])
}

/// Whether an attribute's first word is one of `names`, which are separated by spaces.
pub fn is_named(attribute: &TokenStream, names: &str) -> bool {
    flattened(attribute).iter().find_map(Token::word).is_some_and(|name| is_among(names, name))
}

/// The user's attributes, after `fallback` as the doc if they have none.
pub fn documented(attributes: &[TokenStream], fallback: impl FnOnce() -> String) -> TokenStream {
    let has_doc = attributes.iter().any(|attribute| is_named(attribute, "doc"));
    let fallback = (!has_doc).then(|| doc(&fallback()));
    quote!(#fallback #(#attributes)*)
}

/// A name that the user's own items leave free.
pub fn private(name: &str) -> Ident {
    quote::format_ident!("__{name}")
}

/// The type of a value that is one of several branches.
pub fn either_type(branches: &[TokenStream]) -> TokenStream {
    if let [only] = branches {
        return only.clone();
    }
    let (left, right) = branches.split_at(branches.len() / 2);
    let (left, right) = (either_type(left), either_type(right));
    quote!(__fsm::Either<#left, #right>)
}

/// Branch `index` of `count`, around `inner`: an expression, and a pattern too.
pub fn either(index: usize, count: usize, inner: TokenStream) -> TokenStream {
    let half = count / 2;
    if half == 0 {
        return inner;
    }
    let (side, inner) = match index.checked_sub(half) {
        None => (quote!(Left), either(index, half, inner)),
        Some(index) => (quote!(Right), either(index, count - half, inner)),
    };
    quote!(__fsm::#side(#inner))
}

/// Code need not use every name that it can see.
pub fn mark_used(names: &[&Ident]) -> TokenStream {
    let names: Vec<_> = names.iter().filter(|name| !plain(name).starts_with('_')).collect();
    if names.is_empty() {
        return TokenStream::new();
    }
    let references = tuple(names.iter().map(|name| quote!(&#name)));
    quote!(let _ = #references;)
}

/// The value of a function that returns a `Result` if it `can_fail`. `None` is the unit value.
pub fn success(value: Option<TokenStream>, can_fail: bool) -> TokenStream {
    if can_fail { ok(value.unwrap_or_else(|| quote!(()))) } else { value.to_token_stream() }
}

/// Generated tokens, on which an error lies at the user's `span`.
pub fn located(tokens: &TokenStream, span: Span) -> TokenStream {
    let locate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(span));
        token
    };
    tokens.clone().into_iter().map(locate).collect()
}

pub fn inline(hint: Inline) -> TokenStream {
    match hint {
        Inline::IfItPays => quote!(#[inline]),
        Inline::ForSpeed => quote! {
            #[cfg_attr(any(debug_assertions, target_os = "none"), inline)]
            #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(always))]
        },
        Inline::Always => quote!(#[inline(always)]),
        Inline::Never => quote!(#[inline(never)]),
    }
}
