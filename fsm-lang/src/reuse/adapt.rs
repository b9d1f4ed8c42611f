//! Makes a used machine's declaration fit to stand in another.

use super::uses::Use;
use crate::syntax::{Attribute, Attributes, Code, MachineDecl, Setting, StateDecl};
use crate::user_code::{
    Token, flattened, is_among, is_primitive, name_lifetimes, plain, regroup, stream, string,
    tokens,
};
use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

/// The declaration as if the `use` had written it, so that errors lie there and the host's code sees
/// its fields. An arm's keyword keeps its place, for a trace to give.
pub fn respanned(source: &TokenStream, span: Span) -> TokenStream {
    let respan = |mut tree: TokenTree| {
        let mut span = span;
        match &tree {
            TokenTree::Group(group) => {
                tree = regroup(group, group.delimiter(), respanned(&group.stream(), span)).into();
            }
            TokenTree::Ident(word) if is_among("on when after every done defer", &plain(word)) => {
                span = span.located_at(word.span());
            }
            // Its span says which crate it means.
            TokenTree::Ident(word) if word == "$crate" => return tree,
            _ => {}
        }
        tree.set_span(span);
        tree
    };
    source.clone().into_iter().map(respan).collect()
}

/// The types of its fields and payloads that may mean something else in another module.
pub fn foreign_types(machine: &mut MachineDecl) -> Vec<&mut Code> {
    let payloads = machine.parts.events.iter_mut().flat_map(|event| &mut event.payload);
    let mut types: Vec<_> = payloads.map(|param| &mut param.ty).collect();
    let mut pending = vec![&mut machine.body];
    while let Some(StateDecl { items, .. }) = pending.pop() {
        types.extend(items.fields.iter_mut().map(|field| &mut field.ty));
        pending.extend(&mut items.states);
    }
    types.retain(|ty| !is_built_in(&flattened(&stream(ty))));
    types
}

pub fn is_built_in(ty: &[Token]) -> bool {
    ty.iter()
        .filter_map(Token::word)
        .all(|word| is_primitive(word) || is_among("str mut static _", word))
}

/// Names each of those through the machine, which the host can name.
pub fn project_types(machine: &mut MachineDecl, used: &Use) {
    let span = used.machine.span().resolved_at(Span::mixed_site());
    for (position, ty) in foreign_types(machine).into_iter().enumerate() {
        let mut elided = None;
        name_lifetimes(ty, "'_", &mut elided);
        let lifetime = if elided.is_some() { quote!('_) } else { quote!('static) };
        let (path, position) = (&used.path, Literal::usize_unsuffixed(position));
        *ty = tokens(quote_spanned!(span=> <#path as __fsm::Part<#lifetime, #position>>::Type));
    }
}

/// Gives its states their prefix, and leaves its items only the attributes that suit any host.
pub fn adapt(machine: &mut MachineDecl, used: &Use) {
    let keep = |attrs: &mut Attributes| {
        attrs.rust.retain(|Attribute { name, .. }| {
            is_among("doc allow deprecated must_use serde", &plain(name))
        });
    };
    let MachineDecl { body, parts, .. } = machine;
    body.items.hooks.retain(|hook| hook.keyword != "trace");
    let states = body.items.states.iter_mut().map(|state| &mut state.attrs);
    let arms = body.items.arms.iter_mut().map(|arm| &mut arm.attrs);
    states.chain(arms).for_each(|attrs| inherit_waivers(&body.attrs, attrs));
    for event in &mut parts.events {
        inherit_waivers(&body.attrs, &mut event.attrs);
        inherit_waivers(&parts.event_attrs, &mut event.attrs);
        keep(&mut event.attrs);
        event.payload.iter_mut().for_each(|param| param.attrs.rust.retain(|it| it.name == "doc"));
    }
    body.for_each_mut(&mut |state| {
        state.name = used.prefixed(&state.name);
        keep(&mut state.attrs);
        state.attrs.options.retain(|(_, setting)| !matches!(setting, Setting::Name(_)));
        for attribute in state.attrs.rust.iter_mut().filter(|it| it.name == "serde") {
            attribute.whole = with_prefixed_names(&attribute.whole, used);
        }
        state.items.arms.iter_mut().for_each(|arm| keep(&mut arm.attrs));
        for field in &mut state.items.fields {
            keep(&mut field.attrs);
            // The host need not be inside that module.
            if !used.is_near && flattened(&field.vis).iter().any(|it| it.is("in") || it.is("super"))
            {
                field.vis = TokenStream::new();
            }
        }
    });
}

fn inherit_waivers(outer: &Attributes, inner: &mut Attributes) {
    for (name, setting) in &outer.options {
        if let Setting::Allow(checks) = setting {
            inner.options.push((name.clone(), Setting::Allow(checks.clone())));
        }
    }
}

/// A state's `#[serde(..)]`, with the prefix before each of its saved names.
fn with_prefixed_names(attribute: &TokenStream, used: &Use) -> TokenStream {
    let Some(prefix) = &used.prefix else { return attribute.clone() };
    let (mut prefixed, mut is_name) = (TokenStream::new(), true);
    for token in tokens(attribute.clone()) {
        if let Some(word) = token.word().filter(|word| !word.ends_with("serialize")) {
            is_name = is_among("serde rename alias", word);
        }
        match (token.any_group(), string(std::slice::from_ref(&token))) {
            (Some(group), _) if is_name => {
                regroup(group, group.delimiter(), with_prefixed_names(&group.stream(), used))
                    .to_tokens(&mut prefixed);
            }
            (_, Some(name)) if is_name => (plain(prefix) + &name).to_tokens(&mut prefixed),
            _ => token.tree.to_tokens(&mut prefixed),
        }
    }
    prefixed
}
