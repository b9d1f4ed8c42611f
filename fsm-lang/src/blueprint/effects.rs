//! What ops can do, given the leaf that the machine is in. Tables and the types of the typestate
//! methods are both read from this.

use crate::model::{ArmId, StateId};
use crate::program::{Condition, FunctionId, Mode, Op, Operand, Outcome, Program, Try, Var};

#[derive(Default)]
pub struct Effects {
    /// The arms that can be tried, other than `defer`.
    pub arms: Vec<ArmId>,
    /// The leaves in which an arm that is taken can end, where that does not depend on the past.
    pub ends: Vec<StateId>,
    /// Whether a `pop` or history decides where it leads, in any region.
    pub is_open: bool,
    /// Whether the leaf can be replaced.
    pub leaves: bool,
    /// Whether a `move` with a fallback can be taken.
    pub consumes: bool,
    /// Whether one without can.
    pub aborts: bool,
    pub raises: bool,
    pub defers: bool,
    pub can_refuse: bool,
    pub can_fail: bool,
    /// Whether there is more to it than going, always, to one leaf.
    pub is_eventful: bool,
}

impl Effects {
    /// Where they lead from `leaf`, if a table can stand for them.
    pub fn plain_end(&self, program: &Program, leaf: StateId) -> Option<StateId> {
        let is_empty = |leaf| program.layout.is_empty(&program.machine, leaf);
        let [next] = self.ends[..] else { return None };
        (!self.is_eventful && is_empty(leaf) && is_empty(next)).then_some(next)
    }
}

/// The leaves that the machine can be in at some point. `None` is one that is not known.
type Leaves = Vec<Option<StateId>>;

struct EffectReader<'p> {
    program: &'p Program,
    effects: Effects,
    /// The ops of the joint step being read. Its transitions come after all of its arms.
    joint: &'p [Op],
}

impl Program {
    /// With no `leaf`, the ops make the machine.
    pub(crate) fn effects(&self, ops: &[Op], leaf: Option<StateId>) -> Effects {
        let mut reading = EffectReader { program: self, effects: Effects::default(), joint: &[] };
        let ends = reading.all(ops, vec![leaf]);
        reading.end_in(&ends);
        let mut effects = reading.effects;
        effects.ends = crate::lists::sorted_set(effects.ends);
        effects
    }

    /// Whether the ops can come to an arm. It reads no further than the first.
    pub(crate) fn tries_an_arm(&self, ops: &[Op], leaf: StateId) -> bool {
        ops.iter().any(|op| match op {
            Op::Try(_) => true,
            Op::Run(step) => self.tries_an_arm(&self[*step].ops, leaf),
            Op::ByLeaf(by_leaf) if by_leaf.region == StateId::ROOT => {
                self.tries_an_arm(by_leaf.case(leaf), leaf)
            }
            Op::If(condition, then, otherwise) => {
                let condition = self.decide(condition, Some(leaf));
                condition != Condition::Never && self.tries_an_arm(then, leaf)
                    || condition != Condition::Always && self.tries_an_arm(otherwise, leaf)
            }
            _ => op.blocks().into_iter().any(|ops| self.tries_an_arm(ops, leaf)),
        })
    }

    /// The condition, less what the machine's leaf decides.
    pub(crate) fn decide(&self, condition: &Condition, leaf: Option<StateId>) -> Condition {
        let (machine, Some(leaf)) = (&self.machine, leaf) else { return condition.clone() };
        condition.map(&|part| match *part {
            Condition::Active { region: StateId::ROOT, state } => {
                Condition::active(machine, leaf, state)
            }
            Condition::Paused(interrupt)
                if machine.region_of(interrupt) == StateId::ROOT
                    && !self.layout.can_be_paused(machine, leaf, interrupt) =>
            {
                Condition::Never
            }
            _ => part.clone(),
        })
    }
}

impl<'p> EffectReader<'p> {
    /// Returns the leaves with which the ops can come to their end without finishing.
    fn all(&mut self, ops: &'p [Op], mut leaves: Leaves) -> Leaves {
        let outer = self.joint;
        if ops.iter().any(|op| matches!(op, Op::Let(Var::Chosen(_), _))) {
            self.joint = ops;
        }
        for op in ops {
            let next = leaves.into_iter().flat_map(|leaf| self.one(op, leaf));
            leaves = crate::lists::sorted_set(next.collect());
        }
        self.joint = outer;
        leaves
    }

    fn any(
        &mut self,
        blocks: impl IntoIterator<Item = &'p Vec<Op>>,
        leaf: Option<StateId>,
    ) -> Leaves {
        blocks.into_iter().flat_map(|ops| self.all(ops, vec![leaf])).collect()
    }

    fn end_in(&mut self, leaves: &[Option<StateId>]) {
        self.effects.ends.extend(leaves.iter().flatten());
    }

    fn call(&mut self, id: FunctionId) {
        let Some(function) = self.program.code.functions.get(&id) else { return };
        self.effects.is_eventful = true;
        self.effects.can_fail |= function.can_fail;
        self.effects.raises |= !self.program.code.raises(id).is_empty();
    }

    fn one(&mut self, op: &'p Op, leaf: Option<StateId>) -> Leaves {
        match op {
            // Once the past decides, it is the dispatcher that is returned, whatever the hooks do.
            Op::Run(_) if leaf.is_none() && self.effects.is_open => {}
            Op::Recall(..) => self.effects.is_eventful = true,
            Op::Run(step) => return self.all(&self.program[*step].ops, vec![leaf]),
            Op::If(condition, then, otherwise) => {
                let blocks = match self.program.decide(condition, leaf) {
                    Condition::Always => return self.all(then, vec![leaf]),
                    Condition::Never => return self.all(otherwise, vec![leaf]),
                    _ => [then, otherwise],
                };
                self.effects.is_eventful = true;
                return self.any(blocks, leaf);
            }
            Op::ByLeaf(by_leaf) => {
                return match leaf.filter(|_| by_leaf.region == StateId::ROOT) {
                    Some(known) => self.all(by_leaf.case(known), vec![leaf]),
                    None => self.any(op.blocks(), leaf),
                };
            }
            Op::Finish(outcome) => {
                self.effects.can_refuse |= matches!(outcome, Outcome::Refused(_));
                if *outcome == Outcome::Taken && self.joint.is_empty() {
                    self.end_in(&[leaf]);
                }
                return Vec::new();
            }
            Op::Defer(_) => {
                self.effects.defers = true;
                self.effects.is_eventful = true;
                self.end_in(&[leaf]);
                return Vec::new();
            }
            Op::Try(tried) => return self.tried(tried, leaf),
            Op::Switch(switch) => {
                self.effects.is_open |= switch.next.is_open();
                if self.program.machine.region_of(switch.domain) == StateId::ROOT {
                    self.effects.leaves = true;
                    return vec![switch.next.landing()];
                }
            }
            Op::Set(var @ Var::Taken(_), number) => return self.taken(*var, number, leaf),
            Op::Hook(state, kind) => self.call(FunctionId::Hook(*state, *kind)),
            Op::Consume(consume) => {
                self.call(FunctionId::Consume(consume.arm, consume.branch));
                self.effects.consumes |= !op.aborts();
                self.effects.aborts |= op.aborts();
                return self.any(&consume.cases, leaf);
            }
            // Only `run` notices a lap, and what the time is owed to does not change the outcome.
            Op::Lap(_) | Op::ByVar(Var::Taken(_), _) => {}
            // A traced machine keeps its table, which does its own telling.
            Op::Trace(_) | Op::Let(Var::Cause, _) => {}
            _ => {
                self.effects.is_eventful = true;
                self.any(op.blocks(), leaf);
            }
        }
        vec![leaf]
    }

    fn tried(&mut self, tried: &'p Try, leaf: Option<StateId>) -> Leaves {
        self.effects.arms.push(tried.arm);
        self.call(FunctionId::Arm(tried.arm));
        let mut leaves = self.any(&tried.taken, leaf);
        if tried.mode == Mode::Act {
            self.end_in(&leaves);
            return vec![leaf];
        }
        if tried.can_pass {
            leaves.extend(self.all(&tried.passed, vec![leaf]));
        }
        leaves
    }

    /// The phases of the transition that a region of a joint step has taken.
    fn taken(&mut self, var: Var, number: &Operand, leaf: Option<StateId>) -> Leaves {
        let phases = self.joint.iter().filter_map(|op| match op {
            Op::ByVar(tested, cases) if *tested == var => cases.iter().find(|it| it.0 == *number),
            _ => None,
        });
        phases.fold(vec![leaf], |leaves, (_, ops)| self.all(ops, leaves))
    }
}
