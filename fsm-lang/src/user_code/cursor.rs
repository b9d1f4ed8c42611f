//! A position in a list of tokens.

use super::Token;
use proc_macro2::{Delimiter, Group, Ident, Span};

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

    pub fn literal(&self) -> Option<syn::Lit> {
        self.peek(0)?.literal()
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

    pub(super) fn ends_arm_head(&self) -> bool {
        self.is_empty() || self.is(";") || self.is("do") || self.is_pair("=>")
    }

    pub fn follows(&self, text: &str) -> bool {
        self.previous().is_some_and(|token| token.is(text))
    }

    pub fn follows_braces(&self) -> bool {
        self.previous().is_some_and(|token| token.group(Delimiter::Brace).is_some())
    }

    pub fn follows_pair(&self, pair: &str) -> bool {
        self.position
            .checked_sub(2)
            .is_some_and(|position| Self { position, ..*self }.is_pair(pair))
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

    pub fn skip_to_comma(&mut self) {
        while !self.is_separator() {
            self.advance();
        }
    }

    pub fn skip_past_comma(&mut self) {
        self.skip_to_comma();
        self.advance();
    }
}
