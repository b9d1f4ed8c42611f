//! Leaves in which the machine can come to rest for good.

use super::search::{Edge, Graph, Stimulus, Subject};
use super::survey::Survey;
use crate::errors::Errors;
use crate::model::{Arm, Machine, StateId, StateKind, Target, Time, Trigger};

/// For each state, whether it or an ancestor has something to do whatever else is active. Such a
/// state is no dead end, and needs no search to say so.
pub fn lively_states(subject: &Subject) -> Vec<bool> {
    let machine = subject.machine;
    let deferred = &subject.program.layout.deferred_events;
    let is_lively = |arm: &Arm| {
        let applies = arm.in_state.is_none() && can_act(arm) && !machine.may_be_passed_over(arm);
        applies
            && match arm.trigger {
                Trigger::On(_) | Trigger::AnyEvent => {
                    machine.events_of(arm).iter().any(|event| !deferred.contains(event))
                }
                // One that stays is meant to be the last thing that happens.
                Trigger::After(_) => {
                    let lives_on = |it: &&Target| {
                        matches!(it, Target::Push(_)) || machine.leads_inside(arm.state, it)
                    };
                    arm.guard.is_none() && !arm.target.branches().iter().any(lives_on)
                }
                _ => true,
            }
    };
    let mut lively = Vec::with_capacity(machine.states.len());
    for state in &machine.states {
        let acts =
            state.hooks.update.is_some() || state.arms.iter().any(|&it| is_lively(&machine[it]));
        lively.push(acts || state.parent.is_some_and(|parent| lively[parent.0]));
    }
    lively
}

/// Whether it would be a mistake for the machine to rest in the state for good, and it might.
pub fn is_suspect(machine: &Machine, lively: &[bool], state: StateId) -> bool {
    let is_leaf = machine[state].children.is_empty();
    is_leaf && !lively[state.0] && !machine.is_final(state) && !machine[state].waivers.dead_end
}

/// The `blamed` states have an error already.
pub fn check(
    machine: &Machine,
    survey: &Survey,
    lively: &[bool],
    blamed: &[StateId],
    errors: &mut Errors,
) {
    // Past the budget, only a leaf with no arm at all is known to be one.
    let is_bare = |leaf: StateId| {
        let mut arms = machine.outwards(leaf).flat_map(|state| &machine[state].arms);
        !lively[leaf.0] && !machine.is_final(leaf) && !arms.any(|&arm| can_act(&machine[arm]))
    };
    let mut stuck: Vec<_> =
        machine.state_ids().map(|it| !survey.is_sure[it.0] && is_bare(it)).collect();
    for graph in &survey.graphs {
        for node in graph.nodes.iter().filter(|it| it.is_explored && !it.config.is_settling) {
            let leaves = node.config.leaves(machine);
            let moves = |edge| leads_to_action(machine, graph, edge);
            if !leaves.iter().any(|leaf| lively[leaf.0]) && !node.edges.iter().any(moves) {
                leaves.into_iter().for_each(|leaf| stuck[leaf.0] = true);
            }
        }
    }
    let stuck = stuck_together(machine, stuck);
    for leaf in machine.state_ids().filter(|it| stuck[it.0] && !blamed.contains(it)) {
        if is_suspect(machine, lively, leaf) {
            errors.add(machine[leaf].name.span(), explain(machine, leaf));
        }
    }
}

fn can_act(arm: &Arm) -> bool {
    !arm.defers() && !matches!(arm.trigger, Trigger::Completed)
}

fn is_unguarded(arm: &Arm) -> bool {
    arm.guard.is_none() && arm.in_state.is_none()
}

/// Whether the edge, or the settling that it opens, takes an arm that can be counted on.
fn leads_to_action(machine: &Machine, graph: &Graph, edge: &Edge) -> bool {
    let takes =
        |edge: &Edge| !edge.record.taken.is_empty() && edge.record.others_finished != Some(true);
    let next = &graph.nodes[edge.to];
    match edge.stimulus {
        // Where its guard fails, the search goes on as if its field had been given a new time.
        Stimulus::Timer(arm) if matches!(machine[arm].trigger, Trigger::After(Time::Field(..))) => {
            machine[arm].guard.is_none() && takes(edge)
        }
        _ => {
            takes(edge)
                || next.config.is_settling && (!next.is_explored || next.edges.iter().any(takes))
        }
    }
}

/// Narrows the stuck leaves to those that the other regions may fail to rescue: each of them has
/// a stuck leaf too.
fn stuck_together(machine: &Machine, mut stuck: Vec<bool>) -> Vec<bool> {
    for (position, state) in machine.states.iter().enumerate().rev() {
        let mut children = state.children.iter().map(|child| stuck[child.0]);
        stuck[position] = match state.kind {
            _ if state.children.is_empty() => stuck[position],
            StateKind::Parallel => children.all(|stuck| stuck),
            _ => children.any(|stuck| stuck),
        };
    }
    for state in machine.state_ids() {
        stuck[state.0] &= stuck[machine.parent(state).0];
    }
    stuck
}

fn explain(machine: &Machine, leaf: StateId) -> String {
    let name = machine.name_of(leaf);
    let arms = || machine.outwards(leaf).flat_map(|it| &machine[it].arms).map(|&it| &machine[it]);
    let is_after = |arm: &Arm| matches!(arm.trigger, Trigger::After(_));
    let cause = if arms().any(|arm| is_after(arm) && !is_unguarded(arm)) {
        "a guarded `after` fires only once, so if its guard is false nothing can happen again; use \
         `every`, add an arm without a guard"
            .to_owned()
    } else if let Some(arm) = arms().find(|arm| can_act(arm)) {
        let obstacle = match (&arm.in_state, &arm.target) {
            (Some(other), _) => {
                format!("`{}` may never be active again", machine.presence_text(other))
            }
            _ if is_after(arm) => "it may have fired already".to_owned(),
            (_, Target::Push(_)) => {
                "a `push` is passed over while its interrupt is active or paused".to_owned()
            }
            _ => "its event is deferred".to_owned(),
        };
        format!("`{}` is no way on, since {obstacle}; add an arm", machine.trigger_text(arm))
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
