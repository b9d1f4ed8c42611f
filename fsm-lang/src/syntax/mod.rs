//! Tokens to a syntax tree.
//!
//! The parser knows the likely mistakes. It says how each is spelt, reads on as if it had been,
//! and skips only what it cannot make sense of.

mod arm;
mod attributes;
mod cfg;
mod events;
mod generics;
mod header;
mod hook;
mod item;
mod keywords;
mod outline;
mod params;
mod presence;
mod references;
mod target;
mod time;
mod tree;
mod usage;

pub use outline::{Extent, Part, outline};
pub use tree::*;

use crate::errors::Errors;
use crate::user_code::{Cursor, Token, escaped, tokens};
use cfg::Conditions;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use std::fmt::Display;

/// How deep states, and `match` targets, can nest.
pub const MAX_LEVELS: usize = 32;
pub const MAX_STATES: usize = 4_096;
/// How deep brackets can nest, which bounds every recursion over tokens.
const MAX_BRACKETS: usize = 128;

pub enum Parsed {
    Declarations(Declarations),
    /// The whole expansion: a question about `cfg`, or the error for a limit.
    Instead(TokenStream),
}

/// Reads `<path to fsm-core> {<used machines>} [<answers about cfg>]; <machines>`, where the
/// groups are optional.
pub fn parse(input: TokenStream, errors: &mut Errors) -> Parsed {
    let mut trees = input.into_iter();
    let is_semicolon = |tree: &TokenTree| matches!(tree, TokenTree::Punct(p) if p.as_char() == ';');
    let mut krate: Vec<_> = trees.by_ref().take_while(|tree| !is_semicolon(tree)).collect();
    let mut last_group = || match krate.pop_if(|tree| matches!(tree, TokenTree::Group(_)))? {
        TokenTree::Group(group) => Some(group.stream()),
        _ => None,
    };
    let (answers, imports) = (last_group().unwrap_or_default(), last_group());
    let answers = answers.into_iter().map(|answer| answer.to_string() == "true").collect();
    let krate: TokenStream = krate.into_iter().collect();
    let source: TokenStream = trees.collect();

    let mut parser = Parser::new(errors, answers);
    let machines = match parser.source(&source) {
        Ok(machines) => machines,
        Err(error) => return Parsed::Instead(error.into_compile_error()),
    };
    match parser.conditions.ask(&krate, &source) {
        Some(question) => Parsed::Instead(question),
        None => {
            let source = Source { tokens: source, answers: parser.conditions.answers };
            Parsed::Declarations(Declarations { krate, machines, source, imports })
        }
    }
}

/// Reads a machine again, for the `use` that is its items' `origin`.
pub fn parse_used(source: &Source, origin: UseId, errors: &mut Errors) -> Option<MachineDecl> {
    let mut parser = Parser { origin: Some(origin), ..Parser::new(errors, source.answers.clone()) };
    parser.source(&source.tokens).ok()?.pop()
}

fn too_many_brackets(source: &TokenStream) -> Option<syn::Error> {
    let mut open = vec![source.clone().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Group(group)) => {
                if open.len() > MAX_BRACKETS {
                    let message = format!(
                        "brackets nest more than {MAX_BRACKETS} deep here; move this code into a function"
                    );
                    return Some(syn::Error::new(group.span_open(), message));
                }
                open.push(group.stream().into_iter());
            }
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    None
}

struct Parser<'e> {
    errors: &'e mut Errors,
    conditions: Conditions,
    /// Whether some of the current machine could not be read.
    skipped: bool,
    /// The keywords that are also events of the current machine.
    event_words: Vec<Token>,
    /// Those of the current machine.
    references: Vec<Reference>,
    past_limit: Option<syn::Error>,
    /// Kept only for an outline.
    marks: Option<Vec<Extent>>,
    origin: Option<UseId>,
}

impl<'e> Parser<'e> {
    fn new(errors: &'e mut Errors, answers: Vec<bool>) -> Self {
        Self {
            errors,
            conditions: Conditions::new(answers),
            skipped: false,
            event_words: Vec::new(),
            references: Vec::new(),
            past_limit: None,
            marks: None,
            origin: None,
        }
    }

    /// Reads all the machines, unless they pass a limit.
    fn source(&mut self, source: &TokenStream) -> syn::Result<Vec<MachineDecl>> {
        let machines = self.machines(&mut Cursor::new(&tokens(source.clone()), Span::call_site()));
        self.past_limit.take().or_else(|| too_many_brackets(source)).map_or(Ok(machines), Err)
    }

    /// Reports a mistake that the parser cannot read past.
    fn fail<T>(&mut self, span: Span, message: impl Display) -> Option<T> {
        self.errors.add(span, message);
        self.skipped = true;
        None
    }

    fn expected<T>(&mut self, input: &Cursor, what: &str) -> Option<T> {
        let is_missing = input.is_separator() || input.is_pair("=>") || input.is("do");
        match input.previous().filter(|_| is_missing) {
            Some(last) if input.follows_pair("=>") => {
                self.fail(last.span(), format!("expected {what} after `=>`"))
            }
            Some(last) => self.fail(last.span(), format!("expected {what} after {last}")),
            None => self.fail(input.span(), format!("expected {what}")),
        }
    }

    /// Reads a name that the declaration introduces or refers to.
    fn name(&mut self, input: &mut Cursor, what: &str) -> Option<Ident> {
        let Some(name) = input.ident() else { return self.expected(input, what) };
        let written = name.to_string();
        if written.starts_with("r#") {
            return Some(name);
        }
        // `$crate` and `k#name` are identifiers to the lexer, but nothing can be called so.
        if written.contains(['$', '#']) {
            return self.fail(name.span(), format!("expected {what}"));
        }
        let usable = escaped(&written, name.span());
        // `gen` is a keyword only from edition 2024.
        if usable != written && written != "gen" {
            let message = format!("`{written}` is a keyword in Rust; write `{usable}`");
            self.errors.add(name.span(), message);
        }
        Some(usable)
    }

    /// Reads the comma-separated contents of a group, leaving out what `element` cannot read.
    fn list<T>(
        &mut self,
        group: &Group,
        mut element: impl FnMut(&mut Self, &mut Cursor) -> Option<T>,
    ) -> Vec<T> {
        let tokens = tokens(group.stream());
        let input = &mut Cursor::new(&tokens, group.span_close());
        let mut elements = Vec::new();
        self.mark_group(Part::List, group);
        while !input.is_empty() {
            let start = input.position;
            match element(self, input) {
                Some(element) => {
                    elements.push(element);
                    self.mark(Part::Element, input.since(start));
                    if !self.comma(input, input.follows_braces()) && input.word().is_none() {
                        input.skip_past_comma();
                    }
                }
                None => input.skip_past_comma(),
            }
            input.position = input.position.max(start + 1);
        }
        elements
    }

    /// Reads the comma after an element, and says whether the next element starts here.
    fn comma(&mut self, input: &mut Cursor, optional: bool) -> bool {
        if input.is(";") {
            self.errors.add(input.span(), "write `,` here, not `;`");
            input.advance();
        } else if !(input.eat(",") || input.is_empty() || optional) {
            match (input.previous(), input.peek(0)) {
                (Some(previous), Some(next)) if next.word().is_some() || input.is("#") => {
                    self.errors.add(previous.span(), format!("expected `,` after {previous}"));
                }
                _ => self.errors.add(input.span(), "expected `,`"),
            }
            return false;
        }
        true
    }

    fn block(&mut self, input: &mut Cursor, keyword: &str) -> Option<Group> {
        let block = input.group(Delimiter::Brace);
        block.or_else(|| self.expected(input, &format!("the braces of `{keyword} {{ .. }}`")))
    }

    fn stand_in(&self) -> Code {
        tokens(self.errors.stand_in())
    }

    fn exceed(&mut self, span: Span, message: String) {
        self.past_limit.get_or_insert_with(|| syn::Error::new(span, message));
    }
}
