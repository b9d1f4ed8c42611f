//! Formats the calls in a file, and checks each result before it is used.

use super::fragments::{Fragments, Mistake};
use super::rustfmt::Rustfmt;
use super::{layout, lexemes, reader};
use crate::source::{Call, Source};
use anyhow::Result;
use proc_macro2::{Span, TokenTree};
use std::ops::Range;

/// rustfmt can change its own output, so a call is formatted until it stays the same.
const MAX_PASSES: usize = 5;

pub struct Formatted {
    pub text: String,
    pub left: Vec<Left>,
}

/// A call that was left as it is.
pub struct Left {
    pub line: usize,
    pub reason: String,
    /// A call with `$` in it has nothing wrong with it.
    pub is_error: bool,
}

pub fn format(source: &Source, rustfmt: &Rustfmt) -> Result<Formatted> {
    let mut left = Vec::new();
    let mut drafts = Vec::<Draft>::new();
    for call in source.calls.iter().filter(|call| !call.is_skipped && !rustfmt.is_disabled) {
        match dollar(call) {
            Some(span) => {
                let reason = "`$` shows that a macro writes part of it".into();
                left.push(Left { line: span.start().line, reason, is_error: false });
            }
            None => drafts.push(Draft::new(&source.text, call, drafts.last())),
        }
    }
    let mut fragments = Fragments::default();
    while drafts.iter().any(|draft| !draft.is_done) {
        drafts.retain_mut(|draft| {
            let Err(mistake) = draft.advance(rustfmt, &mut fragments) else { return true };
            left.push(Left {
                line: draft.line + mistake.line,
                reason: mistake.message,
                is_error: true,
            });
            false
        });
        fragments.format_wanted(rustfmt)?;
    }
    let mut text = String::new();
    let mut end = 0;
    for draft in drafts {
        text += &source.text[end..draft.bytes.start];
        text += &draft.text.replace('\n', draft.line_end);
        end = draft.bytes.end;
    }
    left.sort_by_key(|left| left.line);
    Ok(Formatted { text: text + &source.text[end..], left })
}

/// The first `$` in a call.
fn dollar(call: &Call) -> Option<Span> {
    let mut open = vec![call.body.stream().into_iter()];
    while let Some(innermost) = open.last_mut() {
        match innermost.next() {
            Some(TokenTree::Punct(mark)) if mark.as_char() == '$' => return Some(mark.span()),
            Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
            Some(_) => {}
            None => drop(open.pop()),
        }
    }
    None
}

/// The brackets of a call and what is in them, on the way to being formatted.
struct Draft<'s> {
    bytes: Range<usize>,
    line: usize,
    indent: &'s str,
    line_end: &'static str,
    /// With `\n` for each line end, which is how the compiler reads it.
    text: String,
    passes: usize,
    is_done: bool,
}

impl<'s> Draft<'s> {
    fn new(file: &'s str, call: &Call, previous: Option<&Self>) -> Self {
        let bytes = call.body.span().byte_range();
        let name = call.name.byte_range().start;
        let line_start = file[..name].rfind('\n').map_or(0, |newline| newline + 1);
        let line = file[line_start..name].trim_start_matches('\u{feff}');
        let indent = match previous {
            Some(previous) if previous.bytes.end > line_start => previous.indent,
            _ => &line[..line.len() - line.trim_start_matches([' ', '\t']).len()],
        };
        let newline = file[name..].find('\n').map_or(line_start.saturating_sub(1), |it| name + it);
        Self {
            line: call.body.span().start().line,
            indent,
            line_end: if file[..newline].ends_with('\r') { "\r\n" } else { "\n" },
            text: file[bytes.clone()].replace("\r\n", "\n"),
            bytes,
            passes: 0,
            is_done: false,
        }
    }

    /// Formats as far as the fragments so far allow.
    fn advance(&mut self, rustfmt: &Rustfmt, fragments: &mut Fragments) -> Result<(), Mistake> {
        let fault = |what| Mistake {
            line: 0,
            message: format!("formatting {what} (a bug in `cargo fsm`)"),
        };
        while !self.is_done {
            let printed = reader::read(&self.text)
                .and_then(|call| layout::print(&call, self.indent, rustfmt, fragments));
            let printed = match printed {
                Err(_) if self.passes > 0 => return Err(fault("would break it")),
                printed => printed?,
            };
            let Some(text) = printed else { break };
            self.is_done = text == self.text;
            self.passes += 1;
            if !lexemes::same(&text, &self.text) {
                return Err(fault("would change its code or comments"));
            } else if self.passes > MAX_PASSES {
                return Err(fault("would change it every time"));
            }
            self.text = text;
        }
        Ok(())
    }
}
