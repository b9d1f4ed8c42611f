//! Loops of arms that always hold.

use super::paths::cycles;
use super::search::{Edge, Stimulus, is_forced};
use super::survey::Survey;
use crate::errors::Errors;
use crate::model::{ArmId, Machine};
use std::collections::BTreeSet;

pub fn check(machine: &Machine, survey: &Survey, errors: &mut Errors) {
    // An arm of a group that leads inside it is no part of a loop unless it is tried on every visit.
    let forced = |edge: &Edge| {
        let (&[id], record) = (&edge.record.taken[..], &edge.record) else { return None };
        let arm = &machine[id];
        let leaves = machine.widest_domain(&arm.target).is_some_and(|it| it != arm.state);
        let is_certain = record.doubted != Some(arm.state) && record.others_finished != Some(true);
        (is_forced(arm) && is_certain && (leaves || record.has_chosen)).then_some(id)
    };
    // One that fires once in a settling goes on in the next `update`.
    let is_idle = |edge: &Edge| {
        matches!(edge.stimulus, Stimulus::Round | Stimulus::Update) && edge.record.taken.is_empty()
    };
    let is_part =
        |edge: &Edge| !edge.record.is_accident && (is_idle(edge) || forced(edge).is_some());
    let mut blamed = BTreeSet::new();
    for (_, graph) in &survey.parts {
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
