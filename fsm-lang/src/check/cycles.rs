//! Loops of choices: those that no guard ends, and those that the budget of a settling may have to.

use super::inquiry::{Inquiry, QUICK};
use super::paths::cycles;
use super::search::{Edge, Graph, Stimulus, is_forced};
use crate::errors::Errors;
use crate::lists::sorted_set;
use crate::model::{ArmId, Machine, Trigger};
use std::collections::BTreeSet;

/// The transitions that the choices of one settling can make.
const MOST_CHOICES: usize = 1_000;

/// Returns whether the choices of a settling may spend their budget.
pub fn check(inquiry: &Inquiry, errors: &mut Errors) -> bool {
    let machine = inquiry.subject.machine;
    let forced = || machine.arms.iter().filter(|arm| is_forced(arm));
    let states = sorted_set(forced().map(|arm| arm.state).collect());
    // A `when` with `in`, or of a group, fires once in a settling, so its loop goes on in the next `update`.
    let updates =
        forced().any(|arm| matches!(arm.trigger, Trigger::When) && !machine.is_choice(arm));
    let slices = inquiry.regions.slices(states.iter().copied());
    let graphs = inquiry.search_each(&slices, QUICK, &mut |slice, search| {
        let own: Vec<_> = states.iter().copied().filter(|&it| slice.follows(it)).collect();
        search.run_settlings(&own, updates);
    });
    report_forced(machine, &graphs, errors);

    let chooses = |edge: &Edge| edge.record.has_chosen;
    let loops =
        |graph: &Graph| !cycles(graph, &|it| it.stimulus == Stimulus::Round, &chooses).is_empty();
    let edges = graphs.iter().flat_map(Graph::edges);
    edges.filter(|(_, edge)| chooses(edge)).count() >= MOST_CHOICES
        || graphs.iter().any(|graph| !graph.is_complete || loops(graph))
}

fn report_forced(machine: &Machine, graphs: &[Graph], errors: &mut Errors) {
    // An arm of a group that leads inside it is no part of a loop unless it is tried on every visit.
    let forced = |edge: &Edge| {
        let (&[id], record) = (&edge.record.taken[..], &edge.record) else { return None };
        let arm = &machine[id];
        let leaves = machine.widest_domain(&arm.target).is_some_and(|it| it != arm.state);
        let is_certain = record.doubted != Some(arm.state) && record.others_finished != Some(true);
        (is_forced(arm) && is_certain && record.has_switched && (leaves || record.has_chosen))
            .then_some(id)
    };
    let is_idle = |edge: &Edge| {
        matches!(edge.stimulus, Stimulus::Round | Stimulus::Update) && edge.record.taken.is_empty()
    };
    let is_part =
        |edge: &Edge| !edge.record.is_accident && (is_idle(edge) || forced(edge).is_some());
    let mut blamed = BTreeSet::new();
    for graph in graphs {
        for cycle in cycles(graph, &is_part, &|edge| forced(edge).is_some()) {
            let mut arms: Vec<ArmId> = cycle.into_iter().filter_map(forced).collect();
            if arms.iter().any(|arm| blamed.contains(arm)) {
                continue;
            }
            blamed.extend(arms.iter().copied());
            let first = (0..arms.len()).min_by_key(|&it| arms[it]).unwrap_or(0);
            arms.rotate_left(first);
            let sources = arms.iter().cycle().skip(1).map(|&arm| machine[arm].state);
            let hops: Vec<_> = arms.iter().copied().zip(sources).collect();
            let message = format!(
                "these arms always hold, and form a cycle:\n{}\n\
                 give one of them a condition, or make it a timer such as `after 0s`",
                machine.path_text(machine[arms[0]].state, &hops)
            );
            errors.add(machine[arms[0]].span, message);
        }
    }
}
