//! `update`: the order of timers, and the hooks' shares of time.
//!
//! A call begins by owing its `dt` to all that is running, and then pays. Whatever it has not paid
//! at an error is still owed.

use super::Interpreter;
use super::reports::Trial;
use super::timers::{FiringField, Phase, Timer};
use crate::chart::{Arm, Hook, ROOT, StateId, Time, Trigger};
use crate::world::{Fault, World, micros};
use std::cmp::Reverse;
use std::mem;
use std::time::Duration;

/// A timer that comes due within the call.
#[derive(Clone, Copy)]
struct Due<'c> {
    arm: &'c Arm,
    position: usize,
    /// How much of the call is left at its deadline.
    rest: Duration,
}

impl<'c> Interpreter<'c> {
    pub(super) fn update(&mut self, dt: Duration, w: &mut World) -> Result<(), Fault> {
        (self.is_updating, self.rest) = (true, dt);
        for state in self.running() {
            let timers = self.stay_mut(state).timers.values_mut();
            for timer in timers.filter(|timer| timer.phase == Phase::Waiting) {
                (timer.phase, timer.owed) = (Phase::Running, Duration::ZERO);
            }
            self.thaw(state);
        }
        self.settle(w)?;
        self.go_back();
        self.run_update_hooks(w)?;

        while let Some(&due) = self.schedule().first() {
            self.advance_to(due.rest);
            self.fire(due, w)?;
            self.settle(w)?;
            self.go_back();
            if !self.rest.is_zero() {
                self.run_update_hooks(w)?;
            }
        }
        self.advance_to(Duration::ZERO);
        self.is_updating = false;
        Ok(())
    }

    /// Goes back to where the owed time begins.
    fn go_back(&mut self) {
        let running = self.running();
        let timers = running.iter().flat_map(|state| self.stays[state].timers.values());
        let counting = timers.filter(|timer| timer.phase == Phase::Running);
        let rest = counting.map(|timer| timer.owed).fold(self.rest, Duration::max);
        if rest == self.rest {
            return;
        }
        self.rest = rest;
        // A stopped field counts from whichever moment starts it, unless an arm on it is still due.
        for state in running {
            let is_due = |arm: &usize| self.stays[&state].timers[arm].phase == Phase::Running;
            if !self.arms_on_field(state).iter().any(is_due)
                && self
                    .chart
                    .field_used_by(state)
                    .is_some_and(|owner| self.read_field(owner).is_none())
            {
                let timers = self.stay_mut(state).timers.values_mut();
                timers
                    .filter(|timer| timer.phase == Phase::Off)
                    .for_each(|timer| timer.owed = rest);
            }
        }
    }

    fn advance_to(&mut self, rest: Duration) {
        let has_moved = mem::replace(&mut self.rest, rest) != rest;
        for state in self.running() {
            let stay = self.stay_mut(state);
            if stay.is_updated {
                stay.hook_owed = stay.hook_owed.min(rest);
            }
            for timer in stay.timers.values_mut().filter(|it| has_moved || it.phase != Phase::Off) {
                timer.left = timer.left_at(rest).unwrap_or_default();
                timer.owed = timer.owed.min(rest);
            }
        }
    }

    /// In the order in which they would fire.
    fn schedule(&self) -> Vec<Due<'c>> {
        let mut schedule = if self.is_finished() { Vec::new() } else { self.inner_first(ROOT) };
        schedule.sort_by_key(|due| Reverse(due.rest));
        schedule
    }

    fn inner_first(&self, state: StateId) -> Vec<Due<'c>> {
        let inner =
            self.active_children(state).into_iter().flat_map(|child| self.inner_first(child));
        let running =
            self.stays[&state].timers.iter().filter(|(_, timer)| timer.phase == Phase::Running);
        let own = running.filter_map(|(&position, timer)| {
            let rest = timer.owed.checked_sub(timer.left)?;
            Some(Due { arm: &self.chart[state].arms[position], position, rest })
        });
        inner.chain(own).collect()
    }

    fn fire(&mut self, Due { arm, position, .. }: Due, w: &mut World) -> Result<(), Fault> {
        // The timer is touched only at the switch, so that it stays due after an error or a panic.
        let (state, rest) = (arm.source, self.rest);
        let owner = self.chart.field_used_by(state).unwrap_or(state);
        if arm.trigger == Trigger::After(Time::Field) {
            let timers = self.stays[&state].timers.clone();
            self.firing_field =
                Some(FiringField { owner, user: state, timers, is_assigned: false });
            self.stay_mut(owner).field = Some(Duration::ZERO);
        }
        let mut steps = Vec::new();
        let trial = Trial { arm, event: None };
        if self.holds(trial, w)? {
            let target = self.run_arm(trial, w)?.0;
            steps.extend(self.prepare(trial, target, w)?);
        }
        self.depart(&mut steps, &trial.cause(), w);

        let is_field_spent = self.firing_field.take().is_some_and(|firing| !firing.is_assigned);
        if is_field_spent {
            self.stay_mut(owner).field = None;
        }
        let field = self.stays[&owner].field;
        let timer = self.stay_mut(state).timers.get_mut(&position).unwrap();
        match arm.trigger {
            Trigger::Every(Time::Field) => *timer = Timer::new(field, rest),
            Trigger::Every(_) => *timer = Timer::new(Some(timer.length), rest),
            Trigger::After(Time::Field) if !is_field_spent => {}
            _ => timer.phase = Phase::Off,
        }
        self.arrive(steps, &trial.cause(), w)
    }

    fn run_update_hooks(&mut self, w: &mut World) -> Result<(), Fault> {
        let mut states = self.running();
        states.retain(|&it| {
            self.chart[it].hook(Hook::Update).is_some() && !self.stays[&it].is_updated
        });
        let share = |state| self.stays[&state].hook_owed.saturating_sub(self.rest_when_left(state));
        let shares: Vec<_> = states.into_iter().map(|state| (state, share(state))).collect();
        for (state, share) in shares {
            let label = format!("Update S{state}");
            w.or_fail(&label)?.act(&label, &self.reads(state, Some(micros(share))));
            let stay = self.stay_mut(state);
            stay.hook_owed -= share;
            stay.is_updated = true;
            if self.chart[state].is_field_set_by(Hook::Update) {
                self.assign_field(state, false, w);
            }
        }
        self.follow_fields();
        Ok(())
    }

    /// How much of the call is left when a timer is sure to leave the state.
    fn rest_when_left(&self, state: StateId) -> Duration {
        let (chart, schedule) = (self.chart, self.schedule());
        let reach =
            |arm: &Arm| arm.branches.iter().filter_map(|to| chart.domain(arm.source, to)).max();
        // A timer that leaves less, but takes the later one's state with it.
        let forestalls = |sooner: &Arm, later: &Arm| {
            self.surely_leaves(sooner, later.source) && reach(sooner) > reach(later)
        };
        let cuts = |(rank, due): &(usize, &Due)| {
            self.surely_leaves(due.arm, state)
                && !schedule[..*rank].iter().any(|sooner| forestalls(sooner.arm, due.arm))
        };
        schedule.iter().enumerate().find(cuts).map_or(Duration::ZERO, |(_, due)| due.rest)
    }

    fn surely_leaves(&self, arm: &Arm, state: StateId) -> bool {
        let leaves = |target| {
            self.domain_now(arm, target).is_some_and(|domain| self.chart.encloses(domain, state))
        };
        arm.guard.is_none() && arm.only_in.is_empty() && arm.branches.iter().all(leaves)
    }
}
