//! Takes out of a graph the firings that literal lengths rule out.
//!
//! Each configuration is paired with bounds on the differences between the times that its timers
//! have left. An event can come at any moment, and any other timer can fire at any moment.

use super::search::{Edge, Graph, SearchNode, Stimulus, Subject};
use crate::model::ArmId;
use crate::program::Length;
use std::collections::BTreeMap;

/// A configuration is paired with this many zones. The last grows to cover any more, since a short
/// period inside a long one would give a zone for each of its beats.
const MOST_ZONES: usize = 12;

/// What it takes to copy and compare one clock's part of a zone, counted in ops.
const WORK_OF_A_ROW: usize = 8;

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
    is_paused: bool,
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
            budget = budget.checked_sub(
                (before.len() + after.len()).pow(3) / 24 + before.len() * WORK_OF_A_ROW,
            )?;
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

/// For each node, its timers of literal length that can change anything. One of zero waits for the
/// next `update`, so any other can overtake it.
fn clocks(subject: &Subject, graph: &Graph) -> Vec<Vec<Clock>> {
    let literal = |(&timer, &rank)| match subject.program.layout.timers[&timer].length {
        Length::Literal { nanos: nanos @ 1.. } => {
            Some((timer, Clock { rank, timer, length: nanos.into(), is_paused: false }))
        }
        _ => None,
    };
    let all: BTreeMap<_, _> = subject.ranks.iter().filter_map(literal).collect();
    let machine = subject.machine;
    let of = |node: &SearchNode| {
        let active = node.config.active(machine);
        let clock = |timer: ArmId| {
            Some(Clock { is_paused: !active.contains(&machine[timer].state), ..*all.get(&timer)? })
        };
        node.config
            .timers(machine, &node.config.present(machine))
            .into_iter()
            .filter_map(clock)
            .collect()
    };
    graph.nodes.iter().map(|node| if all.len() < 2 { Vec::new() } else { of(node) }).collect()
}

/// Lets time pass up to the stimulus. Returns whether that can come before any other timer.
fn wait(zone: &mut Zone, clocks: &[Clock], stimulus: Stimulus) -> bool {
    let due = clocks.iter().position(|it| stimulus == Stimulus::Timer(it.timer));
    for (running, clock) in (1..).zip(clocks).filter(|(_, clock)| !clock.is_paused) {
        let wins_tie = due.is_some_and(|due| clock.rank < clocks[due].rank);
        zone[0][running] = -i128::from(wins_tie);
        for (paused, _) in (1..).zip(clocks).filter(|(_, clock)| clock.is_paused) {
            zone[paused][running] = zone[paused][0];
        }
    }
    due.into_iter().for_each(|due| zone[due + 1][0] = 0);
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
    // Each as an earlier position, and the time that it has left beyond that one.
    let source = |clock: &Clock| {
        let is_armed = edge.stimulus == Stimulus::Timer(clock.timer)
            || edge.record.entered.contains(&subject.machine[clock.timer].state);
        let earlier = before.iter().position(|it| it.timer == clock.timer).filter(|_| !is_armed);
        earlier.map_or((0, clock.length), |position| (position + 1, 0))
    };
    let sources: Vec<_> = [(0, 0)].into_iter().chain(after.iter().map(source)).collect();
    let row = |&(a, more): &(usize, i128)| {
        sources.iter().map(|&(b, less)| zone[a][b] + more - less).collect()
    };
    sources.iter().map(row).collect()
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
