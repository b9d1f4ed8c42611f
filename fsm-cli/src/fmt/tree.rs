//! A declaration as lists of items, with every token and comment of its text.

use super::fragments::Syntax;
use super::lexemes::Comment;

pub struct List<'t> {
    pub kind: ListKind,
    pub open: &'t str,
    pub close: &'t str,
    pub entries: Vec<Entry<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListKind {
    Machines,
    Body,
    Events,
    Cases,
    /// Parameters, arguments, or the fields of a target.
    Values,
    /// Brackets that may not take a comma at their end, such as those of `pub(crate)`.
    Plain,
}

pub enum Entry<'t> {
    Comment(Comment<'t>),
    Item(Item<'t>),
}

pub struct Item<'t> {
    pub newlines_before: usize,
    pub kind: ItemKind,
    pub pieces: Vec<Piece<'t>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Ordinary,
    /// An attribute of the item that follows.
    Attribute,
    Skipped {
        has_comma: bool,
    },
}

pub enum Piece<'t> {
    /// Text that stays as it is.
    Word(&'t str),
    Comment(Comment<'t>),
    Rust(Rust<'t>),
    List(List<'t>),
}

pub struct Rust<'t> {
    pub syntax: Syntax,
    pub text: &'t str,
    /// Counted from 0, at the call's opening bracket.
    pub line: usize,
}

impl Piece<'_> {
    pub fn is(&self, word: &str) -> bool {
        matches!(self, Self::Word(own) if *own == word)
    }

    pub fn is_rust(&self, syntax: Syntax) -> bool {
        matches!(self, Self::Rust(rust) if rust.syntax == syntax)
    }

    pub fn is_list(&self, kind: ListKind) -> bool {
        matches!(self, Self::List(list) if list.kind == kind)
    }

    pub fn is_comment(&self) -> bool {
        matches!(self, Self::Comment(_))
    }

    /// Whether it has brackets that can be opened onto several lines.
    pub fn can_open(&self) -> bool {
        matches!(self, Self::List(_)) || self.is_rust(Syntax::Block)
    }

    pub fn is_spaced_from(&self, previous: &Self) -> bool {
        let clings = match self {
            Self::Word(word) => matches!(*word, ":" | "::" | ";"),
            Self::List(list) => list.open != "{",
            Self::Rust(rust) => rust.syntax == Syntax::Generics,
            Self::Comment(_) => return true,
        };
        let is_prefix = ["::", "#", "!", "'"].iter().any(|word| previous.is(word));
        let starts_value = previous.is("=") || (previous.is("use") && self.is("::"));
        starts_value || !(clings || is_prefix)
    }
}

impl Item<'_> {
    pub fn is_state(&self) -> bool {
        let mut code = self.pieces.iter().filter(|piece| !piece.is_comment());
        let first = code.next().filter(|_| !code.next().is_some_and(|second| second.is(":")));
        first.is_some_and(|first| ["state", "final", "parallel"].iter().any(|word| first.is(word)))
    }

    /// Whether a comma follows it when it has a line to itself.
    pub fn takes_comma(&self, list: ListKind, is_last: bool) -> bool {
        let last = self.pieces.iter().rfind(|piece| !piece.is_comment());
        let is_closed = last.is_some_and(|last| {
            let lists = [ListKind::Body, ListKind::Events, ListKind::Cases];
            last.is(";") || last.is_rust(Syntax::Block) || lists.iter().any(|it| last.is_list(*it))
        });
        match (self.kind, list) {
            (ItemKind::Attribute, _) | (_, ListKind::Machines) => false,
            (ItemKind::Skipped { has_comma }, _) => has_comma,
            (_, ListKind::Body) => !(is_closed || (is_last && self.is_state())),
            (_, ListKind::Plain) => !is_last,
            _ => true,
        }
    }
}
