//! `handle` on the catalogue's machines, which every library gets from the same graph.

use crate::race::{Contender, Effort, race};
use crate::row::{Figure, Row, STATIG, Target};
use anyhow::Result;
use graphs::{Entrant, Graph, Input, Kind, Runner, Workload};

// In a library crate the peers' trait methods would be exported, and so not inlined.
include!(concat!(env!("OUT_DIR"), "/entrants.rs"));

const UNIT: &str = "ns per event";
const LEVEL: Target = Target::WithinPercent(5.0);

pub fn tables(effort: Effort) -> Result<Vec<Row>> {
    let mut rows = of_kinds(&[Kind::Small, Kind::Large, Kind::FewActions], effort);
    let tcp = &graphs::catalogue()[0];
    let called = |input: Input| {
        let figures = measure(0, &tcp.graph, input, effort, |runner, count| {
            (0..count).for_each(|event| runner.step(event));
        });
        let work = format!("{}, an indirect call for each event", tcp.name);
        Row::new(work, UNIT, figures, &[Target::TimesPeers(1.0), LEVEL]).on(input.name())
    };
    rows.extend(Input::ALL.map(called));
    Ok(rows)
}

pub fn with_code(effort: Effort) -> Result<Vec<Row>> {
    Ok(of_kinds(&[Kind::AllActions, Kind::Nested], effort))
}

/// The first machine of each kind, for a build with no optimisation.
pub fn unoptimised(effort: Effort) -> Vec<Row> {
    let kinds = [Kind::Small, Kind::Large, Kind::AllActions, Kind::Nested];
    let catalogue = graphs::catalogue();
    let first = |kind| catalogue.iter().enumerate().find(|(_, it)| it.kind == kind);
    let rows = |(index, workload)| rows(index, workload, effort, |_| vec![Target::TimesPeers(1.0)]);
    kinds.into_iter().filter_map(first).flat_map(rows).collect()
}

fn of_kinds(kinds: &[Kind], effort: Effort) -> Vec<Row> {
    let catalogue = graphs::catalogue();
    let chosen = catalogue.iter().enumerate().filter(|(_, it)| kinds.contains(&it.kind));
    chosen
        .flat_map(|(index, it)| rows(index, it, effort, |input| targets(it.kind, input)))
        .collect()
}

fn rows(
    index: usize,
    workload: &Workload,
    effort: Effort,
    targets: impl Fn(Input) -> Vec<Target>,
) -> [Row; 3] {
    Input::ALL.map(|input| {
        let figures = measure(index, &workload.graph, input, effort, |runner, _| runner.run());
        Row::new(workload.name, UNIT, figures, &targets(input)).on(input.name())
    })
}

fn targets(kind: Kind, input: Input) -> Vec<Target> {
    match kind {
        Kind::AllActions => vec![LEVEL, Target::TimesPeers(0.95)],
        Kind::Nested => vec![LEVEL, Target::TimesPeers(1.0), Target::Times(2.0, STATIG)],
        _ if input == Input::Cycle => vec![Target::TimesPeers(1.0), LEVEL],
        Kind::Small => vec![Target::TimesPeers(4.0), LEVEL],
        Kind::Large => vec![Target::TimesPeers(3.0), LEVEL],
        Kind::FewActions => vec![Target::TimesPeers(2.0), LEVEL],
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
        runner.step(step);
        assert_eq!(runner.outcome(), expected, "{} after event {step}", entrant.library);
    }
}
