//! Paths and cycles in a graph that is given as each node's successors. Nothing here recurses,
//! since a path can be thousands of nodes long.

use super::search::{Edge, Graph};
use std::collections::{HashMap, VecDeque};

/// For each node, whether some path leads from it to one that passes the test.
pub fn leading_to(next: &[Vec<usize>], is_goal: impl Fn(usize) -> bool) -> Vec<bool> {
    let previous = reversed(next);
    let mut leads = vec![false; next.len()];
    let mut unvisited: Vec<_> = (0..next.len()).filter(|&node| is_goal(node)).collect();
    while let Some(node) = unvisited.pop() {
        if !std::mem::replace(&mut leads[node], true) {
            unvisited.extend(&previous[node]);
        }
    }
    leads
}

/// For each node, a number that it shares with just those that it is on a cycle with.
pub fn components(next: &[Vec<usize>]) -> Vec<usize> {
    let mut finished = Vec::new();
    let mut is_seen = vec![false; next.len()];
    let mut unvisited: Vec<_> = (0..next.len()).map(|node| (node, false)).collect();
    while let Some((node, is_finished)) = unvisited.pop() {
        if is_finished {
            finished.push(node);
        } else if !std::mem::replace(&mut is_seen[node], true) {
            unvisited.push((node, true));
            unvisited.extend(next[node].iter().map(|&successor| (successor, false)));
        }
    }
    let previous = reversed(next);
    let mut components = vec![usize::MAX; next.len()];
    for &root in finished.iter().rev() {
        let mut unvisited = vec![root];
        while let Some(node) = unvisited.pop() {
            if components[node] == usize::MAX {
                components[node] = root;
                unvisited.extend(&previous[node]);
            }
        }
    }
    components
}

/// For each component of the edges that are `allowed`, a short cycle through one that is `wanted`.
pub fn cycles<'g>(
    graph: &'g Graph,
    allowed: &dyn Fn(&Edge) -> bool,
    wanted: &dyn Fn(&Edge) -> bool,
) -> Vec<Vec<&'g Edge>> {
    if !graph.edges().any(|(_, edge)| wanted(edge)) {
        return Vec::new();
    }
    let components = components(&graph.successors(allowed));
    let mut has_cycle = vec![false; components.len()];
    let mut cycles = Vec::new();
    for (from, first) in graph.edges().filter(|(_, edge)| allowed(edge) && wanted(edge)) {
        let own = components[from];
        if own == components[first.to] && !std::mem::replace(&mut has_cycle[own], true) {
            cycles.push(close(graph, from, first, &|edge| {
                allowed(edge) && components[edge.to] == own
            }));
        }
    }
    cycles
}

/// An edge, and the shortest way back to where it began.
fn close<'g>(
    graph: &'g Graph,
    start: usize,
    first: &'g Edge,
    allowed: &dyn Fn(&Edge) -> bool,
) -> Vec<&'g Edge> {
    let mut origins = HashMap::from([(first.to, (start, first))]);
    let mut unvisited = VecDeque::from([first.to]);
    while let Some(node) = unvisited.pop_front().filter(|&node| node != start) {
        for edge in graph.nodes[node].edges.iter().filter(|edge| allowed(edge)) {
            origins.entry(edge.to).or_insert_with(|| {
                unvisited.push_back(edge.to);
                (node, edge)
            });
        }
    }
    let before = |&(node, _): &(usize, _)| (node != start).then(|| origins[&node]);
    let mut cycle: Vec<_> =
        std::iter::successors(Some(origins[&start]), before).map(|it| it.1).collect();
    cycle.reverse();
    cycle
}

fn reversed(next: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut previous = vec![Vec::new(); next.len()];
    for (node, successors) in next.iter().enumerate() {
        successors.iter().for_each(|&successor| previous[successor].push(node));
    }
    previous
}
