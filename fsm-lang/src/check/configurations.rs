//! What the search finds, by name, for a test to hold against a running machine.

use super::inquiry::{Inquiry, QUICK};
use super::search::{Edge, Graph, Regions, SearchNode, Slice, Stimulus, Subject};
use crate::errors::Errors;
use crate::model::StateId;
use crate::program::Program;
use std::collections::BTreeSet;

/// Where a machine that was started can be, seen in some of its regions.
pub struct Configurations {
    /// The states of those regions.
    pub followed: BTreeSet<String>,
    /// The first stands for the moment before the start.
    pub found: Vec<Configuration>,
}

pub struct Configuration {
    /// `None` in the middle of a settling.
    pub active: Option<BTreeSet<String>>,
    /// The positions of those that can follow, each with the caller's event if it takes one.
    pub next: Vec<(Option<String>, usize)>,
}

/// Those of each group of regions that was searched apart, and to its end.
pub fn configurations(program: &Program) -> Vec<Configurations> {
    let (machine, subject) = (&program.machine, &Subject::new(program));
    let mut inquiry = Inquiry { subject, regions: Regions::new(subject), can_tire: false };
    inquiry.can_tire = super::cycles::check(&inquiry, &mut Errors::default());
    let slices = inquiry.regions.slices(machine.state_ids());
    let graphs = inquiry
        .search_each(&slices, QUICK, &mut |_, search| search.run_from(&[], &mut |_| Some(true)));
    let names = |states: Vec<StateId>| {
        states.into_iter().filter(|&it| it != StateId::ROOT).map(|it| machine.name_of(it)).collect()
    };
    let step = |edge: &Edge| match edge.stimulus {
        Stimulus::Event(event) => (Some(machine.event_name(event)), edge.to),
        _ => (None, edge.to),
    };
    let configuration = |(position, node): (usize, &SearchNode)| Configuration {
        active: (position > 0 && !node.config.is_settling)
            .then(|| names(node.config.active(machine))),
        next: node.edges.iter().map(step).collect(),
    };
    let describe = |(slice, graph): (&Slice, &Graph)| Configurations {
        followed: names(machine.state_ids().filter(|&it| slice.follows(it)).collect()),
        found: graph.nodes.iter().enumerate().map(configuration).collect(),
    };
    slices.iter().zip(&graphs).filter(|(_, graph)| graph.is_complete).map(describe).collect()
}
