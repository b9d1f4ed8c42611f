//! Loops that no guard ends: of `when true` arms, and of raised events.

use crate::errors::Errors;
use crate::model::{
    ArmId, Entry, Inside, Link, MAX_RAISED, Machine, Raising, StateId, Target, Trigger, abridged,
    search_depth_first,
};
use std::collections::HashMap;

pub fn check_unconditional(machine: &Machine, errors: &mut Errors) {
    let first = |state: StateId, is_wanted: fn(&Trigger) -> bool| {
        let mut arms = machine[state].arms.iter().copied();
        arms.find(|&arm| {
            is_wanted(&machine[arm].trigger) && machine.is_unconditional(&machine[arm])
        })
    };
    let on_entry: Vec<_> = machine
        .state_ids()
        .map(|state| first(state, |trigger| matches!(trigger, Trigger::When)))
        .collect();
    let on_done: Vec<_> = machine
        .state_ids()
        .map(|state| first(state, |trigger| matches!(trigger, Trigger::Completed)))
        .collect();

    let mut next = vec![Vec::new(); machine.arms.len()];
    let mut pushes: HashMap<StateId, Vec<usize>> = HashMap::new();
    let arms = || on_entry.iter().chain(&on_done).flatten();
    for &arm in arms() {
        if let Target::Push(route) = &machine[arm].target {
            pushes.entry(route.entry.state).or_default().push(arm.0);
        }
    }
    for &arm in arms() {
        match &machine[arm].target {
            Target::Go(route) | Target::Push(route) | Target::Move { to: route, .. } => {
                let mut set_off = |state: StateId, is_done: bool| {
                    let arms = if is_done { &on_done } else { &on_entry };
                    next[arm.0].extend(arms[state.0].map(|arm| arm.0));
                };
                visit_certain(machine, &route.entry, &mut set_off);
                if machine.is_final(route.entry.state) {
                    set_off(route.domain, true);
                }
                // An arm that leads inside its group does not fire while its target is active.
                if machine.leads_inside(machine[arm].state, &machine[arm].target) {
                    next[arm.0].retain(|&other| other != arm.0);
                }
            }
            Target::Pop { interrupt } => {
                next[arm.0].extend(pushes.get(interrupt).into_iter().flatten())
            }
            _ => {}
        }
    }
    for cycle in search_depth_first(&next).cycles {
        let arms: Vec<_> = cycle.into_iter().map(ArmId).collect();
        let sources = arms.iter().cycle().skip(1).map(|&arm| machine[arm].state);
        let hops: Vec<_> = arms.iter().copied().zip(sources).collect();
        let message = format!(
            "these arms always hold, and form a cycle:\n{}\n\
             give one of them a condition, or make it a timer such as `after 0s`",
            machine.path_text(machine[arms[0]].state, &hops)
        );
        errors.add(machine[arms[0]].span, message);
    }
}

/// Calls `visit` for each state that is entered whatever the history, and again, with `true`, for
/// each that is done at once. Returns whether the entry's own state is.
fn visit_certain(machine: &Machine, entry: &Entry, visit: &mut dyn FnMut(StateId, bool)) -> bool {
    visit(entry.state, false);
    let is_final = |entry: &Entry| machine.is_final(entry.state);
    let is_done = match &entry.inside {
        Inside::Child(child) => visit_certain(machine, child, visit) && is_final(child),
        Inside::Regions(regions) => {
            regions.iter().filter(|region| visit_certain(machine, region, visit)).count()
                == regions.len()
        }
        _ => is_final(entry),
    };
    if is_done {
        visit(entry.state, true);
    }
    is_done
}

pub fn check_raised(machine: &Machine, errors: &mut Errors) {
    const REMEDY: &str = "a guard does not help, since the compiler cannot see when it fails; \
        remove a `raise`, or repeat with a timer such as `after 0s`";
    match machine.raising() {
        Raising::Bounded(pending) if pending <= MAX_RAISED => {}
        Raising::Bounded(_) => {
            let message = format!(
                "more than {MAX_RAISED} raised events may be pending at once, which is the limit; \
                 raise fewer in one step, or let each event raise the next"
            );
            let raises = machine.raises().map(|raise| raise.span);
            errors.add(raises.take(MAX_RAISED + 1).last().unwrap_or(machine.name.span()), message);
        }
        Raising::Cycles { cycles, are_proven } => {
            for cycle in cycles {
                let lines = abridged(cycle.iter().map(|link| link_text(machine, link)).collect());
                let claim = match are_proven {
                    true => "raised events form a cycle, so a call might never return",
                    false => {
                        "raised events seem to form a cycle, and there are too many cases to rule it out"
                    }
                };
                let raise = cycle.iter().find_map(|link| link.raise);
                let span = raise.map_or(machine.name.span(), |(_, raise)| raise.span);
                errors.add(span, format!("{claim}:\n{}\n{REMEDY}", lines.join("\n")));
            }
        }
    }
}

fn link_text(machine: &Machine, link: &Link) -> String {
    let arm = &machine[link.arm];
    let taken = format!("`{}` in `{}`", machine.trigger_text(arm), machine.name_of(arm.state));
    let Some((raiser, raise)) = link.raise else { return format!("{taken} is taken") };
    let event = machine.event_name(raise.event);
    match raiser {
        Some((hook, state)) => {
            format!("{taken} runs `{hook}` of `{}`, which raises `{event}`", machine.name_of(state))
        }
        None => format!("{taken} raises `{event}`"),
    }
}
