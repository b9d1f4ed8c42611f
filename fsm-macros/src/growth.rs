//! The expansion grows with the sum of a machine's states and arms, and not with their product.

use proc_macro2::{TokenStream, TokenTree};

/// The tokens in the expansion of a machine with this body.
fn size(body: &str) -> usize {
    fn count(tokens: TokenStream) -> usize {
        let weight = |tree| match tree {
            TokenTree::Group(group) => 1 + count(group.stream()),
            _ => 1,
        };
        tokens.into_iter().map(weight).sum()
    }
    let input = format!("::fsm_core; machine M(n: &mut u32) {{ events {{ Next, Jump }} {body} }}");
    let expansion = crate::expand_machines(input.parse().unwrap());
    assert!(!expansion.to_string().contains("compile_error"), "{expansion}");
    count(expansion)
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Leaves with data and hooks, each of which leads to the next.
fn ring(count: usize) -> String {
    let items = "x: u32 = 0, enter { *n += 1 } exit { *n += 1 }";
    each(count, |leaf| format!("state S{leaf} {{ {items} on Next => S{} }}", (leaf + 1) % count))
}

#[track_caller]
fn assert_is_linear(body: impl Fn(usize) -> String) {
    let (small, large) = (size(&body(20)), size(&body(80)));
    assert!(large <= 4 * small, "{small} tokens for 20 leaves, and {large} for 80");
}

#[test]
fn with_history() {
    assert_is_linear(|count| format!("state G {{ on Jump => history G, {} }}", ring(count)));
}

#[test]
fn with_a_when_for_each_child() {
    assert_is_linear(|count| {
        let arms = each(count, |leaf| format!("when *n == {leaf} => S{leaf},"));
        format!("state G {{ on Jump, {arms} {} }}", ring(count))
    });
}

#[test]
fn with_a_match_case_for_each_child() {
    assert_is_linear(|count| {
        let cases = each(count, |leaf| format!("{leaf} => S{leaf},"));
        format!("state G {{ on Jump => match *n {{ {cases} _ => stay }} {} }}", ring(count))
    });
}

#[test]
fn with_an_interrupt_and_changed() {
    assert_is_linear(|count| {
        let group = format!("state G {{ when *n == 1 => S0, on Jump => push I, {} }}", ring(count));
        format!("changed(_) {{}} {group} state I {{ on Jump => pop }}")
    });
}
