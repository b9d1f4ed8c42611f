//! Prints the tree of a call: where lines break, and how far they are indented.

use super::fragments::{Fragment, Fragments, Mistake, Syntax};
use super::rustfmt::Rustfmt;
use super::tree::{Entry, ItemKind, List, ListKind, Piece, Rust};

/// The words before which an item may go on to another line.
const CLAUSES: [&str; 8] = ["in", "if", "do", "raise", "=>", "else", "|", "&"];

/// The text of a call that starts on a line with `indent`, or `None` if it awaits some fragments.
pub fn print(
    call: &List,
    indent: &str,
    rustfmt: &Rustfmt,
    fragments: &mut Fragments,
) -> Result<Option<String>, Mistake> {
    let level = rustfmt.width(indent).div_ceil(rustfmt.tab_spaces);
    let mut printer =
        Printer { rustfmt, fragments, out: String::new(), level, awaits: false, mistake: None };
    printer.entries(call);
    let text = format!("{}{}\n{indent}{}", call.open, printer.out, call.close);
    printer.mistake.map_or(Ok(Some(text).filter(|_| !printer.awaits)), Err)
}

struct Printer<'p> {
    rustfmt: &'p Rustfmt,
    fragments: &'p mut Fragments,
    out: String,
    /// The indentation of the current line.
    level: usize,
    awaits: bool,
    mistake: Option<Mistake>,
}

impl Printer<'_> {
    fn newline(&mut self, level: usize) {
        self.level = level;
        self.out.push('\n');
        self.out += &self.rustfmt.indent(level);
    }

    fn line(&self) -> &str {
        self.out.rsplit('\n').next().unwrap_or_default()
    }

    fn column(&self) -> usize {
        self.rustfmt.width(self.line())
    }

    /// Whether the line holds only the end of some brackets.
    fn is_at_closers(&self) -> bool {
        self.line().trim_start().chars().all(|mark| ")]}>?".contains(mark))
    }

    fn fits(&self, column: usize, width: usize) -> bool {
        column.saturating_add(width) <= self.rustfmt.max_width
    }

    /// Prints each entry on a line of its own, one level in.
    fn entries(&mut self, list: &List) {
        let level = self.level + 1;
        let last_item = list.entries.iter().rposition(|entry| matches!(entry, Entry::Item(_)));
        for (position, entry) in list.entries.iter().enumerate() {
            let newlines = match entry {
                Entry::Comment(comment) => comment.newlines_before.max(comment.is_doc().into()),
                Entry::Item(item) => item.newlines_before.max(1),
            };
            if newlines > 1 && position > 0 {
                self.out.push('\n');
            }
            if newlines == 0 {
                self.out.push(' ')
            } else {
                self.newline(level)
            }
            match entry {
                Entry::Comment(comment) => self.out += comment.text,
                Entry::Item(item) => {
                    let has_comma = item.takes_comma(list.kind, Some(position) == last_item);
                    self.item(&item.pieces, has_comma.into());
                    self.out.extend(has_comma.then_some(','));
                }
            }
        }
    }

    /// Prints an item that `comma` more columns will follow.
    fn item(&mut self, pieces: &[Piece], comma: usize) {
        let level = self.level;
        // Whether the last piece was code that ended on a line of its own.
        let mut is_ragged = false;
        for (position, piece) in pieces.iter().enumerate() {
            let (earlier, rest) = pieces.split_at(position);
            if let Some(previous) = earlier.last() {
                let ends_line = matches!(previous, Piece::Comment(it) if it.ends_line());
                let starts_line =
                    matches!(piece, Piece::Comment(it) if it.ends_line() && it.newlines_before > 0);
                if piece.is_rust(Syntax::Where) || previous.is_rust(Syntax::Where) {
                    self.newline(level);
                } else if ends_line || starts_line {
                    self.newline(level + usize::from(!piece.is_list(ListKind::Body)));
                } else if is_ragged && piece.is_list(ListKind::Cases) {
                    self.newline(self.level);
                } else if (is_ragged && is_clause(piece))
                    || self.breaks(earlier, rest, level, comma)
                {
                    self.newline(level + 1);
                } else if piece.is_spaced_from(previous) {
                    self.out.push(' ');
                }
            }
            let start = self.out.len();
            let after = self.width_after(rest, comma);
            self.piece(piece, after);
            is_ragged = self.out[start..].contains('\n') && !self.is_at_closers();
        }
    }

    /// Whether the `rest` of an item at `level` goes on to another line.
    fn breaks(&mut self, earlier: &[Piece], rest: &[Piece], level: usize, comma: usize) -> bool {
        let is_default = earlier.last().is_some_and(|previous| previous.is("="));
        let (here, below) = (self.column() + 1, (level + 1) * self.rustfmt.tab_spaces);
        if !(is_clause(&rest[0]) || is_default) || here <= below + 2 || self.is_at_closers() {
            return false;
        }
        let opening = self.width(rest, comma, |piece| piece.can_open() || is_clause(piece));
        if rest[0].is("do") {
            // A block opens, unless a guard has taken the room and one more line will hold it all.
            let is_guarded = earlier.iter().any(|piece| piece.is("if") || piece.is("when"));
            let whole = self.width(rest, comma, |_| false);
            let is_moved = is_guarded && !self.fits(here, whole) && self.fits(below, whole);
            return is_moved || !self.fits(here, opening);
        }
        let clause = self.width(rest, comma, is_clause);
        let stays_anyway =
            is_default || (!rest[0].is("if") && self.fits(here, opening.min(clause)));
        let opens_code = opening == usize::MAX && rest[0].is("=>") && self.fits(here, 20);
        !self.fits(here, clause) && (self.fits(below, clause) || !(stays_anyway || opens_code))
    }

    /// The columns that must be free after the first of `pieces`, for it to stay on one line.
    fn width_after(&mut self, pieces: &[Piece], comma: usize) -> usize {
        let [first, rest @ ..] = pieces else { return comma };
        let Some(next) = rest.first() else { return comma };
        let space = usize::from(next.is_spaced_from(first));
        match () {
            // Better to open a block than to part it from a short target.
            () if first.is_rust(Syntax::Block) => {
                self.width(rest, comma, |_| false).saturating_add(1)
            }
            () if is_clause(next) || next.is_rust(Syntax::Where) => 0,
            () if next.can_open() || next.is("=") => space + 1,
            () => {
                let can_break = |it: &Piece| is_clause(it) || !matches!(it, Piece::Word(_));
                self.width(rest, comma, can_break).saturating_add(space)
            }
        }
    }

    /// The width of `pieces` on one line: up to a later one that `stops`, or to a bracket that has to
    /// open. It is `usize::MAX` if some code among them needs several lines.
    fn width(&mut self, pieces: &[Piece], comma: usize, stops: fn(&Piece) -> bool) -> usize {
        let mut width = 0;
        for (position, piece) in pieces.iter().enumerate() {
            let space = usize::from(position > 0 && piece.is_spaced_from(&pieces[position - 1]));
            let is_stop = position > 0 && stops(piece);
            match if is_stop { None } else { self.flat(piece) } {
                Some(text) => width += space + self.rustfmt.width(&text),
                None if piece.can_open() => return width + space + 1,
                None if !is_stop && matches!(piece, Piece::Rust(_)) => return usize::MAX,
                None => return width,
            }
            if !self.fits(0, width) {
                break;
            }
        }
        width + comma
    }

    fn piece(&mut self, piece: &Piece, after: usize) {
        let flat = self.flat(piece).filter(|text| {
            let is_empty = piece.can_open() && text.len() == 2;
            is_empty || self.fits(self.column() + self.rustfmt.width(text), after)
        });
        match (flat, piece) {
            (Some(text), _) => self.out += &text,
            (None, Piece::Word(word)) => self.out += word,
            (None, Piece::Comment(comment)) => self.out += comment.text,
            (None, Piece::Rust(rust)) => {
                let indent = self.level * self.rustfmt.tab_spaces;
                let has_offset = !matches!(rust.syntax, Syntax::Block | Syntax::Pattern);
                let offset = if has_offset { self.column().saturating_sub(indent) } else { 0 };
                let text = self.rust(rust, self.level, offset);
                self.out += &text;
            }
            (None, Piece::List(list)) => {
                let level = self.level;
                self.out += list.open;
                self.entries(list);
                self.newline(level);
                self.out += list.close;
            }
        }
    }

    /// The piece on one line, if it may be.
    fn flat(&mut self, piece: &Piece) -> Option<String> {
        let text = match piece {
            Piece::Word(word) => (*word).to_owned(),
            Piece::Comment(comment) => comment.is_inline().then_some(comment.text)?.to_owned(),
            Piece::List(list) => self.flat_list(list)?,
            Piece::Rust(rust) if rust.syntax == Syntax::Block => {
                flat_block(&self.rust(rust, 1, 0))?
            }
            Piece::Rust(rust) => self.rust(rust, 1, 0),
        };
        Some(text).filter(|text| !text.contains('\n'))
    }

    fn flat_list(&mut self, list: &List) -> Option<String> {
        let is_body = list.kind == ListKind::Body;
        if list.kind == ListKind::Cases || (is_body && list.entries.len() > 1) {
            return None;
        }
        let mut items = Vec::new();
        for entry in &list.entries {
            let Entry::Item(item) = entry else { return None };
            if item.kind != ItemKind::Ordinary || (is_body && item.is_state()) {
                return None;
            }
            let mut text = String::new();
            for (position, piece) in item.pieces.iter().enumerate() {
                let is_spaced = position > 0 && piece.is_spaced_from(&item.pieces[position - 1]);
                text.extend(is_spaced.then_some(' '));
                text += &self.flat(piece)?;
            }
            items.push(text);
        }
        let padding = if list.open == "{" && !items.is_empty() { " " } else { "" };
        Some(format!("{}{padding}{}{padding}{}", list.open, items.join(", "), list.close))
    }

    fn rust(&mut self, rust: &Rust, level: usize, offset: usize) -> String {
        let fragment = Fragment { syntax: rust.syntax, text: rust.text.to_owned(), level, offset };
        match self.fragments.get(fragment) {
            Some(Ok(text)) => return text,
            Some(Err(Mistake { line, message })) => {
                self.mistake.get_or_insert(Mistake { line: rust.line + line, message });
            }
            None => self.awaits = true,
        }
        // The text as written is a fair guess at which other fragments will be wanted.
        rust.text.to_owned()
    }
}

fn is_clause(piece: &Piece) -> bool {
    CLAUSES.iter().any(|word| piece.is(word))
}

/// A block on one line, if it holds one line with no comment at its end.
fn flat_block(block: &str) -> Option<String> {
    let inside = block[1..block.len() - 1].trim();
    if inside.is_empty() {
        return Some("{}".into());
    }
    let flat = format!("{{ {inside} }}");
    // A comment would take the closing brace with it.
    let is_open = inside.contains("//") && flat.parse::<proc_macro2::TokenStream>().is_err();
    (!is_open).then_some(flat)
}
