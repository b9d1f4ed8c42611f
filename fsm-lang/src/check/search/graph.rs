//! What a search has found.

use super::config::Config;
use super::raises::RaiseId;
use super::walker::StepRecord;
use crate::model::{ArmId, EventId, StateId};
use std::collections::BTreeSet;

pub struct Graph {
    /// The first is no configuration: its edges are the ways to begin.
    pub nodes: Vec<SearchNode>,
    /// Whether each node has all its edges.
    pub is_complete: bool,
    /// The raises that can fill the deferred queue without bound.
    pub piling: BTreeSet<RaiseId>,
}

pub struct SearchNode {
    pub config: Config,
    pub edges: Vec<Edge>,
    /// Whether it has all its edges.
    pub is_explored: bool,
    /// The node from which it was first reached, and the position of that edge.
    pub origin: (usize, usize),
}

pub struct Edge {
    pub to: usize,
    pub stimulus: Stimulus,
    pub record: StepRecord,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stimulus {
    Start,
    /// The machine is built in this leaf.
    Build(StateId),
    Event(EventId),
    Timer(ArmId),
    Task(StateId),
    /// An `update` opens.
    Update,
    /// One round of a settling.
    Round,
    /// A call stops midway.
    Failure,
}

impl SearchNode {
    pub fn new(config: Config, origin: (usize, usize)) -> Self {
        Self { config, edges: Vec::new(), is_explored: false, origin }
    }
}

impl Graph {
    pub fn edges(&self) -> impl Iterator<Item = (usize, &Edge)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(from, node)| node.edges.iter().map(move |edge| (from, edge)))
    }

    /// For each node, where the edges that pass the test lead.
    pub fn successors(&self, test: impl Fn(&Edge) -> bool) -> Vec<Vec<usize>> {
        let of =
            |node: &SearchNode| node.edges.iter().filter(|it| test(it)).map(|it| it.to).collect();
        self.nodes.iter().map(of).collect()
    }

    /// The edges by which a node was first reached.
    pub fn path_to(&self, mut node: usize) -> Vec<&Edge> {
        let mut path = Vec::new();
        while node != 0 {
            let (from, position) = self.nodes[node].origin;
            path.push(&self.nodes[from].edges[position]);
            node = from;
        }
        path.reverse();
        path
    }
}
