//! The user's patterns: whether they can refuse, and what they bind.

use crate::model::Pattern;
use crate::user_code::{Cursor, Token, grouped_pattern, inside};
use proc_macro2::{Delimiter, Ident, Span};

pub fn pattern(code: &[Token]) -> Pattern {
    let name = |token: &Token| token.ident().filter(|_| is_variable(token)).cloned();
    match (code, code.last().and_then(name)) {
        ([only], _) if only.is("_") => Pattern::Ignored,
        ([only], _) if only.group(Delimiter::None).is_some() => pattern(&inside(only)),
        ([_], Some(name)) => Pattern::Name { name, mutable: None },
        ([first, _], Some(name)) if first.is("mut") => {
            Pattern::Name { name, mutable: first.ident().cloned() }
        }
        _ => Pattern::Other { tokens: grouped_pattern(code), can_refuse: can_refuse(code) },
    }
}

pub fn is_rest(code: &[Token]) -> bool {
    matches!(code, [first, second] if first.is(".") && second.is("."))
}

fn can_refuse(pattern: &[Token]) -> bool {
    pattern.split(|token| token.is(",")).filter(|part| !is_rest(part)).any(|part| {
        part.iter().enumerate().any(|(position, token)| match token.any_group() {
            Some(group) => {
                let follows_name = position > 0 && is_variable(&part[position - 1]);
                let is_tuple =
                    matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None);
                follows_name || !is_tuple || can_refuse(&inside(token))
            }
            None => {
                !is_variable(token) && !["_", "mut", "ref", "&", "@"].iter().any(|t| token.is(t))
            }
        })
    })
}

fn is_variable(token: &Token) -> bool {
    let is_keyword = |word| matches!(word, "_" | "mut" | "ref" | "true" | "false" | "if" | "self");
    // `$crate` and `k#name` are identifiers only to the lexer.
    let is_name = |word: &str| !word.trim_start_matches("r#").contains(['$', '#']);
    token.word().is_some_and(|word| !is_keyword(word) && is_name(word)) && !token.is_capitalised()
}

/// The variables that a pattern binds, or that an expression names.
pub fn variables(code: &[Token], is_pattern: bool, found: &mut Vec<Ident>) {
    let input = &mut Cursor::new(code, Span::call_site());
    while let Some(token) = input.peek(0) {
        if input.eat_pair("..") {
            continue;
        }
        if input.eat_pair("::") || input.eat(".") || input.eat("'") {
            input.ident();
            continue;
        }
        input.advance();
        let is_called = input.peek(0).is_some_and(|next| next.any_group().is_some());
        let is_other = input.is(":") || (input.is("!") && !input.is_pair("!="));
        if is_variable(token) && !is_other && !(is_pattern && is_called) {
            found.extend(token.ident().cloned());
        }
        variables(&inside(token), is_pattern, found);
    }
}

/// The variables that a guard binds with `let`.
pub fn let_bindings(guard: &[Token], found: &mut Vec<Ident>) {
    let input = &mut Cursor::new(guard, Span::call_site());
    while !input.is_empty() {
        if input.eat("let") {
            variables(input.pattern(), true, found);
        } else if input.eat("if") || input.eat("while") {
            // That `let` is the inner expression's own.
            input.eat("let");
        } else {
            input.advance();
        }
    }
}
