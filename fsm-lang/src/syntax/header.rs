//! A machine up to its opening brace: visibility, name, generics and context.

use super::Parser;
use super::tree::{Code, Machine, MachineParts, Param, State};
use crate::model::{GenericKind, GenericParam, Generics, StateKind, escaped};
use crate::user_code::{Cursor, Token, loose_plus, plain, stream, tokens};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::format_ident;

impl Parser<'_> {
    pub(super) fn machines(&mut self, input: &mut Cursor) -> Vec<Machine> {
        if input.is_empty() {
            self.errors.add(input.span(), "expected `machine Name { .. }`");
        }
        let mut machines = Vec::new();
        while !input.is_empty() {
            self.skipped = false;
            let start = input.position;
            match self.machine(input) {
                Some(machine) if machine.body.attrs.is_disabled => {}
                Some(machine) => machines.push(machine),
                None => {
                    input.position = start + 1;
                    while !input.is_empty() && !starts_machine(*input) {
                        input.advance();
                    }
                }
            }
            let _ = input.eat(",") || input.eat(";");
        }
        machines
    }

    fn machine(&mut self, input: &mut Cursor) -> Option<Machine> {
        let attrs = self.attributes(input);
        let (span, is_early) = (input.span(), input.ahead(1).is("pub") && input.eat("async"));
        let vis = visibility(input);
        let is_late = input.is("machine") && input.ahead(1).is("async");
        let is_async = input.eat("async") || is_early || is_late;
        let keyword_span = input.span();
        if !input.eat("machine") {
            let has_keyword = input.ahead(1).word().is_some();
            let name = input.peek(usize::from(has_keyword)).and_then(Token::word);
            let is_item = matches!(input.word(), Some("state" | "events" | "use" | "fn" | "impl"));
            let is_last_word = input.ahead(usize::from(has_keyword) + 1).word().is_none();
            let Some(name) = name.filter(|_| is_last_word && !is_item) else {
                return self.fail(keyword_span, "expected `machine Name { .. }`");
            };
            self.errors.add(keyword_span, format!("write `machine {name}`"));
            *input = input.ahead(usize::from(has_keyword));
        }
        if is_early || (is_late && input.eat("async")) {
            self.errors.add(span, "write these in the order `pub async machine Name`");
        }
        let name = self.name(input, "the machine's name")?;
        self.errors.name_stand_in_after(&name);
        let mut generics = Generics { params: self.generic_params(input)?, predicates: Vec::new() };
        let context = input.group(Delimiter::Parenthesis);
        let context = context.map_or_else(Vec::new, |list| self.params(&list, "context"));
        if input.eat("where") {
            generics.predicates = self.predicates(input);
        }
        if !input.is_group(Delimiter::Brace) {
            self.expected::<()>(input, "the machine's body in braces");
            while !input.is_empty() && !input.is_group(Delimiter::Brace) {
                input.advance();
            }
        }
        let braces = input.group(Delimiter::Brace)?;
        let mut parts = MachineParts::default();
        let items = self.items(&braces, 0, &mut parts);
        let body_span = braces.span();
        let body = State { attrs, kind: StateKind::Plain, keyword_span, name, body_span, items };
        Some(Machine { vis, is_async, generics, context, parts, body, is_partial: self.skipped })
    }

    fn generic_params(&mut self, input: &mut Cursor) -> Option<Vec<GenericParam>> {
        let (start, span) = (input.position, input.span());
        if !input.is("<") {
            return Some(Vec::new());
        }
        if !input.angle_brackets() {
            return self.fail(span, "this `<` has no `>`");
        }
        let bracketed = input.since(start);
        let inside = stream(&bracketed[1..bracketed.len() - 1]);
        let params = self.list(&Group::new(Delimiter::None, inside), Self::generic);
        Some(params.into_iter().flatten().collect())
    }

    /// Gives `Some(None)` for a parameter that `cfg` turns off.
    fn generic(&mut self, input: &mut Cursor) -> Option<Option<GenericParam>> {
        let attrs = self.attributes(input);
        let start = input.position;
        let kind = match () {
            () if input.eat("'") => GenericKind::Lifetime,
            () if input.eat("const") => GenericKind::Const,
            () => GenericKind::Type,
        };
        let name_start = if kind == GenericKind::Lifetime { start } else { input.position };
        self.name(input, "a generic parameter")?;
        let name = stream(input.since(name_start));
        let has_colon = input.eat(":");
        let bounds = if has_colon { input.ty() } else { &[] };
        if kind == GenericKind::Const && bounds.is_empty() {
            return self.expected(input, "a type, as in `const N: usize`,");
        }
        let declaration = stream(input.since(start));
        let default = input.eat("=").then(|| {
            let start = input.position;
            input.eat("-");
            input.ty();
            stream(input.since(start))
        });
        Some((!attrs.is_disabled).then_some(GenericParam { kind, name, declaration, default }))
    }

    fn predicates(&mut self, input: &mut Cursor) -> Vec<TokenStream> {
        let mut predicates = Vec::new();
        while !input.is_empty() && !input.is_group(Delimiter::Brace) {
            let start = input.position;
            while !input.is_separator() && !input.is_group(Delimiter::Brace) {
                if !(input.is("<") && input.angle_brackets()) {
                    input.advance();
                }
            }
            match input.since(start) {
                predicate if predicate.iter().any(|token| token.is(":")) => {
                    predicates.push(stream(predicate));
                }
                _ => self.errors.add(input.span(), "expected a bound, as in `where T: Clone`"),
            }
            let _ = input.eat(",") || input.eat(";");
        }
        predicates
    }

    /// Reads `(name: Type, ..)`. A parameter that lacks a name gets one made from `stem`.
    pub(super) fn params(&mut self, list: &Group, stem: &str) -> Vec<Param> {
        let mut count = 0_usize;
        let params = self.list(list, |parser, input| {
            count += 1;
            let attrs = parser.attributes(input);
            let made_up = format_ident!("_{stem}{count}", span = Span::mixed_site());
            if stem == "context"
                && input.is("mut")
                && input.ahead(1).is_label()
                && !input.ahead(3).is("&")
            {
                let message = "each block gets its own copy of this; to change it, take `&mut`";
                parser.errors.add(input.span(), message);
            }
            let (name, ty) = parser.param(input, made_up)?;
            Some((!attrs.is_disabled).then_some(Param { attrs, name, ty }))
        });
        params.into_iter().flatten().collect()
    }

    fn param(&mut self, input: &mut Cursor, made_up: Ident) -> Option<(Ident, Code)> {
        input.eat_before_name("mut");
        let span = input.span();
        if input.is_label() || input.is_label_without_colon() {
            let name = if input.eat("_") { made_up } else { self.name(input, "a name")? };
            self.colon(input);
            return Some((name, self.ty(input)));
        }
        let written = input.ty();
        if input.eat(":") {
            self.errors.add(span, "a parameter is `name: Type`; take it apart where it is used");
            return Some((made_up, self.ty(input)));
        }
        match written {
            [] => self.expected(input, "a parameter, as in `name: Type`,"),
            [.., last] if last.is("self") => {
                self.fail(last.span(), "a machine has no `self`; write `name: &mut Type`")
            }
            [only]
                if only
                    .word()
                    .is_some_and(|word| !only.is_capitalised() && !is_primitive(word)) =>
            {
                self.errors.add(span, format!("{only} needs a type: `{}: Type`", only.tree));
                let name = escaped(&plain(only.ident()?), span);
                Some((name, self.stand_in_type()))
            }
            _ => {
                self.errors.add(span, "this needs a name: write `name: Type`");
                let ty =
                    if is_whole_type(written) { written.to_vec() } else { self.stand_in_type() };
                Some((made_up, ty))
            }
        }
    }

    pub(super) fn colon(&mut self, input: &mut Cursor) {
        if let Some(name) = input.previous().filter(|_| !input.eat(":")) {
            self.errors.add(name.span(), format!("expected `:` between {name} and its type"));
        }
    }

    /// Reads a type. A broken one is replaced, or the compiler would give up on the whole item.
    pub(super) fn ty(&mut self, input: &mut Cursor) -> Code {
        let ty = input.ty();
        if input.is("<") {
            self.errors.add(input.span(), "this `<` has no `>`");
            while !input.is_separator() && !input.is("=") {
                input.advance();
            }
        } else if let Some(plus) = loose_plus(ty) {
            self.errors.add(
                ty[plus].span(),
                "this `+` needs brackets around it, as in `&(impl A + B)` or `Box<dyn A + B>`",
            );
        } else if is_whole_type(ty) {
            return ty.to_vec();
        } else {
            match ty.first() {
                Some(first) => self.errors.add_over(
                    stream(ty),
                    if first.is("mut") { "write `&mut`" } else { "this is not a whole type" },
                ),
                None => drop(self.expected::<()>(input, "a type")),
            }
        }
        self.stand_in_type()
    }

    fn stand_in_type(&self) -> Code {
        tokens(self.errors.stand_in_type())
    }

    pub(super) fn stand_in(&self) -> Code {
        tokens(self.errors.stand_in())
    }
}

pub(super) fn visibility(input: &mut Cursor) -> TokenStream {
    let start = input.position;
    if input.eat("pub") {
        input.group(Delimiter::Parenthesis);
    }
    stream(input.since(start))
}

/// Whether a machine starts here, with whatever precedes its keyword.
fn starts_machine(mut input: Cursor) -> bool {
    if !input.follows_braces() && !input.follows(";") {
        return false;
    }
    while input.eat("#") {
        input.advance();
    }
    visibility(&mut input);
    input.eat("async");
    input.is("machine")
}

fn is_whole_type(ty: &[Token]) -> bool {
    match ty {
        [] => false,
        [first, ..]
            if first.is_literal() || first.is("mut") || first.group(Delimiter::Brace).is_some() =>
        {
            false
        }
        [.., ampersand, quote, _] if ampersand.is("&") && quote.is("'") => false,
        [.., last] if last.is_punct() => last.is(">") || last.is("!"),
        [.., last] => !matches!(last.word(), Some("mut" | "dyn" | "impl" | "const")),
    }
}

fn is_primitive(word: &str) -> bool {
    let width = word.strip_prefix(['u', 'i', 'f']);
    matches!(word, "bool" | "char")
        || matches!(width, Some("8" | "16" | "32" | "64" | "128" | "size"))
}
