//! What ops need from their caller, and what they give back.

use super::inline::finishes;
use crate::model::StateId;
use crate::program::{
    Condition, Fact, FrameOp, FunctionBody, FunctionId, HookKind, Input, Local, Mode, Op,
};
use crate::program::{Operand, Outcome, Output, Program, Sender, ShareOp, TimerOp, Var};
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Signature {
    pub inputs: BTreeSet<Local>,
    pub is_async: bool,
    pub can_fail: bool,
    pub answer: Answer,
    pub always_finishes: bool,
    /// Whether a leaf can be replaced.
    pub switches: bool,
    /// Whether it changes a slot, or lends one to the user's code.
    pub touches_data: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Answer {
    #[default]
    Nothing,
    /// Whether an event was taken.
    Taken,
    /// Whether something fired.
    Fired,
}

struct SignatureReader<'p> {
    program: &'p Program,
    steps: &'p [Signature],
    signature: Signature,
    /// The locals that the ops so far have given, and that are still in scope.
    given: Vec<Local>,
}

impl Signature {
    /// `steps` has the signatures of those that the ops call.
    pub(super) fn of(ops: &[Op], program: &Program, steps: &[Self]) -> Self {
        let mut reading =
            SignatureReader { program, steps, signature: Self::default(), given: Vec::new() };
        reading.block(ops, &[]);
        let always_finishes =
            ops.last().is_some_and(|op| finishes(op, &|it| steps[it].always_finishes));
        Self { always_finishes, ..reading.signature }
    }
}

impl SignatureReader<'_> {
    fn block(&mut self, ops: &[Op], given: &[Local]) {
        let outer = self.given.len();
        self.given.extend(given);
        ops.iter().for_each(|op| self.op(op));
        self.given.truncate(outer);
    }

    fn need(&mut self, locals: impl IntoIterator<Item = Local>) {
        let locals = locals.into_iter().filter(|local| !self.given.contains(local));
        self.signature.inputs.extend(locals);
    }

    fn call(&mut self, id: FunctionId) {
        let code = &self.program.code;
        let Some(function) = code.functions.get(&id) else { return };
        self.signature.is_async |= function.is_async;
        self.signature.can_fail |= function.can_fail;
        self.signature.touches_data |= !function.fields.is_empty();
        self.need((!code.raises(id).is_empty()).then_some(Local::Call));
        self.need(function.context.iter().copied().map(Local::Context));
    }

    fn test(&mut self, condition: &Condition) {
        self.need(condition.simple_parts().into_iter().filter_map(|part| match part {
            Condition::Marked(_) | Condition::MayChoose => Some(Local::Call),
            Condition::Frame(_) => Some(Local::Frame),
            Condition::Admits => Some(Local::Sender),
            _ => None,
        }));
    }

    fn op(&mut self, op: &Op) {
        let code = &self.program.code;
        if let Some(callee) = op.callee().map(|step| &self.steps[step.0]) {
            let given = match op {
                Op::Offer(_) => &[Local::Event, Local::Sender][..],
                Op::Hold(..) => &[Local::Kind],
                _ => &[],
            };
            self.need(callee.inputs.iter().copied().filter(|it| !given.contains(it)));
            self.signature.is_async |= callee.is_async;
            self.signature.can_fail |= callee.can_fail;
            self.signature.switches |= callee.switches;
            if matches!(op, Op::Run(_)) && callee.answer != Answer::Nothing {
                self.signature.answer = callee.answer;
            }
        }
        self.need(self.needs(op));
        match op {
            Op::Repeat(ops) => {
                let answer = self.signature.answer;
                self.block(ops, &[]);
                self.signature.answer = answer;
                return;
            }
            Op::ByEvent(cases) => {
                self.signature.answer = Answer::Taken;
                return cases
                    .iter()
                    .for_each(|(event, ops)| self.block(ops, &[Local::Payload(*event)]));
            }
            Op::Try(tried) => {
                self.call(FunctionId::Arm(tried.arm));
                let branches = code[tried.arm].branches.iter().filter(|_| tried.mode != Mode::Ask);
                self.branches(&tried.taken, branches);
                if code.functions.get(&FunctionId::Arm(tried.arm)).is_some_and(|it| it.can_fail) {
                    self.block(&tried.failed, &[]);
                }
                return self.block(&tried.passed, &[]);
            }
            Op::TaskDone(done) => {
                let raises = done.arms.iter().any(|&(arm, _)| !code[arm].raises.is_empty());
                self.need(raises.then_some(Local::Call));
                done.failed.iter().for_each(|ops| self.block(ops, &[]));
                return self
                    .branches(&done.taken, done.arms.iter().flat_map(|it| &code[it.0].branches));
            }
            Op::Hold(step, failed) if self.steps[step.0].can_fail => self.block(failed, &[]),
            Op::Lap(ops) => return self.block(ops, &[Local::Lapse]),
            Op::Finish(Outcome::Fired) => self.signature.answer = Answer::Fired,
            Op::Finish(_) | Op::Defer(_) => self.signature.answer = Answer::Taken,
            Op::LookUp(_) => {
                self.signature.answer = Answer::Taken;
                self.signature.switches = true;
            }
            Op::If(condition, ..) => self.test(condition),
            Op::Hook(state, kind) => self.call(FunctionId::Hook(*state, *kind)),
            Op::Trace(_) => self.call(FunctionId::Hook(StateId::ROOT, HookKind::Trace)),
            Op::Update(state, _) => self.call(FunctionId::Hook(*state, HookKind::Update)),
            Op::Consume(consume) => {
                let id = FunctionId::Consume(consume.arm, consume.branch);
                let FunctionBody::Consume { inputs, outputs, .. } = &code.functions[&id].body
                else {
                    return;
                };
                let is_in_place =
                    |local: &Local| op.aborts() && matches!(local, Local::Consumed(_));
                self.need(inputs.iter().map(|it| it.local).filter(|it| !is_in_place(it)));
                self.call(id);
                consume.failed.iter().for_each(|ops| self.block(ops, &[]));
                return self.branches(&consume.cases, outputs.iter());
            }
            Op::CancelTask(_) => self.signature.is_async = true,
            Op::Default(preset, _) => self.call(FunctionId::Default(*preset)),
            Op::Switch(_) => self.signature.switches = true,
            Op::Timer(timer, TimerOp::Arm) => {
                self.call(FunctionId::Length(*timer));
                self.signature.touches_data = true;
            }
            Op::Timer(..) | Op::Share(..) | Op::Remember(..) | Op::Abandon(..) => {
                self.signature.touches_data = true
            }
            _ => {}
        }
        op.blocks().into_iter().for_each(|ops| self.block(ops, &[]));
        self.given.extend(self.gives(op));
    }

    fn branches<'c>(
        &mut self,
        taken: &[Vec<Op>],
        mut outputs: impl Iterator<Item = &'c Vec<Output>>,
    ) {
        for ops in taken {
            let given: Vec<_> = outputs.next().into_iter().flatten().map(|it| it.local).collect();
            self.block(ops, &given);
        }
    }

    fn needs(&self, op: &Op) -> Vec<Local> {
        match op {
            Op::ByEvent(_) | Op::Peek(_) | Op::LookUp(_) | Op::Hold(..) => vec![Local::Event],
            Op::Trace(Fact::State(..)) => vec![Local::Cause],
            Op::Trace(Fact::Untaken(_)) => vec![Local::Sender],
            Op::Trace(Fact::Pending) => vec![Local::Call],
            &Op::Finish(Outcome::Refused(event)) => vec![Local::Payload(event)],
            &Op::Defer(event) => vec![Local::Payload(event), Local::Sender],
            &Op::Let(_, Operand::Change(region)) => vec![Local::From(region), Local::Cause],
            Op::Stash(_, locals) => locals.clone(),
            Op::Try(tried) if self.program.code[tried.arm].takes_payload() => {
                Vec::from_iter(tried.event.map(Local::Payload))
            }
            Op::Hook(_, HookKind::Changed) => vec![Local::Change],
            Op::Hook(_, HookKind::Update) => vec![Local::Dt],
            Op::Default(_, inputs) => {
                let new = |input: &Input| {
                    if let Input::New(it) = *input { Some(Local::Value(it)) } else { None }
                };
                inputs.iter().filter_map(new).collect()
            }

            Op::Switch(switch) => switch.next.locals(),
            Op::Mark(_) | Op::Unmark(_) | Op::EndSettling | Op::SpendChoice => vec![Local::Call],
            Op::Offer(offer) => match offer.sender {
                Sender::Caller => vec![Local::Event],
                Sender::Raised => vec![Local::Call],
                Sender::Deferred => Vec::new(),
                Sender::DeferredAlike => vec![Local::Kind],
            },
            Op::Timer(_, TimerOp::Elapse | TimerOp::Postpone) | Op::Share(_, ShareOp::Elapse) => {
                vec![Local::Passed]
            }
            Op::Timer(_, TimerOp::Owe) | Op::Share(_, ShareOp::Owe) => vec![Local::Lapse],
            Op::Frame(FrameOp::Unring) => vec![Local::Frame, Local::Call],
            Op::Timer(_, TimerOp::Watch | TimerOp::Measure | TimerOp::Rewind)
            | Op::Share(_, ShareOp::Rewind)
            | Op::ByVar(Var::Due, _)
            | Op::Update(..)
            | Op::Frame(_) => vec![Local::Frame],
            Op::Lap(_) | Op::CancelTask(_) => vec![Local::Link],
            _ => Vec::new(),
        }
    }

    fn gives(&self, op: &Op) -> Vec<Local> {
        match op {
            &Op::Let(Var::From(region), _) => vec![Local::From(region)],
            Op::Let(Var::Cause, _) => vec![Local::Cause],
            Op::Let(Var::Change, _) => vec![Local::Change],
            Op::Unstash(_, locals, _) => locals.clone(),
            &Op::Default(preset, _) => vec![Local::Value(self.program.code.field_of(preset))],
            &Op::Coerce(field, ..) => vec![Local::Value(field)],

            &Op::Recall(state, _) => vec![Local::Recalled(state)],
            Op::Switch(switch) => switch.consumed.iter().copied().map(Local::Consumed).collect(),
            Op::Frame(FrameOp::Advance) => vec![Local::Passed],
            _ => Vec::new(),
        }
    }
}
