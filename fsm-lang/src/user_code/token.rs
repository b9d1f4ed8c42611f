//! Tokens that can be compared with text, and lists of them.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};
use std::fmt;

/// A token with its text at hand, since asking the compiler for it each time is slow.
#[derive(Clone)]
pub struct Token {
    pub tree: TokenTree,
    /// Empty for a literal or a group.
    pub(super) text: String,
}

/// Splits a stream into tokens, opening the invisible groups in which `macro_rules!` passes a
/// name, a literal, a block, a lifetime or a visibility. Longer fragments stay whole.
pub fn tokens(stream: TokenStream) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut pending: Vec<_> = stream.into_iter().collect();
    pending.reverse();
    while let Some(tree) = pending.pop() {
        let text = match &tree {
            TokenTree::Ident(ident) => ident.to_string(),
            TokenTree::Punct(punct) => String::from(punct.as_char()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                let is_cast = tokens.last().is_some_and(|last: &Token| last.is("as"));
                let opens = match inside.as_slice() {
                    // In `x as $ty < y`, the `<` must not seem to be the type's.
                    [_] if is_cast && is_angle(pending.last()) => false,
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

fn is_angle(tree: Option<&TokenTree>) -> bool {
    matches!(tree, Some(TokenTree::Punct(mark)) if mark.as_char() == '<')
}

/// The tokens on their own: a last mark will not join whatever comes to follow it.
pub fn stream(tokens: &[Token]) -> TokenStream {
    let mut trees: Vec<_> = tokens.iter().map(|token| token.tree.clone()).collect();
    if let Some(TokenTree::Punct(last)) = trees.last_mut() {
        let span = last.span();
        *last = Punct::new(last.as_char(), Spacing::Alone);
        last.set_span(span);
    }
    trees.into_iter().collect()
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

    pub fn literal(&self) -> Option<syn::Lit> {
        let TokenTree::Literal(literal) = &self.tree else { return None };
        Some(syn::Lit::new(literal.clone()))
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.trim_start_matches("r#").starts_with(char::is_uppercase)
    }

    pub(super) fn is_joint(&self) -> bool {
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

/// The parts of a group between its commas.
pub fn split(list: &Group) -> Vec<Vec<Token>> {
    let inside = tokens(list.stream());
    inside.split(|token| token.is(",")).filter(|part| !part.is_empty()).map(Vec::from).collect()
}

pub fn inside(token: &Token) -> Vec<Token> {
    token.any_group().map(|group| tokens(group.stream())).unwrap_or_default()
}

pub fn regroup(group: &Group, delimiter: Delimiter, inside: TokenStream) -> Group {
    let mut new = Group::new(delimiter, inside);
    new.set_span(group.span());
    new
}

/// The tokens, or those of the one `macro_rules!` fragment that they are.
pub fn opened(stream: &TokenStream) -> Vec<Token> {
    let outer = tokens(stream.clone());
    match outer.first().and_then(|first| first.group(Delimiter::None)) {
        Some(fragment) if outer.len() == 1 => tokens(fragment.stream()),
        _ => outer,
    }
}

/// The tokens at every depth, without their brackets.
pub fn flattened(code: &TokenStream) -> Vec<Token> {
    let open = |token: Token| match token.any_group() {
        Some(group) => flattened(&group.stream()),
        None => vec![token],
    };
    tokens(code.clone()).into_iter().flat_map(open).collect()
}

/// The text of a string literal.
pub fn string(tokens: &[Token]) -> Option<String> {
    let [only] = tokens else { return None };
    if let syn::Lit::Str(text) = only.literal()? { Some(text.value()) } else { None }
}
