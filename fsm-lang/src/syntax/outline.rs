//! Where the parts of a declaration begin and end, for a tool that needs its text as written.

use super::Parser;
use crate::errors::Errors;
use crate::user_code::{Cursor, Token};
use proc_macro2::{Group, Span, TokenStream};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Part {
    /// The braces of a machine or a state.
    Body,
    /// Brackets around elements with commas between them.
    List,
    /// Braces around one target.
    BracedTarget,
    /// A machine, an item of a body or an element of a list, from its attributes up to its comma.
    Element,
    Expression,
    Pattern,
    Type,
    /// From `<` to `>`.
    Generics,
    /// From `where` up to the body.
    Where,
}

/// A part, by its first and last token. Braces that have no mark are a block of Rust.
#[derive(Clone, Copy)]
pub struct Extent {
    pub part: Part,
    pub first: Span,
    pub last: Span,
}

/// The parts of some machines, whatever their `cfg`s say, or the first mistake in their syntax.
pub fn outline(machines: TokenStream) -> syn::Result<Vec<Extent>> {
    let mut errors = Errors::default();
    let mut parser = Parser { marks: Some(Vec::new()), ..Parser::new(&mut errors, Vec::new()) };
    parser.source(&machines)?;
    let marks = parser.marks.unwrap_or_default();
    errors.first().map_or(Ok(marks), Err)
}

impl Parser<'_> {
    pub(super) fn mark(&mut self, part: Part, tokens: &[Token]) {
        if let (Some(marks), Some(first), Some(last)) =
            (&mut self.marks, tokens.first(), tokens.last())
        {
            marks.push(Extent { part, first: first.span(), last: last.span() });
        }
    }

    pub(super) fn mark_group(&mut self, part: Part, group: &Group) {
        if let Some(marks) = &mut self.marks {
            marks.push(Extent { part, first: group.span(), last: group.span() });
        }
    }

    pub(super) fn pattern<'t>(&mut self, input: &mut Cursor<'t>) -> &'t [Token] {
        let pattern = input.pattern();
        // `done A { .. } & B` is two patterns to Rust.
        let mut start = 0;
        for (position, pair) in pattern.windows(2).enumerate() {
            if pair[1].is("&") && !pair[0].is_punct() {
                self.mark(Part::Pattern, &pattern[start..=position]);
                start = position + 2;
            }
        }
        self.mark(Part::Pattern, &pattern[start..]);
        pattern
    }
}
