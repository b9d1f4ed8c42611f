//! What the user's code mentions.

use super::{flattened, plain};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// The tokens outside all brackets, seen through the groups that `macro_rules!` puts around its
/// fragments.
pub fn top_level_tokens(tokens: &TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens.clone() {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
                flat.extend(top_level_tokens(&group.stream()));
            }
            token => flat.push(token),
        }
    }
    flat
}

/// A `let` of the guard itself. One that follows an `if` belongs to that inner expression.
pub fn binding_let(guard: &TokenStream) -> Option<Span> {
    let mut words = top_level_tokens(guard).into_iter().filter_map(|token| match token {
        TokenTree::Ident(word) => Some(word),
        _ => None,
    });
    let first = words.find(|word| word == "let" || word == "if" || word == "while")?;
    (first == "let").then(|| first.span())
}

pub fn is_true(guard: &TokenStream) -> bool {
    match top_level_tokens(guard).as_slice() {
        [TokenTree::Ident(word)] => word == "true",
        [TokenTree::Group(group)] => {
            group.delimiter() != Delimiter::Bracket && is_true(&group.stream())
        }
        _ => false,
    }
}

/// Every name that code might use: identifiers, lifetimes, and the words of strings, which
/// `format!` can capture. `!` stands for any macro call.
pub fn words(code: &TokenStream) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    let mut streams = vec![code.clone()];
    while let Some(stream) = streams.pop() {
        let mut before = ' ';
        for token in stream {
            let previous = std::mem::replace(&mut before, ' ');
            match token {
                TokenTree::Punct(punct) => before = punct.as_char(),
                TokenTree::Ident(name) if previous == '\'' => words.extend([format!("'{name}")]),
                TokenTree::Ident(name) => words.extend([plain(&name)]),
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    let parts =
                        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
                    words.extend(parts.map(str::to_owned));
                }
                TokenTree::Group(group) => {
                    words.extend((previous == '!').then(|| "!".to_owned()));
                    streams.push(group.stream());
                }
            }
        }
    }
    words
}

/// Whether an attribute chooses a type's layout, perhaps inside a `cfg_attr`.
pub fn sets_repr(attribute: &TokenStream) -> bool {
    flattened(attribute).iter().any(|token| token.is("repr"))
}
