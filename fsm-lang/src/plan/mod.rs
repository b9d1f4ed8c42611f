//! The step rules, applied to each leaf and trigger: the arms to try, the states left and entered,
//! and the outcomes. Hierarchy ends here, so generated code walks no tree.
//!
//! A *site* is a leaf of any region, seen as the place where arms are tried. Its *chain* is the
//! states from it out to its region. Planning by site keeps the code to the sum of the regions.

mod attempt;
mod calls;
mod condition;
#[cfg(feature = "alloc")]
mod crowd;
mod handover;
mod joint;
mod layout;
mod method;
mod offsets;
#[cfg(feature = "serde")]
mod save;
mod table;
mod time;
mod transition;
mod values;

pub use attempt::*;
pub use calls::*;
pub use condition::*;
pub use handover::*;
pub use joint::*;
pub use layout::*;
pub use method::*;
#[cfg(feature = "serde")]
pub use save::*;
pub use table::*;
pub use time::*;
pub use transition::*;
pub use values::*;

use crate::model::{Arm, EventId, Machine, State, StateId, Trigger};

pub struct Plan<'m> {
    pub machine: &'m Machine,
    pub layout: Layout,
    pub calls: Calls,
    pub raised_capacity: usize,
    pub deferred_events: Vec<EventId>,
    /// The states with `when` or `done` arms. A position here is a bit in a settling's flags.
    pub settling_states: Vec<StateId>,
    /// The states with an `update` hook. A position here is a bit in an update's flags.
    pub updating_states: Vec<StateId>,
    pub timed_states: Vec<StateId>,
    pub task_states: Vec<StateId>,
    /// The leaves of the machine's body: the variants of the dispatcher.
    pub leaves: Vec<StateId>,
    /// For each field, whether the default of another borrows it.
    pub is_read_by_default: Vec<bool>,
}

impl<'m> Plan<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let states_where = |holds: &dyn Fn(&State) -> bool| -> Vec<StateId> {
            machine.state_ids().filter(|&state| holds(&machine[state])).collect()
        };
        let states_with_arm = |holds: fn(&Arm) -> bool| {
            states_where(&|state| state.arms.iter().any(|&arm| holds(&machine[arm])))
        };
        let defers: Vec<&Arm> = machine.arms.iter().filter(|arm| arm.defers()).collect();
        let is_deferred = |&event: &EventId| defers.iter().any(|arm| arm.handles(event));
        Self {
            machine,
            layout: Layout::new(machine),
            calls: Calls::new(machine),
            raised_capacity: machine.raised_capacity(),
            deferred_events: machine.event_ids().filter(is_deferred).collect(),
            settling_states: states_with_arm(is_tried_in_settling),
            updating_states: states_where(&|state| state.hooks.update.is_some()),
            timed_states: states_with_arm(|arm| arm.time().is_some()),
            task_states: states_where(&|state| state.hooks.task.is_some()),
            leaves: machine.leaves(StateId::ROOT),
            is_read_by_default: read_by_defaults(machine),
        }
    }

    pub fn raises(&self) -> bool {
        self.raised_capacity > 0
    }

    pub fn defers(&self) -> bool {
        !self.deferred_events.is_empty()
    }

    pub fn settles(&self) -> bool {
        self.raises() || self.defers() || !self.settling_states.is_empty()
    }

    pub fn has_timers(&self) -> bool {
        !self.timed_states.is_empty()
    }

    pub fn has_update(&self) -> bool {
        self.has_timers() || self.is_polled()
    }

    /// Whether an update has work to do even when no timer is due.
    fn is_polled(&self) -> bool {
        // The guard of a `done` arm can come to hold between events, like that of a `when`.
        let has_when =
            self.machine.arms.iter().any(|arm| is_tried_in_settling(arm) && arm.guard.is_some());
        has_when || !self.updating_states.is_empty()
    }

    /// Whether `update` has straight-line code for each leaf. That is faster and larger, so it is
    /// for machines that must be updated every frame, not for those that sleep until a deadline.
    pub fn updates_by_leaf(&self) -> bool {
        self.is_polled() && !self.machine.is_async && !self.defers()
    }

    pub fn has_openings(&self) -> bool {
        self.updates_by_leaf() || (self.has_update() && self.machine.options.crowd.is_some())
    }

    /// Whether an update can enter states midway, and so must know whose hooks have run.
    pub fn tracks_updates(&self) -> bool {
        self.has_timers() && !self.updating_states.is_empty()
    }

    /// Whether `run` must hear of states left and entered, for their tasks and timers.
    pub fn notifies_run(&self) -> bool {
        self.machine.is_async && (self.has_timers() || !self.task_states.is_empty())
    }

    /// Whether the leaf's struct holds nothing.
    pub fn is_empty(&self, leaf: StateId) -> bool {
        let mut states = self.machine.region_path(leaf).into_iter();
        states.all(|state| self.layout.owned_by(state).is_empty())
    }

    /// How many parallel states lie around a state.
    pub fn level(&self, state: StateId) -> usize {
        self.machine
            .outwards(state)
            .skip(1)
            .filter(|&outer| self.machine.is_parallel(outer))
            .count()
    }

    /// The states whose arms and `update` hooks apply at a site, from the inside out.
    pub fn chain(&self, site: StateId) -> Vec<StateId> {
        let mut chain = self.machine.region_path(site);
        chain.reverse();
        if self.machine.ends_machine(site) {
            chain.pop();
        }
        chain
    }

    /// A site and all the sites in its regions, in document order.
    pub fn sites(&self, site: StateId) -> impl Iterator<Item = StateId> {
        self.machine.subtree(site).filter(|&state| !self.machine.is_group(state))
    }
}

fn is_tried_in_settling(arm: &Arm) -> bool {
    matches!(arm.trigger, Trigger::When | Trigger::Completed)
}
