//! Settling: `when` and `done` arms, then raised events, then deferred ones.

use super::attempt::{Attempt, Branch};
use super::code::is_tried_in_settling;
use super::lowering::{Lowering, Order};
use crate::model::StateId;
use crate::program::{Condition, Fact, Mark, Mode, Offer, Op, Operand, Outcome, Sender, StepId};
use crate::program::{StepRole, Var};

const FIRE: Op = Op::Finish(Outcome::Fired);

impl<'m> Lowering<'m> {
    /// Tries the `when` and `done` arms of the active states from the outside in, until one fires.
    pub fn conditions(&mut self) -> Vec<Op> {
        let parts = self.parts(self.machine.state_ids(), |this, state| {
            let ops = this.try_state(state);
            let ops = this.step(&format!("try_{}", this.snake(state)), StepRole::Shared, ops);
            this.while_alive(state, ops)
        });
        let ops = self.nest(StateId::ROOT, parts, Order::Inwards);
        self.step("try_conditions", StepRole::Hot, ops)
    }

    /// `follow` keeps timers in step with their fields.
    pub fn settle(&mut self, conditions: &[Op], follow: &[Op], dispatch: StepId) -> Vec<Op> {
        let raises = self.code.can_raise;
        let defers = !self.layout.deferred_events.is_empty();
        let end = Vec::from_iter((!conditions.is_empty()).then_some(Op::EndSettling));
        let offer = |sender, then| Op::Offer(Offer { sender, dispatch, then });
        let mut round = conditions.to_vec();
        round.extend(raises.then(|| offer(Sender::Raised, vec![FIRE])));
        round.extend(defers.then(|| offer(Sender::Deferred, [&end[..], &[FIRE]].concat())));
        let catch_up = [&self.lap()[..], follow].concat();
        if round.is_empty() {
            return catch_up;
        }
        let ops = [vec![Op::Repeat([catch_up, round].concat())], end].concat();
        self.step("settle", StepRole::Shared, ops)
    }

    /// Takes the caller's event, after the waiting ones of its kind that would be taken.
    pub fn handle(&mut self, settle: &[Op], dispatch: StepId) -> Vec<Op> {
        let offer =
            |sender, last| Op::Offer(Offer { sender, dispatch, then: [settle, &[last]].concat() });
        let mut ops = Vec::new();
        if !self.layout.deferred_events.is_empty() {
            let replay = vec![Op::Repeat(vec![offer(Sender::DeferredAlike, FIRE)])];
            let step = self.step_id("offer_waiting", StepRole::Shared, replay);
            ops.push(Op::Hold(step, self.report(Fact::Held)));
        }
        ops.push(offer(Sender::Caller, Op::Finish(Outcome::Taken)));
        self.step("handle", StepRole::Shared, ops)
    }

    /// The `when` and `done` arms of a state.
    pub fn settling_attempts(&self, state: StateId) -> Vec<Attempt<'m>> {
        let arms =
            self.machine[state].arms.iter().filter(|&&it| is_tried_in_settling(&self.machine[it]));
        arms.filter_map(|&arm| self.attempt(state, arm, None)).collect()
    }

    fn try_state(&mut self, state: StateId) -> Vec<Op> {
        let attempts = self.settling_attempts(state);
        let can_move =
            attempts.iter().any(|it| self.machine.widest_domain(&it.arm.target).is_some());
        let unmoved =
            if can_move { !Condition::Marked(Mark::Moved(state)) } else { Condition::Always };
        let is_choice: Vec<_> =
            attempts.iter().map(|attempt| self.machine.is_choice(attempt.arm)).collect();
        let held = Var::Held(state);
        let mut may_hold = false;
        let mut runs: Vec<(Condition, Vec<Op>)> = Vec::new();
        for (attempt, &is_own_choice) in attempts.iter().zip(&is_choice) {
            let mut moving = Vec::from_iter(is_own_choice.then_some(Op::SpendChoice));
            moving.extend(is_choice.contains(&false).then_some(Op::Mark(Mark::Moved(state))));
            let yields = may_hold && self.machine.may_lead_inside(attempt.arm);
            let can_stay = attempt
                .branches
                .iter()
                .any(|branch| branch.transition.is_none() || branch.allowed != Condition::Always);
            let condition = Condition::all([
                if yields { Condition::Is(held, Operand::Bool(false)) } else { Condition::Always },
                if can_stay {
                    !Condition::Marked(Mark::Stayed(attempt.id))
                } else {
                    Condition::Always
                },
                attempt.condition.clone(),
            ]);
            let tried = Op::only_if(condition, self.try_condition(attempt, &moving));
            may_hold |= attempt.branches.iter().any(|branch| branch.already != Condition::Never);
            let gate = if is_own_choice { Condition::MayChoose } else { unmoved.clone() };
            match runs.last_mut() {
                Some((last, ops)) if *last == gate => ops.extend(tried),
                _ => runs.push((gate, tried)),
            }
        }
        let declare = may_hold.then_some(Op::Let(held, Operand::Bool(false)));
        declare
            .into_iter()
            .chain(runs.into_iter().flat_map(|(gate, ops)| Op::only_if(gate, ops)))
            .collect()
    }

    /// `moving` notes that the arm makes a transition.
    fn try_condition(&mut self, attempt: &Attempt<'m>, moving: &[Op]) -> Vec<Op> {
        let code = &self.code[attempt.id];
        let hold = vec![Op::Set(Var::Held(attempt.arm.state), Operand::Bool(true))];
        let stay = vec![Op::Mark(Mark::Stayed(attempt.id))];
        let fire = |this: &mut Self, branch: &Branch<'m>| {
            let moves = branch.transition.map(|transition| {
                [moving, &this.transition(transition, attempt.reason(), Vec::new())].concat()
            });
            let ops = moves
                .map_or(stay.clone(), |it| Op::branch(branch.allowed.clone(), it, stay.clone()));
            [ops, vec![FIRE]].concat()
        };
        if code.is_phased {
            let tried =
                self.try_arm(attempt, Mode::Whole, Vec::new(), &mut |this, it| fire(this, it));
            return Op::branch(attempt.branches[0].already.clone(), self.ask(attempt, hold), tried);
        }
        // A `match` learns its target after it has raised, and a state may raise only once.

        self.try_arm(attempt, Mode::Whole, Vec::new(), &mut |this, branch| {
            let arrived = if branch.raises { [moving, &[FIRE]].concat() } else { hold.clone() };
            Op::branch(branch.already.clone(), arrived, fire(this, branch))
        })
    }
}
