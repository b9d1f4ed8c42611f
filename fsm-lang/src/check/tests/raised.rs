use super::{machine, repeated, reports};
use crate::errors::Errors;

const EVENTS: &str = "events { E, F, G, H } on _,";

#[track_caller]
fn holds(states: &str, expected: usize) {
    let items = format!("{EVENTS} #[fsm(allow(unreachable))] state All0 {{ {states} }}");
    let (program, mut errors) = (crate::steps::lower(machine(&items)), Errors::default());
    let queues = crate::check::check(&program, &mut errors);
    assert_eq!((queues.raised, errors.into_tokens().to_string()), (expected, String::new()));
}

#[track_caller]
fn cycles(states: &str, expected: &str) {
    let items = format!("{EVENTS} #[fsm(allow(unreachable))] state All {{ {states} }}");
    reports(&items, &["raised events form a cycle"]);
    reports(&items, &[expected]);
}

#[test]
fn the_queue_is_as_long_as_it_must_be() {
    holds("state A", 0);
    holds("state A { enter raise E }", 1);
    holds("state A { on E raise F, on F raise G, on G raise H }", 1);
    holds("state A { on E raise F raise F, on F raise G raise G }", 4);
    holds("state A { exit raise F, on E raise G => B } state B { enter raise H }", 3);
    holds(
        "parallel state P { state A { on E raise F } state B { on E raise F } state C { on E raise G } }",
        3,
    );
    holds(
        "state A { exit raise F raise F, on E => push I } state I { exit raise G, on H => A }",
        3,
    );
    holds("state A { enter raise E, when x => B } state B { enter raise E, when x => A }", 3);
}

#[test]
fn a_chain_that_raises_one_event_again_and_again_ends() {
    let chain = |body: &str| {
        repeated(4000, |n| format!("state S{n} {{ {body}, on E => S{} }}", n + 1)) + "state S4000"
    };
    holds(&chain("enter raise E"), 1);
    holds(&chain("enter raise E raise F"), 3);
}

#[test]
fn states_that_exclude_each_other_do_not_add_up() {
    let states =
        repeated(200, |n| format!("state S{n} {{ when x => Dead, when y => S{} }}", (n + 1) % 200));
    holds(&(states + "state Dead { enter raise E }"), 1);
}

#[test]
fn busy_regions_beside_a_chain_cost_nothing() {
    let region = |r| {
        format!("state R{r} {{ state A{r} {{ when x => B{r} }} state B{r} {{ when x => A{r} }} }}")
    };
    let chain = "state C { state C1 { on E => C2 } state C2 { enter raise E, on E => C1 } }";
    holds(&format!("parallel state P {{ {chain} {} }}", repeated(40, region)), 1);
}

#[test]
fn loops_that_end_are_not_cycles() {
    holds("state Off { on E => On } state On { enter raise E, on E => Off }", 1);
    holds("state A { on E raise E => B } state B { when x => A }", 1);
    holds("state A { enter raise E, on E => B } state B { when x => A }", 2);
    holds("state All { on E => push I, state A, state I { enter raise E, on F => pop } }", 1);
    holds("state Idle { on E raise E => Busy } state Busy { defer E, on F => Idle }", 1);
    holds("state A { on E raise E => Z } final state Z", 1);
}

#[test]
fn cycles_are_shown() {
    cycles("state A { on E raise E }", "`on E` in `A` raises `E`");
    cycles("state A { on E if x raise E }", "`on E` in `A` raises `E`");
    cycles("state A { on E raise E raise E }", "`on E` in `A` raises `E`");
    cycles("state A { on E raise F raise F, on F raise E }", "`on F` in `A` raises `E`");
    cycles("state A { on _ raise E }", "`on _` in `A` raises `E`");
    cycles("state A { enter raise E, on E => A }", "runs `enter` of `A`");
    cycles(
        "state A { exit raise E, on E => B } state B { on E raise E => A }",
        "runs `exit` of `A`",
    );
    cycles(
        "state A { exit raise E, on E => push I } state I { enter raise F, on F => A }",
        "runs `exit` of `A`",
    );
    cycles(
        "state A { on E => history X } state X { on E raise E => A, state B, state C { enter raise E } }",
        "`enter` of `C`",
    );
    cycles(
        "parallel state P { state A { on E raise F } state B { on F raise E } }",
        "`on F` in `B`",
    );
    cycles("state A { on E => B } state B { on E raise E raise E => A }", "`on E` in `B`");
}

#[test]
fn a_replay_lets_when_arms_fire_again() {
    cycles(
        "state A { defer E, when x raise E raise F, on F => B } state B { on E => A }",
        "`when x` in `A`",
    );
}

#[test]
fn two_deferred_events_can_keep_each_other_going() {
    cycles(
        "state A { defer F, on E raise E => B } state B { defer E, on F raise F => A }",
        "`on F` in `B`",
    );
}

#[test]
fn each_cycle_is_reported() {
    let items = "events { E, F } state A { on E raise E, on F raise F }";
    reports(items, &["cycle", "cycle"]);
}

#[test]
fn the_limit_on_pending_events() {
    let items =
        |count| format!("events {{ E }} state A {{ on E, enter {} }}", "raise E ".repeat(count));
    reports(&items(64), &[]);
    reports(&items(65), &["more than 64"]);
}

#[test]
fn a_pop_may_find_nothing_paused() {
    cycles("state A { on F => push I } state I { on E raise E => pop }", "`pop` stays");
    holds("state A { on F => push I } state I { on E raise G => pop }", 1);
    holds(
        "state A { on H => push I } state I { on E raise F raise F => pop, on F raise G raise G }",
        4,
    );
}

#[test]
fn a_literal_value_meets_only_the_patterns_that_match_it() {
    let items = |pattern, value| {
        format!(
            "events {{ Set(to: T) }} state A {{ on Set({pattern}) raise Set({value}), on Set }}"
        )
    };
    for (pattern, value) in [
        ("true", "false"),
        ("1 | 2", "3"),
        ("1..=9", "0"),
        ("0..", "-1"),
        ("Some(n)", "None"),
        ("Err(_)", "Ok(1)"),
        ("\"a\"", "\"b\""),
    ] {
        reports(&items(pattern, value), &[]);
    }
    for (pattern, value) in [
        ("true", "true"),
        ("true", "!false"),
        ("16", "0x10"),
        ("1_0", "10"),
        ("1..=9", "9"),
        ("ONE", "1"),
        ("Some(1)", "Some(x)"),
        ("Some(1)", "Ok(1).ok()"),
        ("Some(1 | 2)", "Some(2)"),
        ("'a'", "'\\x61'"),
        ("'a'..='z'", "'b'"),
    ] {
        reports(&items(pattern, value), &["form a cycle"]);
    }
}

#[test]
fn a_loop_through_a_choice_ends_but_must_not_pile_up() {
    let items = "events { E } on E, state A { when x RAISE => A, when true => Z } final state Z";
    reports(&items.replace("RAISE", ""), &[]);
    reports(&items.replace("RAISE", "raise E"), &["a loop of choices"]);
    holds(
        "state Route { when x => Ask, when true => Z } state Ask { enter raise E, on E => Route } state Z",
        1,
    );
}

#[test]
fn a_replay_refills_the_budget_of_choices() {
    cycles(
        "state Route { when x raise E => Wait, when true => Z } state Z,
        state Wait { on E if y => Route, defer E }",
        "`when x` in `Route`",
    );
    reports("events { E } when x raise E, on E if y, defer E, state A", &["form a cycle"]);
}

#[test]
fn raised_events_have_room_among_the_deferred() {
    let room = |states: &str| {
        let program = crate::steps::lower(machine(&format!("{EVENTS} {states}")));
        let mut errors = Errors::default();
        let room = crate::check::check(&program, &mut errors).raised_and_deferred;
        (errors.count() == 0).then_some(room)
    };
    let states = |raises| {
        format!("state A {{ on F => B }} state B {{ enter {raises}, defer E, on G => A }}")
    };
    assert_eq!(room(&states("raise H")), Some(0));
    assert_eq!(room(&states("raise E")), Some(1));
    assert_eq!(room(&states("raise E raise E raise E")), Some(3));
    let piling = "state A { on F => B } state B { defer E, on G => A, on H raise E }";
    reports(&format!("{EVENTS} {piling}"), &["again and again before any is taken"]);
    assert!(room(&piling.replace("on H", "#[fsm(allow(overflow))] on H")).is_some());
    assert_eq!(room(&states("raise E").replace("on F", "on E if x, defer E, on F")), None);
}

#[test]
fn errors_that_keep_a_raised_event_waiting_can_pile_it_up() {
    let items = |taker: &str, raises: &str| {
        format!(
            "type Error = (); {EVENTS} state A {{ on F => B, {taker} }}
            state B {{ enter {raises}, defer E, on G if ask()? => A }}"
        )
    };
    let piles = &["ends each call before its turn"];
    reports(&items("on E, when ask()?", "raise E"), piles);
    reports(&items("on E, enter raise H, on H do { work()? }", "raise E"), piles);
    // An event whose own arm fails is used up.
    reports(&items("on E do { work()? }", "raise E"), &[]);
    reports(&items("on E, update(dt) { work()? }", "raise E"), &[]);
    reports(&items("on E do { work()? }", "raise E raise E"), &[piles[0]; 2]);
    let beside = |arm: &str| {
        format!(
            "type Error = (); events {{ E, F, G, H }} on H,
            parallel state P {{ state R {{ state X {{ {arm} }} }}
            state L {{ state A {{ on F => B, on E }} state B {{ enter raise E, defer E, on G => A }} }} }}"
        )
    };
    reports(&beside("when ask()?"), piles);
    reports(&beside("on H do { work()? }"), &[]);
}

#[test]
fn a_cycle_is_found_behind_an_arm_that_always_fires_first() {
    cycles(
        "state G { when true do {}, state A { when x raise E => B } state B { on E raise E } }",
        "`on E` in `B`",
    );
    holds("state G { when true do {}, state A { when x raise E raise E raise E } }", 3);
}

#[test]
fn a_choice_takes_events_only_if_its_budget_can_be_spent() {
    holds("state A { when true => Z, on E raise E } state Z", 1);
    cycles("state A { when x => A, when true => Z, on E raise E } state Z", "`on E` in `A`");
}
