//! A position in a list of tokens.

use crate::gather::Gather;
use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use std::fmt;

/// A token with its text at hand, since asking the compiler for it each time is slow.
#[derive(Clone)]
pub struct Token {
    pub tree: TokenTree,
    /// Empty for a literal or a group.
    text: String,
}

/// Splits a stream into tokens, opening the invisible groups in which `macro_rules!` passes a
/// name, a literal, a block, a lifetime or a visibility. Longer fragments stay whole.
pub fn tokens(stream: TokenStream) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut pending: Vec<_> = stream.into_iter().gather();
    pending.reverse();
    while let Some(tree) = pending.pop() {
        let text = match &tree {
            TokenTree::Ident(ident) => ident.to_string(),
            TokenTree::Punct(punct) => String::from(punct.as_char()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                let inside: Vec<_> = group.stream().into_iter().gather();
                let opens = match inside.as_slice() {
                    [] | [_] => true,
                    [TokenTree::Ident(first), _] => first == "pub",
                    [TokenTree::Punct(first), _] => first.as_char() == '\'',
                    _ => false,
                };
                if opens {
                    pending.extend(inside.into_iter().rev());
                    continue;
                }
                String::new()
            }
            _ => String::new(),
        };
        tokens.push(Token { tree, text });
    }
    tokens
}

/// The tokens on their own: a last mark will not join whatever comes to follow it.
pub fn stream(tokens: &[Token]) -> TokenStream {
    let mut trees: Vec<_> = tokens.iter().map(|token| token.tree.clone()).gather();
    if let Some(TokenTree::Punct(last)) = trees.last_mut() {
        let span = last.span();
        *last = Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    trees.into_iter().gather()
}

impl Token {
    pub fn span(&self) -> Span {
        self.tree.span()
    }

    /// Whether this is the given word or punctuation mark.
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn word(&self) -> Option<&str> {
        self.ident().map(|_| self.text.as_str())
    }

    pub fn ident(&self) -> Option<&Ident> {
        if let TokenTree::Ident(ident) = &self.tree { Some(ident) } else { None }
    }

    pub fn any_group(&self) -> Option<&Group> {
        if let TokenTree::Group(group) = &self.tree { Some(group) } else { None }
    }

    pub fn group(&self, delimiter: Delimiter) -> Option<&Group> {
        self.any_group().filter(|group| group.delimiter() == delimiter)
    }

    pub fn is_punct(&self) -> bool {
        matches!(self.tree, TokenTree::Punct(_))
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.tree, TokenTree::Literal(_))
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.trim_start_matches("r#").starts_with(char::is_uppercase)
    }

    fn is_joint(&self) -> bool {
        matches!(&self.tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint)
    }
}

/// The token as a message names it.
impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.tree {
            TokenTree::Group(_) => formatter.write_str("this"),
            tree => write!(formatter, "`{tree}`"),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    tokens: &'t [Token],
    pub position: usize,
    /// Where to report that the tokens ran out.
    end: Span,
}

impl<'t> Cursor<'t> {
    pub fn new(tokens: &'t [Token], end: Span) -> Self {
        Self { tokens, position: 0, end }
    }

    pub fn is_empty(&self) -> bool {
        self.position >= self.tokens.len()
    }

    pub fn peek(&self, ahead: usize) -> Option<&'t Token> {
        self.tokens.get(self.position + ahead)
    }

    pub fn previous(&self) -> Option<&'t Token> {
        self.tokens.get(self.position.checked_sub(1)?)
    }

    pub fn ahead(mut self, count: usize) -> Self {
        self.position = (self.position + count).min(self.tokens.len());
        self
    }

    /// This cursor with nothing left to read.
    pub fn cut(self) -> Self {
        Self { tokens: self.since(0), ..self }
    }

    pub fn advance(&mut self) {
        *self = self.ahead(1);
    }

    /// The tokens read since `start`.
    pub fn since(&self, start: usize) -> &'t [Token] {
        &self.tokens[start..self.position]
    }

    pub fn span(&self) -> Span {
        self.peek(0).map_or(self.end, Token::span)
    }

    pub fn word(&self) -> Option<&'t str> {
        self.peek(0)?.word()
    }

    /// Whether the next token is this word or punctuation mark.
    pub fn is(&self, text: &str) -> bool {
        self.position < self.tokens.len() && self.tokens[self.position].text == text
    }

    /// Whether the next tokens spell this operator of two marks.
    pub fn is_pair(&self, pair: &str) -> bool {
        self.is(&pair[..1]) && self.tokens[self.position].is_joint() && self.ahead(1).is(&pair[1..])
    }

    pub fn is_colon(&self) -> bool {
        self.is(":") && !self.is_pair("::")
    }

    /// Whether `name:` comes next.
    pub fn is_label(&self) -> bool {
        self.word().is_some() && self.ahead(1).is_colon()
    }

    /// Whether `name Type` comes next, with no colon between.
    pub fn is_label_without_colon(&self) -> bool {
        let is_name =
            |word| !matches!(word, "mut" | "dyn" | "impl" | "const" | "unsafe" | "extern");
        let starts_type = |next: &Token| {
            next.word().is_some() || next.is("&") || next.group(Delimiter::Bracket).is_some()
        };
        self.word().is_some_and(|word| is_name(word) && !word.starts_with(char::is_uppercase))
            && self.peek(1).is_some_and(starts_type)
    }

    pub fn is_group(&self, delimiter: Delimiter) -> bool {
        self.peek(0).is_some_and(|token| token.group(delimiter).is_some())
    }

    /// Whether an element of a list ends here.
    pub fn is_separator(&self) -> bool {
        self.is_empty() || self.is(",") || self.is(";")
    }

    pub fn follows(&self, text: &str) -> bool {
        self.previous().is_some_and(|token| token.is(text))
    }

    pub fn follows_braces(&self) -> bool {
        self.previous().is_some_and(|token| token.group(Delimiter::Brace).is_some())
    }

    pub fn follows_arrow(&self) -> bool {
        self.position
            .checked_sub(2)
            .is_some_and(|position| Self { position, ..*self }.is_pair("=>"))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.position += usize::from(found);
        found
    }

    pub fn eat_pair(&mut self, pair: &str) -> bool {
        let found = self.is_pair(pair);
        self.position += 2 * usize::from(found);
        found
    }

    /// Reads `keyword` if a name follows it. On its own, the word is a name.
    pub fn eat_before_name(&mut self, keyword: &str) -> bool {
        self.ahead(1).word().is_some() && self.eat(keyword)
    }

    pub fn ident(&mut self) -> Option<Ident> {
        let ident = self.peek(0)?.ident()?.clone();
        self.advance();
        Some(ident)
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let group = self.peek(0)?.group(delimiter)?.clone();
        self.advance();
        Some(group)
    }

    pub fn skip_past_comma(&mut self) {
        while !self.is_separator() {
            self.advance();
        }
        self.advance();
    }
}
