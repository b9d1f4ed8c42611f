//! Tokens and comments, which formatting must keep.

use proc_macro2::{TokenStream, TokenTree};
use std::ops::Range;

pub struct Comment<'t> {
    pub text: &'t str,
    pub newlines_before: usize,
}

impl Comment<'_> {
    pub fn ends_line(&self) -> bool {
        self.text.starts_with("//")
    }

    pub fn is_doc(&self) -> bool {
        let starts = |marks: &[&str]| marks.iter().any(|mark| self.text.starts_with(mark));
        starts(&["///", "/**"]) && !starts(&["////", "/***", "/**/"])
    }

    /// Whether it can stand between two tokens of a line.
    pub fn is_inline(&self) -> bool {
        !self.ends_line() && !self.is_doc() && !self.text.contains('\n')
    }
}

/// The comments in the text between two tokens, and the number of newlines after the last.
pub fn comments(mut gap: &str) -> (Vec<Comment<'_>>, usize) {
    let mut found = Vec::new();
    loop {
        let (space, rest) = gap.split_at(gap.find('/').unwrap_or(gap.len()));
        let newlines_before = space.matches('\n').count();
        if rest.is_empty() {
            return (found, newlines_before);
        }
        let length = match rest.starts_with("//") {
            true => rest.find('\n').unwrap_or(rest.len()),
            false => block_comment_length(rest.as_bytes()),
        };
        let mut comment = Comment { text: &rest[..length], newlines_before };
        // Spaces at the end of a line mean something in Markdown.
        if !comment.is_doc() {
            comment.text = comment.text.trim_end();
        }
        found.push(comment);
        gap = &rest[length..];
    }
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 && length < text.len() {
        let opens = text[length..].starts_with(b"/*");
        let closes = text[length..].starts_with(b"*/");
        depth += i32::from(opens) - i32::from(closes);
        length += if opens || closes { 2 } else { 1 };
    }
    length
}

/// Whether a token is one of those that the lexer makes of a doc comment.
pub fn is_in_doc(text: &str, token: &Range<usize>) -> bool {
    token.len() > 1 && text[token.start..].starts_with('/')
}

/// Whether two texts have the same tokens and comments in the same order.
///
/// They may differ as rustfmt makes them: by a last comma or semicolon, or the braces around the
/// body of a closure or a case.
pub fn same(one: &str, other: &str) -> bool {
    one == other || lexemes(one).is_some_and(|one| Some(one) == lexemes(other))
}

#[derive(PartialEq)]
enum Lexeme<'t> {
    Token(&'t str),
    CommentWord(&'t str),
    /// Any run of `,`, `;` and `}` between two other tokens.
    Separator,
}

fn lexemes(text: &str) -> Option<Vec<Lexeme<'_>>> {
    let mut ranges = Vec::new();
    token_ranges(text, text.parse().ok()?, &mut ranges);
    ranges.push(text.len()..text.len());
    let mut lexemes = Vec::new();
    let (mut previous, mut end) = ("", 0);
    for range in ranges {
        let (comments, _) = comments(&text[end..range.start]);
        let words = comments.iter().flat_map(|comment| comment.text.split_whitespace());
        lexemes.extend(words.map(Lexeme::CommentWord));
        end = range.end;
        let token = &text[range];
        // rustfmt can double a comma that is near a comment.
        let is_doubled = token == "," && previous == ",";
        if is_doubled || !matches!(token, "," | ";" | "{" | "}") {
            let is_last = matches!(token, ")" | "]" | ">" | "");
            let is_parted = matches!(previous, "," | ";" | "}") && !is_last;
            lexemes.extend(is_parted.then_some(Lexeme::Separator));
            lexemes.push(Lexeme::Token(token));
        }
        previous = token;
    }
    Some(lexemes)
}

fn token_ranges(text: &str, stream: TokenStream, ranges: &mut Vec<Range<usize>>) {
    for tree in stream {
        let range = tree.span().byte_range();
        match tree {
            _ if is_in_doc(text, &range) => {}
            TokenTree::Group(group) => {
                ranges.push(range.start..range.start + 1);
                token_ranges(text, group.stream(), ranges);
                ranges.push(range.end - 1..range.end);
            }
            _ => ranges.push(range),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::same;

    #[test]
    fn only_layout_may_differ() {
        assert!(same("f(a,b)/* c\n d */", "f(\n a,\n b,\n) /* c\n     d */"));
        for other in ["f(a)", "f(a) // d", "// c\nf(a)", "f(b) // c", "f[a] // c", "f( // c\na)"] {
            assert!(!same("f(a) // c", other), "{other}");
        }
        assert!(same("{ A => x, B => || y }", "{ A => { x } B => || { y }, }"));
        assert!(!same("f(a, -b)", "f(a - b)") && !same("f(a, b)", "f(a,, b)"));
        assert!(!same("\"a b\"", "\"a  b\""));
        assert!(!same("/// a\nx", "x"));
        assert!(!same("// a\nx", "// a x"));
    }
}
