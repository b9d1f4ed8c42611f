//! The boxes and arrows that the Mermaid and Graphviz pictures share.

use super::outcome::{guard_text, heading, outcomes};
use crate::model::{Arm, Machine, Place, Raise, Route, StateId, Target};
use std::collections::HashMap;

/// A state, or one of the helpers that are drawn for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    State(StateId),
    /// Stands for whichever state is active in a group, since no tool draws an arrow from a box to
    /// its own contents.
    Any(StateId),
    History {
        of: StateId,
        deep: bool,
    },
    /// Stands for whichever state an interrupt paused.
    Paused(StateId),
}

pub struct Arrow {
    pub from: Node,
    pub to: Node,
    /// One for each arm, since parallel arrows are hard to tell apart.
    pub labels: Vec<String>,
    /// Whether it is a `push` or a `pop`.
    pub interrupts: bool,
}

pub struct Sketch<'m> {
    pub machine: &'m Machine,
    /// For each group, the helpers inside its box.
    pub helpers: Vec<Vec<Node>>,
    /// For each group, where it starts.
    pub initial: Vec<Vec<Node>>,
    pub arrows: Vec<Arrow>,
    /// The lines under a node's title: what happens there without a transition.
    notes: HashMap<Node, Vec<String>>,
    positions: HashMap<(Node, Node, bool), usize>,
    /// For each interrupt, the states whose arms push it.
    pushers: Vec<Vec<StateId>>,
}

impl<'m> Sketch<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let mut sketch = Self {
            machine,
            helpers: vec![Vec::new(); machine.states.len()],
            initial: Vec::new(),
            arrows: Vec::new(),
            notes: HashMap::new(),
            positions: HashMap::new(),
            pushers: pushers(machine),
        };
        for state in machine.state_ids() {
            let mut initial: Vec<_> =
                machine[state].initial.iter().map(|place| sketch.place(place)).collect();
            if initial.is_empty() && machine.is_group(state) {
                initial.push(Node::State(machine[state].children[0]));
            }
            sketch.initial.push(initial);
            machine[state].arms.iter().for_each(|&arm| sketch.add_arm(&machine[arm]));
            for (hook, raises) in
                [("enter", machine.enter_raises(state)), ("exit", machine.exit_raises(state))]
            {
                if !raises.is_empty() {
                    sketch.add_note(
                        state,
                        format!(
                            "{hook} {}{}",
                            machine.name_of(state),
                            sketch.effects(raises, None)
                        ),
                    );
                }
            }
        }
        sketch
    }

    pub fn title(&self, node: Node) -> String {
        match node {
            Node::State(state) => self.machine.title_of(state),
            Node::Any(StateId::ROOT) => "any state".to_owned(),
            Node::Any(group) => format!("any state in {}", self.machine.name_of(group)),
            Node::History { of, deep } => {
                let letter = if deep { "H*" } else { "H" };
                match self.machine.is_group(of) {
                    true => letter.to_owned(),
                    false => format!("{letter} of {}", self.machine.name_of(of)),
                }
            }
            Node::Paused(_) => "the paused state".to_owned(),
        }
    }

    pub fn notes(&self, node: Node) -> &[String] {
        self.notes.get(&node).map_or(&[], Vec::as_slice)
    }

    /// A name for a helper that no state can have, if `separator` cannot be in an identifier.
    pub fn id(&self, node: Node, separator: &str) -> String {
        let (state, role) = match node {
            Node::State(state) => return self.machine.name_of(state),
            Node::Any(state) => (state, "any"),
            Node::History { of, deep } => (of, if deep { "deep" } else { "history" }),
            Node::Paused(state) => (state, "paused"),
        };
        format!("{role}{separator}{}", state.0)
    }

    /// The state itself, or the group that holds a helper. In a parallel state, a helper would
    /// look like a region.
    pub fn home(&self, node: Node) -> StateId {
        let (state, skipped) = match node {
            Node::State(state) => return state,
            Node::Any(state) | Node::History { of: state, .. } => (state, 0),
            Node::Paused(interrupt) => (interrupt, 1),
        };
        let mut outwards = self.machine.outwards(state).skip(skipped);
        outwards.find(|&outer| self.machine.is_group(outer)).unwrap_or(StateId::ROOT)
    }

    fn add_arm(&mut self, arm: &Arm) {
        let heading = heading(self.machine, arm);
        let heading = heading
            .strip_prefix("on ")
            .filter(|&events| !events.starts_with('_'))
            .unwrap_or(&heading);
        let guard = guard_text(arm);
        for outcome in outcomes(arm) {
            let conditions: String =
                guard.iter().chain(&outcome.cases).map(|text| format!(" [{text}]")).collect();
            let label =
                |verb| format!("{heading}{conditions}{}", self.effects(&outcome.raises, verb));
            match outcome.target {
                Target::Go(route) => self.add_route(arm, route, label(None), false),
                Target::Push(route) => self.add_route(arm, route, label(Some("push")), true),
                Target::Move { to, otherwise } => {
                    let (success, failure) = (label(None), label(Some("on an error")));
                    to.routes()
                        .iter()
                        .for_each(|it| self.add_route(arm, it, success.clone(), false));
                    otherwise.iter().for_each(|it| self.add_route(arm, it, failure.clone(), false));
                }
                Target::Pop { interrupt } => {
                    let label = label(Some("pop"));
                    let to = match self.pushers[interrupt.0].as_slice() {
                        &[only] if !self.machine.contains(only, *interrupt) => Node::State(only),
                        _ => self.helper(Node::Paused(*interrupt)),
                    };
                    self.add_arrow(Node::State(arm.state), to, label, true);
                }
                Target::Stay | Target::Defer | Target::Match { .. } => {
                    self.add_note(arm.state, label(None))
                }
            }
        }
    }

    fn effects(&self, raises: &[Raise], verb: Option<&str>) -> String {
        let raises =
            raises.iter().map(|raise| format!("raise {}", self.machine.event_name(raise.event)));
        let effects: Vec<_> = raises.chain(verb.map(str::to_owned)).collect();
        if effects.is_empty() { String::new() } else { format!(" / {}", effects.join(", ")) }
    }

    fn add_route(&mut self, arm: &Arm, route: &Route, mut label: String, interrupts: bool) {
        let machine = self.machine;
        let leads_inside =
            route.places.iter().any(|place| machine.encloses(arm.state, place.state));
        if leads_inside && route.domain != arm.state {
            label += " (reenter)";
        }
        for place in &route.places {
            let is_inside = machine.encloses(arm.state, place.state)
                || place.state == arm.state && place.history.is_some();
            let from =
                if is_inside { self.helper(Node::Any(arm.state)) } else { Node::State(arm.state) };
            let to = self.place(place);
            self.add_arrow(from, to, label.clone(), interrupts);
        }
    }

    fn place(&mut self, place: &Place) -> Node {
        let Some(history) = place.history else { return Node::State(place.state) };
        let node = self.helper(Node::History { of: place.state, deep: history.deep });
        if let Some(otherwise) = history.otherwise.map(Node::State)
            && !self.positions.contains_key(&(node, otherwise, false))
        {
            self.add_arrow(node, otherwise, "at first".to_owned(), false);
        }
        node
    }

    fn helper(&mut self, node: Node) -> Node {
        let home = self.home(node);
        if let Err(position) = self.helpers[home.0].binary_search(&node) {
            self.helpers[home.0].insert(position, node);
        }
        node
    }

    fn add_note(&mut self, state: StateId, line: String) {
        let node = if self.machine[state].children.is_empty() {
            Node::State(state)
        } else {
            self.helper(Node::Any(state))
        };
        self.notes.entry(node).or_default().push(line);
    }

    fn add_arrow(&mut self, from: Node, to: Node, label: String, interrupts: bool) {
        // Mermaid draws only one loop on a state, so loops are not told apart by kind.
        let interrupts = interrupts && from != to;
        let position = *self.positions.entry((from, to, interrupts)).or_insert(self.arrows.len());
        if position == self.arrows.len() {
            self.arrows.push(Arrow { from, to, labels: Vec::new(), interrupts });
        }
        self.arrows[position].labels.push(label);
    }
}

fn pushers(machine: &Machine) -> Vec<Vec<StateId>> {
    let mut pushers = vec![Vec::new(); machine.states.len()];
    for arm in &machine.arms {
        for branch in arm.target.branches() {
            if let Target::Push(route) = branch {
                pushers[route.entry.state.0].push(arm.state);
            }
        }
    }
    pushers.iter_mut().for_each(Vec::dedup);
    pushers
}
