//! Expressions and patterns end where syn's full parser says that they do, on generated code.

use super::lex;
use crate::user_code::{Braces, Cursor, tokens};
use fastrand::Rng;
use proc_macro2::{Span, TokenStream};
use syn::parse::{ParseStream, Parser};

const SEEDS: u64 = 3_000;

/// In a form, `E` stands for an expression, `P` for a pattern and `T` for a type.
/// The forms are separated by ` ¦ `, and the first few have no such hole.
const EXPRESSIONS: &str = "x ¦ 1 ¦ 'c' ¦ on ¦ raise ¦ a::B ¦ .. ¦ continue 'a ¦ return ¦ \
    E + E ¦ E < E ¦ E > E ¦ E <= E ¦ E >= E ¦ E << E ¦ E >> E ¦ E == E ¦ E != E ¦ E = E ¦ E <<= E ¦ \
    E | E ¦ E || E ¦ E |= E ¦ E & E ¦ E && E ¦ E * E ¦ E - E ¦ -E ¦ !E ¦ *E ¦ &E ¦ &mut E ¦ \
    &raw const E ¦ E? ¦ E .await ¦ E .state ¦ E .0 ¦ E .f::<T, T>(E) ¦ E(E, E) ¦ E[E] ¦ (E) ¦ [E; 2] ¦ \
    E .. E ¦ E ..= E ¦ E .. ¦ ..E ¦ E as T ¦ E as T ¦ <T>::X ¦ <T as Tr<T, T>>::X ¦ A::<T, T>::B ¦ \
    S { a: E } ¦ m!(a, b) ¦ m! { a, b } ¦ { E } ¦ unsafe { E } ¦ const { E } ¦ async move { E } ¦ \
    loop { E } ¦ 'a: loop { E } ¦ 'a: { E } ¦ if E { E } ¦ if E { E } else { E } ¦ \
    if E { E } else if E { E } ¦ if let P = E { E } ¦ while E { E } ¦ while let P = E { E } ¦ \
    for P in E { E } ¦ match E { P => E } ¦ let P = E ¦ || E ¦ |a, b| E ¦ move |a: T, (P)| E ¦ \
    |a| -> T { E } ¦ for<'a, 'b> |a: T| -> T { E } ¦ async || E ¦ return E ¦ break 'a E ¦ #[a] E";
const PATTERNS: &str = "x ¦ _ ¦ -1 ¦ 1.. ¦ ..=5 ¦ 1..5 ¦ 'a'..='z' ¦ ref mut x ¦ a::B ¦ \
    P | P ¦ x @ P ¦ &P ¦ &mut P ¦ (P, P) ¦ [P, ..] ¦ Some(P) ¦ S { a: P, .. } ¦ s { a } ¦ \
    A::<T, T>::B ¦ A::<T, T> { a } ¦ <T as Tr<T, T>>::X ¦ 0..=<T>::MAX ¦ m!(a, b) ¦ m! { a, b }";
const TYPES: &str = "u8 ¦ _ ¦ ! ¦ () ¦ ::a::B ¦ fn() ¦ m!(a, b) ¦ m! { a } ¦ Arr<{ N < 2 }, -1> ¦ \
    &T ¦ &'a mut T ¦ *const T ¦ [T] ¦ [T; if A { 1 } else { 2 }] ¦ (T, T) ¦ Map<T, T> ¦ \
    fn(T) -> T ¦ for<'a> unsafe extern \"c\" fn(a: T, ...) -> T ¦ &dyn Fn(T) -> T ¦ \
    Box<dyn Tr<T, Item = T> + 'a> ¦ &(dyn A + B) ¦ <T as Tr<T, T>>::X";
const FORMS_WITHOUT_HOLES: usize = 9;

fn generate(forms: &str, depth: usize, rng: &mut Rng) -> String {
    let choices: Vec<_> = forms.split(" ¦ ").collect();
    let form = choices[rng.usize(..if depth == 0 { FORMS_WITHOUT_HOLES } else { choices.len() })];
    let mut code = String::new();
    let mut letters = form.chars().peekable();
    while let Some(letter) = letters.next() {
        let is_alone = letters.peek().is_none_or(|next| !next.is_alphabetic());
        let inner = match letter {
            'E' if is_alone => EXPRESSIONS,
            'P' if is_alone => PATTERNS,
            'T' if is_alone => TYPES,
            _ => {
                code.push(letter);
                continue;
            }
        };
        code += &format!(" {} ", generate(inner, rng.usize(..depth), rng));
    }
    code
}

/// Holds `read` against `reference` on generated code, with each of `sequels` after it.
fn assert_same_endings<T>(
    forms: &str,
    sequels: &[&str],
    reference: fn(ParseStream) -> syn::Result<T>,
    read: fn(&mut Cursor),
) {
    let mut compared = 0;
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let code = generate(forms, 4, rng);
        let sequel = rng.choice(sequels).unwrap();
        let text = lex(&format!("{code} {sequel}"));
        let rest = |input: ParseStream| reference(input).and(input.parse::<TokenStream>());
        // Not every mix of forms is Rust, and some take in their sequel.
        if !rest.parse2(text.clone()).is_ok_and(|it| it.to_string() == lex(sequel).to_string()) {
            continue;
        }
        let all = tokens(text);
        let input = &mut Cursor::new(&all, Span::call_site());
        read(input);
        let expected = tokens(lex(&code)).len();
        assert_eq!(input.position, expected, "seed {seed}: `{code}` before `{sequel}`");
        compared += 1;
    }
    assert!(compared > SEEDS / 2, "only {compared} were Rust");
}

#[test]
fn values() {
    let sequels = ["", ", a: Map<A, B> = c > d", "=> S", ", |a| b"];
    assert_same_endings(EXPRESSIONS, &sequels, <syn::Expr as syn::parse::Parse>::parse, |input| {
        input.expression(Braces::Continue);
    });
}

#[test]
fn conditions() {
    let sequels = ["", "=> S", "do { a }", "raise Go", "{ a => B }", ", on Go if a > b"];
    assert_same_endings(EXPRESSIONS, &sequels, syn::Expr::parse_without_eager_brace, |input| {
        input.expression(Braces::End);
    });
}

#[test]
fn patterns() {
    let sequels = ["", "=> S", "if a > b", "= a", "in A", "do { a }", "raise Go", ", b", ": u8"];
    assert_same_endings(PATTERNS, &sequels, syn::Pat::parse_multi_with_leading_vert, |input| {
        input.pattern();
    });
}

#[test]
fn types() {
    let sequels = ["", "= a > b", ", b: u8", "state S", "{ a }", "; on Go"];
    assert_same_endings(TYPES, &sequels, syn::Type::without_plus, |input| {
        input.ty().unwrap();
    });
}
