//! What an arm cannot do when it shares a step with the arms of other regions.

use crate::errors::Errors;
use crate::model::{Arm, Machine, StateId, Target, Trigger};
use crate::user_code::binding_let;

pub fn check(machine: &Machine, errors: &mut Errors) {
    for arm in &machine.arms {
        if !matches!(arm.trigger, Trigger::On(_) | Trigger::AnyEvent) {
            continue;
        }
        if let Some(span) = arm.guard.as_ref().and_then(binding_let) {
            let place = match machine[machine.region_of(arm.state)].parent {
                Some(parallel) => {
                    Some(format!("inside `parallel state {}`", machine.name_of(parallel)))
                }
                None => joint_step(machine, arm).map(|step| format!("here, since {step}")),
            };
            if let Some(place) = place {
                let message = format!(
                    "an `on` guard cannot bind with `let` {place}: the guards of all regions run \
                     before any block; test with `matches!(..)`, and bind in the `do` block or in \
                     a `match` target"
                );
                errors.add(span, message);
            }
        }
        for branch in arm.target.branches() {
            if let Target::Move { to, .. } = branch
                && let Some(step) = joint_step(machine, arm)
            {
                let message = format!(
                    "`move` needs a step of its own, but {step}; give this arm an event that no \
                     other region handles, which another arm may `raise`"
                );
                errors.add(to.routes()[0].places[0].span, message);
            }
        }
    }
}

/// Describes a joint step that the arm takes part in.
fn joint_step(machine: &Machine, arm: &Arm) -> Option<String> {
    let outermost = machine.path(arm.state).into_iter().find(|&state| machine.is_parallel(state));
    let leaves: Vec<StateId> =
        outermost.map_or_else(|| machine.leaves(arm.state), |leaf| vec![leaf]);
    let events = machine.events_of(arm);
    leaves.into_iter().filter(|&leaf| machine.is_parallel(leaf)).find_map(|leaf| {
        let &event = events.iter().find(|&&event| machine.is_joint(leaf, event))?;
        Some(format!(
            "`{}` can take several arms at once in `parallel state {}`",
            machine.event_name(event),
            machine.name_of(leaf)
        ))
    })
}
