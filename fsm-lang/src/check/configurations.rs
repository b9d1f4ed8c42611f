//! What the search finds, by name, for a test to hold against a running machine.

use super::inquiry::{Inquiry, THOROUGH};
use super::search::{Graph, Regions, Slice, Subject};
use crate::errors::Errors;
use crate::model::StateId;
use crate::program::Program;
use std::collections::BTreeSet;

/// The ways in which a machine that was started can rest, seen in some of its regions.
pub struct Configurations {
    /// The states of those regions.
    pub followed: BTreeSet<String>,
    /// Each set of them that can be active.
    pub found: BTreeSet<BTreeSet<String>>,
}

/// Those of each group of regions that was searched apart, and to its end.
pub fn configurations(program: &Program) -> Vec<Configurations> {
    let (machine, subject) = (&program.machine, &Subject::new(program));
    let mut inquiry = Inquiry { subject, regions: Regions::new(subject), can_tire: false };
    inquiry.can_tire = super::cycles::check(&inquiry, &mut Errors::default());
    let slices = inquiry.regions.slices(machine.state_ids());
    let graphs = inquiry
        .search_each(&slices, THOROUGH, &mut |_, search| search.run_from(&[], &mut |_| Some(true)));
    let names = |states: Vec<StateId>| {
        states.into_iter().filter(|&it| it != StateId::ROOT).map(|it| machine.name_of(it)).collect()
    };
    let describe = |(slice, graph): (&Slice, &Graph)| {
        let resting = graph.nodes[1..].iter().filter(|node| !node.config.is_settling);
        Configurations {
            followed: names(machine.state_ids().filter(|&it| slice.follows(it)).collect()),
            found: resting.map(|node| names(node.config.active(machine))).collect(),
        }
    };
    slices.iter().zip(&graphs).filter(|(_, graph)| graph.is_complete).map(describe).collect()
}
