//! Skips the offer of deferred events where no active state has an arm to take one.
//!
//! It changes no behaviour, so it comes after the checks, for which it would tie regions together.

use crate::lists::sorted_set;
use crate::model::{Arm, StateId};
use crate::program::{Condition, Offer, Op, Program, Sender};

/// With more, the test would be longer than the offer that it saves.
const MOST_TAKERS: usize = 8;

pub fn skip_hopeless(program: &mut Program) {
    let Program { machine, layout, steps, .. } = program;
    let takes =
        |arm: &&Arm| !arm.defers() && layout.deferred_events.iter().any(|&it| arm.handles(it));
    let takers = sorted_set(machine.arms.iter().filter(takes).map(|arm| arm.state).collect());
    if !(1..=MOST_TAKERS).contains(&takers.len()) {
        return;
    }
    let is_active = |state| Condition::active(machine, StateId::ROOT, state);
    let can_take = Condition::any(takers.into_iter().map(is_active));
    for step in steps {
        only_if(&can_take, &mut step.ops);
    }
}

fn only_if(can_take: &Condition, ops: &mut Vec<Op>) {
    let guarded = |mut op: Op| match op {
        Op::Offer(Offer { sender: Sender::Deferred | Sender::DeferredAlike, .. }) => {
            Op::only_if(can_take.clone(), vec![op])
        }
        _ => {
            op.blocks_mut().into_iter().for_each(|block| only_if(can_take, block));
            vec![op]
        }
    };
    *ops = std::mem::take(ops).into_iter().flat_map(guarded).collect();
}
