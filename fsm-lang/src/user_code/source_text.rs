//! User code as a person would write it: `me.hp`, where the tokens alone print as `me . hp`.

use super::{is_among, top_level_tokens};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

const OPERATORS: &str = ":: -> => == != <= >= && || += -= *= /= %= ^= &= |= << >> <<= >>= .. ..=";
const KEYWORDS: &str =
    "as async break else for if in let loop match move mut ref return unsafe while";

/// What is put after the dot of a half-typed `me.`.
pub const MISSING_NAME: &str = "name_expected_here";

/// The code on one line. Control characters in its literals are spelt as escapes.
pub fn source_text(tokens: &TokenStream) -> String {
    let mut line = Line::default();
    let mut tokens = top_level_tokens(tokens).into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let inner = source_text(&group.stream());
                match group.delimiter() {
                    Delimiter::Parenthesis => {
                        line.push(&format!("({inner})"), line.after_operand, Then::Operand)
                    }
                    Delimiter::Bracket => {
                        line.push(&format!("[{inner}]"), line.after_operand, Then::Operand)
                    }
                    _ if inner.is_empty() => line.push("{}", false, Then::Operand),
                    _ => line.push(&format!("{{ {inner} }}"), false, Then::Operand),
                }
            }
            TokenTree::Punct(mut last) => {
                let mut operator = last.as_char().to_string();
                while let Some(TokenTree::Punct(next)) = tokens.peek()
                    && last.spacing() == Spacing::Joint
                    && line.open_angles == 0
                    && is_among(OPERATORS, &format!("{operator}{}", next.as_char()))
                {
                    operator.push(next.as_char());
                    last = next.clone();
                    tokens.next();
                }
                line.push_operator(&operator, last.spacing());
            }
            word => {
                let word = printable(&without_cursor(&word.to_string()));
                line.push(
                    &word,
                    false,
                    if is_among(KEYWORDS, &word) { Then::Space } else { Then::Operand },
                );
            }
        }
    }
    line.text
}

/// rust-analyzer completes by expanding twice, once with a marker typed at the cursor, and needs
/// the code at the same offset both times. So docs that quote the code must not differ.
fn without_cursor(word: &str) -> String {
    if word == MISSING_NAME { String::new() } else { word.replace("raCompletionMarker", "") }
}

fn printable(text: &str) -> String {
    let mut printable = String::new();
    for letter in text.chars() {
        match letter.is_control()
            || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
        {
            true => printable.extend(letter.escape_default()),
            false => printable.push(letter),
        }
    }
    printable
}

/// What a piece of text leaves for the next.
#[derive(PartialEq)]
enum Then {
    Operand,
    Space,
    NoSpace,
}

#[derive(Default)]
struct Line {
    text: String,
    wants_space: bool,
    after_operand: bool,
    in_closure_bars: bool,
    /// The depth in generic arguments, such as those of `::<`.
    open_angles: usize,
}

impl Line {
    fn push(&mut self, piece: &str, attaches: bool, then: Then) {
        if self.wants_space && !attaches {
            self.text.push(' ');
        }
        self.text.push_str(piece);
        self.wants_space = then != Then::NoSpace;
        self.after_operand = then == Then::Operand;
    }

    fn push_operator(&mut self, operator: &str, spacing: Spacing) {
        let is_prefix = !self.after_operand;
        let (attaches, then) = match operator {
            ":" if spacing == Spacing::Joint || self.text.ends_with(':') => (true, Then::NoSpace),
            "," | ";" | ":" => (true, Then::Space),
            "?" => (true, Then::Operand),
            "." | "::" | ".." | "..=" | "!" => (!is_prefix, Then::NoSpace),
            "<" if is_prefix || self.open_angles > 0 => {
                self.open_angles += 1;
                (!is_prefix, Then::NoSpace)
            }
            ">" if self.open_angles > 0 => {
                self.open_angles -= 1;
                (true, Then::Operand)
            }
            "|" if self.in_closure_bars || is_prefix => {
                self.in_closure_bars ^= true;
                if self.in_closure_bars { (false, Then::NoSpace) } else { (true, Then::Space) }
            }
            "-" | "*" | "&" | "&&" | "#" | "'" if is_prefix => (false, Then::NoSpace),
            _ => (false, Then::Space),
        };
        self.push(operator, attaches, then);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formatted_code_reads_the_same() {
        for code in [
            "me.hp == 0",
            "me.distance(*goal) < 0.1 && !me.is_dead()",
            "let Some(&x) = items.iter().find(|item| item.0 > -1)",
            "text.parse::<Vec<std::num::Wrapping<u8>>>()?.len() >= a[1..n] * -b",
            "matches!(key, 'a'..='z' | '{') || <T as Tr>::f(&mut x, move || y)",
            "Point { x: 1, ..base } != *other.await",
            "if a { b - 1 } else { (c as u8) << 2 }",
            "name == \"<ñ> 待機\"",
        ] {
            assert_eq!(super::source_text(&code.parse().unwrap()), code);
        }
    }
}
