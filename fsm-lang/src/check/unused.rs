//! States that nothing leads to, and events that nothing handles.

use super::graph::Graph;
use super::reach::Reach;
use crate::errors::Errors;
use crate::model::{ArmId, Machine, StateId, Trigger};

pub fn check_states(graph: &Graph, errors: &mut Errors) {
    let machine = graph.machine;
    let start = machine.start();
    let is_waived = |state: &StateId| machine[*state].waivers.unreachable;
    if is_waived(&StateId::ROOT) {
        return;
    }
    // A waived state is presumably built or loaded directly, so what it leads to is in use.
    let leaves =
        machine.state_ids().filter(is_waived).filter(|&state| machine[state].children.is_empty());
    let waived: Vec<_> = leaves.map(|leaf| machine.entry_to(leaf)).collect();
    let mut reach = Reach::new(graph, &start, None);
    waived.iter().for_each(|entry| reach.also_from(entry));

    let is_outermost = |&state: &StateId| {
        !reach.contains(state) && machine[state].parent.is_some_and(|parent| reach.contains(parent))
    };
    let unreachable: Vec<_> = machine.state_ids().filter(is_outermost).collect();
    if unreachable.is_empty() {
        return;
    }
    let arrivals = arrivals(machine, &reach);
    for state in unreachable {
        let cause = match arrivals[state.0].map(|arm| &machine[arm]) {
            None => {
                format!("no arm leads to it; add one that ends in `=> {}`", machine.name_of(state))
            }
            Some(arm) => {
                let (trigger, source) = (machine.trigger_text(arm), machine.name_of(arm.state));
                let obstacle = match (&arm.trigger, arm.in_state) {
                    _ if !reach.contains(arm.state) => format!("`{source}` is unreachable too"),
                    (Trigger::Completed, _) => {
                        format!("`{source}` never reaches its `final` states")
                    }
                    (_, Some(other)) => {
                        format!("it never applies while `{}` is active", machine.name_of(other))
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
fn arrivals(machine: &Machine, reach: &Reach) -> Vec<Option<ArmId>> {
    let mut arrivals = vec![None; machine.states.len()];
    for id in machine.arm_ids() {
        let source = machine[id].state;
        for route in machine[id].target.routes() {
            route.entry.walk(&mut |entry, recalled| {
                let arrival: &mut Option<ArmId> = &mut arrivals[entry.state.0];
                let is_better = arrival.is_none() || reach.contains(source);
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
