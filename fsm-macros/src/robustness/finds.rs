//! Inputs on which fuzzing once broke the macro.

use super::{assert_expands_to_rust, expand, lex};

#[test]
fn a_forced_keyword_as_a_name() {
    assert_expands_to_rust(&lex("machine k#Door { events { k#Open } state k#Closed }"));
}

#[test]
fn a_forced_keyword_as_a_binding() {
    let output = expand(&lex("machine M { events { E(x: u8) } state S { on E(k#x) => S } }"));
    assert!(output.to_string().contains("k#x"));
}

#[test]
fn a_pop_before_the_unknown_push_that_excuses_it() {
    assert_expands_to_rust(&lex(
        "machine M { events { E } state A { on E => pop } state B { on E => push Gone } }",
    ));
}

#[test]
fn a_guard_that_ends_in_an_operator() {
    assert_expands_to_rust(&lex("machine M { state S { when x & do { y() } => S } }"));
}

#[test]
fn a_field_whose_type_has_a_loose_plus() {
    assert_expands_to_rust(&lex("machine M { state S { text: Read + Send, enter {} } }"));
}

#[test]
fn an_open_range_that_a_comma_followed() {
    assert_expands_to_rust(&lex(
        "machine M { events { E(a: u8, b: u8) } state S { on E(1.., _) => S } }",
    ));
}
