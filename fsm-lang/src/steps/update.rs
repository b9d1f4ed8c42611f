//! `update`: it settles, gives each hook its share of the time, and fires the timers in order.

use super::code::is_tried_in_settling;
use super::lowering::{Lowering, Order};
use crate::lists::sorted_set;
use crate::model::{ArmId, StateId};
use crate::program::{
    Condition, Cut, Departure, FrameOp, FrameTest, HookKind, Length, Mark, Op, Operand,
};
use crate::program::{Outcome, ShareOp, SleepEntries, StepRole, TimerOp, UpdateEntries, Var};

const FIRE: Op = Op::Finish(Outcome::Fired);

impl Lowering<'_> {
    pub fn update(&mut self, conditions: &[Op], settle: &[Op]) -> Option<UpdateEntries> {
        let is_polled = self.is_polled();
        if !is_polled && self.layout.timers.is_empty() {
            return None;
        }
        let leaves = self.leaves(StateId::ROOT).to_vec();
        let parts = self.parts(leaves, Self::spend_time);
        let mut spend = self.by_state(StateId::ROOT, parts);
        if !self.layout.timers.is_empty() {
            spend.extend(Op::only_if(Condition::Frame(FrameTest::IsDue), vec![FIRE]));
        }
        let spend = self.step("spend_time", StepRole::Hot, spend);
        let (wake, fire_due) = (self.wake(), self.fire_due());
        let (measure, rewind) = self.rewind();
        let is_behind = Condition::Frame(FrameTest::IsBehind);

        // What rules the opening out comes before any guard, which the rest would run again.
        let mut opening = wake.clone();
        if !self.layout.deferred_events.is_empty() {
            opening.extend(Op::only_if(Condition::HasWaiting, vec![FIRE]));
        }
        if !measure.is_empty() {
            let leave = vec![Op::Frame(FrameOp::Unmeasure), FIRE];
            opening.extend([measure.clone(), Op::only_if(is_behind.clone(), leave)].concat());
        }
        opening.extend([conditions, &spend].concat());

        // A state that a timer resumes brings what it is owed into the middle of the frame.
        let when = if self.layout.pausable.is_empty() {
            FrameTest::IsOpening
        } else {
            FrameTest::CanRewind
        };
        let catch_up = [measure, Op::only_if(is_behind, rewind)].concat();
        let catch_up = Op::only_if(Condition::Frame(when), catch_up);
        let round = [&fire_due[..], settle, &catch_up, &spend].concat();
        let rounds = if fire_due.is_empty() { round } else { vec![Op::Repeat(round)] };

        // A second copy of the first round is faster and larger, so it is for machines that must
        // be updated every frame, not for those that sleep until a deadline.
        let can_fire = !fire_due.is_empty()
            || !conditions.is_empty()
            || !self.layout.deferred_events.is_empty();
        let is_split = is_polled && can_fire && !self.machine.is_async;
        let role = if is_split || self.machine.options.crowd.is_some() {
            StepRole::Cold
        } else {
            StepRole::Shared
        };
        let rest = self.step("finish_update", role, rounds);
        let whole = match is_split {
            true => vec![Op::OnFire(
                self.step_id("open_update", StepRole::Hot, opening.clone()),
                rest.clone(),
            )],
            false => [&wake[..], &rest].concat(),
        };
        Some(UpdateEntries {
            whole: self.step("update", StepRole::Shared, whole),
            opening,
            rest,
            wake,
        })
    }

    /// Whether an update has work to do even when no timer is due, since the context can change
    /// what a guard says.
    fn is_polled(&self) -> bool {
        let is_deferred =
            |arm: &crate::model::Arm| self.layout.deferred_events.iter().any(|&it| arm.handles(it));
        let mut guarded = self.machine.arms.iter().filter(|arm| arm.guard.is_some());
        guarded.any(|arm| is_tried_in_settling(arm) || is_deferred(arm))
            || self.machine.state_ids().any(|state| self.has_update_hook(state))
    }

    /// Finds the most that any timer is owed; and takes the frame back by that much.
    fn rewind(&mut self) -> (Vec<Op>, Vec<Op>) {
        if !self.layout.owes || self.layout.timers.is_empty() {
            return (Vec::new(), Vec::new());
        }
        let measure = self.for_each_timer(TimerOp::Measure);
        let mut rewind = self.for_each_running(&|this, state| {
            [this.timer_ops(state, TimerOp::Rewind), this.share_ops(state, ShareOp::Rewind)]
                .concat()
        });
        rewind.push(Op::Frame(FrameOp::Rewind));
        (self.step("measure_owed", StepRole::Walk, measure), rewind)
    }

    /// Runs what `lower` gives for each state that is active with a leaf of the machine's body.
    fn at_leaf(
        &mut self,
        leaf: StateId,
        order: Order,
        lower: &dyn Fn(&Self, StateId) -> Vec<Op>,
    ) -> Vec<Op> {
        let parts =
            self.parts(self.machine.subtree(leaf).skip(1), |this, state| lower(this, state));
        let inner = self.nest(leaf, parts, order);
        let chain = self.chain(leaf).into_iter().map(|state| lower(self, state));
        match order {
            Order::Inwards => chain.rev().flatten().chain(inner).collect(),
            _ => inner.into_iter().chain(chain.flatten()).collect(),
        }
    }

    /// Runs the hooks of a leaf that has settled, and passes the time up to its next timer.
    fn spend_time(&mut self, leaf: StateId) -> Vec<Op> {
        if self.layout.timers.is_empty() && !self.layout.owes {
            return self.at_leaf(leaf, Order::Inwards, &|this, state| {
                Vec::from_iter(
                    this.has_update_hook(state).then_some(Op::Hook(state, HookKind::Update)),
                )
            });
        }
        let mut ops = self.run_hooks(leaf);
        if !ops.is_empty() {
            ops.extend(
                self.at_leaf(leaf, Order::Outwards, &|this, it| {
                    this.timer_ops(it, TimerOp::Follow)
                }),
            );
        }
        let watch =
            self.at_leaf(leaf, Order::Outwards, &|this, it| this.timer_ops(it, TimerOp::Watch));
        let elapse = self.at_leaf(leaf, Order::Outwards, &|this, state| {
            [this.timer_ops(state, TimerOp::Elapse), this.share_ops(state, ShareOp::Elapse)]
                .concat()
        });
        if !watch.is_empty() || self.layout.owes {
            ops.extend([watch, vec![Op::Frame(FrameOp::Advance)], elapse].concat());
        }

        ops
    }

    /// Runs each `update` hook that has not run in this stay, for as long as its state will last.
    fn run_hooks(&mut self, leaf: StateId) -> Vec<Op> {
        let machine = self.machine;
        let states = self.chain(leaf).into_iter().chain(machine.subtree(leaf).skip(1));
        let hooked: Vec<_> = states.filter(|&state| self.has_update_hook(state)).collect();
        if hooked.is_empty() {
            return Vec::new();
        }
        let cuts = |this: &Self, site: StateId| {
            let mut cuts = if machine.is_group(site) { Vec::new() } else { this.cuts(site) };
            cuts.retain(|cut| hooked.iter().any(|&it| machine.encloses(cut.departure.domain, it)));
            cuts
        };
        let all = machine.subtree(leaf).flat_map(|site| cuts(self, site));
        let domains = sorted_set(all.map(|cut| cut.departure.domain).collect());
        let mut ops: Vec<_> =
            domains.iter().map(|&it| Op::Let(Var::Stay(it), Operand::Forever)).collect();
        ops.extend(self.at_leaf(leaf, Order::Inwards, &|this, it| {
            cuts(this, it).into_iter().map(Op::Cut).collect()
        }));
        ops.extend(self.at_leaf(leaf, Order::Inwards, &|this, state| {
            if !this.has_update_hook(state) {
                return Vec::new();
            }
            let ends = domains.iter().copied().filter(|&it| machine.encloses(it, state));
            let run = [vec![Op::Update(state, ends.collect())], this.lap()].concat();
            if !this.tracks_updates {
                return run;
            }
            let mark = Mark::Updated(state);
            Op::only_if(!Condition::Marked(mark), [vec![Op::Mark(mark)], run].concat())
        }));
        Op::only_if(Condition::Frame(FrameTest::RunsHooks), ops)
    }

    /// The timers of a leaf's region that will leave states, whatever their arms compute.
    fn cuts(&self, leaf: StateId) -> Vec<Cut> {
        let machine = self.machine;
        let mut departures = Vec::new();
        for site in machine.outwards(leaf).filter(|&state| !machine.is_group(state)) {
            let timers = self.chain(site).into_iter().flat_map(|state| self.timers_of(state));
            departures.extend(timers.filter_map(|timer| self.departure(site, timer)));
        }
        let own = departures.iter().enumerate().filter(|(_, departure)| {
            machine.region_of(machine[departure.timer].state) == machine.region_of(leaf)
        });
        let beside = self.departures_beside(leaf);
        let cut = |(position, departure): (usize, &Departure)| {
            let around =
                departures.iter().enumerate().map(|(rank, rival)| (rival, rank < position));
            let rivals = around.chain(beside.iter().map(|(rival, wins)| (rival, *wins)));
            let rivals = rivals.filter(|(rival, _)| {
                machine.encloses(departure.domain, rival.domain)
                    && machine.encloses(rival.domain, machine[departure.timer].state)
            });
            let rivals = rivals.map(|(rival, wins)| (rival.clone(), wins)).collect();
            Cut { departure: departure.clone(), rivals }
        };
        own.map(cut).collect()
    }

    /// Those of the regions inside a leaf or beside its own, with whether each wins a tie with it.
    fn departures_beside(&self, leaf: StateId) -> Vec<(Departure, bool)> {
        let machine = self.machine;
        let states = machine.subtree(machine.leaf_in(StateId::ROOT, leaf));
        let mut departures = Vec::new();
        for state in states.filter(|&state| !machine.contains(state, leaf)) {
            let is_active = Condition::active(machine, leaf, state);
            let timers = self.timers_of(state).filter(|_| is_active != Condition::Never);
            for mut departure in timers.filter_map(|timer| self.departure(state, timer)) {
                departure.condition = Condition::all([is_active.clone(), departure.condition]);
                departures.push((departure, state < leaf || machine.contains(leaf, state)));
            }
        }
        departures
    }

    fn departure(&self, leaf: StateId, timer: ArmId) -> Option<Departure> {
        let attempt = self.attempt(leaf, timer, None)?;
        if attempt.can_pass || attempt.arm.in_state.is_some() {
            return None;
        }
        let domains = attempt.branches.iter().map(|branch| Some(branch.transition?.domain));
        let domain = domains.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let allowed = attempt.branches.into_iter().map(|branch| branch.allowed);
        let condition = Condition::all(allowed.chain([attempt.condition]));
        Some(Departure { timer, domain, condition })
    }

    pub fn sleep(&mut self) -> SleepEntries {
        let is_busy = self.for_each_running(&|this, state| {
            let tried = this.settling_attempts(state).into_iter().map(|attempt| attempt.condition);
            let takes =
                |&event| this.event_attempts(state, state, event).iter().any(|it| !it.arm.defers());
            let replays =
                this.layout.deferred_events.iter().any(takes).then_some(Condition::HasWaiting);
            let hook = Condition::known(this.has_update_hook(state));
            let timers = this.timers_of(state).filter_map(|timer| this.keeps_awake(timer));
            let work = tried.chain(replays).chain([hook]).chain(timers);
            Op::only_if(Condition::any(work), vec![FIRE])
        });
        let [postpone, elapse] =
            [TimerOp::Postpone, TimerOp::Elapse].map(|op| self.for_each_timer(op));
        SleepEntries { is_busy, postpone, elapse }
    }

    /// A loaded `every field` can report a deadline before it has begun to count.
    fn keeps_awake(&self, timer: ArmId) -> Option<Condition> {
        let follows_field = matches!(self.layout.timers[&timer].length, Length::Period(_));
        (follows_field && self.machine.saves.is_some()).then_some(Condition::Unarmed(timer))
    }
}
