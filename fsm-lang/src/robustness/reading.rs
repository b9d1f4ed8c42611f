//! Where the user's Rust is taken to end, and what times and names are read as.

use super::{lex, models};
use crate::model::{Machine, Time};
use crate::spelling::nearest;

fn valid(items: &str) -> Machine {
    let text = format!("machine M {{ events {{ E(x: u8) }} state S {{ {items} }} }}");
    let (mut machines, errors) = models(&lex(&text));
    assert_eq!(errors, [""; 0], "{items}");
    machines.remove(0)
}

fn squeezed(code: impl ToString) -> String {
    code.to_string().replace(' ', "")
}

#[test]
fn a_guard_is_read_whole() {
    for guard in [
        "a < b",
        "a << 2 > b || c | d < e",
        "x.on && x.raise && x.state",
        "raise",
        "a == None::<u8>",
        "raise as u8 > 1 && after",
        "f::<A, B>() < <T as Pair<A, B>>::MAX",
        "x as Wide<A, B> <= y",
        "let Some(Point { x, .. }) | Some(geo::point { x, .. }) = y && x > 0",
        "let 1..=5 | 7.. = y",
        "if a { b } else if c { d } else { e }",
        "match a { _ => true } == unsafe { b }",
        "{ a } && matches! { a, b }",
        "&raw const a == &mut b",
        "'search: loop { break 'search true }",
    ] {
        for rest in ["=> S", "do {}", "raise E(1)", ", after 1s"] {
            let machine = valid(&format!("on E if {guard} {rest}"));
            assert_eq!(squeezed(machine.arms[0].guard.as_ref().unwrap()), squeezed(guard));
        }
    }
}

#[test]
fn a_field_is_read_whole() {
    for (ty, default) in [
        ("HashMap<u8, Vec<Vec<u8>>>", "HashMap::<u8, _>::new()"),
        ("Box<dyn Fn(&u8, u8) -> &u8 + Send>", "Box::new(f)"),
        ("fn(&u8, u8) -> u8", "|a, b: Pair<A, B>| a < b"),
        ("for<'a> unsafe extern \"C\" fn(&'a u8)", "move || -> Pair<A, B> { f() }"),
        ("&'static mut [u8; A & B]", "Point { x: 1, y: 2 }.into()"),
        ("<T as Pair<A, B>>::Left", "1..2"),
        ("fn() -> u8", "f as fn() -> u8"),
        ("()", "for Point { x, .. } in points { f(x) }"),
        ("Buffer<{ match N { 0 => 1, n => n } }>", "0.."),
        ("::core::primitive::u8", "-1"),
        ("*const m! { a, b }", "const { 1 }"),
    ] {
        let machine = valid(&format!("update: {ty} = {default}, state: {ty}, on: {ty}"));
        assert_eq!(squeezed(&machine.presets[0].expr), squeezed(default));
        let types: Vec<_> = machine.fields.iter().map(|field| squeezed(&field.ty)).collect();
        assert_eq!(types, vec![squeezed(ty); 3]);
    }
}

#[test]
fn only_a_payloads_own_elided_lifetimes_are_named() {
    for (written, named) in [
        ("&mut (&str, Cow<'_, str>)", "&'event mut (&'event str, Cow<'event, str>)"),
        ("&'static (&u8,)", "&'static (&'event u8,)"),
        ("&dyn Fn(&u8) -> &u8", "&'event dyn Fn(&u8) -> &u8"),
        ("(fn(&u8) -> &u8, &&u8)", "(fn(&u8) -> &u8, &'event &'event u8)"),
        ("[u8; A & B]", "[u8; A & B]"),
    ] {
        let (machines, _) =
            models(&lex(&format!("machine M {{ events {{ E(x: {written}) }} state S }}")));
        let event = &machines[0].events[0];
        assert_eq!(squeezed(&event.payload[0].ty), squeezed(named));
        assert_eq!(event.borrows, written != named);
    }
}

#[test]
fn what_only_looks_like_a_slip_is_valid() {
    for body in [
        "state S { on done => S, on after if x => S } events { done, after }",
        "state S { enter { self::f(); struct A; impl A { fn f(self) {} } } }",
        "state S { enter { use a::{self}; } exit { quote!(self.x); } }",
        "state start { state parent }",
    ] {
        assert_eq!(models(&lex(&format!("machine M {{ {body} }}"))).1, [""; 0], "{body}");
    }
}

#[test]
fn times_are_exact() {
    for (written, expected) in [
        ("0s", 0),
        ("10ns", 10),
        ("50us", 50_000),
        ("50µs", 50_000),
        ("1_000ms", 1_000_000_000),
        ("1.2s", 1_200_000_000),
        ("0.000_000_001_000s", 1),
        ("1.5e3ms", 1_500_000_000),
        ("25e-1s", 2_500_000_000),
        ("0.1min", 6_000_000_000),
        ("1h", 3_600_000_000_000),
        ("30d", 2_592_000_000_000_000),
        ("0.5d", 43_200_000_000_000),
        ("18446744073.709551615s", u64::MAX),
    ] {
        let machine = valid(&format!("after {written} => S"));
        let is_exact = matches!(machine.arms[0].time(), Some(Time::Literal { nanos, .. }) if *nanos == expected);
        assert!(is_exact, "{written}");
    }
}

#[test]
fn a_suggestion_is_near() {
    let names = ["Opened", "Closed", "Locked", "A", "HttpGet"];
    for (written, expected) in [
        ("Opend", &[0][..]),
        ("Open", &[0]),
        ("closed", &[1]),
        ("Lokced", &[2]),
        ("http_get", &[4]),
        ("Ajar", &[]),
        ("B", &[]),
    ] {
        assert_eq!(nearest(written, names), expected, "{written}");
    }
}
