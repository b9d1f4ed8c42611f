//! What the user's code may do. A wrong answer costs a little generated code, or is a compile error.

use super::{Token, flattened, inside, is_among, tokens};
use proc_macro2::TokenStream;

const MACROS_THAT_DO_NOT_AWAIT: &str = "assert assert_eq assert_ne dbg debug_assert eprint eprintln \
    format format_args matches panic print println todo unimplemented unreachable vec write writeln";
const PRIMITIVES: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";
const CONTAINERS: &str = "Arc Box Option Rc Result String Vec";

pub fn may_await(code: &TokenStream) -> bool {
    has_word_or_macro(&tokens(code.clone()), "await", MACROS_THAT_DO_NOT_AWAIT)
}

pub fn may_return(code: &TokenStream) -> bool {
    has_word_or_macro(&tokens(code.clone()), "return", "")
}

/// Whether a macro may use a name that the code does not spell, or an attribute drop one that it does.
pub fn may_hide_names(code: &TokenStream) -> bool {
    has_word_or_macro(&tokens(code.clone()), "#", "")
}

fn has_word_or_macro(code: &[Token], word: &str, known_macros: &str) -> bool {
    let is_unknown_macro = |call: &[Token]| {
        let is_unknown = call[0].word().is_some_and(|name| !is_among(known_macros, name));
        is_unknown && call[1].is("!") && call[2].any_group().is_some()
    };
    code.windows(3).any(is_unknown_macro)
        || code.iter().any(|it| it.is(word) || has_word_or_macro(&inside(it), word, known_macros))
}

/// Whether the expression is made of literals, and so can stand in a `const fn`.
pub fn is_constant(code: &TokenStream) -> bool {
    const TIME: &str = "::core::time::Duration::from_nanos";
    fn all_literal(code: &[Token]) -> bool {
        code.iter().all(|token| match token.word() {
            Some(word) => is_among("true false None Some", word),
            None if token.is_punct() => ["-", "+", "*", ",", ";"].iter().any(|it| token.is(it)),
            None => all_literal(&inside(token)),
        })
    }
    let code = super::opened(code);
    match code.split_last() {
        Some((nanos, path)) if super::stream(path).to_string().replace(' ', "") == TIME => {
            all_literal(&inside(nanos))
        }
        _ => all_literal(&code),
    }
}

/// Whether two types are spelt alike, and so are the same type.
pub fn same_tokens(one: &TokenStream, other: &TokenStream) -> bool {
    one.to_string() == other.to_string()
}

pub fn is_primitive(name: &str) -> bool {
    is_among(PRIMITIVES, name)
}

fn is_plain(name: &str) -> bool {
    is_primitive(name) || name == "Duration"
}

/// Whether it is a number or the like, so that when it is dropped makes no difference.
pub fn is_plain_data(ty: &TokenStream) -> bool {
    matches!(&flattened(ty)[..], [only] if only.word().is_some_and(is_plain))
}

/// Whether it is a number, a `bool` or a `char`, and so is `Copy`.
pub fn is_scalar(ty: &TokenStream) -> bool {
    matches!(&flattened(ty)[..], [only] if only.word().is_some_and(is_primitive))
}

/// Whether it plainly has a destructor.
pub fn is_owning(ty: &TokenStream) -> bool {
    flattened(ty)
        .first()
        .and_then(Token::word)
        .is_some_and(|it| is_among("Arc Box Rc String Vec", it))
}

pub fn is_shared_reference(ty: &TokenStream) -> bool {
    let tokens = super::opened(ty);
    let referent = if tokens.get(1).is_some_and(|it| it.is("'")) { 3 } else { 1 };
    let is = |position: usize, text| tokens.get(position).is_some_and(|it: &Token| it.is(text));
    is(0, "&") && !is(referent, "mut")
}

/// Any name can be an alias for one.
pub fn may_be_reference(ty: &TokenStream) -> bool {
    let is_owned = |first| is_plain(first) || is_among(CONTAINERS, first);
    !flattened(ty).first().and_then(Token::word).is_some_and(is_owned)
}
