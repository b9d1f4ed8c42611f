//! The words that start an item, and what an item that starts otherwise was meant to be.

use crate::spelling::closest;
use crate::user_code::{Braces, Cursor, Token, inside, tokens};
use proc_macro2::{Delimiter, Group};

pub const KEYWORDS: [&str; 22] = [
    "on", "state", "when", "after", "every", "done", "defer", "final", "parallel", "initial",
    "enter", "exit", "update", "changed", "pause", "resume", "task", "events", "type", "require",
    "trace", "use",
];

/// Whether this is `events: { .. }` or the like. No field's type starts with a brace.
pub fn is_keyword_with_colon(input: &Cursor) -> bool {
    input.ahead(2).is_group(Delimiter::Brace) && KEYWORDS.iter().any(|word| input.is(word))
}

pub fn is_field_without_colon(input: &Cursor) -> bool {
    if starts_item(input) || !input.is_label_without_colon() {
        return false;
    }
    let mut rest = input.ahead(1);
    let is_keyword =
        input.word().is_some_and(|word| word == "let" || closest(word, &KEYWORDS).is_some());
    !is_keyword
        && rest.ty().is_ok()
        && (rest.is_separator() || (rest.is("=") && !rest.is_pair("=>")))
}

pub fn starts_item(input: &Cursor) -> bool {
    let is_keyword = KEYWORDS.iter().any(|keyword| input.is(keyword));
    is_keyword || input.is("#") || input.is("pub") || input.is_label()
}

/// The keyword that an item seems to need, whether the next word stands in its place, and advice.
pub fn intended_keyword(input: &Cursor) -> Option<(&'static str, bool, String)> {
    let word = input.word()?;
    let next = input.ahead(1);
    let after_payload = next.ahead(usize::from(next.is_group(Delimiter::Parenthesis)));
    let continues_arm = ["if", "in", "do", "raise", "|"].iter().any(|text| after_payload.is(text))
        || after_payload.is_pair("=>")
        || after_payload.is_pair("->");
    let mut condition = *input;
    condition.expression(Braces::End);
    let stem = word.strip_prefix("on_").unwrap_or(word).replace("entry", "enter");
    let near = closest(&stem, &KEYWORDS);
    let is_capitalised = input.peek(0)?.is_capitalised();
    Some(match (word, near) {
        ("else" | "otherwise" | "default", _) if continues_arm => {
            let advice = format!(
                "there is no `{word}` arm: arms are tried in order, so repeat the `on ..` with no \
                 guard, or write `when true`"
            );
            ("else", true, advice)
        }
        ("if", _) => ("when", true, "an arm with only a condition starts with `when`".into()),
        ("region", _) => ("state", true, "a region is a `state` in a `parallel state`".into()),
        ("timeout", _) if next.peek(0)?.is_literal() => {
            ("after", true, "a timer starts with `after` or `every`".into())
        }
        _ if next.is("=") && !next.is_pair("=>") && !next.is_pair("==") => return None,
        ("let" | "fn" | "match" | "do" | "raise", _) => return None,
        _ if continues_arm && (is_capitalised || word == "_") => {
            ("on", false, format!("an arm starts with `on`: write `on {word}`"))
        }
        _ if is_capitalised && (next.is_group(Delimiter::Brace) || next.is_separator()) => {
            ("state", false, format!("a state starts with `state`: write `state {word}`"))
        }
        (_, Some(keyword)) => {
            (keyword, true, format!("no item starts with `{word}`; did you mean `{keyword}`?"))
        }
        _ if condition.is_pair("=>") || condition.is("do") => (
            "when",
            false,
            "an arm starts with `on`, `after` or, before a condition, `when`".into(),
        ),
        _ => return None,
    })
}

/// Advice, if what follows an `on` is an arm or a hook by itself and no event's name.
pub fn needless_on(input: &Cursor, event_words: &[Token]) -> Option<String> {
    let word = input.word()?;
    let next = input.ahead(1);
    let after_list = next.ahead(usize::from(next.is_group(Delimiter::Parenthesis)));
    match word {
        _ if event_words.iter().any(|event| event.is(word)) || next.is_colon() => None,
        "enter" | "exit" if next.is_group(Delimiter::Brace) => {
            Some("a hook has no `on`: write `enter { .. }` or `exit { .. }`".into())
        }
        "update" | "changed" | "trace" | "pause" | "resume"
            if after_list.is_group(Delimiter::Brace) =>
        {
            Some(format!("a hook has no `on`: start it with `{word}`"))
        }
        "done" | "after" | "every" | "when" => {
            Some(format!("`{word}` is not an event, but starts an arm by itself; remove `on`"))
        }
        _ => None,
    }
}

/// The keywords that a machine uses as the names of events, which it may declare after its arms.
pub fn event_words(body: &Group) -> Vec<Token> {
    let items = tokens(body.stream());
    items
        .windows(2)
        .filter(|pair| pair[0].is("events"))
        .flat_map(|pair| inside(&pair[1]))
        .filter(|token| KEYWORDS.iter().any(|keyword| token.is(keyword)))
        .collect()
}

/// Whether another item starts here, as it does after a half-typed line.
pub fn is_next_line(input: &Cursor) -> bool {
    let next = input.ahead(1);
    // `trace` is a likely name for a flag, as in `when trace do { .. }`.
    let is_flag = input.is("trace") && !next.is_colon();
    starts_item(input)
        && !is_flag
        && (next.is_name() || next.is_group(Delimiter::Brace) || next.is_colon())
}
