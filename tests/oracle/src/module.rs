//! Seed -> the source of its test module.

use crate::chart::{Chart, Kind, ROOT, StateId};
use crate::declare::{declare, join};
use crate::generate::generate;

pub fn module(seed: u64) -> String {
    let chart = generate(seed);
    let (machine, twin) = (declare(&chart, false), declare(&chart, true));
    let has_timers = chart.arms().any(|arm| arm.trigger.time().is_some());
    let methods = format!(
        "[{}] [{}] [{}]",
        if chart.has_update() { "update" } else { "" },
        if has_timers { "next_deadline" } else { "" },
        events(&chart),
    );
    let calls = typestate_calls(&chart);
    format!(
        r#"
use crate::subject::prelude::*;

fsm_core::state_machine! {{
{machine}
}}

fsm_core::state_machine! {{
{twin}
}}

subject!(M, MEvent, MState, identity, {methods});
subject!(Twin, TwinEvent, TwinState, block_on, {methods});

impl Typestate for M {{
    type Id = MState;

    fn start_typed(w: &mut World) -> Self {{
        Started::machine(M::start(w))
    }}

    fn call_method(self, event: Event, w: &mut World) -> (Self, Answer) {{
        match (self, event.kind) {{
{calls}
            (machine, _) => (machine, Answer::Refused(event.to_string())),
        }}
    }}
}}

#[test]
fn follows_the_step_rules() {{
    crate::compare::compare::<M, Twin>({seed});
}}
"#
    )
}

fn events(chart: &Chart) -> String {
    let event = |(kind, &has_payload): (usize, &bool)| {
        format!("{kind} => E{kind}{}", if has_payload { "(unwrap)" } else { "" })
    };
    join(chart.has_payload.iter().enumerate().map(event), ", ")
}

/// One `match` arm for each method that a leaf's struct must have.
fn typestate_calls(chart: &Chart) -> String {
    let mut calls = Vec::new();
    for leaf in leaves(chart, ROOT).into_iter().filter(|&leaf| !chart.is_top_level_final(leaf)) {
        for kind in 0..chart.has_payload.len() {
            let mut arms = chart.arms().filter(|arm| {
                arm.trigger.handles(kind)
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

fn leaves(chart: &Chart, state: StateId) -> Vec<StateId> {
    if chart[state].kind == Kind::Parallel || chart[state].children.is_empty() {
        return vec![state];
    }
    chart[state].children.iter().flat_map(|&child| leaves(chart, child)).collect()
}
