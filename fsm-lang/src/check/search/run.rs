//! Runs ops, with each guard free to hold or not. No user code runs, and no time is counted.

use super::config::{Cell, Config, NOTHING};
use super::raises::RaiseId;
use super::subject::{can_stop, is_forced};
use super::walker::Walker;
use crate::model::{Arm, ArmId, EventId, StateId, Trigger};
use crate::program::{Consume, FunctionId, Length, Mode, Offer, Op, Outcome, Recollection};
use crate::program::{Sender, TaskDone, TimerOp, Try, Var};
use std::ops::ControlFlow::{self, Break, Continue};

/// Why ops stopped before their end.
#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    Finished(Outcome),
    Failed,
}

type Flow = ControlFlow<Stop>;

pub struct Run<'a, 'c> {
    pub walker: Walker<'a, 'c>,
    /// The event on offer, with its `raise` if that is known.
    offered: Option<(EventId, Sender, Option<RaiseId>)>,
    claims: Vec<StateId>,
    /// The arm whose transition is under way.
    acting: Option<ArmId>,
    /// The machine before the fallback of a `move` was remembered.
    history: Config,
}

impl<'a, 'c> Run<'a, 'c> {
    pub fn new(walker: Walker<'a, 'c>) -> Self {
        Self { walker, offered: None, claims: Vec::new(), acting: None, history: Config::default() }
    }

    pub fn ops(&mut self, ops: &[Op]) -> Flow {
        for op in ops {
            self.walker.work += 1;
            if self.walker.premises.stops_in_code
                && self.can_stop(op)
                && !self.walker.choices.flip()
            {
                return Break(Stop::Failed);
            }
            self.op(op)?;
        }
        Continue(())
    }

    fn can_stop(&self, op: &Op) -> bool {
        let subject = self.walker.premises.subject;
        let stops = |id| subject.program.code.functions.get(&id).is_some_and(can_stop);
        match *op {
            Op::Try(ref attempt) => stops(FunctionId::Arm(attempt.arm)),
            Op::Hook(state, kind) => stops(FunctionId::Hook(state, kind)),
            Op::ByLeaf(ref by) if !self.walker.follows(by.region) => {
                subject.stopping.iter().any(|&it| subject.machine.contains(by.region, it))
            }
            _ => false,
        }
    }

    fn op(&mut self, op: &Op) -> Flow {
        let walker = &mut self.walker;
        let program = walker.premises.subject.program;
        match *op {
            Op::Run(step) => self.ops(&program[step].ops)?,
            // Each round of a settling is an edge of its own, so one that fires ends the run.
            Op::Repeat(ref round) => self.ops(round)?,
            Op::Finish(outcome) => return Break(Stop::Finished(outcome)),
            Op::If(ref condition, ref then, ref otherwise) => {
                let holds = walker.holds(condition);
                self.ops(if holds { then } else { otherwise })?;
            }
            Op::ByLeaf(ref by) if walker.follows(by.region) => {
                let leaf = walker.leaf(by.region);
                self.ops(by.case(leaf))?;
            }
            Op::ByEvent(ref cases) => {
                let event = self.offered.map(|(event, ..)| event);
                self.case(cases.iter().find(|(it, _)| Some(*it) == event))?;
            }
            Op::ByVar(var, ref cases) => {
                let value = walker.var(var);
                self.case(cases.iter().find(|(it, _)| *it == value))?;
            }
            Op::ForEach(var, ref values, ref ops) => {
                for value in values {
                    self.walker.vars.push((var, value.clone()));
                    self.ops(ops)?;
                }
            }
            Op::Let(Var::History, _) => self.history = walker.config.clone(),
            Op::Let(var, ref operand) | Op::Set(var, ref operand) => {
                let value = walker.value(operand);
                walker.vars.push((var, value));
            }
            Op::Try(ref attempt) if walker.follows(program.code[attempt.arm].state) => {
                self.try_arm(attempt)?;
            }
            Op::TaskDone(ref done) => self.task_done(done)?,
            Op::Hook(state, kind) if walker.follows(state) => {
                self.raise(FunctionId::Hook(state, kind), None)
            }
            Op::Consume(ref consume) => self.consume(consume)?,
            Op::Recall(state, ref cases) if walker.follows(state) => self.recall(state, cases),
            Op::Switch(ref switch) => walker.switch(switch),
            Op::Abandon(interrupt, ref cases) if walker.follows(interrupt) => {
                self.abandon(interrupt, cases)?
            }
            Op::Remember(state, memory) if walker.follows(state) => {
                walker.config.set(state, Cell::Memory, memory);
            }
            Op::RestoreHistory => self.restore_history(),
            Op::Claim(domain, ref lost) => self.claim(domain, lost)?,
            Op::Mark(mark) => {
                if let Some((state, cell)) = walker.cell_of(mark) {
                    walker.record.has_marked = true;
                    // An arm that has done nothing might as well have failed its guard.
                    let is_idle = |arm: &Arm| arm.raises.is_empty() && !is_forced(arm);
                    if !matches!(cell, Cell::Stayed(arm) if is_idle(&program.machine[arm])) {
                        walker.config.set(state, cell, NOTHING);
                    }
                }
            }
            Op::EndSettling => walker.config.forget(|_, cell| cell.is_mark()),
            Op::SpendChoice => walker.record.has_chosen = true,
            Op::Offer(ref offer) => self.offer(offer)?,
            Op::Defer(event) => self.defer(event)?,
            Op::Timer(arm, TimerOp::Spend) => {
                // Any code can give a field a new time.
                let timer = &program.layout.timers[&arm];
                if !timer.repeats && !matches!(timer.length, Length::Countdown { .. }) {
                    walker.config.set(timer.state, Cell::Spent(arm), NOTHING);
                }
            }
            Op::CancelTask(owner) => {
                walker.config.forget(|state, cell| state == owner && cell == Cell::TaskEnded);
            }
            // The rest move data or count time, or belong to a region that is left out.
            _ => {}
        }
        Continue(())
    }

    fn case<Key>(&mut self, case: Option<&(Key, Vec<Op>)>) -> Flow {
        case.map_or(Continue(()), |(_, ops)| self.ops(ops))
    }

    fn try_arm(&mut self, attempt: &Try) -> Flow {
        if attempt.can_pass && !self.holds(attempt.arm) {
            return self.ops(&attempt.passed);
        }
        if attempt.mode == Mode::Ask {
            return self.ops(&attempt.taken[0]);
        }
        let code = &self.walker.premises.subject.program.code[attempt.arm];
        let branch = self.take(attempt.arm);
        let skip = code.skippable.iter().position(|&it| it == branch);
        let skip = skip.filter(|&skip| self.walker.holds(&attempt.skips[skip]));
        self.ops(&attempt.taken[skip.map_or(branch, |skip| code.branches.len() + skip)])
    }

    /// Whether the patterns and the guard of an arm hold.
    fn holds(&mut self, id: ArmId) -> bool {
        let premises = self.walker.premises;
        let arm = &premises.subject.machine[id];
        let known = match (&arm.trigger, self.offered) {
            (Trigger::On(patterns), Some((.., Some(raise)))) => premises.subject.raises[raise]
                .matches(patterns)
                .filter(|&it| !it || arm.guard.is_none()),
            _ => is_forced(arm).then_some(true),
        };
        known.unwrap_or_else(|| {
            let holds = self.walker.choices.flip();
            self.walker.record.doubted = Some(arm.state);
            self.walker.record.was_lucky |= holds;
            holds
        })
    }

    /// Runs an arm's raises, and returns the branch that it comes to.
    fn take(&mut self, arm: ArmId) -> usize {
        let code = &self.walker.premises.subject.program.code[arm];
        self.walker.record.taken.push(arm);
        self.acting = Some(arm);
        self.raise(FunctionId::Arm(arm), None);
        if code.branches.len() > 1 {
            self.walker.record.doubted = Some(code.state);
        }
        let branch = self.walker.choices.pick(code.branches.len());
        self.raise(FunctionId::Arm(arm), Some(branch));
        branch
    }

    fn raise(&mut self, function: FunctionId, branch: Option<usize>) {
        let raises = &self.walker.premises.subject.raises;
        for &raise in if raises.is_empty() { &[] } else { raises.of(function, branch) } {
            self.walker.config.raised.push(raises[raise].like);
            self.walker.record.raised.push((raise, self.acting));
        }
    }

    fn task_done(&mut self, done: &TaskDone) -> Flow {
        let code = &self.walker.premises.subject.program.code;
        self.walker.config.set(done.state, Cell::TaskEnded, NOTHING);
        let mut first_branch = 0;
        for (position, (arm, condition)) in done.arms.iter().enumerate() {
            // The arms cover every case, or they would not compile.
            let is_last = position + 1 == done.arms.len();
            let takes_all = matches!(
                self.walker.premises.subject.machine[*arm].trigger,
                Trigger::TaskDone(None)
            );
            let is_certain = is_last || takes_all && code[*arm].guard.is_none();
            if self.walker.holds(condition) && (is_certain || self.holds(*arm)) {
                let branch = self.take(*arm);
                return self.ops(&done.taken[first_branch + branch]);
            }
            first_branch += code[*arm].branches.len();
        }
        Continue(())
    }

    fn consume(&mut self, &Consume { arm, branch, ref failed, ref cases }: &Consume) -> Flow {
        let Some(failed) = failed.as_ref().filter(|_| !self.walker.choices.flip()) else {
            // A `move` has a step of its own, so all that was entered is its fallback.
            self.walker.record.entered.clear();
            if cases.len() > 1 {
                self.walker.record.doubted = Some(self.walker.premises.subject.machine[arm].state);
            }
            let case = self.walker.choices.pick(cases.len());
            return self.ops(&cases[case]);
        };
        let functions = &self.walker.premises.subject.program.code.functions;
        let record = &mut self.walker.record;
        record.is_accident |= !functions[&FunctionId::Consume(arm, branch)].can_fail;
        record.was_lucky = true;
        self.ops(failed)?;
        Break(Stop::Failed)
    }

    fn recall(&mut self, state: StateId, cases: &[Recollection]) {
        let walker = &mut self.walker;
        let case = match walker.config.get(state, Cell::Memory) {
            None if walker.premises.is_anywhere => walker.choices.pick(cases.len()),
            memory => cases.iter().position(|it| it.memory == memory).unwrap_or(cases.len() - 1),
        };
        walker.recalled.push((state, case));
        cases[case].memory.into_iter().for_each(|it| walker.config.set(state, Cell::Memory, it));
        // These only prepare the switch, and do not finish.
        let _ = self.ops(&cases[case].ops);
    }

    fn restore_history(&mut self) {
        let config = &mut self.walker.config;
        config.forget(|_, cell| cell == Cell::Memory);
        for &state in &self.walker.premises.subject.program.layout.remembering {
            let memory = self.history.get(state, Cell::Memory);
            memory.into_iter().for_each(|memory| config.set(state, Cell::Memory, memory));
        }
    }

    fn abandon(&mut self, interrupt: StateId, cases: &[(StateId, Vec<Op>)]) -> Flow {
        let subject = self.walker.premises.subject;
        let machine = subject.machine;
        // Only their raises matter, and what is paused is better left unknown.
        if !subject.exits_raise {
            return Continue(());
        }
        let mut above = interrupt;
        while let Some(leaf) = self.walker.paused_by(above) {
            self.case(cases.iter().find(|(it, _)| *it == leaf))?;
            above = machine.child_holding(machine.parent(interrupt), leaf);
        }
        Continue(())
    }

    fn claim(&mut self, domain: StateId, lost: &[Op]) -> Flow {
        let machine = self.walker.premises.subject.machine;
        let overlaps = |&other| machine.contains(domain, other) || machine.contains(other, domain);
        if self.claims.iter().any(overlaps) {
            return self.ops(lost);
        }
        self.claims.push(domain);
        Continue(())
    }

    fn offer(&mut self, offer: &Offer) -> Flow {
        let subject = self.walker.premises.subject;
        let dispatch = |run: &mut Self, event, raise| {
            run.offered = Some((event, offer.sender, raise));
            match run.ops(&subject.program[offer.dispatch].ops) {
                Break(Stop::Failed) => Break(Stop::Failed),
                flow => Continue(flow == Break(Stop::Finished(Outcome::Taken))),
            }
        };
        if offer.sender == Sender::Raised {
            if self.walker.config.raised.is_empty() {
                return Continue(());
            }
            let raise = self.walker.config.raised.remove(0);
            dispatch(self, subject.raises[raise].raise.event, Some(raise))?;
            return self.ops(&offer.then);
        }
        if self.walker.premises.is_anywhere {
            let choice = self.walker.choices.pick(subject.replayable.len() + 1);
            if let Some(&event) = subject.replayable.get(choice)
                && dispatch(self, event, None)?
            {
                self.walker.record.replayed = Some(event);
                return self.ops(&offer.then);
            }
        }
        for (position, raise) in self.walker.config.waiting.clone().into_iter().enumerate() {
            let event = subject.raises[raise].raise.event;
            let is_taken = dispatch(self, event, Some(raise));
            if is_taken != Continue(false) {
                self.walker.config.waiting.remove(position);
                is_taken?;
                self.walker.record.replayed = Some(event);
                return self.ops(&offer.then);
            }
        }
        Continue(())
    }

    fn defer(&mut self, event: EventId) -> Flow {
        let outcome = match self.offered {
            Some((_, Sender::Raised, raise)) => {
                self.walker.record.deferred = raise;
                Outcome::Taken
            }
            Some(_) => Outcome::Refused(event),
            None => Outcome::Taken,
        };
        Break(Stop::Finished(outcome))
    }
}
