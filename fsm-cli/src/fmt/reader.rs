//! Builds the tree of a call from its text and the parser's outline of it.

use super::fragments::{Mistake, Syntax};
use super::lexemes::{Comment, comments, is_in_doc};
use super::tree::{Entry, Item, ItemKind, List, ListKind, Piece, Rust};
use crate::source::skips;
use fsm_lang::Part;
use fsm_lang::user_code::{Token, inside, tokens};
use proc_macro2::{Delimiter, Span, TokenStream};
use std::collections::HashMap;
use std::ops::Range;

/// Reads the brackets of a call and what is in them.
pub fn read(text: &str) -> Result<List<'_>, Mistake> {
    let mistake = |span: Span, message: String| Mistake { line: line(span), message };
    let stream = text.parse::<TokenStream>().map_err(|it| mistake(it.span(), it.to_string()))?;
    let call = &tokens(stream)[0];
    let machines = call.any_group().map(|group| group.stream()).unwrap_or_default();
    let outline = fsm_lang::outline(machines).map_err(|it| mistake(it.span(), it.to_string()))?;
    let mut marks = HashMap::<_, Vec<_>>::new();
    for mark in outline {
        let end = mark.last.byte_range().end;
        marks.entry(mark.first.byte_range().start).or_default().push((mark.part, end));
    }
    Ok(Reader { text, marks }.list(call, ListKind::Machines))
}

struct Reader<'t> {
    text: &'t str,
    /// The parts that start at each byte, with their ends.
    marks: HashMap<usize, Vec<(Part, usize)>>,
}

impl<'t> Reader<'t> {
    /// The number of tokens in the part of this kind that starts `tokens`, if one does.
    fn marked(&self, tokens: &[Token], part: Part) -> Option<usize> {
        let marks = self.marks.get(&range(tokens.get(..1)?).start)?;
        let end = marks.iter().filter(|mark| mark.0 == part).map(|mark| mark.1).max()?;
        Some(tokens.iter().take_while(|token| token.span().byte_range().end <= end).count())
    }

    fn list(&self, brackets: &Token, kind: ListKind) -> List<'t> {
        let Range { start, end } = brackets.span().byte_range();
        let mut entries = Entries { text: self.text, all: Vec::new(), end: start + 1 };
        let tokens = inside(brackets);
        let mut rest = tokens.as_slice();
        let mut commas = Vec::new();
        while let Some(first) = rest.first() {
            if first.is(",") || first.is(";") {
                commas.push(range(&rest[..1]).start);
                rest = &rest[1..];
                continue;
            }
            let length = (self.marked(rest, Part::Element))
                .or_else(|| self.fragment(rest).map(|(_, length)| length))
                .unwrap_or_else(|| rest.iter().take_while(|token| !token.is(",")).count());
            let (element, after) = rest.split_at(length);
            for (kind, tokens) in self.items(element, after.first().is_some_and(|it| it.is(","))) {
                let pieces = match kind {
                    ItemKind::Skipped { .. } => vec![Piece::Word(&self.text[range(tokens)])],
                    _ => self.pieces(tokens, kind),
                };
                let (newlines_before, mut leading) =
                    entries.gap(range(tokens).start, commas.drain(..).next(), true);
                leading.extend(pieces);
                entries.all.push(Entry::Item(Item { newlines_before, kind, pieces: leading }));
                entries.end = range(tokens).end;
            }
            rest = after;
        }
        entries.gap(end - 1, commas.first().copied(), false);
        let (open, close) = (&self.text[start..=start], &self.text[end - 1..end]);
        List { kind, open, close, entries: entries.all }
    }

    /// Splits an element into its attributes and the rest. Doc comments are left to the gaps.
    fn items<'a>(&self, element: &'a [Token], has_comma: bool) -> Vec<(ItemKind, &'a [Token])> {
        let mut items = Vec::<(ItemKind, &[Token])>::new();
        let mut rest = element;
        while let [hash, brackets, after @ ..] = rest
            && let Some(brackets) = brackets.group(Delimiter::Bracket).filter(|_| hash.is("#"))
            && self.fragment(rest).is_none()
        {
            if !is_in_doc(self.text, &hash.span().byte_range()) {
                if skips(brackets) {
                    items.push((ItemKind::Skipped { has_comma }, rest));
                    return items;
                }
                items.push((ItemKind::Attribute, &rest[..2]));
            }
            rest = after;
        }
        items.extend(Some((ItemKind::Ordinary, rest)).filter(|_| !rest.is_empty()));
        items
    }

    fn pieces(&self, tokens: &[Token], kind: ItemKind) -> Vec<Piece<'t>> {
        // rustfmt leaves an attribute alone unless its values are literals.
        let is_ours = |brackets| inside(brackets).first().is_some_and(|name| name.is("fsm"));
        if kind == ItemKind::Attribute && !is_ours(&tokens[1]) {
            return vec![self.rust(Syntax::Attribute, tokens)];
        }
        let mut pieces = Vec::new();
        let mut rest = tokens;
        let mut end = range(tokens).start;
        while !rest.is_empty() {
            let (piece, length) = self.piece(rest, &pieces);
            let bytes = range(&rest[..length]);
            pieces.extend(comments(&self.text[end..bytes.start]).0.into_iter().map(Piece::Comment));
            pieces.push(piece);
            (end, rest) = (bytes.end, &rest[length..]);
        }
        pieces
    }

    /// The piece that starts `tokens`, and its number of tokens.
    fn piece(&self, tokens: &[Token], earlier: &[Piece]) -> (Piece<'t>, usize) {
        if let Some((syntax, length)) = self.fragment(tokens) {
            return (self.rust(syntax, &tokens[..length]), length);
        }
        let first = &tokens[..1];
        let Some(group) = tokens[0].any_group() else {
            let text = &self.text[range(first).start..];
            let is_pair = ["=>", "::", ".."].iter().any(|pair| text.starts_with(pair));
            let length = if is_pair { tokens.len().min(2) } else { 1 };
            return (Piece::Word(&self.text[range(&tokens[..length])]), length);
        };
        let is = |part| self.marked(first, part).is_some();
        let is_braces = group.delimiter() == Delimiter::Brace;
        let mut code = earlier.iter().rev().filter(|piece| !piece.is_comment());
        let (previous, before) = (code.next(), code.next());
        let kind = match () {
            () if is(Part::Body) => ListKind::Body,
            () if is(Part::BracedTarget) => ListKind::Plain,
            () if !is(Part::List) && is_braces => return (self.rust(Syntax::Block, first), 1),
            () if !is(Part::List) => ListKind::Plain,
            () if is_braces && earlier.first().is_some_and(|it| it.is("use")) => ListKind::Body,
            () if is_braces && before.is_some_and(|it| it.is("match")) => ListKind::Cases,
            () if before.is_none() && previous.is_some_and(|it| it.is("events")) => {
                ListKind::Events
            }
            () => ListKind::Values,
        };
        (Piece::List(self.list(&tokens[0], kind)), 1)
    }

    /// The Rust that starts `tokens`, if any does, and its number of tokens.
    fn fragment(&self, tokens: &[Token]) -> Option<(Syntax, usize)> {
        let parts = [
            (Part::Expression, Syntax::Expression),
            (Part::Pattern, Syntax::Pattern),
            (Part::Type, Syntax::Type),
            (Part::Generics, Syntax::Generics),
            (Part::Where, Syntax::Where),
        ];
        let (syntax, length) =
            parts.iter().find_map(|&(part, syntax)| Some((syntax, self.marked(tokens, part)?)))?;
        let binds = |position: usize| {
            let follows = |text| position == 0 || tokens[position - 1].is(text);
            tokens[position].is("let") && follows("&")
        };
        Some((if (0..length).any(binds) { Syntax::Condition } else { syntax }, length))
    }

    fn rust(&self, syntax: Syntax, tokens: &[Token]) -> Piece<'t> {
        let text = &self.text[range(tokens)];
        match tokens {
            [only] if only.any_group().is_none() && syntax != Syntax::Where => Piece::Word(text),
            _ => Piece::Rust(Rust { syntax, text, line: line(tokens[0].span()) }),
        }
    }
}

/// The entries of a list, as far as it has been read.
struct Entries<'t> {
    text: &'t str,
    all: Vec<Entry<'t>>,
    /// Where the last item ended.
    end: usize,
}

impl<'t> Entries<'t> {
    /// Takes the comments up to `until`. Gives the newlines before the next item, and the comments
    /// that lead its line.
    fn gap(
        &mut self,
        until: usize,
        comma: Option<usize>,
        has_next: bool,
    ) -> (usize, Vec<Piece<'t>>) {
        let (mut found, mut newlines) = comments(&self.text[self.end..comma.unwrap_or(until)]);
        let is_beside = |comment: &Comment| comment.is_inline() && comment.newlines_before == 0;
        if let Some(Entry::Item(last)) = self.all.last_mut()
            && (comma.is_some() || !has_next)
            && newlines == 0
            && found.iter().all(is_beside)
        {
            last.pieces.extend(found.drain(..).map(Piece::Comment));
        }
        if let Some(comma) = comma {
            let (mut later, newlines_after) = comments(&self.text[comma + 1..until]);
            // A comma that had a line to itself must not bring two comments onto one.
            if let Some(first) = later.first_mut() {
                first.newlines_before = first.newlines_before.max(newlines);
            }
            newlines = if later.is_empty() { newlines.max(newlines_after) } else { newlines_after };
            found.extend(later);
        }
        let mut leading = Vec::new();
        while let Some(comment) = found.pop_if(|it| has_next && newlines == 0 && it.is_inline()) {
            newlines = comment.newlines_before;
            leading.insert(0, Piece::Comment(comment));
        }
        self.all.extend(found.into_iter().map(Entry::Comment));
        (newlines, leading)
    }
}

fn range(tokens: &[Token]) -> Range<usize> {
    tokens[0].span().byte_range().start..tokens[tokens.len() - 1].span().byte_range().end
}

fn line(span: Span) -> usize {
    span.start().line.saturating_sub(1)
}
