//! States that nothing leads to, and events that nothing handles.

use super::shadowed::Shadows;
use super::survey::Survey;
use crate::errors::Errors;
use crate::model::{ArmId, Entry, Machine, StateId, Trigger};
use std::collections::BTreeSet;

/// For each state, whether it is reached, or has the benefit of the doubt.
fn reached(machine: &Machine, survey: &Survey, shadows: &Shadows) -> Vec<bool> {
    let mut reached = survey.entered.clone();
    let own_arms = |reached: &[bool]| {
        machine.arm_ids().filter(|&it| reached[machine[it].state.0]).collect::<Vec<_>>()
    };
    // Past the budget, any arm may be taken.
    if survey.is_sure.contains(&false) {
        let starts: Vec<_> = survey
            .second_starts
            .iter()
            .map(|&it| machine.entry_to(it))
            .chain([machine.start()])
            .collect();
        let ways = own_arms(&reached)
            .into_iter()
            .flat_map(|it| entries_of(machine, it))
            .chain(&starts)
            .collect();
        spread(machine, &mut reached, ways, &survey.is_sure);
    }
    // A shadowed arm is one mistake, or one waiver: its target is not called unreachable too. Nor
    // is that of an arm which raised events forestall, since a panic drops those.
    let nodes = survey.graphs.iter().flat_map(|graph| &graph.nodes);
    let hurried =
        nodes.filter(|it| !it.config.raised.is_empty()).flat_map(|it| it.config.leaves(machine));
    let hurried: BTreeSet<_> = hurried.collect();
    let is_excused = |&arm: &ArmId| {
        let waits = !matches!(machine[arm].trigger, Trigger::When | Trigger::Completed);
        !shadows[arm.0].is_empty() || waits && hurried.contains(&machine[arm].state)
    };
    let ways = own_arms(&reached)
        .into_iter()
        .filter(is_excused)
        .flat_map(|it| entries_of(machine, it))
        .collect();
    spread(machine, &mut reached, ways, &survey.entered);
    reached
}

fn entries_of(machine: &Machine, arm: ArmId) -> impl Iterator<Item = &Entry> {
    machine[arm].target.routes().into_iter().map(|route| &route.entry)
}

/// Adds the states of the entries, and whatever their arms lead to, apart from those that are known.
fn spread<'m>(
    machine: &'m Machine,
    reached: &mut [bool],
    mut entries: Vec<&'m Entry>,
    is_known: &[bool],
) {
    while let Some(entry) = entries.pop() {
        entry.walk(&mut |&Entry { state, .. }, _| {
            if !is_known[state.0] && !std::mem::replace(&mut reached[state.0], true) {
                entries
                    .extend(machine[state].arms.iter().flat_map(|&arm| entries_of(machine, arm)));
            }
        });
    }
}

/// The `blamed` states have an error already.
pub fn check_states(
    machine: &Machine,
    survey: &Survey,
    shadows: &Shadows,
    blamed: &[StateId],
    errors: &mut Errors,
) {
    if !survey.entered.contains(&false) {
        return;
    }
    let reached = reached(machine, survey, shadows);
    let is_outermost = |&state: &StateId| {
        !reached[state.0] && reached[machine.parent(state).0] && !blamed.contains(&state)
    };
    let arrivals = arrivals(machine, &reached);
    for state in machine.state_ids().filter(is_outermost) {
        let cause = match arrivals[state.0].map(|arm| &machine[arm]) {
            None => {
                format!("no arm leads to it; add one that ends in `=> {}`", machine.name_of(state))
            }
            Some(arm) => {
                let (trigger, source) = (machine.trigger_text(arm), machine.name_of(arm.state));
                let obstacle = match (&arm.trigger, &arm.in_state) {
                    _ if !reached[arm.state.0] => format!("`{source}` is unreachable too"),
                    (Trigger::Completed, _) => {
                        format!("`{source}` never reaches its `final` states")
                    }
                    (_, Some(other)) => {
                        format!(
                            "it never applies while `{}` is active",
                            machine.presence_text(other)
                        )
                    }
                    _ => "another arm always comes first".to_owned(),
                };
                format!("`{trigger}` in `{source}` leads to it, but {obstacle}; mend that")
            }
        };
        let message = format!(
            "state `{}` is unreachable: {cause}, remove the state, or mark it \
             `#[fsm(allow(unreachable))]`",
            machine.name_of(state)
        );
        errors.add(machine[state].name.span(), message);
    }
}

/// For each state, an arm outside it that would enter it: one in a reachable state if possible.
fn arrivals(machine: &Machine, reached: &[bool]) -> Vec<Option<ArmId>> {
    let mut arrivals = vec![None; machine.states.len()];
    for id in machine.arm_ids() {
        let source = machine[id].state;
        for route in machine[id].target.routes() {
            route.entry.walk(&mut |entry, recalled| {
                let arrival: &mut Option<ArmId> = &mut arrivals[entry.state.0];
                let is_better = arrival.is_none() || reached[source.0];
                if is_better && !recalled && !machine.contains(entry.state, source) {
                    *arrival = Some(id);
                }
            });
        }
    }
    arrivals
}

pub fn check_events(machine: &Machine, errors: &mut Errors) {
    let mut handled = vec![false; machine.events.len()];
    let mut deferred = handled.clone();
    for arm in &machine.arms {
        let marks = if arm.defers() { &mut deferred } else { &mut handled };
        match &arm.trigger {
            Trigger::On(patterns) => {
                patterns.iter().for_each(|pattern| marks[pattern.event.0] = true)
            }
            Trigger::AnyEvent => return,
            _ => {}
        }
    }
    for event in machine
        .event_ids()
        .filter(|&event| !handled[event.0] && !machine[event].waivers.unused_event)
    {
        let name = machine.event_name(event);
        let fate = if deferred[event.0] { "stay deferred for ever" } else { "always be refused" };
        let message = format!(
            "no state handles the event `{name}`, so it would {fate}; add an arm `on {name}`, \
             remove the event, or mark it `#[fsm(allow(unused_event))]`"
        );
        errors.add(machine[event].name.span(), message);
    }
}
