//! A transition, phase by phase: defaults, exits, the switch, timers, entries and `changed`.

use super::attempt::{Branch, Transition, TransitionKind};
use super::handover::Handover;
use super::lowering::Lowering;
use super::stages::Stage;
use crate::model::{Entry, Inside, Route, StateId, Target, Value};
use crate::program::{Consume, Fact, FactKind, Op, Operand, Reason, StepRole, Var};

/// In a joint step, every transition finishes one phase before any begins the next.
pub struct Phases {
    pub prepare: Vec<Op>,
    pub leave: Vec<Op>,
    pub freeze: Vec<Op>,
    /// What the `trace` hook is told just before the switch, and just after it.
    pub departures: Vec<Op>,
    pub arrivals: Vec<Op>,
    pub switch: Op,
    pub arrive: Arrival,
}

/// What follows the switch, in this order.
pub struct Arrival {
    record: Vec<Op>,
    arm_timers: Vec<Op>,
    /// `enter` or `resume` hooks.
    enter: Vec<Op>,
    pub changed: Vec<Op>,
}

impl Arrival {
    pub const STAGES: usize = 4;

    pub fn stages(&self) -> [&[Op]; Self::STAGES] {
        [&self.record, &self.arm_timers, &self.enter, &self.changed]
    }
}

impl<'m> Lowering<'m> {
    /// The branch's transition, or `stay` if there turns out to be none. `at_switch` runs when
    /// nothing can keep the switch from happening.
    pub fn follow(
        &mut self,
        branch: &Branch<'m>,
        reason: Reason,
        at_switch: Vec<Op>,
        stay: Vec<Op>,
    ) -> Vec<Op> {
        let Some(transition) = branch.transition else { return stay };
        Op::branch(branch.allowed.clone(), self.transition(transition, reason, at_switch), stay)
    }

    /// Runs the transition as a step, which every leaf and event that can take it shares.
    pub fn transition(
        &mut self,
        mut transition: Transition<'m>,
        reason: Reason,
        at_switch: Vec<Op>,
    ) -> Vec<Op> {
        let machine = self.machine;
        let arm = &machine[transition.arm];
        // A way back into the past has a case for each leaf, so all the arms that take it share one.
        let shared_source = match transition.kind {
            TransitionKind::Pop { interrupt } => Some(interrupt),
            TransitionKind::Go(route) if is_shareable(route) => {
                Some(route.domain).filter(|_| !machine[route.entry.state].is_interrupt)
            }
            _ => None,
        };
        let shared_source = shared_source.filter(|_| at_switch.is_empty());
        transition.source = shared_source.unwrap_or(transition.source);
        let is_own = shared_source.is_none();
        // The step is told its cause if several share it.
        let blame = Op::Let(Var::Cause, Operand::Cause(reason));
        let has_one_cause = is_own && machine.events_of(arm).len() < 2;

        let Phases { mut prepare, leave, freeze, departures, arrivals, switch, arrive } =
            self.phases(&transition, is_own);
        if matches!(transition.kind, TransitionKind::Move { otherwise: None, .. }) {
            // Defaults may read what the expressions give.
            prepare.clear();
        }
        let mut tells = !arrive.changed.is_empty();
        let mut ops = [prepare, leave, freeze, at_switch, self.lap(), departures].concat();
        if let TransitionKind::Move { to, otherwise } = transition.kind {
            let (rest, tells_at_last) = match otherwise {
                Some(_) => self.consume(&transition, to, switch, arrive, reason),
                None => self.consume_in_place(&transition, to),
            };
            tells = tells_at_last || tells && machine.error.is_some();
            ops.extend(rest);
        } else {
            ops.extend([vec![switch], arrivals, arrive.stages().concat()].concat());
        }
        if tells {
            let (region, from) = self.origin(&transition);
            ops.splice(
                ..0,
                [Op::Let(Var::From(region), from)]
                    .into_iter()
                    .chain(has_one_cause.then(|| blame.clone())),
            );
        }
        let target = transition.route().map(|route| self.snake(route.places[0].state));
        let name = match (transition.kind, target) {
            (TransitionKind::Push(_), Some(target)) => format!("push_{target}"),
            (_, Some(target)) => format!("{}_to_{target}", self.snake(transition.source)),
            (_, None) => format!("pop_{}", self.snake(transition.source)),
        };
        let blame = (tells && !has_one_cause || self.traces).then_some(blame);
        let run = self.step(&name, StepRole::Transition(transition.source), ops);
        blame.into_iter().chain(run).collect()
    }

    /// `changed` hooks need [`Var::From`] and [`Var::Cause`].
    pub fn phases(&mut self, transition: &Transition<'m>, is_mentioned: bool) -> Phases {
        let Handover { prepare, coerce, switch } = self.handover(transition, is_mentioned);
        Phases {
            prepare,
            leave: [self.leave(transition), coerce].concat(),
            freeze: match transition.is_push() && self.layout.owes {
                true => self.stage_left(transition, Stage::Freeze),
                false => Vec::new(),
            },
            departures: self.departures(transition),
            arrivals: self.arrivals(transition),
            arrive: self.arrive(transition),
            switch: Op::Switch(Box::new(switch)),
        }
    }

    /// The region whose leaf the transition replaces, and that leaf.
    pub fn origin(&self, transition: &Transition) -> (StateId, Operand) {
        let region = self.machine.region_of(transition.domain);
        let from = self.machine.leaf_in(region, transition.source);
        (
            region,
            if self.machine.is_group(from) {
                Operand::LeafOf(region)
            } else {
                Operand::State(from)
            },
        )
    }

    /// Inside `run`, makes the time that the step has awaited owed to the states that are active.
    pub fn lap(&self) -> Vec<Op> {
        let owe = self.owe.filter(|_| self.machine.is_async);
        Vec::from_iter(owe.map(|owe| Op::Lap(vec![Op::Run(owe)])))
    }

    fn leave(&mut self, transition: &Transition) -> Vec<Op> {
        self.stage_left(transition, if transition.is_push() { Stage::Pause } else { Stage::Exit })
    }

    /// The stage for the states that a transition leaves or pauses.
    pub fn stage_left(&mut self, transition: &Transition, stage: Stage) -> Vec<Op> {
        let machine = self.machine;
        let from = machine.leaf_in(machine.region_of(transition.domain), transition.source);
        let mut ops = self.stage_below(from, stage);
        for state in machine.outwards(from).take_while(|&state| state != transition.domain) {
            ops.extend(match transition.keeps_paused(state) {
                true => self.own_stage(state, stage),
                false => self.stage(state, stage),
            });
        }
        ops
    }

    fn arrive(&mut self, transition: &Transition) -> Arrival {
        let (machine, domain) = (self.machine, transition.domain);
        let [record, arm_timers, enter, changed] = match transition.route() {
            Some(route) => self.stages_entered(&route.entry),
            None => {
                // History knows of the resumed states already, and each of the others is inactive.
                let renew =
                    machine.subtree(domain).skip(1).filter_map(|it| self.renew(it)).collect();
                let [resume, changed] =
                    [Stage::Resume, Stage::Changed].map(|it| self.stage_below(domain, it));
                [self.step("renew", StepRole::Shared, renew), Vec::new(), resume, changed]
            }
        };
        let around = machine.path(domain).into_iter();
        let hooks = around.flat_map(|state| self.stage(state, Stage::Changed)).chain(changed);
        let changed = tell(Operand::Change(machine.region_of(domain)), hooks.collect());
        Arrival {
            record,
            arm_timers,
            enter,
            changed: self.step("changed", StepRole::Shared, changed),
        }
    }

    fn stages_entered(&mut self, entry: &Entry) -> [Vec<Op>; 4] {
        let stages = [Stage::Record, Stage::ArmTimers, Stage::Enter, Stage::Changed];
        stages.map(|stage| self.stage_entered(entry, stage))
    }

    /// A `move`, from the switch to its `else` state on; and whether it ends in `changed` hooks.
    fn consume(
        &mut self,
        first: &Transition<'m>,
        to: &'m Target,
        switch: Op,
        Arrival { record, arm_timers, enter, changed }: Arrival,
        reason: Reason,
    ) -> (Vec<Op>, bool) {
        let machine = self.machine;
        let remembers = !self.layout.remembering.is_empty() && !record.is_empty();
        let mut ops = Vec::from_iter(remembers.then_some(Op::Let(Var::History, Operand::History)));
        // A panic or a cancellation leaves the machine here, so the state must be complete.
        ops.extend([vec![switch], record, arm_timers].concat());
        let verdict = self.report(Fact::Arm(FactKind::Failed, first.arm, reason));
        let failed = [verdict, self.arrivals(first), enter, changed, self.drop_pending()].concat();
        let failed = if machine.error.is_some() { failed } else { Vec::new() };
        let resting = first.route().map_or(first.domain, |route| known_leaf(&route.entry));
        let mut tells = false;
        let case = |route| {
            let second = Transition { kind: TransitionKind::Go(route), ..*first };
            let Handover { prepare, switch, .. } =
                self.handover(&Transition { source: resting, ..second }, true);
            let (arrivals, arrive) = (self.arrivals(&second), self.arrive(&second));
            tells |= !arrive.changed.is_empty();
            let restore = Vec::from_iter(remembers.then_some(Op::RestoreHistory));
            [
                self.lap(),
                restore,
                prepare,
                vec![Op::Switch(Box::new(switch))],
                arrivals,
                arrive.stages().concat(),
            ]
            .concat()
        };
        let cases = to.routes().into_iter().map(case).collect();
        ops.push(Op::Consume(Consume {
            arm: first.arm,
            branch: first.branch,
            failed: Some(failed),
            cases,
        }));
        (ops, tells)
    }

    /// The same for `else abort`, from the end of the exits on.
    fn consume_in_place(&mut self, whole: &Transition<'m>, to: &'m Target) -> (Vec<Op>, bool) {
        let mut tells = false;
        let case = |to| {
            let case = Transition { kind: TransitionKind::Move { to, otherwise: None }, ..*whole };
            let Phases { prepare, switch, arrivals, arrive, .. } = self.phases(&case, true);
            tells |= !arrive.changed.is_empty();
            [prepare, vec![switch], arrivals, arrive.stages().concat()].concat()
        };
        let cases = to.branches().into_iter().map(case).collect();
        (
            vec![Op::Consume(Consume {
                arm: whole.arm,
                branch: whole.branch,
                failed: None,
                cases,
            })],
            tells,
        )
    }

    /// Makes a machine. Without `runs_hooks`, that stops once the timers are armed.
    pub fn create(&mut self, entry: Entry, runs_hooks: bool) -> Vec<Op> {
        let entry = without_history(entry);
        let Handover { prepare, switch, .. } = self.first_handover(&entry);
        let mut ops = [prepare, vec![Op::Switch(Box::new(switch))]].concat();
        ops.extend(self.stage_entered(&entry, Stage::Record));
        ops.extend(self.stage_entered(&entry, Stage::ArmTimers));
        if runs_hooks {
            ops.extend([self.blame(Reason::Start), self.entered(&entry)].concat());
            ops.extend(self.stage_entered(&entry, Stage::Enter));
            let hooks = self.stage_entered(&entry, Stage::Changed);
            ops.extend(tell(Operand::Start, hooks));
        }
        ops
    }
}

/// Runs `changed` hooks, if there are any.
fn tell(change: Operand, mut hooks: Vec<Op>) -> Vec<Op> {
    if !hooks.is_empty() {
        hooks.insert(0, Op::Let(Var::Change, change));
    }
    hooks
}

/// Whether the route goes by history, and needs no field of the states that it leaves.
fn is_shareable(route: &Route) -> bool {
    let mut recalls = false;
    route.entry.walk(&mut |_, is_recalled| recalls |= is_recalled);
    recalls && !route.values.iter().any(|(_, value)| matches!(value, Value::Moved(..)))
}

/// The innermost state of its region that an entry enters whatever the history.
fn known_leaf(mut entry: &Entry) -> StateId {
    while let Inside::Child(child) = &entry.inside {
        entry = child;
    }
    entry.state
}

/// The entry as it goes in a new machine, which remembers nothing.
fn without_history(entry: Entry) -> Entry {
    fn forget(inside: Inside) -> Inside {
        match inside {
            Inside::Nothing => Inside::Nothing,
            Inside::Child(child) => Inside::Child(Box::new(without_history(*child))),
            Inside::Regions(all) => Inside::Regions(all.into_iter().map(without_history).collect()),
            Inside::Recall { otherwise, .. } => forget(*otherwise),
        }
    }
    Entry { inside: forget(entry.inside), ..entry }
}
