//! Sequences of events, from those that no processor can predict to those that any can.

use crate::Graph;
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// Each event is one of those that the current state takes.
    Legal,
    /// Each event is any at all, so many are refused.
    Random,
    /// One short round trip from the initial state, over and over.
    Cycle,
}

/// The events that each state takes, and where each leads.
type Exits = Vec<Vec<(usize, usize)>>;

impl Input {
    pub const ALL: [Self; 3] = [Self::Legal, Self::Random, Self::Cycle];

    pub fn name(self) -> &'static str {
        match self {
            Self::Legal => "random legal events",
            Self::Random => "random events",
            Self::Cycle => "cycle",
        }
    }

    /// About `count` events: a cycle is never cut short, so that it can be played again.
    pub fn events(self, graph: &Graph, count: usize) -> Vec<usize> {
        let mut rng = Rng::with_seed(1);
        let exit = |state, event| Some((event, graph.step(state, event)?.to));
        let exits = |state| (0..graph.events).filter_map(|event| exit(state, event)).collect();
        let exits: Exits = graph.states().map(exits).collect();
        let start = graph.initial();
        match self {
            Self::Legal => walk(&exits, start, rng).take(count).map(|(event, _)| event).collect(),
            Self::Random => (0..count).map(|_| rng.usize(..graph.events)).collect(),
            Self::Cycle => {
                let trip = std::iter::repeat_with(|| round_trip(&exits, start, rng.fork()))
                    .take(100_000)
                    .find_map(|trip| trip)
                    .expect("a short way back to the initial state");
                trip.repeat(count.div_ceil(trip.len()))
            }
        }
    }
}

fn walk(exits: &Exits, start: usize, mut rng: Rng) -> impl Iterator<Item = (usize, usize)> {
    let next = move |&(_, state): &(usize, usize)| rng.choice(&exits[state]).copied();
    std::iter::successors(Some((0, start)), next).skip(1)
}

/// A random walk, if it first returns after 5 to 10 events.
fn round_trip(exits: &Exits, start: usize, rng: Rng) -> Option<Vec<usize>> {
    let steps: Vec<_> = walk(exits, start, rng).take(10).collect();
    let length = 1 + steps.iter().position(|&(_, state)| state == start)?;
    (length >= 5).then(|| steps[..length].iter().map(|&(event, _)| event).collect())
}
