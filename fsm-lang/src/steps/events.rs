//! An event goes to the active leaf, then outwards, and the first arm that holds takes it.

use super::attempt::Attempt;
use super::lowering::{Lowering, Order};
use crate::model::{ArmId, EventId, StateId, Trigger};
use crate::program::{Condition, Mode, Op, Outcome, StepRole, TaskDone};

impl<'m> Lowering<'m> {
    /// What each event does, up to the settling.
    pub fn events(&mut self) -> Vec<Vec<Op>> {
        let machine = self.machine;
        let mut handlers = vec![Vec::new(); machine.events.len()];
        for arm in &machine.arms {
            machine.events_of(arm).into_iter().for_each(|event| handlers[event.0].push(arm.state));
        }
        let handlers = handlers.into_iter().map(crate::lists::sorted_set);
        machine.event_ids().zip(handlers).map(|(event, states)| self.event(event, states)).collect()
    }

    fn event(&mut self, event: EventId, mut handlers: Vec<StateId>) -> Vec<Op> {
        let machine = self.machine;
        let mut joints: Vec<_> =
            handlers.iter().map(|&it| machine.leaf_in(StateId::ROOT, it)).collect();
        joints.dedup();
        joints.retain(|&leaf| machine.is_joint(leaf, event));
        handlers.retain(|&state| !joints.contains(&machine.leaf_in(StateId::ROOT, state)));
        let mut parts = self.parts(handlers, |this, state| {
            let attempts = this.event_attempts(state, state, event);
            let ops = attempts.iter().flat_map(|attempt| this.take(attempt)).collect();
            this.while_alive(state, ops)
        });
        parts.extend(self.parts(joints, |this, leaf| this.joint_step(leaf, event)));
        parts.sort_by_key(|(state, _)| *state);
        let mut ops = self.nest(StateId::ROOT, parts, Order::Outwards);
        ops.push(Op::Finish(Outcome::Refused(event)));
        let name = format!("on_{}", crate::model::snake_case(&machine[event].name));
        self.step(&name, StepRole::Walk, ops)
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
            return vec![Op::Defer(event)];
        }
        let tried = self.try_arm(attempt, Mode::Whole, Vec::new(), &mut |this, branch| {
            let mut ops = this.follow(branch, attempt.reason(), Vec::new(), Vec::new());
            ops.push(Op::Finish(Outcome::Taken));
            ops
        });
        Op::only_if(attempt.condition.clone(), tried)
    }

    /// What the output of a state's task does, up to the settling.
    pub fn task_done(&mut self, state: StateId) -> Op {
        let machine = self.machine;
        let is_for_task = |&arm: &ArmId| matches!(machine[arm].trigger, Trigger::TaskDone(_));
        let mut done = TaskDone { state, arms: Vec::new(), taken: Vec::new() };
        for arm in machine[state].arms.iter().copied().filter(is_for_task) {
            let Some(attempt) = self.attempt(state, arm, None) else {
                done.arms.push((arm, Condition::Never));
                done.taken.extend(self.code[arm].branches.iter().map(|_| Vec::new()));
                continue;
            };
            for branch in &attempt.branches {
                done.taken.push(self.follow(branch, attempt.reason(), Vec::new(), Vec::new()));
            }
            done.arms.push((arm, attempt.condition));
        }
        Op::TaskDone(done)
    }
}
