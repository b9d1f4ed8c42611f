//! Ops as they go at one leaf of the machine.

use super::inline;
use crate::model::StateId;
use crate::program::{
    Condition, Fact, FactKind, FunctionId, Motion, Op, Portion, Program, Step, StepId, StepRole,
    Switch, each_op,
};
use std::collections::HashMap;

/// A longer transition is called, and not written into a typestate method a second time.
const MOST_COPIED_OPS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    /// There is a dispatcher, so the steps that are the same at every leaf can be called.
    Dispatcher,
    /// A leaf's struct is being made.
    NewStruct,
    /// A typestate method has a leaf's struct.
    Struct,
}

pub struct Specialiser<'p> {
    program: &'p Program,
    /// The steps for the structs of parallel leaves, which follow those of the program.
    pub twins: Vec<Step>,
    twin_ids: HashMap<(StepId, StateId), StepId>,
}

impl<'p> Specialiser<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, twins: Vec::new(), twin_ids: HashMap::new() }
    }

    pub fn at(&mut self, ops: &[Op], mut leaf: Option<StateId>, subject: Receiver) -> Vec<Op> {
        self.all(ops, &mut leaf, subject)
    }

    fn all(&mut self, ops: &[Op], leaf: &mut Option<StateId>, subject: Receiver) -> Vec<Op> {
        let mut rest = ops.iter();
        let mut ops = Vec::new();
        // What cannot be reached may do what the subject cannot, such as leave a struct that it borrows.
        while let Some(op) = rest.next()
            && !ops.last().is_some_and(|last| inline::finishes(last, &|_| false))
        {
            ops.extend(self.one(op, leaf, subject));
        }
        // Each case of a `move` ends with a struct of another type.
        if let (Receiver::Struct, [.., Op::Consume(consume), end @ Op::Finish(_)]) =
            (subject, &mut ops[..])
        {
            consume.cases.iter_mut().for_each(|case| case.push(end.clone()));
            ops.pop();
        }
        ops
    }

    fn one(&mut self, op: &Op, leaf: &mut Option<StateId>, subject: Receiver) -> Vec<Op> {
        let is_struct = subject != Receiver::Dispatcher;
        match (op, *leaf) {
            (&Op::Run(step), _) => self.run(step, leaf, subject),
            (Op::ByLeaf(by_leaf), Some(known)) if by_leaf.region == StateId::ROOT => {
                self.all(by_leaf.case(known), leaf, subject)
            }
            (Op::If(condition, then, otherwise), _) => {
                let condition = self.program.decide(condition, *leaf);
                let mut block = |ops, is_possible: bool| match is_possible {
                    true => self.at(ops, *leaf, subject),
                    false => Vec::new(),
                };
                let then = block(then, condition != Condition::Never);
                let otherwise = block(otherwise, condition != Condition::Always);
                Op::branch(condition, then, otherwise)
            }
            // These are for `update` and `run`.
            (Op::Unmark(_) | Op::Lap(_) | Op::CancelTask(_), _) if is_struct => Vec::new(),
            // A struct's method gets only the caller's event, so none is pending but the arm's own.
            (Op::Trace(Fact::Pending), _) if is_struct => Vec::new(),
            (&Op::Trace(Fact::Untaken(event)), _) if is_struct => {
                vec![Op::Trace(Fact::Event(FactKind::Refused, event))]
            }
            (Op::Switch(switch), old)
                if self.program.machine.region_of(switch.domain) == StateId::ROOT =>
            {
                *leaf = switch.next.landing();
                vec![Op::Switch(Box::new(
                    old.map_or_else(|| (**switch).clone(), |it| self.opening(switch, it)),
                ))]
            }
            (Op::Abandon(..), _) => vec![op.clone()],
            _ => {
                let mut op = op.clone();
                if let Op::Try(tried) = &mut op {
                    tried.skips.iter_mut().for_each(|it| *it = self.program.decide(it, *leaf));
                    if self.program.code.raises(FunctionId::Arm(tried.arm)).is_empty() {
                        tried.failed = self.at(&tried.failed, *leaf, subject);
                    }
                }
                op.blocks_mut().into_iter().for_each(|ops| *ops = self.at(ops, *leaf, subject));
                vec![op]
            }
        }
    }

    fn run(&mut self, id: StepId, leaf: &mut Option<StateId>, subject: Receiver) -> Vec<Op> {
        let step = &self.program[id];
        match (subject, step.role, *leaf) {
            (Receiver::Dispatcher, StepRole::Walk | StepRole::Hot, _) => {
                self.all(&step.ops, leaf, subject)
            }
            (Receiver::Dispatcher, ..) => vec![Op::Run(id)],
            (Receiver::Struct, _, Some(known))
                if self.program.machine.is_parallel(known) && !finishes(step) =>
            {
                vec![Op::Run(self.twin(id, known))]
            }
            (Receiver::Struct, StepRole::Transition(source), Some(known))
                if !is_worth_copying(step, source == known) =>
            {
                *leaf = self.program.effects(&step.ops, *leaf).ends.first().copied();
                vec![Op::Through(id, leaf.unwrap_or(known))]
            }
            _ => self.all(&step.ops, leaf, subject),
        }
    }

    fn twin(&mut self, id: StepId, leaf: StateId) -> StepId {
        if let Some(&twin) = self.twin_ids.get(&(id, leaf)) {
            return twin;
        }
        let step = &self.program[id];
        let ops = self.at(&step.ops, Some(leaf), Receiver::Struct);
        let twin = StepId(self.program.steps.len() + self.twins.len());
        self.twins.push(Step { name: step.name.clone(), role: StepRole::OnStruct(leaf), ops });
        self.twin_ids.insert((id, leaf), twin);
        twin
    }

    /// The switch, with the leaf opened in place of a group around it.
    fn opening(&self, switch: &Switch, leaf: StateId) -> Switch {
        let Program { machine, layout, .. } = self.program;
        let spell_out = |&part: &Portion| {
            let Portion::Below(group) = part else { return vec![part] };
            let slots = layout.held_by(machine, leaf).into_iter().rev();
            let below =
                slots.filter(|it| machine.encloses(group, it.owner) && it.holds_user_data());
            below.map(Portion::Slot).collect()
        };
        let dropped = switch.dropped.iter().flat_map(spell_out).collect();
        Switch { opened: vec![leaf], dropped, ..switch.clone() }
    }
}

fn finishes(step: &Step) -> bool {
    let mut finishes = false;
    each_op(&step.ops, &mut |op| finishes |= matches!(op, Op::Finish(_)));
    finishes
}

/// An inherited transition is copied to every leaf, so it must be no longer than the call.
fn is_worth_copying(step: &Step, is_own: bool) -> bool {
    let is_push = |op: &Op| matches!(op, Op::Switch(switch) if switch.motion == Motion::Push);
    match &step.ops[..] {
        ops if ops.iter().any(is_push) => false,
        // In the dispatcher, a panic in it would abort.
        ops if ops.iter().any(Op::aborts) => true,
        ops if is_own => ops.len() <= MOST_COPIED_OPS,
        [Op::Switch(switch)] => switch.is_assignment && switch.next.width() <= 1,
        _ => false,
    }
}
