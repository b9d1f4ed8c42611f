//! The machine as a graph: which arms can fire from each leaf.
//!
//! A leaf here is a state without children, in whatever region.

use crate::model::{Arm, ArmId, EventId, Machine, StateId, StateKind, Trigger};
use std::collections::HashSet;

pub struct Graph<'m> {
    pub machine: &'m Machine,
    /// For each leaf, its own and its ancestors' arms that can fire while it is active.
    pub ways: Vec<Vec<ArmId>>,
}

impl<'m> Graph<'m> {
    pub fn new(machine: &'m Machine, is_dead: &dyn Fn(ArmId) -> bool) -> Self {
        let ways = |state: StateId| match machine[state].children.is_empty() {
            true => ways_from(machine, state, is_dead),
            false => Vec::new(),
        };
        Self { machine, ways: machine.state_ids().map(ways).collect() }
    }
}

fn ways_from(machine: &Machine, leaf: StateId, is_dead: &dyn Fn(ArmId) -> bool) -> Vec<ArmId> {
    let mut ways = Vec::new();
    let mut taken = HashSet::new();
    let mut takes_all = false;
    let mut is_done = machine.is_final(leaf);
    for state in machine.outwards(leaf) {
        if state == StateId::ROOT && machine.ends_machine(leaf) {
            break;
        }
        is_done &=
            state == leaf || machine[leaf].parent == Some(state) || machine.is_parallel(state);
        let is_open =
            |event: &EventId, taken: &HashSet<EventId>| !takes_all && !taken.contains(event);
        let mut catches_all = false;
        let mut takes = Vec::new();
        for &id in &machine[state].arms {
            let arm = &machine[id];
            let applies = match &arm.trigger {
                Trigger::On(patterns) => {
                    patterns.iter().any(|pattern| is_open(&pattern.event, &taken))
                }
                Trigger::AnyEvent => !takes_all && taken.len() < machine.events.len(),
                Trigger::Completed => is_done,
                _ => true,
            };
            if !applies
                || is_dead(id)
                || arm.in_state.is_some_and(|other| !machine.can_be_active_together(leaf, other))
            {
                continue;
            }
            ways.push(id);
            if hides_outer_arms(machine, arm) {
                catches_all |= matches!(arm.trigger, Trigger::AnyEvent);
                if let Trigger::On(patterns) = &arm.trigger {
                    let certain = patterns.iter().filter(|pattern| !pattern.can_refuse());
                    takes.extend(certain.map(|pattern| pattern.event));
                }
            }
        }
        taken.extend(takes);
        takes_all |= catches_all;
    }
    ways
}

/// In a region, `defer` gives way to any other arm.
fn hides_outer_arms(machine: &Machine, arm: &Arm) -> bool {
    let gives_way = arm.defers() && machine.region_of(arm.state) != StateId::ROOT;
    !gives_way && machine.is_unconditional(arm)
}

/// Narrows a set of stuck leaves to those that the other regions may fail to rescue: each of them
/// has a stuck leaf too.
pub fn stuck_together(machine: &Machine, is_stuck: &dyn Fn(StateId) -> bool) -> Vec<bool> {
    let mut stuck = vec![false; machine.states.len()];
    for (position, state) in machine.states.iter().enumerate().rev() {
        let mut children = state.children.iter().map(|child| stuck[child.0]);
        stuck[position] = match state.kind {
            _ if state.children.is_empty() => is_stuck(StateId(position)),
            StateKind::Parallel => children.all(|stuck| stuck),
            _ => children.any(|stuck| stuck),
        };
    }
    for (position, state) in machine.states.iter().enumerate() {
        stuck[position] &= state.parent.is_none_or(|parent| stuck[parent.0]);
    }
    machine.state_ids().map(|state| stuck[state.0] && machine[state].children.is_empty()).collect()
}
