//! What is done to every running timer, and what one does when it fires.

use super::lowering::{Lowering, Order};
use crate::model::{ArmId, StateId};
use crate::program::{Condition, FrameOp, FunctionId, HookKind, Length, Mark, Mode, Op, Operand};
use crate::program::{ShareOp, StepRole, Timer, TimerOp, Var};

impl Lowering<'_> {
    /// A state's timers, as written.
    pub fn timers_of(&self, state: StateId) -> impl Iterator<Item = ArmId> + use<'_> {
        self.machine[state].arms.iter().copied().filter(|arm| self.layout.timers.contains_key(arm))
    }

    pub fn has_update_hook(&self, state: StateId) -> bool {
        self.code.has(FunctionId::Hook(state, HookKind::Update))
    }

    /// The op for each of a state's timers that it can affect.
    pub fn timer_ops(&self, state: StateId, op: TimerOp) -> Vec<Op> {
        let affects = |&arm: &ArmId| match (op, self.layout.timers[&arm].length) {
            (TimerOp::Wake, Length::Literal { nanos }) => nanos == 0,
            (TimerOp::Follow, length @ Length::Countdown { counter, .. }) => {
                let mut inner =
                    self.machine.subtree(state).skip(1).flat_map(|it| self.timers_of(it));
                counter != arm || inner.any(|it| self.layout.timers[&it].length == length)
            }
            (TimerOp::Follow, length) => matches!(length, Length::Period(_)),
            (TimerOp::Recover, length) => matches!(length, Length::Countdown { .. }),
            (TimerOp::Wake | TimerOp::Watch | TimerOp::Deadline | TimerOp::Measure, _) => true,
            (_, Length::Countdown { counter, .. }) => counter == arm,
            _ => true,
        };
        let while_running = |arm| {
            Op::only_if(self.has_not_ended(state, &self.machine[arm]), vec![Op::Timer(arm, op)])
        };
        self.timers_of(state).filter(affects).flat_map(while_running).collect()
    }

    pub fn share_ops(&self, state: StateId, op: ShareOp) -> Vec<Op> {
        let has_share = self.layout.owes && self.has_update_hook(state);
        Vec::from_iter(has_share.then_some(Op::Share(state, op)))
    }

    /// Runs what `lower` gives for each active state, the inner ones first.
    pub fn for_each_running(&mut self, lower: &dyn Fn(&Self, StateId) -> Vec<Op>) -> Vec<Op> {
        let states = self.machine.state_ids();
        let parts = self.parts(states, |this, state| this.while_alive(state, lower(this, state)));
        self.nest(StateId::ROOT, parts, Order::Outwards)
    }

    pub fn for_each_timer(&mut self, op: TimerOp) -> Vec<Op> {
        self.for_each_running(&|this, state| this.timer_ops(state, op))
    }

    /// Starts and stops each `every field` as its field says. An `after` that awaits its turn on a
    /// field is due no longer if that has a new time.
    pub fn follow_fields(&mut self) -> Vec<Op> {
        let ops = self.for_each_timer(TimerOp::Follow);
        self.step("follow_fields", StepRole::Walk, ops)
    }

    /// Makes time owed to each running timer and `update` hook.
    pub fn owe_time(&mut self, follow: &[Op]) -> Vec<Op> {
        let owe = self.for_each_running(&|this, state| {
            let precede = this.timers_of(state).flat_map(|timer| {
                this.later_on_field(timer).flat_map(move |later| {
                    [Op::Timer(later, TimerOp::StayDue), Op::Timer(timer, TimerOp::Precede(later))]
                })
            });
            let [recover, owe] =
                [TimerOp::Recover, TimerOp::Owe].map(|op| this.timer_ops(state, op));
            [precede.collect(), recover, owe, this.share_ops(state, ShareOp::Owe)].concat()
        });
        [&owe[..], follow].concat()
    }

    /// Tells the timers that an update begins, and arms those that a save lacked.
    pub fn wake(&mut self) -> Vec<Op> {
        let loads = self.machine.saves.as_ref().is_some_and(|saves| saves.deserialize.is_some());
        let ops = self.for_each_running(&|this, state| {
            let may_be_unarmed =
                |arm: &ArmId| loads && this.layout.timers[arm].length == Length::Computed;
            let arm = |arm| {
                Op::If(Condition::Unarmed(arm), vec![Op::Timer(arm, TimerOp::Arm)], Vec::new())
            };
            let arms = this.timers_of(state).filter(may_be_unarmed).map(arm).collect();
            [arms, this.timer_ops(state, TimerOp::Follow), this.timer_ops(state, TimerOp::Wake)]
                .concat()
        });
        self.step("wake_timers", StepRole::Walk, ops)
    }

    /// Fires the timer that the frame has reached, if any.
    pub fn fire_due(&mut self) -> Vec<Op> {
        let timers = &self.layout.timers;
        let counts_down = timers.values().any(|it| matches!(it.length, Length::Countdown { .. }));
        let cases: Vec<_> = timers.keys().map(|&it| (Operand::Timer(it), self.fire(it))).collect();
        let unring = counts_down.then_some(Op::Frame(FrameOp::Unring));
        unring
            .into_iter()
            .chain((!cases.is_empty()).then_some(Op::ByVar(Var::Due, cases)))
            .collect()
    }

    /// The other `after` arms on a timer's field that are sure to be active, and fire after it.
    fn later_on_field(&self, timer: ArmId) -> impl Iterator<Item = ArmId> {
        let Timer { state, length, .. } = self.layout.timers[&timer];
        let timers = self.machine.outwards(state).flat_map(|it| self.timers_of(it));
        let later = timers.skip_while(move |&it| it != timer).skip(1);
        later.filter(move |it| {
            self.layout.timers[it].length == length && matches!(length, Length::Countdown { .. })
        })
    }

    /// The timer is spent only at the switch, so if the arm fails or is dropped it is still due.
    fn fire(&mut self, timer: ArmId) -> Vec<Op> {
        let (state, length) = (self.layout.timers[&timer].state, self.layout.timers[&timer].length);
        let counts_down = matches!(length, Length::Countdown { .. });
        // If the arm has given its field a time, the later arms on that are due no longer.
        let mut spend = vec![Op::Timer(timer, TimerOp::Spend)];
        spend.extend(self.later_on_field(timer).map(|later| Op::Timer(later, TimerOp::Follow)));
        let fire = self.attempt(state, timer, None).map_or(spend.clone(), |attempt| {
            let tried = self.try_arm(&attempt, Mode::Whole, spend.clone(), &mut |this, branch| {
                let lives_on =
                    branch.transition.is_some_and(|it| it.domain == state || it.is_push());
                let at_switch = if lives_on || counts_down { spend.clone() } else { Vec::new() };
                this.follow(branch, attempt.reason(), at_switch, spend.clone())
            });
            Op::branch(attempt.condition.clone(), tried, spend.clone())
        });
        if !counts_down {
            return fire;
        }
        // Only a field can be due twice at one moment: any other timer of zero length waits.
        let mut ring = vec![Op::Mark(Mark::Rang(timer))];
        ring.extend(self.later_on_field(timer).map(|other| Op::Timer(other, TimerOp::ComeDue)));
        ring.push(Op::Timer(timer, TimerOp::Ring));
        let sit_out = vec![Op::Timer(timer, TimerOp::SitOut)];
        Op::branch(!Condition::Marked(Mark::Rang(timer)), [ring, fire].concat(), sit_out)
    }
}
