//! Leaves in which nothing may ever happen again.

use super::graph::stuck_together;
use crate::errors::Errors;
use crate::model::{Arm, Machine, State, StateId, Trigger};

pub fn check(machine: &Machine, errors: &mut Errors) {
    let mut can_act = Vec::with_capacity(machine.states.len());
    for state in &machine.states {
        can_act.push(acts(machine, state) || state.parent.is_some_and(|parent| can_act[parent.0]));
    }
    let is_idle = |leaf: StateId| {
        let completes =
            |group| has_arm(machine, group, |arm| matches!(arm.trigger, Trigger::Completed));
        let moves_on = machine.is_final(leaf)
            && machine[leaf]
                .parent
                .is_some_and(|parent| machine.is_group(parent) && completes(parent));
        !can_act[leaf.0] && !moves_on
    };
    let stuck = stuck_together(machine, &is_idle);
    for leaf in machine.state_ids().filter(|leaf| stuck[leaf.0]) {
        if !machine.is_final(leaf) && !machine[leaf].waivers.dead_end {
            errors.add(machine[leaf].name.span(), explain(machine, leaf));
        }
    }
}

fn acts(machine: &Machine, state: &State) -> bool {
    let keeps_alive = |arm: &Arm| match arm.trigger {
        Trigger::After(_) => arm.guard.is_none() && arm.in_state.is_none(),
        Trigger::Completed => false,
        _ => !arm.defers(),
    };
    state.hooks.update.is_some() || state.arms.iter().any(|&arm| keeps_alive(&machine[arm]))
}

fn has_arm(machine: &Machine, state: StateId, test: fn(&Arm) -> bool) -> bool {
    machine[state].arms.iter().any(|&arm| test(&machine[arm]))
}

fn explain(machine: &Machine, leaf: StateId) -> String {
    let name = machine.name_of(leaf);
    let is_timed = |state| has_arm(machine, state, |arm| arm.time().is_some());
    let cause = if machine.outwards(leaf).any(is_timed) {
        "a guarded `after` fires only once, so if its guard is false nothing can happen again; use \
         `every`, add an arm without a guard"
            .to_owned()
    } else if machine.region_of(leaf) == StateId::ROOT {
        format!(
            "nothing can happen once the machine is there; add an arm, declare it `final state {name}`"
        )
    } else {
        format!(
            "nothing can happen there, and the other regions can come to rest too; add an arm, declare it `final state {name}`"
        )
    };
    format!("state `{name}` is a dead end: {cause}, or mark it `#[fsm(allow(dead_end))]`")
}
