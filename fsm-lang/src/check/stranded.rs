//! Where a machine can be, with no path left to a goal.

use super::clocks::Moment;
use super::inquiry::Inquiry;
use super::paths::leading_to;
use super::search::{Edge, Graph, Slice, Stimulus};
use crate::model::{Machine, StateId};

/// The first such moment at rest, unless it is in `final` states or is a corpse.
pub fn stranded(
    inquiry: &Inquiry,
    graph: &Graph,
    moments: &[Moment],
    slice: &Slice,
    goal: StateId,
) -> Option<usize> {
    let machine = inquiry.subject.machine;
    let config = |moment: usize| &graph.nodes[moments[moment].node].config;
    let is_there =
        |moment| config(moment).leaves(machine).iter().any(|&it| machine.contains(goal, it));
    let arrives = leading_to(&successors(moments, &|_| true), is_there);
    let may_linger = lingering(machine, graph, moments);
    let is_over = |region: &StateId| {
        slice.follows(*region)
            || machine.is_final(*region)
            || inquiry.regions.awaited.contains(region)
    };
    let is_final = |&leaf: &StateId| {
        machine.is_final(leaf)
            || machine.is_parallel(leaf) && machine.regions(leaf).iter().all(is_over)
    };
    (1..moments.len()).find(|&it| {
        let is_lost = !arrives[it] && may_linger[it] && !config(it).is_settling;
        is_lost && !config(it).leaves(machine).iter().all(is_final)
    })
}

/// For each moment, whether the machine may fail to end if it is left alone. If not, it is a corpse.
fn lingering(machine: &Machine, graph: &Graph, moments: &[Moment]) -> Vec<bool> {
    let is_unaided = |edge: &Edge| match edge.stimulus {
        Stimulus::Timer(timer) => machine[timer].guard.is_none(),
        Stimulus::Round | Stimulus::Update => !edge.record.was_lucky,
        _ => false,
    };
    let is_match =
        |edge: &Edge| edge.record.taken.iter().any(|&it| machine[it].target.branches().len() > 1);
    let certain = successors(moments, &|edge| is_unaided(edge) && !is_match(edge));
    let mut ends: Vec<_> =
        moments.iter().map(|it| graph.nodes[it.node].config.has_ended(machine)).collect();
    loop {
        // A `match` leads to the end if all its cases do.
        let all_cases_end = |moment: usize| {
            let cases =
                moments[moment].edges.iter().filter(|it| is_unaided(it.0) && is_match(it.0));
            cases.map(|&(_, to)| ends[to]).min() == Some(true)
        };
        let more = leading_to(&certain, |moment| ends[moment] || all_cases_end(moment));
        if more == ends {
            return leading_to(&successors(moments, &is_unaided), |moment| !ends[moment]);
        }
        ends = more;
    }
}

/// An accident is no way to get anywhere, and nor is a timer that fires out of turn.
fn successors(moments: &[Moment], test: &dyn Fn(&Edge) -> bool) -> Vec<Vec<usize>> {
    let is_way = |(edge, _): &&(&Edge, usize)| {
        !edge.record.is_accident && !edge.record.has_overtaken && test(edge)
    };
    moments.iter().map(|it| it.edges.iter().filter(is_way).map(|&(_, to)| to).collect()).collect()
}
