//! Decides which steps stay functions, and tidies what is left. It changes no behaviour.

use super::sizes::may_be_large;
use crate::program::{Mode, Op, Program, Sender, StepId, StepRole, TimerOp, Try};
use crate::program::{each_op, op_count};

/// The compiler's time grows faster than the length of a function.
const MOST_INLINED_OPS: usize = 200;
/// Beyond this, arms follow one another and are not nested.
const MOST_NESTED_OPS: usize = 6;
/// Without optimisation, each switch in a function has a copy of the machine on its stack.
const MOST_LARGE_SWITCHES: usize = 16;

/// `roots` are the ops that are printed outside any step, and `pinned` the steps that such code
/// calls by name. Returns the steps that stay functions.
pub fn inline(program: &mut Program, mut roots: Vec<&mut Vec<Op>>, pinned: &[Op]) -> Vec<StepId> {
    let mut uses = vec![0_usize; program.steps.len()];
    let mut is_pinned = vec![false; uses.len()];
    let mut switches = 0;
    let mut count = |ops: &[Op], uses: &mut [usize], pins: bool| {
        each_op(ops, &mut |op| {
            let Some(step) = op.callee() else { return };
            uses[step.0] += 1;
            is_pinned[step.0] |= pins || !matches!(op, Op::Run(_));
        });
    };
    roots.iter().for_each(|ops| count(ops, &mut uses, false));
    count(pinned, &mut uses, true);
    for (position, step) in program.steps.iter_mut().enumerate().rev() {
        if uses[position] == 0 {
            step.ops.clear();
        }
        count(&step.ops, &mut uses, false);
        switches += usize::from(step.ops.iter().any(|op| matches!(op, Op::Switch(_))));
    }
    let keeps_switches = switches > MOST_LARGE_SWITCHES && may_be_large(&program.machine);

    let mut inlining = Inlining { bodies: Vec::new(), finishes: Vec::new() };
    for (position, step) in program.steps.iter_mut().enumerate() {
        let finishes = inlining.rewrite(&mut step.ops);

        let switches = step.ops.iter().any(|op| matches!(op, Op::Switch(_)));
        let is_inlined = !is_pinned[position]
            && step.role != StepRole::Cold
            && !(keeps_switches && switches)
            && (uses[position] == 1 && op_count(&step.ops) <= MOST_INLINED_OPS
                || is_trifle(&step.ops));
        inlining.bodies.push(is_inlined.then(|| std::mem::take(&mut step.ops)));
        inlining.finishes.push(finishes);
    }
    for ops in &mut roots {
        inlining.rewrite(ops);
    }
    (0..uses.len())
        .filter(|&step| uses[step] > 0 && inlining.bodies[step].is_none())
        .map(StepId)
        .collect()
}

/// Takes out the spending of a timer with which both sides of a branch begin. No arm's condition
/// asks about a timer.
fn take_common_spending(op: &mut Op) -> Option<Op> {
    let Op::If(_, then, otherwise) = op else { return None };
    let first = then.iter().position(|op| !matches!(op, Op::Let(..)))?;
    let spends = matches!(then[first], Op::Timer(_, TimerOp::Spend));
    (spends && otherwise.first() == Some(&then[first])).then(|| {
        then.remove(first);
        otherwise.remove(0)
    })
}

/// Whether the ops are no longer than a call.
fn is_trifle(ops: &[Op]) -> bool {
    match ops {
        [] | [Op::Run(_) | Op::Finish(_)] => true,
        [Op::Switch(switch)] => switch.is_assignment && switch.next.width() <= 1,
        _ => false,
    }
}

struct Inlining {
    /// For each step so far, its ops if they take the place of its calls.
    bodies: Vec<Option<Vec<Op>>>,
    finishes: Vec<bool>,
}

impl Inlining {
    /// Returns whether the ops always finish.
    fn rewrite(&self, ops: &mut Vec<Op>) -> bool {
        let mut rewritten = Vec::new();
        for mut op in std::mem::take(ops) {
            match op {
                Op::Run(step) if self.bodies[step.0].is_some() => {
                    rewritten.extend(self.bodies[step.0].iter().flatten().cloned());
                }
                _ => {
                    op.blocks_mut().into_iter().for_each(|block| _ = self.rewrite(block));
                    rewritten.extend(take_common_spending(&mut op));
                    rewritten.push(op);
                }
            }
        }
        *ops = rewritten;
        self.tidy(ops)
    }

    /// Drops what cannot be reached, and moves a short last op into the few branches that reach it.
    fn tidy(&self, ops: &mut Vec<Op>) -> bool {
        let finishes = |op: &Op| finishes(op, &|step| self.finishes[step]);
        let Some(last) = ops.iter().position(finishes) else { return false };
        ops.truncate(last + 1);
        if let [
            ..,
            branching @ (Op::If(..) | Op::ByLeaf(_) | Op::Try(Try { mode: Mode::Whole, .. })),
            end,
        ] = &mut ops[..]
        {
            let skipped = usize::from(matches!(branching, Op::Try(tried) if !tried.can_pass));
            let mut blocks = branching.blocks_mut();
            blocks.truncate(blocks.len() - skipped);
            blocks.retain(|block| !block.last().is_some_and(finishes));

            let is_short = op_count(std::slice::from_ref(end)) <= MOST_NESTED_OPS;
            let is_reply = matches!(end, Op::Finish(_)) && blocks.len() == 2;
            if is_reply || blocks.len() == 1 && is_short {
                for block in blocks {
                    block.push(end.clone());
                    self.tidy(block);
                }
                ops.pop();
                self.tidy(ops);
            }
        }
        true
    }
}

/// Whether the op always ends its step.
pub fn finishes(op: &Op, step_finishes: &dyn Fn(usize) -> bool) -> bool {
    let block = |ops: &Vec<Op>| ops.last().is_some_and(|last| finishes(last, step_finishes));
    match op {
        Op::Finish(_) | Op::Defer(_) | Op::ByEvent(_) | Op::LookUp(_) => true,
        Op::Run(step) => step_finishes(step.0),
        Op::Offer(offer) => offer.sender == Sender::Caller,
        Op::If(..) | Op::ByLeaf(_) => op.blocks().into_iter().all(block),
        Op::Consume(consume) => consume.cases.iter().all(block),
        Op::Try(tried) => {
            tried.mode == Mode::Whole
                && tried.taken.iter().all(block)
                && (!tried.can_pass || block(&tried.passed))
        }
        _ => false,
    }
}
