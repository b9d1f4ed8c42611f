//! Identifiers: their spelling and their hygiene.

use proc_macro2::{Ident, Span};

/// Whether the word is in a list that is separated by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The name as a person reads it: `type` for `r#type`.
pub fn plain(name: &Ident) -> String {
    let text = name.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// An identifier that is usable even if `text` is a keyword.
pub fn escaped(text: &str, span: Span) -> Ident {
    const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else \
        enum extern false final fn for gen if impl in let loop macro match mod move mut override \
        priv pub ref return static struct trait true try type typeof unsafe unsized use virtual \
        where while yield";
    if matches!(text, "self" | "Self" | "super" | "crate" | "_") {
        Ident::new(&format!("{text}_"), span)
    } else if text.starts_with(char::is_lowercase) && is_among(KEYWORDS, text) {
        Ident::new_raw(text, span)
    } else {
        Ident::new(text, span)
    }
}

/// Whether `macro_rules!` hygiene would let one name refer to the other, if they were spelt alike.
pub fn same_hygiene(one: &Ident, other: &Ident) -> bool {
    // Stable Rust has no other way to compare spans.
    format!("{:?}", one.span().resolved_at(other.span())) == format!("{:?}", one.span())
}
