//! What the user's code may do. A wrong "yes" costs a little generated code, and changes nothing.

use super::{Token, flattened};
use proc_macro2::TokenStream;

pub fn may_await(code: &TokenStream) -> bool {
    has_word_or_macro(code, "await")
}

pub fn may_return(code: &TokenStream) -> bool {
    has_word_or_macro(code, "return")
}

fn has_word_or_macro(code: &TokenStream, word: &str) -> bool {
    let words = super::words(code);
    words.contains(word) || words.contains("!")
}

/// Whether two types are spelt alike, and so are the same type.
pub fn same_tokens(one: &TokenStream, other: &TokenStream) -> bool {
    one.to_string() == other.to_string()
}

pub fn is_shared_reference(ty: &TokenStream) -> bool {
    let tokens = flattened(ty);
    let referent = if tokens.get(1).is_some_and(|it| it.is("'")) { 3 } else { 1 };
    let is = |position: usize, text| tokens.get(position).is_some_and(|it: &Token| it.is(text));
    is(0, "&") && !is(referent, "mut")
}
