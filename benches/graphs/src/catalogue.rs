//! The machines that are measured: three classics, and others drawn from a seed.

use crate::{Graph, Transition};
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Small,
    Large,
    FewActions,
    AllActions,
    Nested,
}

pub struct Workload {
    pub name: &'static str,
    pub kind: Kind,
    pub graph: Graph,
}

pub fn catalogue() -> Vec<Workload> {
    let rng = &mut Rng::with_seed(seed());
    let workloads = [
        ("TCP, 11 states", Kind::Small, tcp()),
        ("Seeded, 7 states", Kind::Small, flat(7, 6, rng)),
        ("Seeded, 16 states", Kind::Small, flat(16, 10, rng)),
        ("Seeded, 60 states", Kind::Large, flat(60, 12, rng)),
        ("Seeded, 150 states", Kind::Large, flat(150, 20, rng)),
        ("TCP, 2 actions", Kind::FewActions, with_actions(tcp(), [7, 20])),
        ("Seeded, 14 states, 4 actions", Kind::FewActions, some_actions(flat(14, 8, rng), 4, rng)),
        ("Seeded, 60 states, 9 actions", Kind::FewActions, some_actions(flat(60, 12, rng), 9, rng)),
        ("CD player", Kind::AllActions, cd_player()),
        ("Seeded, 12 states", Kind::AllActions, with_actions(flat(12, 8, rng), 0..36)),
        ("Three levels, 8 leaves", Kind::Nested, three_levels()),
        ("Seeded, 18 leaves", Kind::Nested, nested(&[3, 2, 3], 12, rng)),
    ];
    workloads.into_iter().map(|(name, kind, graph)| Workload { name, kind, graph }).collect()
}

/// Building with another `MACHINE_SEED` draws other machines.
fn seed() -> u64 {
    option_env!("MACHINE_SEED").map_or(2, |seed| seed.parse().expect("MACHINE_SEED is a number"))
}

/// A flat machine with no code, 20 events and 3 transitions from each state.
pub fn seeded(states: usize) -> Graph {
    flat(states, 20, &mut Rng::with_seed(seed()))
}

fn listed(parents: Vec<Option<usize>>, list: &[(usize, usize, usize)]) -> Graph {
    let transition = |&(from, event, to)| Transition { from, event, to, action: None };
    Graph {
        has_hooks: parents.iter().any(Option::is_some),
        parents,
        events: list.iter().map(|&(_, event, _)| event + 1).max().unwrap_or(0),
        transitions: list.iter().map(transition).collect(),
    }
}

fn tcp() -> Graph {
    let [closed, listen, syn_sent, syn_received, established, fin_wait_1] = [0, 1, 2, 3, 4, 5];
    let [fin_wait_2, closing, time_wait, close_wait, last_ack] = [6, 7, 8, 9, 10];
    let [passive_open, active_open, send, close, timeout] = [0, 1, 2, 3, 4];
    let [syn, syn_ack, ack, fin, fin_ack, reset] = [5, 6, 7, 8, 9, 10];
    let list = [
        (closed, passive_open, listen),
        (closed, active_open, syn_sent),
        (listen, syn, syn_received),
        (listen, send, syn_sent),
        (listen, close, closed),
        (syn_sent, syn, syn_received),
        (syn_sent, close, closed),
        (syn_sent, syn_ack, established),
        (syn_sent, timeout, closed),
        (syn_received, ack, established),
        (syn_received, close, fin_wait_1),
        (syn_received, reset, listen),
        (established, close, fin_wait_1),
        (established, fin, close_wait),
        (established, reset, closed),
        (fin_wait_1, ack, fin_wait_2),
        (fin_wait_1, fin, closing),
        (fin_wait_1, fin_ack, time_wait),
        (fin_wait_2, fin, time_wait),
        (closing, ack, time_wait),
        (time_wait, timeout, closed),
        (close_wait, close, last_ack),
        (last_ack, ack, closed),
    ];
    listed(vec![None; 11], &list)
}

pub fn cd_player() -> Graph {
    let [empty, open, stopped, playing, paused] = [0, 1, 2, 3, 4];
    let [open_close, detected, play, stop, pause, resume] = [0, 1, 2, 3, 4, 5];
    let list = [
        (empty, open_close, open),
        (empty, detected, stopped),
        (open, open_close, empty),
        (stopped, play, playing),
        (stopped, open_close, open),
        (playing, stop, stopped),
        (playing, pause, paused),
        (playing, open_close, open),
        (paused, resume, playing),
        (paused, stop, stopped),
        (paused, open_close, open),
    ];
    with_actions(listed(vec![None; 5], &list), 0..list.len())
}

/// Two groups of two groups of two leaves, with an event that crosses over at each level.
fn three_levels() -> Graph {
    let [next_leaf, next_inner, next_outer, across] = [0, 1, 2, 3];
    let mut list = vec![(0, next_outer, 9), (7, next_outer, 2)];
    for (inner, other) in [(1, 4), (4, 1), (8, 11), (11, 8)] {
        let [first, second] = [inner + 1, inner + 2];
        list.extend([(first, next_leaf, second), (second, next_leaf, first)]);
        list.extend([(inner, next_inner, other + 1), (second, across, (other + 9) % 14)]);
    }
    listed(tree(&[2, 2, 2]), &list)
}

/// The parents, in document order, of a tree with so many children at each level.
fn tree(widths: &[usize]) -> Vec<Option<usize>> {
    fn grow(parents: &mut Vec<Option<usize>>, parent: Option<usize>, widths: &[usize]) {
        let Some((&width, below)) = widths.split_first() else { return };
        for _ in 0..width {
            parents.push(parent);
            grow(parents, Some(parents.len() - 1), below);
        }
    }
    let mut parents = Vec::new();
    grow(&mut parents, None, widths);
    parents
}

/// One transition from each state leads to the next, so that all can be reached.
fn flat(states: usize, events: usize, rng: &mut Rng) -> Graph {
    let mut list = Vec::new();
    for from in 0..states {
        let mut others: Vec<_> = (0..events).filter(|&event| event != from % events).collect();
        rng.shuffle(&mut others);
        list.push((from, from % events, (from + 1) % states));
        for &event in &others[..2] {
            list.push((from, event, (from + rng.usize(1..states)) % states));
        }
    }
    listed(vec![None; states], &list)
}

/// Each level has events of its own, because state-machines cannot override a group's transition.
fn nested(widths: &[usize], events: usize, rng: &mut Rng) -> Graph {
    let shape = listed(tree(widths), &[]);
    let (leaves, per_level) = (shape.leaves(), events / widths.len());
    let mut list = Vec::new();
    for from in shape.states() {
        let level = |state| shape.outwards(state).count() - 1;
        let first_event = level(from) * per_level;
        let rank = (0..from).filter(|&earlier| level(earlier) == level(from)).count();
        let mut outside = leaves.clone();
        outside.retain(|&leaf| !shape.contains(from, leaf));
        let next = outside.iter().find(|&&leaf| leaf > from).unwrap_or(&outside[0]);
        list.push((from, first_event, *next));
        let event = first_event + 1 + rank % (per_level - 1);
        list.push((from, event, outside[rng.usize(..outside.len())]));
    }
    listed(shape.parents, &list)
}

fn with_actions(mut graph: Graph, transitions: impl IntoIterator<Item = usize>) -> Graph {
    for index in transitions {
        graph.transitions[index].action = Some(1 + index as u64);
    }
    graph
}

fn some_actions(graph: Graph, count: usize, rng: &mut Rng) -> Graph {
    let chosen = rng.choose_multiple(0..graph.transitions.len(), count);
    with_actions(graph, chosen)
}
