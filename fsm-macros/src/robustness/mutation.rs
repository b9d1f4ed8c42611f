//! What the macro makes of valid declarations that have been damaged.

use super::mutants::{SAMPLES, check_mutants, mutant};
use super::{assert_expands_to_rust, expand, lex};
use fastrand::Rng;
use fsm_lang::user_code::{Token, flattened, regroup, tokens};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

const MUTANTS_PER_SAMPLE: u64 = 150;
/// Words of the declaration that are no part of any Rust in the samples.
const KEYWORDS: [&str; 16] = [
    "on", "state", "when", "after", "every", "done", "defer", "final", "parallel", "initial",
    "enter", "push", "pop", "history", "reenter", "stay",
];

#[test]
fn samples_are_valid() {
    for sample in SAMPLES.map(lex) {
        assert!(!tokens(expand(&sample)).iter().any(|token| token.is("compile_error")), "{sample}");
        assert_expands_to_rust(&sample);
    }
}

#[test]
fn no_mistake_in_a_body_costs_the_types() {
    let in_first_body = |sample: &TokenStream, rng: &mut Rng| {
        let mut trees: Vec<_> = sample.clone().into_iter().collect();
        let body = trees.iter_mut().find_map(|tree| match tree {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
            _ => None,
        });
        let braces = body.unwrap();
        *braces = regroup(braces, Delimiter::Brace, mutant(&braces.stream(), rng));
        trees.into_iter().collect()
    };
    check_mutants(MUTANTS_PER_SAMPLE, in_first_body, |declaration| {
        let name_after = |keyword, pair: &[Token]| pair[0].is(keyword).then(|| pair[1].to_string());
        let name = tokens(declaration.clone()).windows(2).find_map(|it| name_after("machine", it));
        assert!(tokens(expand(declaration)).windows(2).any(|it| name_after("enum", it) == name));
    });
}

#[test]
fn mistakes_outside_the_users_code_expand_to_rust() {
    let with_wrong_words = |sample: &TokenStream, rng: &mut Rng| {
        let names: Vec<_> = flattened(sample).into_iter().filter(Token::is_capitalised).collect();
        swap_words(sample.clone(), &names, rng)
    };
    check_mutants(MUTANTS_PER_SAMPLE, with_wrong_words, assert_expands_to_rust);
}

/// Drops a few keywords, and replaces a few names with others.
fn swap_words(code: TokenStream, names: &[Token], rng: &mut Rng) -> TokenStream {
    let swap = |token: Token| match token.any_group() {
        Some(it) => Some(regroup(it, it.delimiter(), swap_words(it.stream(), names, rng)).into()),
        None if rng.u8(..32) > 0 => Some(token.tree),
        None if token.is_capitalised() => Some(rng.choice(names)?.tree.clone()),
        None => (!KEYWORDS.iter().any(|word| token.is(word))).then_some(token.tree),
    };
    tokens(code).into_iter().filter_map(swap).collect()
}
