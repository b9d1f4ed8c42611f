//! Where in the tree each kind of step finds something to do, so that it can skip the rest.

use crate::model::{ArmId, EventId, Machine, StateId, Trigger};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Event(EventId),
    /// `when` and `done` arms.
    Condition,
    /// `exit` hooks that raise.
    Exit,
}

#[derive(Default)]
struct Concern {
    arms: Vec<ArmId>,
    children: Vec<StateId>,
}

pub struct Index {
    concerns: HashMap<(StateId, Topic), Concern>,
    pub events: Vec<EventId>,
    /// The arms of timers and tasks.
    pub timers: Vec<ArmId>,
    pub pausable: Vec<Vec<StateId>>,
    /// For each state, whether it is in a region that raises nothing and that no arm leaves.
    pub is_quiet: Vec<bool>,
    pub has_regions: bool,
    /// The events that are both raised and deferred. A replay begins a new settling, in which
    /// `when` arms fire again, so these can keep a call going.
    pub replayable: Vec<EventId>,
}

impl Index {
    pub fn new(machine: &Machine) -> Self {
        let mut index = Self {
            concerns: HashMap::new(),
            events: machine.event_ids().collect(),
            timers: Vec::new(),
            pausable: machine.pausable_siblings(),
            is_quiet: quiet_states(machine),
            has_regions: machine.state_ids().any(|state| machine.is_parallel(state)),
            replayable: replayable(machine),
        };
        for state in machine.state_ids() {
            machine[state].arms.iter().for_each(|&arm| index.add_arm(machine, arm));
            if !machine.exit_raises(state).is_empty() {
                index.concern(machine, state, Topic::Exit);
            }
        }
        // Leaving an interrupt also leaves the siblings that it paused.
        for state in machine.state_ids().filter(|&state| machine[state].is_interrupt) {
            if machine[state]
                .parent
                .is_some_and(|parent| !index.children(parent, Topic::Exit).is_empty())
            {
                index.concern(machine, state, Topic::Exit);
            }
        }
        index
    }

    pub fn arms(&self, state: StateId, topic: Topic) -> &[ArmId] {
        self.concerns.get(&(state, topic)).map_or(&[], |concern| &concern.arms)
    }

    pub fn children(&self, state: StateId, topic: Topic) -> &[StateId] {
        self.concerns.get(&(state, topic)).map_or(&[], |concern| &concern.children)
    }

    fn add_arm(&mut self, machine: &Machine, id: ArmId) {
        let arm = &machine[id];
        match arm.trigger {
            Trigger::On(_) | Trigger::AnyEvent => {
                for event in machine.events_of(arm) {
                    self.concern(machine, arm.state, Topic::Event(event)).arms.push(id);
                }
            }
            _ if self.is_quiet[arm.state.0] => {}
            Trigger::When | Trigger::Completed => {
                self.concern(machine, arm.state, Topic::Condition).arms.push(id)
            }
            _ => self.timers.push(id),
        }
    }

    fn concern(&mut self, machine: &Machine, state: StateId, topic: Topic) -> &mut Concern {
        let is_new = !self.concerns.contains_key(&(state, topic));
        if let Some(parent) = machine[state].parent.filter(|_| is_new) {
            self.concern(machine, parent, topic).children.push(state);
        }
        self.concerns.entry((state, topic)).or_default()
    }
}

fn replayable(machine: &Machine) -> Vec<EventId> {
    let mut is_raised = vec![false; machine.events.len()];
    machine.raises().for_each(|raise| is_raised[raise.event.0] = true);
    let defers = machine.arms.iter().filter(|arm| arm.defers());
    let deferred = defers.flat_map(|arm| machine.events_of(arm));
    deferred.filter(|event| std::mem::take(&mut is_raised[event.0])).collect()
}

fn quiet_states(machine: &Machine) -> Vec<bool> {
    let mut matters = vec![false; machine.states.len()];
    let mut mark = |state, below: StateId| {
        machine
            .outwards(state)
            .take_while(|&outer| outer != below)
            .for_each(|outer| matters[outer.0] = true);
    };
    for state in machine.state_ids() {
        if machine.enter_raises(state).len() + machine.exit_raises(state).len() > 0 {
            mark(state, StateId::ROOT);
        }
    }
    for arm in &machine.arms {
        let widest = machine.widest_domain(&arm.target);
        mark(
            arm.state,
            if arm.raises.is_empty() { widest.unwrap_or(arm.state) } else { StateId::ROOT },
        );
    }
    let mut is_quiet = vec![false; machine.states.len()];
    for (position, state) in machine.states.iter().enumerate() {
        let inherits = |parent: StateId| {
            is_quiet[parent.0] || machine.is_parallel(parent) && !matters[position]
        };
        is_quiet[position] = state.parent.is_some_and(inherits);
    }
    is_quiet
}
