//! What follows `=>`.

use super::tree::{CaseDecl, Code, HistoryDecl, PlaceDecl, TargetDecl};
use super::{MAX_LEVELS, Parser, Part};
use crate::user_code::{Braces, Cursor, tokens};
use proc_macro2::{Delimiter, Group, Ident, Span};

pub(super) fn bare_place(state: Ident) -> PlaceDecl {
    PlaceDecl { state, values: Vec::new(), is_partial: false, history: None }
}

impl Parser<'_> {
    /// Reads a target that lies within `depth` others.
    pub(super) fn target(&mut self, input: &mut Cursor, depth: usize) -> Option<TargetDecl> {
        let span = input.span();
        Some(match () {
            () if input.eat("stay") => TargetDecl::Stay,
            () if input.eat("pop") => TargetDecl::Pop(span),
            () if input.eat("push") => TargetDecl::Push(self.places(input)?),
            () if input.eat("reenter") => {
                TargetDecl::Go { reenter: Some(span), places: self.places(input)? }
            }
            () if input.eat("move") => self.move_target(input, span, depth)?,
            () if input.eat("match") => self.match_target(input, depth)?,
            () if input.is("if") => {
                let message = "a target cannot be an `if`; write two arms, the first with a guard, \
                               or `match condition { true => A, false => B }`";
                input.expression(Braces::End);
                return self.fail(span, message);
            }
            () => TargetDecl::Go { reenter: None, places: self.places(input)? },
        })
    }

    fn move_target(&mut self, input: &mut Cursor, span: Span, depth: usize) -> Option<TargetDecl> {
        let (to, written) = if input.eat("match") {
            (self.match_target(input, depth)?, "match .. { .. }".to_owned())
        } else {
            let place = self.place(input)?;
            let written = format!("{} {{ .. }}", place.state);
            (TargetDecl::Go { reenter: None, places: vec![place] }, written)
        };
        if !input.eat("else") {
            let message = format!(
                "`move` needs a state to be in if it fails: `move {written} else Other`, or \
                 `else abort` if it cannot"
            );
            return self.fail(span, message);
        }
        let otherwise = if input.eat("abort") { None } else { Some(Box::new(self.place(input)?)) };
        Some(TargetDecl::Move { span, to: Box::new(to), otherwise })
    }

    fn match_target(&mut self, input: &mut Cursor, depth: usize) -> Option<TargetDecl> {
        let span = input.span();
        if depth == MAX_LEVELS {
            let message =
                format!("`match` targets nest more than {MAX_LEVELS} deep; match a tuple");
            self.exceed(span, message);
            return None;
        }
        let start = input.position;
        let mut scrutinee = self.code(input, Braces::End, "a value to match");
        // A half-typed `match me. { .. }` takes the cases for an operand.
        if !input.is_group(Delimiter::Brace) && input.follows_braces() && input.position > start + 1
        {
            scrutinee.pop();
            input.position -= 1;
        }
        let braces = self.block(input, "match value")?;
        let skipped = std::mem::take(&mut self.skipped);
        let mut cases: Vec<_> = self.list(&braces, |parser, input| parser.case(input, depth));
        let is_whole = !self.skipped;
        self.skipped |= skipped;
        cases.retain(|(is_disabled, _)| !is_disabled);
        if cases.is_empty() && is_whole {
            return self.fail(braces.span(), "a `match` needs a case: `pattern => Target`");
        }
        let cases = cases.into_iter().map(|(_, case)| case).collect();
        Some(if is_whole { TargetDecl::Match { scrutinee, cases } } else { TargetDecl::Unknown })
    }

    /// Reads a case, and says whether `cfg` turns it off.
    fn case(&mut self, input: &mut Cursor, depth: usize) -> Option<(bool, CaseDecl)> {
        let attrs = self.attributes(input);
        let case = self.unnoted(attrs.is_disabled, |parser| parser.bare_case(input, depth))?;
        Some((attrs.is_disabled, case))
    }

    fn bare_case(&mut self, input: &mut Cursor, depth: usize) -> Option<CaseDecl> {
        let pattern = self.pattern(input).to_vec();
        if pattern.is_empty() {
            return self.expected(input, "a pattern");
        }
        let guard = input.eat("if").then(|| self.code(input, Braces::Continue, "a condition"));
        let action = if input.eat("do") { Some(self.block(input, "do")?) } else { None };
        let mut raises = Vec::new();
        while input.is("raise") {
            raises.push(self.raise(input)?);
        }
        if input.is("do") {
            return self.fail(
                input.span(),
                "out of place: a case reads `pattern if guard do { .. } raise Event => Target`",
            );
        }
        if input.is_separator() && (action.is_some() || !raises.is_empty()) {
            return self.fail(input.span(), "a case ends in a target: add `=> stay`");
        }
        self.arrow(input)?;
        let target = match input.group(Delimiter::Brace) {
            Some(braces) => self.braced_target(&braces, depth + 1)?,
            None => self.target(input, depth + 1)?,
        };
        Some(CaseDecl { pattern, guard, action, raises, target })
    }

    /// A case's target may be in braces, as the value of a case in Rust may.
    pub(super) fn braced_target(&mut self, braces: &Group, depth: usize) -> Option<TargetDecl> {
        let inside = tokens(braces.stream());
        let input = &mut Cursor::new(&inside, braces.span());
        let target = self.target(input, depth)?;
        if input.is_empty() {
            self.mark_group(Part::BracedTarget, braces);
            self.mark(Part::Element, &inside);
            return Some(target);
        }
        self.fail(
            braces.span(),
            "only a target follows `=>`; code goes before it: `pattern do { .. } => Target`",
        )
    }

    pub(super) fn places(&mut self, input: &mut Cursor) -> Option<Vec<PlaceDecl>> {
        let mut places = vec![self.place(input)?];
        while input.eat("&") {
            if input.is("&") {
                self.errors.add(input.span(), "write `&` between states, not `&&`");
                input.advance();
            }
            places.push(self.place(input)?);
        }
        Some(places)
    }

    fn place(&mut self, input: &mut Cursor) -> Option<PlaceDecl> {
        let span = input.span();
        let deep = input.eat_before_name("deep");
        let has_history = input.eat("history");
        if deep && !has_history {
            self.errors.add(span, "write `deep history`");
        }
        let mut place = bare_place(self.state_reference(input)?);
        self.values(input, &mut place);
        if deep || has_history {
            let mut otherwise = None;
            if input.eat("else") {
                otherwise = Some(self.state_reference(input)?);
                if let Some(braces) = input.group(Delimiter::Brace) {
                    let message = "history gives no values; give these fields defaults instead";
                    self.fail::<()>(braces.span(), message);
                    place.is_partial = true;
                }
            }
            place.history = Some(HistoryDecl { deep, otherwise });
        }
        Some(place)
    }

    fn values(&mut self, input: &mut Cursor, place: &mut PlaceDecl) {
        if let Some(list) = input.group(Delimiter::Parenthesis) {
            let state = &place.state;
            let message = format!("a state's fields are named: `{state} {{ field: value }}`");
            self.errors.add(list.span(), message);
            place.is_partial = true;
        } else if let Some(braces) = input.group(Delimiter::Brace) {
            let values = self.list(&braces, |parser, input| {
                let attrs = parser.attributes(input);
                let value = parser.value(input);
                place.is_partial |= value.is_none();
                Some(Some(value?).filter(|_| !attrs.is_disabled))
            });
            place.values = values.into_iter().flatten().collect();
        }
    }

    fn value(&mut self, input: &mut Cursor) -> Option<(Ident, Code)> {
        let start = input.position;
        let span = input.span();
        if input.is_pair("..") {
            self.errors.add(span, "leave out `..`: a field that is not given takes its default");
            return None;
        }
        let next = input.ahead(1);
        if input.word().is_none() || !(next.is_separator() || next.is_colon() || next.is("=")) {
            let message = "expected `field: value`; code to run goes in `do { .. }`, before `=>`";
            self.errors.add(span, message);
            while !input.is_empty() {
                input.advance();
            }
            return None;
        }
        let name = self.name(input, "a field's name")?;
        if input.is_separator() {
            return Some((name, input.since(start).to_vec()));
        }
        if input.is("=") {
            self.errors.add(input.span(), format!("write `{name}: value`, with a colon"));
        }
        input.advance();
        Some((name, self.code(input, Braces::Continue, "a value")))
    }
}
