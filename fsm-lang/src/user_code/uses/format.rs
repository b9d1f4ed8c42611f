//! The names among the arguments of `format!` and its like.

use crate::user_code::{Cursor, Token, plain};
use proc_macro2::Span;

/// The name of `name = value` among a macro's arguments.
pub fn argument_name(argument: &[Token]) -> Option<String> {
    let equals = Cursor::new(argument, Span::call_site()).ahead(1);
    let is_named = equals.is("=") && !equals.is_pair("==") && !equals.is_pair("=>");
    argument.first()?.ident().filter(|_| is_named).map(plain)
}

/// The names in `{name}`, `{:name$}` and `{:.name$}`.
pub fn captures(format: &str) -> Vec<String> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (format, mut names) = (format.replace("{{", ""), Vec::new());
    for (field, _) in format.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
        let (argument, style) = field.split_once(':').unwrap_or((field, ""));
        names.push(argument.trim_end());
        let counts = style.split_inclusive('$').filter_map(|part| part.strip_suffix('$'));
        let counts = counts.filter_map(|part| part.rsplit(|letter| !is_in_name(letter)).next());
        names.extend(counts.map(|count| count.trim_start_matches('0')));
    }
    names.into_iter().map(str::to_owned).collect()
}
