//! A breadth-first search for the states that can become active.

use super::graph::Graph;
use crate::model::{ArmId, Entry, Inside, Machine, StateId, Trigger};
use std::collections::VecDeque;

/// The leaf and arm by which a state was first entered. `None` is the start.
type Step = Option<(StateId, ArmId)>;

/// Something to try once the state that it waits for has been reached.
enum Pending<'m> {
    Arm(StateId, ArmId),
    Memory(StateId, &'m Inside, Step),
}

pub struct Reach<'m> {
    graph: &'m Graph<'m>,
    /// The search does not go past the moment at which this state is entered.
    barrier: Option<StateId>,
    steps: Vec<Option<Step>>,
    /// The leaves from which the search went on, nearest first.
    pub leaves: Vec<StateId>,
    is_open: Vec<bool>,
    fired: Vec<bool>,
    waiting: Vec<Vec<Pending<'m>>>,
    queue: VecDeque<Pending<'m>>,
}

impl<'m> Reach<'m> {
    pub fn new(graph: &'m Graph<'m>, start: &'m Entry, barrier: Option<StateId>) -> Self {
        let machine = graph.machine;
        let mut reach = Self {
            graph,
            barrier,
            steps: vec![None; machine.states.len()],
            leaves: Vec::new(),
            is_open: vec![false; machine.states.len()],
            fired: vec![false; machine.arms.len()],
            waiting: machine.states.iter().map(|_| Vec::new()).collect(),
            queue: VecDeque::new(),
        };
        reach.enter(start.state, &start.inside, None);
        reach.run();
        reach
    }

    pub fn contains(&self, state: StateId) -> bool {
        self.steps[state.0].is_some()
    }

    /// Goes on as if the machine could also start with this entry.
    pub fn also_from(&mut self, entry: &'m Entry) {
        self.enter(entry.state, &entry.inside, None);
        self.run();
    }

    /// The shortest path to a state that was reached, such as `start -> A -(on Go)-> B`.
    pub fn path_to(&self, state: StateId) -> String {
        let machine = self.graph.machine;
        let mut hops = Vec::new();
        let mut at = state;
        while let Some(Some((from, arm))) = self.steps[at.0] {
            hops.push((arm, at));
            at = from;
        }
        hops.reverse();
        format!("start -> {}", machine.path_text(at, &hops))
    }

    fn run(&mut self) {
        while let Some(pending) = self.queue.pop_front() {
            match pending {
                Pending::Arm(leaf, arm) => self.try_arm(leaf, arm),
                Pending::Memory(state, inside, step) => self.enter(state, inside, step),
            }
        }
    }

    fn try_arm(&mut self, leaf: StateId, id: ArmId) {
        let machine = self.graph.machine;
        let arm = &machine[id];
        if self.fired[id.0]
            || matches!(arm.trigger, Trigger::Completed) && !self.can_finish(machine, arm.state)
        {
            return;
        }
        if let Some(other) = arm.in_state.filter(|other| !self.is_open[other.0]) {
            return self.waiting[other.0].push(Pending::Arm(leaf, id));
        }
        self.fired[id.0] = true;
        // `pop` needs no route: it resumes states that have been reached already.
        for route in arm.target.routes() {
            self.enter(route.entry.state, &route.entry.inside, Some((leaf, id)));
        }
    }

    fn can_finish(&self, machine: &Machine, state: StateId) -> bool {
        let is_final = |state: &StateId| machine.is_final(*state) && self.is_open[state.0];
        let mut children = machine[state].children.iter();
        match machine.is_parallel(state) {
            true => children.rev().all(|&region| self.can_finish(machine, region)),
            false => is_final(&state) || children.any(is_final),
        }
    }

    /// Enters `state`, unless it is active already, and then what is `inside` it.
    fn enter(&mut self, state: StateId, inside: &'m Inside, step: Step) {
        let mut entered = Vec::new();
        certainly_entered(state, inside, &mut entered);
        let barred = entered.iter().position(|&(state, _)| Some(state) == self.barrier);
        for (state, _) in &entered[..barred.unwrap_or(entered.len())] {
            self.steps[state.0].get_or_insert(step);
        }
        if barred.is_some() {
            return;
        }
        entered.iter().for_each(|&(state, _)| self.open(state));
        for (state, inside) in entered {
            let Inside::Recall { cases, otherwise } = inside else { continue };
            self.enter(state, otherwise, step);
            // Deep history returns only to leaves that have been reached already.
            if self.recalls_deeply(state, step) {
                continue;
            }
            for (memory, case) in cases {
                match self.is_open[memory.0] {
                    true => self.enter(state, case, step),
                    false => self.waiting[memory.0].push(Pending::Memory(state, case, step)),
                }
            }
        }
    }

    fn recalls_deeply(&self, state: StateId, step: Step) -> bool {
        let machine = self.graph.machine;
        let routes = step.into_iter().flat_map(|(_, arm)| machine[arm].target.routes());
        let places = routes.flat_map(|route| &route.places);
        let initials = machine.outwards(state).flat_map(|outer| &machine[outer].initial);
        let own = places.chain(initials).filter(|place| place.state == state);
        own.filter_map(|place| place.history).all(|history| history.deep)
    }

    fn open(&mut self, state: StateId) {
        if std::mem::replace(&mut self.is_open[state.0], true) {
            return;
        }
        if self.graph.machine[state].children.is_empty() {
            self.leaves.push(state);
        }
        self.queue.extend(self.graph.ways[state.0].iter().map(|&arm| Pending::Arm(state, arm)));
        self.queue.extend(std::mem::take(&mut self.waiting[state.0]));
    }
}

/// Collects the states that are entered whatever the history, each with what is inside it.
fn certainly_entered<'m>(
    state: StateId,
    inside: &'m Inside,
    entered: &mut Vec<(StateId, &'m Inside)>,
) {
    entered.push((state, inside));
    inside
        .entries()
        .iter()
        .for_each(|entry| certainly_entered(entry.state, &entry.inside, entered));
}
