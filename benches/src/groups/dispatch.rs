//! `handle` on the catalogue's machines, which every library gets from the same graph.

use crate::race::{Contender, Effort, race};
use crate::row::{Figure, Row, STATIG, Target};
use anyhow::Result;
use graphs::{Entrant, Graph, Input, Kind, Runner};

// In a library crate the peers' trait methods would be exported, and so not inlined.
include!(concat!(env!("OUT_DIR"), "/entrants.rs"));

pub fn run(kind: Kind, effort: Effort) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (index, workload) in graphs::catalogue().iter().enumerate() {
        for input in Input::ALL.into_iter().filter(|_| workload.kind == kind) {
            let figures = measure(index, &workload.graph, input, effort, |runner, count| {
                runner.run(0..count);
            });
            let work = format!("{}, {}", workload.name, input.name());
            rows.push(Row::new(work, "ns per event", figures, &targets(kind, input)));
        }
    }
    Ok(rows)
}

/// The first machine again, with its state loaded and stored by a call for each event.
pub fn run_calls(effort: Effort) -> Result<Vec<Row>> {
    let workload = &graphs::catalogue()[0];
    let row = |input: Input| {
        let figures = measure(0, &workload.graph, input, effort, |runner, count| {
            (0..count).for_each(|event| runner.run(event..event + 1));
        });
        let work = format!("{}, {}", workload.name, input.name());
        Row::new(work, "ns per event", figures, &[Target::TimesPeers(1.0)])
    };
    Ok(Input::ALL.map(row).into())
}

fn targets(kind: Kind, input: Input) -> Vec<Target> {
    match kind {
        Kind::AllActions => vec![Target::WithinPercent(5.0)],
        Kind::Nested => {
            vec![Target::TimesPeers(2.0), Target::Times(2.0, STATIG), Target::WithinPercent(10.0)]
        }
        _ if input == Input::Cycle => vec![Target::TimesPeers(1.0)],
        Kind::Small => vec![Target::TimesPeers(4.0)],
        Kind::Large => vec![Target::TimesPeers(3.0)],
        Kind::FewActions => vec![Target::TimesPeers(2.0)],
    }
}

fn measure(
    workload: usize,
    graph: &Graph,
    input: Input,
    effort: Effort,
    play: fn(&mut dyn Runner, usize),
) -> Vec<Figure> {
    let events = input.events(graph, effort.events());
    let contender = |entrant: Entrant| {
        check(&entrant, graph, &events[..1000]);
        let count = events.len();
        Contender::new(
            entrant.library,
            (entrant.load)(&events),
            move |runner| play(&mut **runner, count),
            |runner| runner.outcome(),
        )
    };
    let entrants = entrants(workload).into_iter();
    race(effort.rounds(), events.len(), entrants.map(contender).collect())
}

/// Machines that went different ways can meet again, so ending alike is not proof enough.
fn check(entrant: &Entrant, graph: &Graph, events: &[usize]) {
    let mut runner = (entrant.load)(events);
    for (step, expected) in graph.trace(events).into_iter().enumerate() {
        runner.run(step..step + 1);
        assert_eq!(runner.outcome(), expected, "{} after event {step}", entrant.library);
    }
}
