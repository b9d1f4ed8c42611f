//! Whether `handle` has a case at each leaf for the arms that it inherits.
//!
//! A processor then meets one branch that it cannot foresee, and not two. That is most of the time
//! of a machine that only takes events, and costs a call for each case.

use super::methods::Pairs;

use super::specialise::{Receiver, Specialiser};
use crate::model::{EventId, StateId};
use crate::program::{ByLeaf, Op, Program, op_count};

/// With fewer the optimiser does it unasked, and more would slow the build.
const PAIRS: std::ops::RangeInclusive<usize> = 24..=512;
const MOST_OPS_PER_PAIR: usize = 8;

/// The ops that dispatch an event, if they are better spread out.
pub fn dispatch(
    program: &Program,
    pairs: &Pairs,
    specialiser: &mut Specialiser,
) -> Option<Vec<Op>> {
    let Program { machine, entries, .. } = program;
    let leaves = machine.leaves(StateId::ROOT);
    let inherits = |(&(leaf, _), effects): (&(StateId, EventId), &super::effects::Effects)| {
        effects.arms.iter().any(|&arm| machine[arm].state != leaf)
    };
    let pays = PAIRS.contains(&pairs.len())
        && entries.conditions.is_empty()
        && program.layout.deferred_events.is_empty()
        && !leaves.iter().any(|&leaf| machine.is_parallel(leaf))
        && pairs.iter().any(inherits);
    let by_leaf = |event: EventId| {
        let mut at =
            |leaf| specialiser.at(&entries.events[event.0], Some(leaf), Receiver::Dispatcher);
        let (own, others): (Vec<_>, Vec<_>) =
            leaves.iter().partition(|&&leaf| pairs.contains_key(&(leaf, event)));
        let otherwise = others.first().map(|&leaf| at(leaf));
        let cases = own.into_iter().map(|leaf| (vec![leaf], at(leaf))).collect();
        (event, vec![Op::ByLeaf(ByLeaf { region: StateId::ROOT, cases, otherwise })])
    };
    let by_event = [pays.then(|| Op::ByEvent(machine.event_ids().map(by_leaf).collect()))?];
    // A long `match` that every leaf inherits would make the code grow with their product.
    (op_count(&by_event) <= MOST_OPS_PER_PAIR * pairs.len())
        .then(|| [&entries.before_event[..], &by_event].concat())
}
