//! Arms that never fire because another arm of the same state always comes first.

use crate::errors::Errors;
use crate::lists::sorted_set;
use crate::model::{
    Arm, ArmId, EventId, EventPattern, Machine, Pattern, Presence, StateId, Target, Time, Trigger,
};
use std::collections::HashMap;

/// For each arm, the arms that between them always come first. None for an arm that can fire.
pub type Shadows = Vec<Vec<ArmId>>;

pub fn find(machine: &Machine) -> Shadows {
    let mut shadows = vec![Vec::new(); machine.arms.len()];
    for state in machine.states.iter().filter(|state| state.arms.len() > 1) {
        among_events(machine, &state.arms, &mut shadows);
        among_conditions(machine, &state.arms, &mut shadows);
        among_timers(machine, &state.arms, &mut shadows);
    }
    shadows
}

pub fn report(machine: &Machine, shadows: &Shadows, errors: &mut Errors) {
    for (arm, winners) in machine.arms.iter().zip(shadows) {
        let is_waived =
            arm.waivers.shadowed || winners.iter().any(|&winner| machine[winner].waivers.shadowed);
        let Some(&winner) = winners.first().filter(|_| !is_waived) else { continue };
        let (state, trigger) = (machine.name_of(arm.state), machine.trigger_text(arm));
        let first = machine.trigger_text(&machine[winner]);
        let cause = match (&arm.trigger, &arm.target) {
            (Trigger::After(_) | Trigger::Every(_), _) => {
                format!("`{first}` always leaves `{state}` first; change one of the times")
            }
            (_, Target::Defer) => {
                format!("`{first}` always takes the event; give that arm a guard")
            }
            _ if machine[winner].origin != arm.origin => format!(
                "a used machine's arms are tried before its host's, and `{first}` always comes \
                 first; put this arm in a state inside"
            ),
            _ => format!(
                "arms are tried in order, and `{first}` always comes first; move this arm above it"
            ),
        };
        let message = format!(
            "`{trigger}` in `{state}` is shadowed and never applies: {cause}, or remove one of them"
        );
        errors.add(arm.span, message);
        for &winner in winners {
            errors.add(machine[winner].span, format!("this arm shadows `{trigger}`"));
        }
    }
}

fn among_events(machine: &Machine, arms: &[ArmId], shadows: &mut Shadows) {
    let mut catch_all = None;
    let mut taken: HashMap<(EventId, Option<&Presence<StateId>>, String), ArmId> = HashMap::new();
    for &id in arms {
        let arm = &machine[id];
        let decides =
            arm.guard.is_none() && arm.ended_in.is_empty() && !machine.may_be_passed_over(arm);
        match &arm.trigger {
            Trigger::On(patterns) => {
                let winner = |pattern: &EventPattern| {
                    let wider = [None, arm.in_state.as_ref()].into_iter().flat_map(|in_state| {
                        [String::new(), demand(pattern)].map(|text| (pattern.event, in_state, text))
                    });
                    wider.filter_map(|key| taken.get(&key).copied()).next().or(catch_all)
                };
                let winners: Option<Vec<_>> = patterns.iter().map(winner).collect();
                shadows[id.0] = sorted_set(winners.unwrap_or_default());
                for pattern in patterns.iter().filter(|_| decides) {
                    taken
                        .entry((pattern.event, arm.in_state.as_ref(), demand(pattern)))
                        .or_insert(id);
                }
            }
            // An `on _` after arms for every event is left alone: it is there for future events.
            Trigger::AnyEvent => {
                shadows[id.0].extend(catch_all);
                if decides && arm.in_state.is_none() {
                    catch_all.get_or_insert(id);
                }
            }
            _ => {}
        }
    }
}

/// What a pattern asks of the payload, as text. Empty if it cannot refuse.
fn demand(pattern: &EventPattern) -> String {
    let tests = pattern.payload.iter().enumerate().filter_map(|(position, value)| match value {
        Pattern::Other { tokens, can_refuse: true } => Some(format!("{position}: {tokens},")),
        _ => None,
    });
    tests.collect()
}

/// `when` and `done`. An arm that leads inside its group gives way, once it has arrived, to the
/// later arms that lead elsewhere.
fn among_conditions(machine: &Machine, arms: &[ArmId], shadows: &mut Shadows) {
    let mut certain: Vec<ArmId> = Vec::new();
    for &id in arms {
        let arm = &machine[id];
        if !matches!(arm.trigger, Trigger::When | Trigger::Completed | Trigger::TaskDone(_)) {
            continue;
        }
        let inside = |branch: &&Target| machine.leads_inside(arm.state, branch);
        let covers = |earlier: &Arm| {
            let same_moment = match (&earlier.trigger, &arm.trigger) {
                (Trigger::TaskDone(_), Trigger::TaskDone(_)) => return true,
                (Trigger::When, Trigger::When | Trigger::Completed) => true,
                (first, second) => {
                    matches!((first, second), (Trigger::Completed, Trigger::Completed))
                        && earlier.finals.iter().all(|it| arm.finals.contains(it))
                }
            };
            let gives_way = machine.may_lead_inside(earlier);
            same_moment && (!gives_way || arm.target.branches().iter().all(inside))
        };
        shadows[id.0].extend(certain.iter().copied().find(|&earlier| covers(&machine[earlier])));
        let takes_any_output = !matches!(arm.trigger, Trigger::TaskDone(Some(_)));
        if shadows[id.0].is_empty() && takes_any_output && machine.is_unconditional(arm) {
            certain.push(id);
        }
    }
}

fn among_timers(machine: &Machine, arms: &[ArmId], shadows: &mut Shadows) {
    let deadline = |id: ArmId| match machine[id].time() {
        Some(Time::Literal { nanos, .. }) => Some((*nanos, id)),
        _ => None,
    };
    let always_leaves = |arm: &Arm| {
        let leaves = |branch: &&Target| match branch {
            Target::Go(_) | Target::Move { .. } => machine.widest_domain(branch) != Some(arm.state),
            branch => matches!(branch, Target::Pop { .. }),
        };
        machine.is_unconditional(arm) && arm.target.branches().iter().all(leaves)
    };
    let timers = || arms.iter().filter_map(|&id| deadline(id));
    // A timer of zero length waits for the next update, so a longer one can overtake it.
    let first = timers().filter(|&(nanos, id)| nanos > 0 && always_leaves(&machine[id])).min();
    if let Some(first) = first {
        timers().filter(|&timer| timer > first).for_each(|(_, id)| shadows[id.0].push(first.1));
    }
}
