//! Seed -> the source of its test module.

use crate::bytes::Lexer;
use crate::chart::{Chart, ROOT};
use crate::declare::{declare, join};
use crate::generate::generate;
use crate::split::split;

pub fn module(seed: u64, draw: u64, is_split: bool) -> String {
    let chart = generate(seed, draw);
    let calls = |is_async| {
        let declarations = match is_split {
            false => vec![declare(&chart, is_async)],
            true if seed.is_multiple_of(2) => vec![split(&chart, is_async).join("\n\n")],
            true => split(&chart, is_async),
        };
        join(declarations.iter().map(|it| format!("fsm_core::state_machine! {{\n{it}\n}}")), "\n\n")
    };
    let has_timers = chart.arms().any(|arm| arm.trigger.time().is_some());
    let timing =
        format!("{} {}", if_any(chart.has_update(), "update"), if_any(has_timers, "next_deadline"));
    let methods = format!(
        "{timing} {} {} {} [{}] [{}]",
        if_any(chart.defers(), "take_deferred"),
        if_any(chart.is_saved, "load reload"),
        if_any(chart.has_can, "can"),
        events(&chart),
        builders(&chart),
    );
    let mut players =
        vec![r#"player::<M>("dispatcher")"#, r#"player::<Typed<M>>("typestate API")"#];
    let mut items = vec![
        calls(false),
        format!("subject!(M, MEvent, MState, identity, [Never, Panics], {methods});"),
        typestate(&chart),
    ];
    // A twin doubles the time to compile.
    if seed % 5 < 2 {
        items.push(calls(true));
        items.push(format!(
            "subject!(Twin, TwinEvent, TwinState, block_on, [Never, Panics, Hangs], {methods});"
        ));
        players.push(r#"player::<Twin>("async twin")"#);
    }
    if chart.has_crowd {
        items.push(format!("crowd!({timing});"));
        players.push(r#"player::<Member<MCrowd>>("member of a crowd")"#);
    }
    if chart.can_retry_unseen() {
        let call = format!("compare_with_retries::<M>({seed}, {draw});");
        items.push(format!("#[test]\nfn retries_fire_the_same_timers() {{\n    {call}\n}}"));
    }
    items.push(lexer(seed));
    let (items, players) = (items.join("\n\n"), players.join(", "));
    format!(
        r#"
use crate::prelude::*;

{items}

#[test]
fn follows_the_step_rules() {{
    compare({seed}, {draw}, &[{players}]);
}}

#[test]
fn stays_within_what_is_proved() {{
    check_proofs::<M>({seed}, {draw});
}}
"#
    )
}

fn lexer(seed: u64) -> String {
    format!(
        r#"#[allow(unreachable_patterns, overlapping_range_endpoints, non_contiguous_range_endpoints)]
#[allow(clippy::manual_range_patterns, clippy::match_overlapping_arm, clippy::almost_complete_range)]
mod lexer {{
fsm_core::state_machine! {{
{}
}}

#[test]
fn bytes_go_to_the_first_arm_that_matches() {{
    let mut machine = Bytes::new(&mut Vec::new());
    crate::compare::compare_bytes({seed}, |byte, log| {{
        machine.handle(BytesEvent::Byte(byte), log).ok().map(|()| machine.state().to_string())
    }});
}}
}}"#,
        Lexer::new(seed).declaration()
    )
}

/// An optional argument of `subject!` or `crowd!`.
fn if_any(is_present: bool, names: &str) -> String {
    format!("[{}]", if is_present { names } else { "" })
}

fn events(chart: &Chart) -> String {
    let event = |(kind, &has_payload): (usize, &bool)| {
        format!("{kind} => E{kind}{}", if has_payload { "(unwrap)" } else { "" })
    };
    join(chart.has_payload.iter().enumerate().map(event), ", ")
}

fn builders(chart: &Chart) -> String {
    join(chart.leaves(ROOT).iter().map(|leaf| format!("{leaf} => in_s{leaf}")), ", ")
}

fn typestate(chart: &Chart) -> String {
    let calls = typestate_calls(chart);
    // With no method to call, the hook is told nothing.
    let refusal = r#"w.step("Refused", Some(machine.state()), format!("E{kind}"), None);"#;
    let (kind, refusal) = if chart.is_traced { ("kind", refusal) } else { ("_", "") };
    format!(
        r#"impl Typestate for M {{
    type Id = MState;

    fn start_typed(w: &mut World) -> Self {{
        Started::started(M::start(w))
    }}

    fn call_method(self, event: Event, w: &mut World) -> (Self, Answer) {{
        match (self, event.kind) {{
{calls}
            (machine, {kind}) => {{ {refusal} (machine, Answer::Refused(event.to_string())) }}
        }}
    }}
}}"#
    )
}

/// One `match` arm for each method that a leaf's struct must have.
fn typestate_calls(chart: &Chart) -> String {
    let mut calls = Vec::new();
    for leaf in chart.leaves(ROOT).into_iter().filter(|&leaf| !chart.is_top_level_final(leaf)) {
        for kind in 0..chart.has_payload.len() {
            let mut arms = chart.arms().filter(|arm| {
                arm.trigger.handles(kind)
                    && chart.applies_at(arm, leaf)
                    && !chart.pushed_by(arm).is_some_and(|pushed| chart.contains(pushed, leaf))
            });
            if arms.any(|arm| chart.contains(arm.source, leaf) || chart.contains(leaf, arm.source))
            {
                calls.push(format!(
                    "            (M::S{leaf}(state), {kind}) => MS{leaf}::e{kind}.send(state, event, w),"
                ));
            }
        }
    }
    calls.join("\n")
}
