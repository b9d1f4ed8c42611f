//! A bound on the raised events that supposes any arm might be taken.
//!
//! A pending event is replaced by those that it raises, so no more are pending at once than its
//! tree of consequences has leaves. Those are counted along the worst way through the ops.

use super::search::{RaiseId, Subject};
use crate::model::{ArmId, Target};
use crate::program::{FunctionId, Mode, Op, StepId, Try, each_op};
use std::collections::BTreeMap;

/// The most that can be pending at once, or a `raise` that might come round again.
pub type Estimate = Result<usize, RaiseId>;

struct Counter<'a> {
    subject: &'a Subject<'a>,
    /// The counts that are known. Without that of a raised event, a count fails with its `raise`.
    events: Vec<Option<usize>>,
    steps: Vec<Option<usize>>,
}

pub fn estimate(subject: &Subject) -> Estimate {
    let entries = &subject.program.entries;
    let mut counter = Counter {
        subject,
        events: vec![None; entries.events.len()],
        steps: vec![None; subject.program.steps.len()],
    };
    for first in 0..entries.events.len() {
        let mut path = vec![first];
        while let Some(&event) = path.last() {
            match counter.event(event) {
                Ok(count) => counter.events[path.remove(path.len() - 1)] = Some(count),
                Err(raise) if path.contains(&subject.raises[raise].raise.event.0) => {
                    return Err(raise);
                }
                Err(raise) => path.push(subject.raises[raise].raise.event.0),
            }
        }
    }
    let tasks = entries.tasks.iter().map(|(_, ops)| &ops[..1]);
    let mut opening = counter.events.iter().flatten().copied().max().unwrap_or(0);
    for ops in subject.firings.values().copied().chain(tasks).chain([&entries.start[..]]) {
        opening = opening.max(counter.ops(ops, 0)?);
    }
    Ok(opening.saturating_add(counter.conditions()?))
}

impl Counter<'_> {
    fn event(&mut self, event: usize) -> Estimate {
        // A replay begins a new settling, which can close a cycle, but with an empty queue.
        if self.subject.replayable.iter().any(|it| it.0 == event) {
            self.conditions()?;
        }
        self.ops(&self.subject.program.entries.events[event], 0)
    }

    /// All the `when` and `done` arms of one settling.
    fn conditions(&mut self) -> Estimate {
        let Subject { machine, program, .. } = self.subject;
        let mut attempts: Vec<&Try> = Vec::new();
        let mut unvisited = vec![&program.entries.conditions];
        while let Some(ops) = unvisited.pop() {
            each_op(ops, &mut |op| match op {
                Op::Try(attempt) => attempts.push(attempt),
                Op::Run(step) => unvisited.push(&program[*step].ops),
                _ => {}
            });
        }
        // A state moves once, and each of its arms stays once.
        let mut counts = BTreeMap::new();
        for attempt in attempts {
            let count = self.attempt(attempt, 0)?;
            let mut is_choice = false;
            attempt
                .taken
                .iter()
                .for_each(|ops| each_op(ops, &mut |op| is_choice |= *op == Op::SpendChoice));
            let arm = &machine[attempt.arm];
            let moves = arm.target.branches().iter().all(|it| matches!(it, Target::Go(_)));
            let most = counts.entry((arm.state, (!moves).then_some(attempt.arm))).or_insert(0);
            *most = if is_choice && count > 0 { usize::MAX } else { count.max(*most) };
        }
        Ok(counts.into_values().fold(0, usize::saturating_add))
    }

    /// `after` is the count of what follows the ops if they do not finish.
    fn ops(&mut self, ops: &[Op], after: usize) -> Estimate {
        ops.iter().rev().try_fold(after, |after, op| self.op(op, after))
    }

    fn op(&mut self, op: &Op, after: usize) -> Estimate {
        let Subject { machine, program, .. } = self.subject;
        let own = match *op {
            Op::Finish(_) | Op::Defer(_) => return Ok(0),
            Op::Try(ref attempt) => return self.attempt(attempt, after),
            Op::Run(step) => self.step(step)?,
            Op::Hook(state, kind) => self.raises(FunctionId::Hook(state, kind), None)?,
            Op::TaskDone(ref done) => {
                let mut most = 0;
                for &(arm, _) in &done.arms {
                    most = most.max(self.arm(arm)?);
                }
                most.saturating_add(self.worst(op.blocks(), 0)?)
            }
            Op::Abandon(interrupt, _) => {
                let tiers = program.layout.shelves[&machine.parent(interrupt)].tiers.len();
                self.worst(op.blocks(), 0)?.saturating_mul(tiers)
            }
            _ => return Ok(after.max(self.worst(op.blocks(), after)?)),
        };
        Ok(own.saturating_add(after))
    }

    fn attempt(&mut self, attempt: &Try, after: usize) -> Estimate {
        let taken = self.worst(attempt.taken.iter().collect(), after)?;
        let own = if attempt.mode == Mode::Ask { 0 } else { self.arm(attempt.arm)? };
        Ok(own.saturating_add(taken).max(self.ops(&attempt.passed, after)?))
    }

    fn worst(&mut self, blocks: Vec<&Vec<Op>>, after: usize) -> Estimate {
        blocks.into_iter().try_fold(0, |most, ops| Ok(self.ops(ops, after)?.max(most)))
    }

    fn step(&mut self, step: StepId) -> Estimate {
        let count = match self.steps[step.0] {
            Some(count) => count,
            None => self.ops(&self.subject.program[step].ops, 0)?,
        };
        Ok(*self.steps[step.0].insert(count))
    }

    fn arm(&self, arm: ArmId) -> Estimate {
        let mut branches = 0..self.subject.program.code[arm].branches.len();
        let most = branches
            .try_fold(0, |most, it| Ok(self.raises(FunctionId::Arm(arm), Some(it))?.max(most)))?;
        Ok(self.raises(FunctionId::Arm(arm), None)?.saturating_add(most))
    }

    fn raises(&self, function: FunctionId, branch: Option<usize>) -> Estimate {
        let raises = &self.subject.raises;
        raises.of(function, branch).iter().try_fold(0_usize, |sum, &raise| {
            let count = self.events[raises[raise].raise.event.0].ok_or(raise)?;
            Ok(sum.saturating_add(count.max(1)))
        })
    }
}
