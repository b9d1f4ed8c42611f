//! The names under which states and events are saved, by the rules of serde's derive for variants.

use crate::errors::Errors;
use crate::model::{SavedName, SerdeOption};
use crate::user_code::{Token, plain, split, string, tokens};
use proc_macro2::{Ident, Span};
use std::collections::HashMap;

const CASES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "PascalCase",
    "camelCase",
    "snake_case",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];

/// A string, and where it was asked for.
type Placed = (String, Span);

/// An option's values for writing and for reading.
#[derive(Default)]
struct Halves {
    written: Option<Placed>,
    read: Option<Placed>,
}

/// `kind` is `states` or `events`, and `shared` has the options that apply to all of them.
pub fn saved_names<'m>(
    kind: &str,
    items: impl Iterator<Item = (&'m Ident, &'m Vec<SerdeOption>)>,
    shared: &[SerdeOption],
    errors: &mut Errors,
) -> Vec<SavedName> {
    let cases = halves(shared, "rename_all", errors);
    if let Some((case, span)) =
        (cases.written.iter().chain(&cases.read)).find(|(case, _)| !CASES.contains(&case.as_str()))
    {
        errors
            .add(*span, format!("no case named {case:?}; there are \"{}\"", CASES.join("\", \"")));
    }
    let mut owners: HashMap<String, (&Ident, Span)> = HashMap::new();
    let mut names = Vec::new();
    for (item, options) in items {
        let renamed = halves(options, "rename", errors);
        let by_case = |case: &Option<Placed>| {
            (in_case(&plain(item), case.as_ref().map_or("", |(case, _)| case)), item.span())
        };
        let written = renamed.written.unwrap_or_else(|| by_case(&cases.written));
        let mut read = vec![renamed.read.unwrap_or_else(|| by_case(&cases.read))];
        let aliases = options.iter().filter(|option| option.name == "alias");
        read.extend(aliases.filter_map(|it| value(&it.name, &tokens(it.rest.clone()), errors)));

        for (name, span) in [&written].into_iter().chain(&read) {
            let (owner, first) = *owners.entry(name.clone()).or_insert((item, *span));
            if owner != item {
                let message = format!(
                    "the {kind} `{owner}` and `{item}` both have the saved name {name:?}, so one \
                     would load as the other; give one another with `#[serde(rename = \"..\")]`, \
                     or remove the alias"
                );
                errors.add(*span, message);
                errors.add(first, format!("`{owner}` gets that name here"));
                break;
            }
        }
        let read = read.into_iter().map(|(name, _)| name).collect();
        names.push(SavedName { written: written.0, read });
    }
    names
}

/// Reads `name = ".."` and `name(serialize = "..", deserialize = "..")`.
fn halves(options: &[SerdeOption], name: &str, errors: &mut Errors) -> Halves {
    let mut halves = Halves::default();
    for option in options.iter().filter(|option| option.name == name) {
        let rest = tokens(option.rest.clone());
        let Some(list) = rest.first().and_then(Token::any_group) else {
            let both = value(&option.name, &rest, errors);
            halves = Halves { written: both.clone(), read: both };
            continue;
        };
        for half in split(list) {
            match half[0].ident() {
                Some(it) if it == "serialize" => halves.written = value(it, &half[1..], errors),
                Some(it) if it == "deserialize" => halves.read = value(it, &half[1..], errors),
                _ => errors.add(half[0].span(), "expected `serialize` or `deserialize`"),
            }
        }
    }
    halves
}

/// The string of `= ".."`.
fn value(option: &Ident, rest: &[Token], errors: &mut Errors) -> Option<Placed> {
    let value = match rest {
        [equals, text] if equals.is("=") => string(&rest[1..]).map(|it| (it, text.span())),
        _ => None,
    };
    if value.is_none() {
        errors.add(option.span(), format!("`{option}` takes a string: `{option} = \"..\"`"));
    }
    value
}

/// Serde starts a word at every capital, and changes the case of ASCII letters only.
fn in_case(name: &str, case: &str) -> String {
    let joined = |separator: &str| {
        let mut words = String::new();
        for letter in name.chars() {
            if letter.is_uppercase() && !words.is_empty() {
                words.push('_');
            }
            words.push(letter);
        }
        words.replace('_', separator)
    };
    match case {
        "lowercase" => name.to_ascii_lowercase(),
        "UPPERCASE" => name.to_ascii_uppercase(),
        "camelCase" => {
            let (first, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
            first.to_ascii_lowercase() + rest
        }
        "snake_case" => joined("_").to_ascii_lowercase(),
        "SCREAMING_SNAKE_CASE" => joined("_").to_ascii_uppercase(),
        "kebab-case" => joined("-").to_ascii_lowercase(),
        "SCREAMING-KEBAB-CASE" => joined("-").to_ascii_uppercase(),
        _ => name.to_owned(),
    }
}
