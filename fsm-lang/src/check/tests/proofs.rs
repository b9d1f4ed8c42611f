//! A `require` holds of the machine as it runs, and not of its arms as they are written.

use super::{accepts, repeated, reports};

#[track_caller]
fn strands(states: &str) {
    let items = format!(
        "#[fsm(allow(unused_event))] events {{ E, F, G }} require Goal always reachable, {states}"
    );
    reports(&items, &["`Goal` is not always reachable"]);
}

#[track_caller]
fn arrives(states: &str) {
    accepts(&format!(
        "#[fsm(allow(unused_event))] events {{ E, F, G }} require Goal always reachable, {states}"
    ));
}

#[test]
fn a_region_that_an_arm_waits_for_can_move_on() {
    let states = "parallel state P {
        state L { state Goal { on E => Out } state Out { on F in Up => Goal } }
        state R { state Up { on G => Down } state Down { on G } } }";
    strands(states);
    arrives(&states.replace("Down { on G", "Down { on G => Up"));
}

#[test]
fn an_arm_that_always_loses_is_no_way() {
    strands("parallel state P { state L { on E => P } state R { on E => Goal } } final state Goal");
    strands("state A { when true => B, on E => Goal } state B { on F => A } final state Goal");
    strands(
        "state A { enter raise F, on F => B, on E => Goal } state B { on G => A } final state Goal",
    );
    strands(
        "state A { enter raise E, defer E, on F => B } state B { on E => A, on G => Goal }
        final state Goal",
    );
}

#[test]
fn timers_and_tasks_are_spent() {
    let states = "state A { after 1s => push I, on G } state I { on E => pop, on F => Goal } final state Goal";
    strands(states);
    arrives(&states.replace("after", "every"));
    strands("state A { after 1s if x => Goal, on G } final state Goal");
}

#[test]
fn literal_lengths_decide_a_race() {
    let race = |outer: &str, inner: &str| {
        format!("state Out {{ after {outer} => Out, {inner} }} final state Goal")
    };
    let chain = "state A { after 2s => B } state B { after 2s => Goal, on E }";
    strands(&race("3s", chain));
    // The inner timer wins a tie.
    arrives(&race("4s", chain));
    arrives(&race("wait()", chain));
    strands(&race("1s", "state A { after 2s => Goal, on E => A }"));
    let paused = race("1s", "state A { after 2s => Goal }");
    strands(&format!("{paused}, on E => push I, state I {{ on F => pop }}"));
    strands(
        "parallel state P { state L { after 1s => P } state R { after 2s => Goal } } final state Goal",
    );
    strands(
        "state Out { after 5s => Goal, state A { after 1s => B } state B { after 1s => Out } } final state Goal",
    );
}

#[test]
fn timers_on_one_field_or_of_zero_length_fire_in_turn() {
    for timer in ["after t", "every t", "after 0s"] {
        let states = |body: &str| {
            let body = body.replace("TIMER", timer);
            format!("state A {{ t: Duration = wait(), {body} }} final state Goal")
        };
        let own = |arms| states(&format!("#[fsm(allow(shadowed))] {arms}"));
        strands(&own("TIMER => A, TIMER => Goal"));
        arrives(&own("TIMER => Goal, TIMER => A"));
        arrives(&own("TIMER if x => A, TIMER => Goal"));
        strands(&states("TIMER => Goal, state In { TIMER => A }"));
        arrives(&states("TIMER => Goal, state In { TIMER => In }"));
        arrives(&states("TIMER => Goal, state In { TIMER => A, on E => Other } state Other"));
    }
}

#[test]
fn a_short_period_inside_a_long_one_is_not_counted_out() {
    let blink = "state On { after 1ms => Off } state Off { after 1ms => On }";
    arrives(&format!("state Goal {{ on E => Out }} state Out {{ after 1h => Goal, {blink} }}"));
    strands(&format!(
        "state Out {{ after 1h => Out, state In {{ after 2h => Goal, {blink} }} }} final state Goal"
    ));
}

#[test]
fn a_corpse_need_not_come_back() {
    let dying = |body: &str| {
        format!("state Goal {{ on E => Dying }} state Dying {{ {body} }} final state Gone")
    };
    arrives(&dying("after 2s => Gone"));
    arrives(&dying("every 1s do {} state A { after 1s => B } state B { when true => Gone }"));
    strands(&dying("on F => Gone"));
    strands(&dying("every 1s if x => Gone"));
    strands(&dying("every 1s => match x { 0 => Gone, _ => stay }"));
    arrives(&dying(
        "state A { after 1s => match x { 0 => Gone, _ => B } } state B { after 1s => Gone }",
    ));
}

#[test]
fn regions_are_entered_as_written() {
    let items = "events { E, F } require A only after B, state S { on E => P }
        parallel state P { on F => S, state L { initial history L, state A } state R { state B } }";
    reports(items, &["start -> S -(on E)-> A"]);
    accepts(&items.replace("A only after B", "B only after A"));
}

#[test]
fn regions_that_move_on_one_event_keep_in_step() {
    accepts(
        "events { E } require Open only after Known, parallel state P { on _,
            state L { state Guest { on E => Known } state Known }
            state R { state Shut { on E => Ajar } state Ajar { on E => Open } state Open } }",
    );
}

#[test]
fn a_waived_state_is_a_start_only_if_nothing_enters_it() {
    let items = "events { E } require Open only after Gate,
        state A { on E => Gate } state Gate { on E => Open } #[fsm(allow(unreachable))] state Open { on E => A }";
    accepts(items);
    let imported = "#[fsm(allow(unreachable))] state Old { on E => Open }";
    reports(&format!("{items} {imported}"), &["a second start -> Old -(on E)-> Open"]);
}

#[test]
fn the_fallback_of_a_move_is_not_passed_on_the_way() {
    reports(
        "events { E } require B only after Off, on E,
        state A { x: u8, on E => move B { y: x } else Off } state B { y: u8 } state Off",
        &["without passing `Off`"],
    );
}

#[test]
fn an_error_can_leave_the_machine_in_a_choice() {
    let items = "events { E } require Open only after Gate,
        state Route { when ask()? => Gate, when true => Gate, on E => Open }
        state Gate { on E => Open } final state Open";
    accepts(&items.replace('?', ""));
    reports(&format!("type Error = (); {items}"), &["cut short"]);
}

#[test]
fn so_can_a_loop_that_spends_the_budget() {
    reports(
        "events { E } require Open only after Gate,
        state Loop { when x => Loop, when true => Gate, on E => Open }
        state Gate { on E => Open } final state Open",
        &["cut short"],
    );
}

fn twenty_regions(rest: &str, body: impl Fn(usize) -> String) -> String {
    let events = repeated(20, |n| format!("E{n},"));
    let regions = repeated(20, |n| format!("state R{n} {{ {} }}", body(n)));
    format!(
        "#[fsm(allow(unused_event))] events {{ Go, {events} }}
        state Home {{ on Go => P }} parallel state P {{ {rest} {regions} }}"
    )
}

#[test]
fn regions_that_do_not_interact_are_searched_apart() {
    let ring = |n| {
        format!(
            "state A{n} {{ on E{n} => B{n}, on Go if x => B{n} }} state B{n} {{ when y => C{n} }}
            state C{n} {{ after 1s => A{n} }}"
        )
    };
    let items = twenty_regions("", ring);
    accepts(&format!("require A7 always reachable, require C3 only after B3, {items}"));
    reports(&items.replace("=> C11", "=> A11"), &["`C11` is unreachable"]);
    reports(&format!("require C3 only after B4, {items}"), &["without passing"]);
}

#[test]
fn so_are_regions_that_only_a_done_waits_for() {
    let job = |n| {
        format!(
            "state A{n} {{ on E{n} => B{n} }} state B{n} {{ on E{n} if x => F{n}, after 1s => A{n} }} final state F{n}"
        )
    };
    let items = format!("require Home always reachable, {}", twenty_regions("done => Home,", job));
    accepts(&items);
    let trap = items.replace("after 1s => A13 }", "after 1s => Trap } state Trap { on E13 }");
    reports(&trap, &["from `Trap`"]);
}

#[test]
fn so_are_regions_that_raise_and_defer_for_themselves() {
    accepts(&twenty_regions("", |n| {
        format!(
            "state A{n} {{ on E{n} => B{n} }} state B{n} {{ enter raise E{n}, on E{n} => C{n} }}
            state C{n} {{ when x => A{n}, when true => D{n} }} state D{n} {{ after 1s => A{n} }}"
        )
    }));
    accepts(&twenty_regions("", |n| {
        format!(
            "state A{n} {{ on E{n}, after 1s raise E{n} => B{n} }}
            state B{n} {{ defer E{n}, after 1s => A{n} }}"
        )
    }));
}

#[test]
fn past_the_budget_only_a_require_is_refused() {
    let pair = |n| {
        format!(
            "state A{n} {{ on Go if x => B{n} }} state B{n} {{ on Go in A{} if x => A{n} }}",
            (n + 1) % 20
        )
    };
    let items = twenty_regions("", pair);
    accepts(&items);
    reports(&format!("{items} state Lost {{ on Go }}"), &["`Lost` is unreachable"]);
    reports(&items.replace("state B7 {", "state B7 { when true => B7,"), &["form a cycle"]);
    let both = "require A0 always reachable, require A1 always reachable,";
    reports(&format!("{both} {items}"), &["cannot be proved"]);
}
