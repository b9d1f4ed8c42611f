//! An event goes to the active leaf, then outwards, and the first arm that holds takes it.

use super::attempt::Attempt;
use super::lowering::{Lowering, Order};
use crate::model::{ArmId, EventId, StateId, Trigger};
use crate::program::{Condition, FactKind, Mode, Op, Outcome, StepRole, TaskDone};

type AtArm<'m> = fn(&mut Lowering<'m>, &Attempt<'m>) -> Vec<Op>;
type AtJoint<'m> = fn(&mut Lowering<'m>, StateId, EventId) -> Vec<Op>;

impl<'m> Lowering<'m> {
    /// What each event does, up to the settling.
    pub fn events(&mut self) -> Vec<Vec<Op>> {
        self.offers("on", Self::take, Self::joint_step)
    }

    /// Finds whether [`Local::Event`](crate::program::Local::Event) would be taken.
    pub fn can(&mut self) -> Vec<Op> {
        let traces = std::mem::replace(&mut self.traces, false);
        let offers = self.offers("can", Self::would_take, Self::joint_would_take);
        self.traces = traces;
        vec![Op::ByEvent(self.machine.event_ids().zip(offers).collect())]
    }

    /// For each event, the step that brings it to each arm in turn, or to a joint step.
    fn offers(&mut self, verb: &str, at_arm: AtArm<'m>, at_joint: AtJoint<'m>) -> Vec<Vec<Op>> {
        let machine = self.machine;
        let mut handlers = vec![Vec::new(); machine.events.len()];
        for arm in &machine.arms {
            machine.events_of(arm).into_iter().for_each(|event| handlers[event.0].push(arm.state));
        }
        let offer = |(event, states): (EventId, Vec<StateId>)| {
            let ops = self.offer(event, crate::lists::sorted_set(states), at_arm, at_joint);
            let name = format!("{verb}_{}", crate::model::snake_case(&machine[event].name));
            self.step(&name, StepRole::Walk, ops)
        };
        machine.event_ids().zip(handlers).map(offer).collect()
    }

    fn offer(
        &mut self,
        event: EventId,
        mut handlers: Vec<StateId>,
        at_arm: AtArm<'m>,
        at_joint: AtJoint<'m>,
    ) -> Vec<Op> {
        let machine = self.machine;
        let mut joints: Vec<_> =
            handlers.iter().map(|&it| machine.leaf_in(StateId::ROOT, it)).collect();
        joints.dedup();
        joints.retain(|&leaf| machine.is_joint(leaf, event));
        handlers.retain(|&state| !joints.contains(&machine.leaf_in(StateId::ROOT, state)));
        let mut parts = self.parts(handlers, |this, state| {
            let attempts = this.event_attempts(state, state, event);
            let ops = attempts.iter().flat_map(|attempt| at_arm(this, attempt)).collect();
            this.while_alive(state, ops)
        });
        parts.extend(self.parts(joints, |this, leaf| at_joint(this, leaf, event)));
        parts.sort_by_key(|(state, _)| *state);
        [self.nest(StateId::ROOT, parts, Order::Outwards), self.refuse(event)].concat()
    }

    pub fn refuse(&self, event: EventId) -> Vec<Op> {
        [self.untaken(event), vec![Op::Finish(Outcome::Refused(event))]].concat()
    }

    pub fn defer(&self, event: EventId) -> Vec<Op> {
        [self.deferral(event), vec![Op::Defer(event)]].concat()
    }

    pub fn would_defer(&self, event: EventId) -> Vec<Op> {
        Op::branch(Condition::Admits, vec![Op::Finish(Outcome::Taken)], self.refuse(event))
    }

    /// A state's arms for the event, up to one that cannot pass.
    pub fn event_attempts(
        &self,
        known: StateId,
        state: StateId,
        event: EventId,
    ) -> Vec<Attempt<'m>> {
        let arms = self.machine[state].arms.iter().filter(|&&arm| self.machine[arm].handles(event));
        let mut attempts: Vec<_> =
            arms.filter_map(|&it| self.attempt(known, it, Some(event))).collect();
        let last = attempts.iter().position(Attempt::is_certain);
        attempts.truncate(last.map_or(attempts.len(), |last| last + 1));
        attempts
    }

    fn take(&mut self, attempt: &Attempt<'m>) -> Vec<Op> {
        if let (true, Some(event)) = (attempt.arm.defers(), attempt.event) {
            return Op::only_if(attempt.condition.clone(), self.defer(event));
        }
        let tried = self.try_arm(attempt, Mode::Whole, Vec::new(), &mut |this, branch| {
            let mut ops = this.follow(branch, attempt.reason(), Vec::new(), Vec::new());
            ops.push(Op::Finish(Outcome::Taken));
            ops
        });
        Op::only_if(attempt.condition.clone(), tried)
    }

    fn would_take(&mut self, attempt: &Attempt<'m>) -> Vec<Op> {
        if let (true, Some(event)) = (attempt.arm.defers(), attempt.event) {
            return self.would_defer(event);
        }
        Op::only_if(attempt.condition.clone(), self.ask(attempt, vec![Op::Finish(Outcome::Taken)]))
    }

    /// What the output of a state's task does, up to the settling.
    pub fn task_done(&mut self, state: StateId) -> Op {
        let machine = self.machine;
        let is_for_task = |&arm: &ArmId| matches!(machine[arm].trigger, Trigger::TaskDone(_));
        let mut done = TaskDone { state, arms: Vec::new(), taken: Vec::new(), failed: Vec::new() };
        // The arms are the cases of one `match`, so those before the chosen one are told of late.
        let mut passed = Vec::new();
        for arm in machine[state].arms.iter().copied().filter(is_for_task) {
            let Some(attempt) = self.attempt(state, arm, None) else {
                done.arms.push((arm, Condition::Never));
                done.failed.push(Vec::new());
                done.taken.extend(self.code[arm].branches.iter().map(|_| Vec::new()));
                continue;
            };
            for branch in &attempt.branches {
                let ops = self.follow(branch, attempt.reason(), Vec::new(), Vec::new());
                done.taken
                    .push([&passed[..], &self.verdict(FactKind::Taken, &attempt), &ops].concat());
            }
            done.failed.push([passed.clone(), self.failure(&attempt)].concat());
            let verdict = self.verdict(FactKind::Passed, &attempt);
            passed.extend(Op::only_if(attempt.condition.clone(), verdict));
            done.arms.push((arm, attempt.condition));
        }
        Op::TaskDone(done)
    }
}
