//! Finds the calls that might never end, in a graph of the calls that can be made anywhere.

use super::paths::{components, cycles};
use super::search::{Edge, Graph, MAX_RAISED, RaiseId, Stimulus, Subject};
use std::collections::BTreeSet;

/// The ways for a call to come back to where it was, and to do so for ever.
pub fn endless_calls<'g>(subject: &Subject, graph: &'g Graph) -> Vec<Vec<&'g Edge>> {
    let goes_on =
        |edge: &Edge| edge.stimulus == Stimulus::Round && graph.nodes[edge.to].config.is_settling;
    // Marks and the budget of choices run out, unless a replay begins a new settling.
    let is_free = |edge: &Edge| {
        goes_on(edge)
            && !edge.record.has_marked
            && !edge.record.has_chosen
            && edge.record.replayed.is_none()
    };
    // One cycle can hide another in its component, so each `raise` that is blamed is taken out.
    let mut found = Vec::new();
    let mut blamed = BTreeSet::new();
    loop {
        let is_new = |edge: &Edge| {
            is_free(edge) && edge.record.raised.iter().all(|it| !blamed.contains(&it.0))
        };
        let more = cycles(graph, &is_new, &|edge| !edge.record.raised.is_empty());
        if more.is_empty() {
            break;
        }
        blamed.extend(more.iter().flatten().flat_map(|edge| &edge.record.raised).map(|it| it.0));
        found.extend(more);
    }
    if found.is_empty() && !subject.replayable.is_empty() {
        found = replay_cycles(subject, graph, &goes_on);
    }
    if found.is_empty() && graph.nodes.last().is_some_and(|it| it.config.raised.len() > MAX_RAISED)
    {
        found.extend(growing_cycle(graph));
    }
    found
}

/// A cycle can replay an event for ever only if it also defers a raised one of that kind.
fn replay_cycles<'g>(
    subject: &Subject,
    graph: &'g Graph,
    goes_on: &dyn Fn(&Edge) -> bool,
) -> Vec<Vec<&'g Edge>> {
    let mut dry = BTreeSet::new();
    loop {
        let is_open = |edge: &Edge| {
            goes_on(edge) && edge.record.replayed.is_none_or(|it| !dry.contains(&(edge.to, it)))
        };
        let components = components(&graph.successors(is_open));
        let inner = graph
            .edges()
            .filter(|&(from, edge)| is_open(edge) && components[from] == components[edge.to]);
        let inner: Vec<_> = inner.map(|(_, edge)| edge).collect();
        let supply = |edge: &&Edge| {
            Some((components[edge.to], subject.raises[edge.record.deferred?].raise.event))
        };
        let supplies: BTreeSet<_> = inner.iter().filter_map(supply).collect();
        let replays = inner.iter().filter_map(|edge| Some((edge.to, edge.record.replayed?)));
        let unsupplied: Vec<_> =
            replays.filter(|&(to, event)| !supplies.contains(&(components[to], event))).collect();
        if unsupplied.is_empty() {
            let replays = inner.iter().filter(|edge| edge.record.replayed.is_some());
            let endless: BTreeSet<_> = replays.map(|edge| components[edge.to]).collect();
            return cycles(graph, &is_open, &|edge| {
                edge.record.deferred.is_some() && endless.contains(&components[edge.to])
            });
        }
        dry.extend(unsupplied);
    }
}

/// On the way to the last node, steps that come back to the same states with more events pending.
fn growing_cycle(graph: &Graph) -> Option<Vec<&Edge>> {
    let path = graph.path_to(graph.nodes.len() - 1);
    let count = |queue: &[RaiseId], raise: &RaiseId| queue.iter().filter(|&it| it == raise).count();
    let repeats = |start: usize, end: usize| {
        let [earlier, later] = [start, end].map(|it| &graph.nodes[path[it].to].config);
        earlier.is_like(later)
            && earlier.raised.len() < later.raised.len()
            && earlier
                .raised
                .iter()
                .all(|it| count(&earlier.raised, it) <= count(&later.raised, it))
            && path[start + 1..=end].iter().all(|it| !it.record.has_chosen && !it.record.has_marked)
    };
    (0..path.len()).find_map(|end| {
        let start =
            (end.saturating_sub(MAX_RAISED)..end).rev().find(|&start| repeats(start, end))?;
        Some(path[start + 1..=end].to_vec())
    })
}
