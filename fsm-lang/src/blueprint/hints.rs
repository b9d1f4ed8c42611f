//! Which functions the optimiser is made to copy into their callers.

use super::sizes::may_be_large;

use crate::program::{Op, Program, StepRole, each_op, op_count};

/// Each caller of `handle` gets a copy of at most this much, which is about 3 kB. The user's code is not in it.
const MOST_OPS_PER_CALLER: usize = 2_000;
const MOST_OPS_PER_CASE: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inline {
    IfItPays,
    /// Without optimisation, each copy would take stack of its own, and gain little.
    IfOptimised,
    Always,
    Never,
}

pub struct Hints {
    pub handle: Inline,
    /// For each step.
    pub steps: Vec<Inline>,
}

impl Hints {
    /// `is_spread` says that `handle` has a case at each leaf for what it inherits.
    pub(super) fn new(program: &Program, handle: &[Op], is_spread: bool) -> Self {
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
        let mut hints = Self { handle: Inline::IfItPays, steps: steps.collect() };
        hints.copy_handle(program, handle);
        hints
    }

    /// Left to itself, the optimiser inlines `handle` only where it has one caller. A call keeps
    /// the machine in memory, which halves the speed of a loop over events.
    fn copy_handle(&mut self, program: &Program, handle: &[Op]) {
        let machine = &program.machine;
        // Such a machine spends its time on `when` arms or on awaiting, and not on the call.
        if machine.is_async || !program.entries.conditions.is_empty() {
            return;
        }

        let (mut copied, mut callees, mut pending) = (0, Vec::new(), vec![handle]);
        while let Some(ops) = pending.pop() {
            each_op(ops, &mut |op| {
                copied += 1;
                callees.extend(op.callee());
                pending.extend(op.callee().map(|step| &program[step].ops[..]));
            });
            if copied > MOST_OPS_PER_CALLER {
                return;
            }
        }
        self.handle = Inline::IfOptimised;
        for step in callees {
            if self.steps[step.0] == Inline::IfItPays {
                self.steps[step.0] = Inline::IfOptimised;
            }
        }
    }
}
