use super::{accepts, repeated, reports};

fn with_arms(arms: &str) -> String {
    format!(
        "events {{ E(n: u8), F }} on _, when x => B, when y => A2, when z => push I,
        state A {{ {arms}, state A1, state A2 }}
        state B,
        state I {{ on F => pop }}"
    )
}

#[test]
fn shadowed_arms() {
    for arms in [
        "on F => B, on F",
        "on E(n), on E(1)",
        "on E(1), on E(1) if x",
        "on _, on F",
        "on _, on _",
        "on _, defer F",
        "defer F, on F",
        "on F => push I, on F",
        "when true => B, when x",
        "when true => A2, when x => A1",
        "after 1s => B, after 2s",
        "every 2s, after 1s => A",
        "after 1s => B, after 1s",
    ] {
        reports(&with_arms(arms), &["never applies", "this arm shadows"]);
    }
    reports(&with_arms("on E, on F, on E | F"), &["never applies", "shadows", "shadows"]);
}

#[test]
fn arms_that_can_fire() {
    for arms in [
        "on F if x => B, on F",
        "on F if x, on F if x",
        "on E(1), on E(2), on E(MAX), on E",
        "on E, on E | F",
        "on E, on F, on _",
        "defer F, on F if x",
        "on F => B, #[fsm(allow(shadowed))] on F",
        "when true => A2, when x => B",
        "after 1s, after 2s",
        "after 1s if x => B, after 2s",
        "after 1s => A2, after 2s",
        "after 1s => push I, after 2s",
        "after 1s => match x { 0 => B, _ => stay }, after 2s",
        "after 0s => B, after 1ms",
        "after 1s => B, after wait()",
        "every 1s, after 1s => B",
    ] {
        accepts(&with_arms(arms));
    }
}

#[test]
fn a_push_gives_way_while_its_interrupt_is_active() {
    accepts(
        "events { E } on E => push I, on E => Z, state A, state I { after 1s => pop } final state Z",
    );
}

#[test]
fn a_shadowed_arm_is_one_mistake_and_either_side_can_waive_it() {
    let items = "events { E } state A { on E => A, on E => Z } final state Z";
    reports(items, &["never applies", "shadows"]);
    accepts(&items.replace("on E => A", "#[fsm(allow(shadowed))] on E => A"));
    let waived = items.replace("on E => Z", "#[fsm(allow(shadowed))] on E => Z");
    accepts(&waived);
    reports(&format!("require Z always reachable, {waived}"), &["not always reachable"]);
}

#[test]
fn unconditional_cycles() {
    for (items, cycle) in [
        ("state A { when true => A }", "A -(when true)-> A"),
        (
            "state A { when true => G } state G { state B { when (true) => A } }",
            "A -(when true)-> B -(when (true))-> A",
        ),
        ("state G { done => G, final state F }", "G -(done)-> G"),
        (
            "state G { done => G, state A { when true => F } final state F }",
            "G -(done)-> A -(when true)-> G",
        ),
        (
            "parallel state P { done => P, final state F, state R { final state G } }",
            "P -(done)-> P",
        ),
        ("state A { when true => push I } state I { when true => pop }", "A -(when true)-> I"),
    ] {
        reports(items, &[cycle]);
    }
    accepts("state A { every 1s => push G } state G { when true => pop, state B }");
    accepts("state G { done => Last, final state First, final state Last }");
    accepts("state A { when x => B } state B { when true => A }");
    accepts("state A { when x => Z, when true => A } final state Z");
    reports("when x => Z, state A { when true => A } final state Z", &["form a cycle"]);
    reports("state G { when true => G, state A }", &["form a cycle"]);
    accepts("state A { when true => match x { 0 => A, _ => Z } } final state Z");
    accepts("state G { when true => B, state A, state B }");
    accepts("events { E } state G { done => G, state A { on E => F } final state F }");
    let ring = repeated(4096, |n| format!("state S{n} {{ when true => S{} }}", (n + 1) % 4096));
    reports(&ring, &["more steps"]);
}

#[test]
fn let_guards_and_joint_steps() {
    let items = "events { E, F } parallel state P { HERE state A { on E GUARD } state B { on F } }";
    let with = |here, there| items.replace("HERE", here).replace("GUARD", there);
    reports(&with("", "if x && let Some(y) = z"), &["inside `parallel state P`"]);
    reports(&with("on E if let Some(y) = z,", "if x"), &["`E` can take several arms"]);
    accepts(&with("", "if matches!(z, Some(_)) && { let y = z; y }"));
    accepts(&with("", "if if let Some(y) = z { y } else { false }"));
    accepts(&with("on G if let Some(y) = z,", ", when let Some(y) = z").replace("E, F", "E, F, G"));
}
