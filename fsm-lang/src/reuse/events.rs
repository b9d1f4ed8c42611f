//! A used machine's events join its host's, by name.

use super::adapt::{is_built_in, respanned};
use crate::errors::Errors;
use crate::spelling::closest;
use crate::syntax::{EventDecl, ParamDecl, Setting, UseDecl};
use crate::user_code::{flattened, is_among, plain, same_tokens, source_text, stream, tokens};
use proc_macro2::{Ident, Span};
use quote::{quote, quote_spanned};

/// Each event, and what the host calls it.
pub fn renamed(
    events: &[EventDecl],
    written: &UseDecl,
    errors: &mut Errors,
) -> Vec<(Ident, Ident)> {
    let names: Vec<_> = events.iter().map(|event| plain(&event.name)).collect();
    let mut pairs: Vec<_> = events.iter().map(|it| (it.name.clone(), it.name.clone())).collect();
    for (earlier, (old, new)) in written.renames.iter().enumerate() {
        let Some(position) = names.iter().position(|name| *name == plain(old)) else {
            let advice = match closest(&plain(old), &names) {
                _ if names.contains(&plain(new)) => format!("write `event {new} = {old}`"),
                Some(near) => format!("did you mean `{near}`?"),
                None => "its own name for the event comes first".to_owned(),
            };
            errors.add(old.span(), format!("`{}` has no event `{old}`; {advice}", written.name));
            continue;
        };
        if written.renames[..earlier].iter().any(|(other, _)| other == old) {
            errors.add(old.span(), format!("`{old}` is renamed twice; keep one"));
        }
        pairs[position].1 = new.clone();
    }
    let is_shared = |new: &&Ident| pairs.iter().filter(|(_, other)| other == *new).count() > 1;
    if let Some(new) = written.renames.iter().rev().map(|(_, new)| new).find(is_shared) {
        let machine = &written.name;
        errors.add(
            new.span(),
            format!("`{machine}` would have two events named `{new}`; choose another name"),
        );
    }
    pairs
}

/// Adds the event to the host's, unless that has it already.
pub fn join(
    host: &mut Vec<EventDecl>,
    mut event: EventDecl,
    new_name: &Ident,
    written: &UseDecl,
    errors: &mut Errors,
) {
    let Some(known) = host.iter_mut().find(|known| plain(&known.name) == plain(new_name)) else {
        if event.name != *new_name {
            event.name = new_name.clone();
            event.attrs.options.retain(|(_, setting)| !matches!(setting, Setting::Name(_)));
            event.attrs.rust.retain(|attribute| attribute.name != "serde");
        }
        return host.push(event);
    };
    let mut pairs = known.payload.iter().zip(&event.payload);
    if known.payload.len() != event.payload.len() || pairs.any(|(a, b)| surely_differ(a, b)) {
        let message = format!(
            "`{}` has `{}`, and this machine has `{}`; give them one payload, or rename one: \
             `use {0}(..) {{ event {} = Other }}`",
            written.name,
            text(&event),
            text(known),
            event.name,
        );
        return errors.add(written.span, message);
    }
    // Only the compiler can tell whether these are one type.
    let span = written.span.resolved_at(Span::mixed_site());
    for (known, other) in known.payload.iter_mut().zip(&event.payload) {
        let (own, used) = (stream(&known.ty), stream(&other.ty));
        if !same_tokens(&own, &used) {
            // A constant that fails makes the type one that the compiler takes for any other.
            let placed = respanned(&own, span);
            let check = quote_spanned!(span=> __fsm::same_payload::<#placed, #used>());
            known.ty = tokens(quote!(__fsm::Mentioning<#own, ([(); { #check }],)>));
        }
    }
    let waivers = event.attrs.options.into_iter().filter(|it| matches!(it.1, Setting::Allow(_)));
    known.attrs.options.extend(waivers);
}

fn surely_differ(one: &ParamDecl, other: &ParamDecl) -> bool {
    let is_known = |param: &ParamDecl| {
        let mut words = flattened(&stream(&param.ty));
        words.retain(|it| !it.word().is_some_and(|word| is_among("String Vec Option Box", word)));
        is_built_in(&words)
    };
    let spelling = |param: &ParamDecl| source_text(&stream(&param.ty)).replace("'_ ", "");
    is_known(one) && is_known(other) && spelling(one) != spelling(other)
}

fn text(event: &EventDecl) -> String {
    let value = |param: &ParamDecl| match source_text(&stream(&param.ty)) {
        ty if ty.contains("__fsm") => plain(&param.name),
        ty => format!("{}: {ty}", param.name),
    };
    match event.payload.iter().map(value).collect::<Vec<_>>().join(", ") {
        values if values.is_empty() => plain(&event.name),
        values => format!("{}({values})", event.name),
    }
}
