//! Which functions the optimiser is made to copy into their callers.

use super::Calls;
use super::sizes::may_be_large;
use crate::program::{Op, Program, StepRole, each_op, op_count};

/// Each caller of a method gets a copy of at most this much: about 3 kB, without the user's code.
const MOST_OPS_PER_CALLER: usize = 2_000;
const MOST_OPS_PER_CASE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inline {
    IfItPays,
    /// Always, but for a debug build and firmware, where copies would take stack or flash.
    ForSpeed,
    Always,
    Never,
}

pub struct Hints {
    pub handle: Inline,
    pub update: Inline,
    /// For each step.
    pub steps: Vec<Inline>,
}

impl Hints {
    /// `is_spread` says that `handle` has a case at each leaf for what it inherits.
    pub(super) fn new(program: &Program, calls: &Calls, is_spread: bool) -> Self {
        let machine = &program.machine;
        // In a case, the optimiser knows the leaf that a group's transition leaves.
        let copies_into_cases = is_spread && !may_be_large(machine);
        let is_inherited = |role| match role {
            StepRole::Transition(source) => machine.is_group(source),
            role => role == StepRole::Walk,
        };
        let steps = program.steps.iter().map(|step| match step.role {
            StepRole::Hot => Inline::Always,
            StepRole::Cold => Inline::Never,
            role if copies_into_cases
                && is_inherited(role)
                && op_count(&step.ops) <= MOST_OPS_PER_CASE =>
            {
                Inline::Always
            }
            _ => Inline::IfItPays,
        });
        let mut steps: Vec<_> = steps.collect();
        let handle = copy_into_callers(program, &calls.handle, &mut steps);
        let update = match &calls.update {
            Some(ops) if !calls.update_has_opening() => copy_into_callers(program, ops, &mut steps),
            _ => Inline::IfItPays,
        };
        Self { handle, update, steps }
    }
}

/// Left to itself, the optimiser inlines a method only where it has one caller. A call keeps the
/// machine in memory, which halves the speed of a loop. Returns the hint for the method.
fn copy_into_callers(program: &Program, method: &[Op], steps: &mut [Inline]) -> Inline {
    // Such a machine spends its time on `when` arms or on awaiting, and not on the call.
    if program.machine.is_async || !program.entries.conditions.is_empty() {
        return Inline::IfItPays;
    }
    let (mut copied, mut callees, mut pending) = (0, Vec::new(), vec![method]);
    while let Some(ops) = pending.pop() {
        each_op(ops, &mut |op| {
            copied += 1;
            let callee = op.callee().filter(|step| steps[step.0] != Inline::Never);
            callees.extend(callee);
            pending.extend(callee.map(|step| &program[step].ops[..]));
        });
        if copied > MOST_OPS_PER_CALLER {
            return Inline::IfItPays;
        }
    }
    for step in callees {
        if steps[step.0] == Inline::IfItPays {
            steps[step.0] = Inline::ForSpeed;
        }
    }
    Inline::ForSpeed
}
