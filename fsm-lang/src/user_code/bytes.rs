//! The bytes that a pattern matches.

use super::{Token, inside};
use proc_macro2::Delimiter;
use std::ops::Range;

/// `None` unless the pattern is made of literals and ranges, perhaps bound to a name.
pub fn matched_bytes(pattern: &[Token]) -> Option<Vec<Range<usize>>> {
    let cases = pattern.split(|token| token.is("|")).filter(|case| !case.is_empty());
    Some(cases.map(case).collect::<Option<Vec<_>>>()?.concat())
}

fn case(pattern: &[Token]) -> Option<Vec<Range<usize>>> {
    let is_bracket =
        |it: &Token| it.group(Delimiter::Parenthesis).or(it.group(Delimiter::None)).is_some();
    let range = match pattern {
        [only] if is_bracket(only) => return matched_bytes(&inside(only)),
        [_, at, rest @ ..] if at.is("@") => return case(rest),
        [only] if only.is("_") => 0..256,
        [_] => byte(pattern)?..byte(pattern)? + 1,
        _ => {
            let dots = pattern.windows(2).position(|pair| pair[0].is(".") && pair[1].is("."))?;
            let start = if dots == 0 { 0 } else { byte(&pattern[..dots])? };
            match &pattern[dots + 2..] {
                [] => start..256,
                [equals, last @ ..] if equals.is("=") => start..byte(last)? + 1,
                end => start..byte(end)?,
            }
        }
    };
    Some(vec![range])
}

fn byte(tokens: &[Token]) -> Option<usize> {
    let [only] = tokens else { return None };
    match only.literal()? {
        syn::Lit::Byte(byte) => Some(byte.value().into()),
        syn::Lit::Int(number) => number.base10_parse::<u8>().ok().map(usize::from),
        _ => None,
    }
}
