//! Each check on both sides of its line. The wording is pinned by the cases in `tests/ui`.

mod arms;
mod proofs;
mod raised;
mod states;

use crate::errors::Errors;
use crate::model::Machine;
use crate::syntax::{Parsed, parse};

/// Builds a machine from its items, which must have no mistake that is found before the checks.
fn machine(items: &str) -> Machine {
    let mut errors = Errors::default();
    let input = format!("fsm_core; machine M {{ {items} }}").parse().unwrap();
    let Parsed::Declarations(declarations) = parse(input, &mut errors) else { panic!("{items}") };
    let machine = crate::front::models(declarations, &mut errors).remove(0);
    assert_eq!(errors.into_tokens().to_string(), "", "{items}");
    machine
}

/// Asserts that there is one error for each of `expected`, which quotes part of its message.
#[track_caller]
fn reports(items: &str, expected: &[&str]) {
    let mut errors = Errors::default();
    let machine = machine(items);
    if super::within_limits(&machine, &mut errors) {
        super::check(&crate::steps::lower(machine), &mut errors);
    }
    let output = errors.into_tokens().to_string();
    let messages: Vec<_> = output.split("compile_error").skip(1).collect();
    assert_eq!(messages.len(), expected.len(), "{messages:#?}");
    for (message, expected) in messages.iter().zip(expected) {
        assert!(message.contains(expected), "{message}");
    }
}

#[track_caller]
fn accepts(items: &str) {
    reports(items, &[]);
}

/// The text for each of the numbers below `count`.
fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}
