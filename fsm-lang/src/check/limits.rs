//! The limit on the size of the generated code.

use crate::errors::Errors;
use crate::model::{Machine, StateId, Trigger};

const MAX_PAIRS: usize = 65_536;

pub fn check_pairs(machine: &Machine, errors: &mut Errors) -> bool {
    if machine.states.len() * machine.events.len() <= MAX_PAIRS {
        return true;
    }
    let pairs = count_pairs(machine, StateId::ROOT, &vec![false; machine.events.len()], 0);
    if pairs > MAX_PAIRS {
        let message = format!(
            "this machine has {pairs} pairs of a leaf state and an event that it handles, and the \
             limit is {MAX_PAIRS}; each pair becomes a method, so move shared arms and `on _` into \
             the groups that need them, or split the machine"
        );
        errors.add(machine.name.span(), message);
    }
    pairs <= MAX_PAIRS
}

/// `inherited` marks the `count` events that the state's ancestors in its region handle.
fn count_pairs(machine: &Machine, state: StateId, inherited: &[bool], mut count: usize) -> usize {
    if machine.ends_machine(state) {
        return 0;
    }
    let mut handled = inherited.to_vec();
    for &arm in &machine[state].arms {
        match &machine[arm].trigger {
            Trigger::On(patterns) => {
                for pattern in patterns {
                    count += usize::from(!std::mem::replace(&mut handled[pattern.event.0], true));
                }
            }
            Trigger::AnyEvent => {
                handled = vec![true; handled.len()];
                count = handled.len();
            }
            _ => {}
        }
    }
    let children = machine[state].children.iter();
    if machine.is_group(state) {
        return children.map(|&child| count_pairs(machine, child, &handled, count)).sum();
    }
    let none = vec![false; handled.len()];
    count + children.map(|&region| count_pairs(machine, region, &none, 0)).sum::<usize>()
}
