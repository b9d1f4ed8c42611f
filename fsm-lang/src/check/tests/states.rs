use super::{accepts, repeated, reports};

#[test]
fn only_the_outermost_unreachable_state_is_reported() {
    reports(
        "events { E } on E => A, state A, state G { state B, state C }",
        &["`G` is unreachable"],
    );
}

#[test]
fn a_first_child_is_unreachable_if_its_group_never_starts_there() {
    reports(
        "events { E } on E => C, initial C, state G { state B, state C }",
        &["`B` is unreachable"],
    );
}

#[test]
fn history_reaches_only_what_was_active_before() {
    let items =
        "events { E } state A { on E => history G } state G { on E => A, state B, state C }";
    reports(items, &["`C` is unreachable"]);
    reports(&items.replace("history G", "history G else C"), &["`B` is unreachable"]);
}

#[test]
fn shallow_history_enters_the_remembered_child_afresh() {
    let items = "events { E, F }
        state A { on E => Deep, on F => history G }
        state G { on E => A, state B, state C { state First, state Deep } }";
    accepts(items);
    reports(&items.replace("history", "deep history"), &["`First` is unreachable"]);
}

#[test]
fn an_arm_that_every_leaf_overrides_leads_nowhere() {
    let items = "events { E } on E => B, state A { on E => Z } state B, final state Z";
    reports(items, &["another arm always comes first"]);
    accepts(&items.replace("on E => Z", "on E if x => Z"));
}

#[test]
fn an_arm_applies_if_any_region_lets_the_event_pass() {
    let items =
        "events { E } parallel state P { on E => Z, state A { on E } state B {} } final state Z";
    accepts(items);
    reports(&items.replace("B {}", "B { on E }"), &["`Z` is unreachable"]);
}

#[test]
fn done_needs_a_final_state_in_every_region() {
    let items = "events { E } on E do {}
        parallel state P {
            done => Z,
            state L { state A { on E => F } final state F }
            state R { state B { on E => G } final state G }
        }
        final state Z";
    accepts(items);
    reports(&items.replace("on E => G", "on E"), &["`G` is unreachable", "`Z` is unreachable"]);
}

#[test]
fn in_needs_a_state_that_can_be_active_too() {
    let items = "events { E } parallel state P { state A { on E in C => Z } state R { state B { on E => C } state C } } final state Z";
    accepts(items);
    reports(&items.replace("on E => C", "on E"), &["`C` is unreachable", "`Z` is unreachable"]);
}

#[test]
fn what_a_waived_state_leads_to_is_in_use() {
    let items = "events { E } final state Z, #[fsm(allow(unreachable))] state A { on E => B } state B { on E => Z }";
    accepts(items);
    reports(&items.replace("on E => B", "on E"), &["`B` is unreachable"]);
}

#[test]
fn dead_ends() {
    let with = |body: &str| format!("events {{ E }} state A {{ on E => B }} state B {{ {body} }}");
    for body in ["", "enter {}", "defer E", "after 1s if x => A", "done => A, state C"] {
        let items =
            with(body).replace("state C", "state C, #[fsm(allow(unreachable))] final state F");
        reports(&items, &["is a dead end"]);
    }
    for body in [
        "update(_) {}",
        "after 1s => A",
        "every 1s if x => A",
        "when x => A",
        "on E",
        "final state F",
    ] {
        accepts(&with(body));
    }
    accepts("#[fsm(allow(dead_end))] state A");
}

#[test]
fn a_region_may_rest_while_another_cannot() {
    let items = "events { E } parallel state P { state A, state R { state B { on E => C } state C { on E => B } } }";
    accepts(items);
    reports(&items.replace("on E => B", ""), &["`A` is a dead end", "`C` is a dead end"]);
}

#[test]
fn unused_events() {
    reports("events { E, F } state A { on E }", &["`F`, so it would always be refused"]);
    reports("events { E, F } state A { on E, defer F }", &["`F`, so it would stay deferred"]);
    accepts("events { E, F } state A { on _ }");
    accepts("events { E, #[fsm(allow(unused_event))] F } state A { on E }");
}

#[test]
fn only_after_shows_the_shortest_way_around() {
    let items = "events { E, F } require Z only after Gate,
        state A { on E => Gate, on F => B }
        state B { on E => C, on F => Z }
        state C { on E => Z }
        state Gate { on E => Z }
        final state Z";
    reports(items, &["start -> A -(on F)-> B -(on F)-> Z"]);
    accepts(&items.replace("on F => B", "").replace("Gate { on E => Z", "Gate { on E => B"));
}

#[test]
fn a_group_is_passed_before_its_children() {
    accepts("events { E } on E, require A only after G, state G { state A }");
    reports("events { E } on E, require G only after A, state G { state A }", &["start -> G"]);
}

#[test]
fn pop_and_history_open_no_way_around() {
    accepts(
        "events { E, F } require B only after Gate,
        state G { on F => push I, state A { on E => Gate } state Gate { on E => B } state B }
        state I { on E => pop, on F => history G }",
    );
}

#[test]
fn in_ties_regions_together() {
    let items = "events { E, F } require Open only after Known,
        parallel state P {
            state L { state Guest { on E => Known } state Known }
            state R { state Shut { on F in Known => Open } state Open { on F => Shut } }
        }";
    accepts(items);
    reports(&items.replace("in Known", ""), &["start -> Shut -(on F)-> Open"]);
}

#[test]
fn always_reachable_exempts_final_states() {
    let items = "events { E, F } require A always reachable,
        state A { on E => B, on F => Z } state B { on E => A } final state Z";
    accepts(items);
    reports(&items.replace("on E => A", "on E => Z"), &["start -> A -(on E)-> B"]);
}

#[test]
fn pop_leads_back_and_nowhere_else() {
    let items = "events { E, F } require A always reachable,
        state A { on E => B, on F => push I }
        state B { on F => push I, on E => A }
        state I { on E => pop, on F => push J }
        state J { on E => pop }";
    accepts(items);
    reports(&items.replace("on E => A", ""), &["from `B`"]);
    reports(&items.replace("J { on E => pop", "J { on E"), &["from `J`"]);
}

#[test]
fn history_leads_back_and_nowhere_else() {
    let items = "events { E, F } require A always reachable,
        state G { on F => Out, state A { on E => B } state B { on E => A } }
        state Out { on F => history G }";
    accepts(items);
    reports(&items.replace("on E => A", ""), &["is not always reachable"]);
}

#[test]
fn one_region_can_lead_out_for_all_but_done_needs_each() {
    let items = "events { E, F } require A always reachable,
        state A { on E => P }
        parallel state P {
            done => A,
            state L { state B { on E => G } final state G }
            state R { state C { on E => H, on F => Trap } state Trap { on F => C } final state H }
        }";
    accepts(items);
    let trapped = items.replace("on F => C", "on F");
    reports(&trapped, &["from `Trap`"]);
    accepts(&trapped.replace("state L {", "state L { after 1s => A,"));
}

#[test]
fn the_longest_chain_needs_no_deep_stack() {
    let chain = repeated(4094, |n| format!("state S{n} {{ on E => S{} }}", n + 1));
    let rules = "require S4094 only after Gate, require S0 always reachable,";
    let items =
        format!("events {{ E }} {rules} {chain} state S4094 {{ on E => Gate }} final state Gate");
    reports(&items, &["[4062 more steps]", "from `S1`"]);
}

#[test]
fn the_limit_on_pairs() {
    let events = repeated(256, |n| format!("E{n},"));
    let states = |count| repeated(count, |n| format!("#[fsm(allow(unreachable))] state S{n}, "));
    accepts(&format!(
        "events {{ {events} }} on _, {} #[fsm(allow(unreachable))] final state Z",
        states(256)
    ));
    reports(&format!("events {{ {events} }} on _, {}", states(257)), &["65792 pairs"]);
}

#[test]
fn an_arm_that_cannot_apply_does_not_save_a_dead_end() {
    for (states, obstacle) in [
        ("on E => push B, state A, state B", "passed over"),
        ("state A { after 1s => push I } state I { on E => pop }", "fired already"),
        ("on E => B, state A, state B { defer E }", "is deferred"),
        (
            "parallel state P { state L { on E in A } state R { state A { after 1s => F } final state F } }",
            "`A` may never be active again",
        ),
    ] {
        reports(&format!("events {{ E }} {states}"), &[obstacle]);
    }
    accepts("state A { after 1s do {} }");
}

#[test]
fn done_sees_into_nested_regions() {
    accepts(
        "events { E } parallel state P { done => Z, final state F,
            parallel state Q { final state G, state R { state A { on E => H } final state H } } }
        final state Z",
    );
}
