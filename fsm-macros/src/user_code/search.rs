//! What the user's code mentions.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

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

/// Whether the word is in a list that is separated by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
