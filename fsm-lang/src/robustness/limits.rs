//! Each limit gives one error just past it, and none at it.

use super::{lex, models};

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn assert_refused(declaration: &str, reason: &str) {
    let (_, messages) = models(&lex(declaration));
    assert!(matches!(&messages[..], [only] if only.contains(reason)), "{messages:?}");
}

fn assert_limit(limit: usize, reason: &str, declare: impl Fn(usize) -> String) {
    let (machines, errors) = models(&lex(&declare(limit)));
    assert_eq!((machines.len(), errors.len()), (1, 0));
    assert_refused(&declare(limit + 1), reason);
    assert_refused(&declare(20_000), reason);
}

#[test]
fn states() {
    assert_limit(4_096, "4,096 states", |count| {
        format!("machine M {{ {} }}", repeated(count, |n| format!("state S{n},")))
    });
}

#[test]
fn events() {
    assert_limit(1_024, "1,024 events", |count| {
        format!("machine M {{ events {{ {} }} state S }}", repeated(count, |n| format!("E{n},")))
    });
}

#[test]
fn levels_of_states() {
    assert_limit(32, "32 levels", |count| {
        format!(
            "machine M {{ {} {} }}",
            repeated(count, |n| format!("state S{n} {{")),
            "}".repeat(count)
        )
    });
}

#[test]
fn levels_of_match() {
    assert_limit(32, "32 deep", |count| {
        let open = "match x { _ => ".repeat(count);
        let close = "}".repeat(count);
        format!("machine M {{ state S {{ after 1s => {open} S {close} }} }}")
    });
}

#[test]
fn levels_of_parallel_states_that_start_in_history() {
    let declare = |count| {
        let open = repeated(count, |n| format!("parallel state S{n} {{ initial history S{n},"));
        format!("machine M {{ {open} state Leaf {} }}", "}".repeat(count))
    };
    assert_eq!(models(&lex(&declare(8))).1.len(), 0);
    assert_refused(&declare(9), "more than 8");
    assert_refused(&declare(31), "more than 8");
}

#[test]
fn levels_of_brackets() {
    for item in [
        "when <>x => S",
        "field: [u8; <>]",
        "field: fn(#[a<>] u8)",
        "on E(<>) => S",
        "#[cfg_attr<>] field: u8",
    ] {
        let declare = |count| {
            let brackets = format!("{}{}", "(".repeat(count), ")".repeat(count));
            format!(
                "machine M {{ events {{ E(x: u8) }} state S {{ {} }} }}",
                item.replace("<>", &brackets)
            )
        };
        assert_refused(&declare(20_000), "128 deep");
    }
}

#[test]
fn levels_of_a_type() {
    // Half of what the compiler has. A test's own stack is too small for syn in a debug build.
    let thread = std::thread::Builder::new().stack_size(4 << 20);
    thread.spawn(assert_limit_on_types).unwrap().join().unwrap();
}

fn assert_limit_on_types() {
    let nestings =
        [("Vec<", ">"), ("(", ",)"), ("*const ", ""), ("<", " as Tr>::X"), ("[", "; 1]")];
    for (open, close) in nestings {
        assert_limit(64, "64 deep", |count| {
            format!("machine M {{ x: {}u8{}, state S }}", open.repeat(count), close.repeat(count))
        });
    }
    assert_refused(&format!("machine M {{ x: {} u8 }}", "fn() -> ".repeat(20_000)), "64 deep");
}

#[test]
fn cfg_conditions() {
    let states = repeated(257, |n| format!("#[cfg(feature = \"{n}\")] state S{n},"));
    assert_refused(&format!("machine M {{ {states} }}"), "256 different");
}
