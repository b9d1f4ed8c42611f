//! Attributes: `cfg` and `cfg_attr` are applied, `fsm` is read, and the rest are kept.

use super::tree::{Attribute, Attributes, Setting};
use super::{MAX_LEVELS, Parser};
use crate::spelling::closest;
use crate::user_code::{Cursor, Token, opened, split, stream, tokens};
use proc_macro2::{Delimiter, Group, Ident};
use quote::quote;

const OPTIONS: &[&str] = &[
    "name", "allow", "defer", "diagram", "crowd", "can", "get", "trait", "drive", "ids", "export",
];
/// The queue is part of every state, so a longer one is surely a slip.
const MAX_DEFERRED: usize = 65_535;

impl Parser<'_> {
    pub(super) fn attributes(&mut self, input: &mut Cursor) -> Attributes {
        let mut attributes = Attributes { origin: self.origin, ..Attributes::default() };
        while let Some(hash) = input.peek(0).filter(|token| token.is("#")) {
            input.advance();
            let is_inner = input.eat("!");
            match input.group(Delimiter::Bracket) {
                Some(_) if is_inner => self.errors.add(
                    hash.span(),
                    "write this before the item that it is for, as `#[..]` or `///`",
                ),
                Some(brackets) => self.attribute(hash, &brackets, 0, &mut attributes),
                None => self.errors.add(hash.span(), "expected an attribute, as in `#[cfg(test)]`"),
            }
        }
        attributes
    }

    fn attribute(&mut self, hash: &Token, brackets: &Group, depth: usize, into: &mut Attributes) {
        let inside = opened(&brackets.stream());
        let input = &mut Cursor::new(&inside, brackets.span());
        let Some((name, arguments)) = name_and_arguments(input) else {
            let message = "expected an attribute: `#[name]`, `#[name(..)]` or `#[name = ..]`";
            return self.errors.add(brackets.span(), message);
        };
        match (name.to_string().as_str(), arguments) {
            ("cfg", Some(list)) => match split(&list).as_slice() {
                [predicate] => into.is_disabled |= !self.conditions.holds(stream(predicate)),
                _ => self.errors.add(list.span(), "`cfg` takes one condition"),
            },
            ("cfg_attr", Some(list)) if depth < MAX_LEVELS => {
                let mut parts = split(&list).into_iter();
                let holds = parts.next().is_some_and(|part| self.conditions.holds(stream(&part)));
                // Read either way, so that every round meets the predicates in the same order.
                let into = if holds { into } else { &mut Attributes::default() };
                for part in parts {
                    let mut inner = Group::new(Delimiter::Bracket, stream(&part));
                    inner.set_span(brackets.span());
                    self.attribute(hash, &inner, depth + 1, into);
                }
            }
            ("fsm", Some(list)) => into.options.extend(self.list(&list, Self::option)),
            ("cfg" | "cfg_attr" | "fsm" | "derive", None) => {
                self.errors.add(name.span(), format!("expected parentheses: `#[{name}(..)]`"));
            }
            // The code in an item is spread over many, and most would not meet the expectation.
            ("expect", Some(list)) => {
                let name = Ident::new("allow", name.span());
                let arguments = Some(list);
                into.rust.push(Attribute { whole: quote!(#[#name #arguments]), name, arguments });
            }
            (_, arguments) => {
                let hash = &hash.tree;
                into.rust.push(Attribute { name, arguments, whole: quote!(#hash #brackets) });
            }
        }
    }

    fn option(&mut self, input: &mut Cursor) -> Option<(Ident, Setting)> {
        let Some(written) = input.ident() else { return self.expected(input, "an option") };
        let Some(option) = closest(&written.to_string(), OPTIONS) else {
            let message =
                format!("no option named `{written}`; there are `{}`", OPTIONS.join("`, `"));
            return self.fail(written.span(), message);
        };
        if written != option {
            let message = format!("no option named `{written}`; did you mean `{option}`?");
            self.errors.add(written.span(), message);
        }
        let setting = match option {
            "name" if input.eat("=") => Setting::Name(self.new_name(input)?),
            "name" => return self.fail(written.span(), "write `name = other`"),
            "allow" => {
                let Some(list) = input.group(Delimiter::Parenthesis) else {
                    return self.fail(written.span(), "list the checks: `allow(unreachable)`");
                };
                Setting::Allow(self.list(&list, |parser, input| parser.name(input, "a check")))
            }
            "defer" => Setting::Defer(self.capacity(input, &written)?),
            "diagram" => Setting::Diagram,
            "get" if input.eat("=") => Setting::Get(Some(self.name(input, "the getter's name")?)),
            "get" => Setting::Get(None),
            "can" => Setting::Can,
            "trait" => Setting::Trait,
            "drive" => Setting::Drive,
            "ids" => match input.group(Delimiter::Parenthesis) {
                Some(list) => Setting::Ids(split(&list)),
                None => {
                    return self
                        .fail(written.span(), "list the attributes: `ids(derive(Serialize))`");
                }
            },
            "export" => Setting::Export,
            _ => Setting::Crowd,
        };
        Some((Ident::new(option, written.span()), setting))
    }

    fn new_name(&mut self, input: &mut Cursor) -> Option<Ident> {
        let Some(syn::Lit::Str(quoted)) = input.literal() else {
            return self.name(input, "a name");
        };
        let message = format!("write the name without quotes: `name = {}`", quoted.value());
        self.errors.add(quoted.span(), message);
        input.advance();
        let inside = tokens(quoted.value().parse().ok()?);
        let mut name = self.name(&mut Cursor::new(&inside, quoted.span()), "a name")?;
        name.set_span(quoted.span());
        Some(name)
    }

    fn capacity(&mut self, input: &mut Cursor, option: &Ident) -> Option<usize> {
        let span = if input.eat("=") { input.span() } else { option.span() };
        if let Some(syn::Lit::Int(number)) = input.literal()
            && let Ok(capacity @ 1..=MAX_DEFERRED) = number.base10_parse()
        {
            input.advance();
            return Some(capacity);
        }
        let message = format!("`defer` takes a number from 1 to {MAX_DEFERRED}: `defer = 16`");
        self.errors.add(span, message);
        None
    }
}

/// The last word of an attribute's path, and its parentheses. A value is left to the compiler.
fn name_and_arguments(input: &mut Cursor) -> Option<(Ident, Option<Group>)> {
    let start = input.position;
    let is_unsafe = input.eat("unsafe");
    if !is_unsafe {
        input.parse(syn::Path::parse_mod_style).ok()?;
    }
    let last = input.since(start).last()?;
    let name = opened(&last.tree.clone().into()).last()?.ident()?.clone();
    let arguments = input.peek(0).and_then(|list| list.group(Delimiter::Parenthesis)).cloned();
    let is_list = input.peek(0).is_some_and(|list| list.any_group().is_some());
    let rest = input.ahead(usize::from(is_list));
    (rest.is_empty() || (input.is("=") && input.peek(1).is_some())).then_some((name, arguments))
}
