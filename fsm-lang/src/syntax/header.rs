//! A machine up to its opening brace: visibility, name, generics and context.

use super::keywords::event_words;
use super::tree::{Generics, MachineDecl, MachineParts, Source, StateDecl, StateKind};
use super::{Parser, Part};
use crate::user_code::{Cursor, Token, stream};
use proc_macro2::{Delimiter, TokenStream};

impl Parser<'_> {
    pub(super) fn machines(&mut self, input: &mut Cursor) -> Vec<MachineDecl> {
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
            self.mark(Part::Element, input.since(start));
            let _ = input.eat(",") || input.eat(";");
        }
        machines
    }

    fn machine(&mut self, input: &mut Cursor) -> Option<MachineDecl> {
        let (first, reported) = (input.position, self.errors.count());
        self.conditions.take_own_answers();
        let attrs = self.attributes(input);
        let span = input.span();
        let is_early = input.ahead(1).is("pub") && input.eat("async");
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
        let start = input.position;
        if input.eat("where") {
            generics.predicates = self.predicates(input);
            self.mark(Part::Where, input.since(start));
        }
        if !input.is_group(Delimiter::Brace) {
            self.expected::<()>(input, "the machine's body in braces");
            while !input.is_empty() && !input.is_group(Delimiter::Brace) {
                input.advance();
            }
        }
        let braces = input.group(Delimiter::Brace)?;
        self.event_words = event_words(&braces);
        let mut parts = MachineParts::default();
        let items = self.items(&braces, 0, &mut parts);
        parts.references = std::mem::take(&mut self.references);
        let body_span = braces.span();
        let body =
            StateDecl { attrs, kind: StateKind::Plain, keyword_span, name, body_span, items };
        Some(MachineDecl {
            vis,
            is_async,
            generics,
            context,
            parts,
            body,
            is_partial: self.skipped,
            has_mistakes: self.errors.count() > reported,
            source: Source {
                tokens: stream(input.since(first)),
                answers: self.conditions.take_own_answers(),
            },
        })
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
