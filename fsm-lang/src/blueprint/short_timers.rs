//! Which timers need only 32 bits.

use crate::model::ArmId;
use crate::program::{Length, Op, Program, TimerOp, each_op};
use std::collections::HashMap;

/// The literal lengths that `fsm_core`'s `ShortTimer` holds.
const SHORT_NANOS: std::ops::Range<u64> = 1..4_000_000_000;

/// The timers that fit in 32 bits, each with whether any op stops it.
pub fn find(program: &Program) -> HashMap<ArmId, bool> {
    let Program { machine, layout, entries, .. } = program;
    let mut short = HashMap::new();
    // A debt, a crowd's sleep or an older save can give a timer more than its length.
    if layout.owes || machine.options.crowd.is_some() || machine.saves.is_some() {
        return short;
    }
    for (&id, timer) in &layout.timers {
        if matches!(timer.length, Length::Literal { nanos } if SHORT_NANOS.contains(&nanos)) {
            short.insert(id, false);
        }
    }
    let update = entries.update.iter().map(|update| &update.whole);
    for ops in program.steps.iter().map(|step| &step.ops).chain(update) {
        each_op(ops, &mut |op| {
            if let Op::Timer(id, TimerOp::Spend) = op {
                short.entry(*id).and_modify(|stops| *stops = !layout.timers[id].repeats);
            }
        });
    }
    short
}
