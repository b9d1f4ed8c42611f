//! Takes out of a graph the firings that literal lengths rule out.
//!
//! Each configuration is paired with bounds on the differences between the times that its timers
//! have left. An event can come at any moment, and any other timer can fire at any moment.

use super::search::{Edge, Graph, Stimulus, Subject, running_timers};
use crate::model::ArmId;
use crate::program::{Length, Op, each_op};
use std::collections::BTreeMap;

/// A configuration is paired with this many zones. The last grows to cover any more, since a short
/// period inside a long one would give a zone for each of its beats.
const MOST_ZONES: usize = 12;

/// A node of the graph, with one of its zones.
pub struct Moment<'g> {
    pub node: usize,
    /// The edges that can be taken, and the moments that they lead to.
    pub edges: Vec<(&'g Edge, usize)>,
    /// The moment from which it was first reached, and how.
    pub origin: Option<(usize, &'g Edge)>,
    zone: Zone,
}

/// `zone[a][b]` is the most by which `a` can have more time left than `b`. The first is the
/// present, which has none left, and the node's timers follow.
type Zone = Vec<Vec<i128>>;

#[derive(Clone, Copy)]
struct Clock {
    /// Its place in a tie.
    rank: usize,
    timer: ArmId,
    length: i128,
}

/// The first moment is that of the graph's first node. `None` if it takes more than the budget.
pub fn moments<'g>(
    subject: &Subject,
    graph: &'g Graph,
    mut budget: usize,
) -> Option<Vec<Moment<'g>>> {
    let clocks = clocks(subject, graph);
    let mut moments =
        vec![Moment { node: 0, edges: Vec::new(), origin: None, zone: vec![vec![0]] }];
    let mut of_node = vec![Vec::new(); graph.nodes.len()];
    let mut unexplored = std::collections::VecDeque::from([0]);
    while let Some(from) = unexplored.pop_front() {
        let node = moments[from].node;
        moments[from].edges.clear();
        for edge in &graph.nodes[node].edges {
            let (before, after) = (&clocks[node], &clocks[edge.to]);
            budget = budget.checked_sub((before.len() + after.len()).pow(3) / 8)?;
            let mut zone = moments[from].zone.clone();
            if !graph.nodes[node].config.is_settling && !wait(&mut zone, before, edge.stimulus) {
                continue;
            }
            let zone = rearm(subject, &zone, before, after, edge);
            let known: &mut Vec<usize> = &mut of_node[edge.to];
            let to = match known.iter().find(|&&it| moments[it].zone == zone) {
                Some(&same) => same,
                None if known.len() < MOST_ZONES => {
                    known.push(moments.len());
                    unexplored.push_back(moments.len());
                    moments.push(Moment {
                        node: edge.to,
                        edges: Vec::new(),
                        origin: Some((from, edge)),
                        zone,
                    });
                    moments.len() - 1
                }
                None => {
                    let last = known[MOST_ZONES - 1];
                    unexplored.extend(widen(&mut moments[last].zone, &zone, after).then_some(last));
                    last
                }
            };
            moments[from].edges.push((edge, to));
        }
    }
    Some(moments)
}

/// For each node, its running timers of literal length. One of zero waits for the next `update`,
/// so any other can overtake it.
fn clocks(subject: &Subject, graph: &Graph) -> Vec<Vec<Clock>> {
    let program = subject.program;
    let mut all = BTreeMap::new();
    each_op(&program.entries.deadlines, &mut |op| {
        if let Op::Timer(timer, _) = *op
            && let Length::Literal { nanos: nanos @ 1.. } = program.layout.timers[&timer].length
        {
            all.insert(timer, Clock { rank: all.len(), timer, length: nanos.into() });
        }
    });
    let of = |config| {
        running_timers(subject, config).iter().filter_map(|it| all.get(it).copied()).collect()
    };
    graph.nodes.iter().map(|node| of(&node.config)).collect()
}

/// Lets time pass up to the stimulus. Returns whether that can come before any other timer.
fn wait(zone: &mut Zone, clocks: &[Clock], stimulus: Stimulus) -> bool {
    zone[0].fill(0);
    if let Some(due) = clocks.iter().position(|it| stimulus == Stimulus::Timer(it.timer)) {
        zone[due + 1][0] = 0;
        for (position, other) in clocks.iter().enumerate() {
            zone[0][position + 1] = -i128::from(other.rank < clocks[due].rank);
        }
    }
    for via in 0..zone.len() {
        for a in 0..zone.len() {
            for b in 0..zone.len() {
                zone[a][b] = zone[a][b].min(zone[a][via] + zone[via][b]);
            }
        }
    }
    (0..zone.len()).all(|it| zone[it][it] >= 0)
}

/// The zone for the timers that run after an edge.
fn rearm(subject: &Subject, zone: &Zone, before: &[Clock], after: &[Clock], edge: &Edge) -> Zone {
    // Each as an earlier position, and the least and the most that it has left beyond that one.
    let source = |clock: &Clock| {
        let is_armed = edge.stimulus == Stimulus::Timer(clock.timer)
            || edge.record.entered.contains(&subject.machine[clock.timer].state);
        match before.iter().position(|it| it.timer == clock.timer) {
            _ if is_armed => (0, clock.length, clock.length),
            Some(position) => (position + 1, 0, 0),
            // It was paused.
            None => (0, 0, clock.length),
        }
    };
    let sources: Vec<_> = [(0, 0, 0)].into_iter().chain(after.iter().map(source)).collect();
    let bound = |a: usize, b: usize| {
        let ((first, _, most), (second, least, _)) = (sources[a], sources[b]);
        if a == b { 0 } else { zone[first][second] + most - least }
    };
    (0..sources.len()).map(|a| (0..sources.len()).map(|b| bound(a, b)).collect()).collect()
}

/// Gives up each bound that the other zone passes. Returns whether there was one.
fn widen(zone: &mut Zone, other: &Zone, clocks: &[Clock]) -> bool {
    let mut has_grown = false;
    let lengths = [0].into_iter().chain(clocks.iter().map(|clock| clock.length));
    for ((row, other), length) in zone.iter_mut().zip(other).zip(lengths) {
        for (bound, _) in
            row.iter_mut().zip(other).filter(|(own, other)| **own < length.min(**other))
        {
            *bound = length;
            has_grown = true;
        }
    }
    has_grown
}
