//! Timers and `update`.

use super::Interpreter;
use crate::chart::{Arm, Hook, ROOT, StateId, Time, Trigger};
use crate::world::{Fault, World, millis};
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Timer {
    length: Duration,
    left: Duration,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Running,
    /// Of zero length, and waiting for the next `update`.
    Waiting,
    Spent,
}

impl Timer {
    fn new(length: Duration) -> Self {
        let phase = if length.is_zero() { Phase::Waiting } else { Phase::Running };
        Self { length, left: length, phase }
    }
}

/// A running timer.
#[derive(Clone, Copy)]
struct Due<'c> {
    arm: &'c Arm,
    position: usize,
    left: Duration,
}

impl<'c> Interpreter<'c> {
    pub(super) fn arm_timers(&mut self, state: StateId, w: &mut World) {
        for (position, arm) in self.chart[state].arms.iter().enumerate() {
            let length = match arm.trigger.time() {
                Some(Time::Millis(millis)) => Duration::from_millis(millis),
                Some(Time::Computed) => w.time(&format!("time {}", arm.label)),
                Some(Time::Countdown) => self.stays[&state].countdown,
                None => continue,
            };
            self.stay_mut(state).timers.insert(position, Timer::new(length));
        }
    }

    pub(super) fn assign_countdown(&mut self, state: StateId, length: Duration) {
        let mut arms = self.chart[state].arms.iter();
        let position = arms.position(|arm| arm.trigger.time() == Some(Time::Countdown)).unwrap();
        let stay = self.stay_mut(state);
        stay.countdown = length;
        stay.timers.insert(position, Timer::new(length));
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        let timers =
            self.running().into_iter().flat_map(|state| self.stays[&state].timers.values());
        timers.filter(|timer| timer.phase != Phase::Spent).map(|timer| timer.left).min()
    }

    pub(super) fn update(&mut self, dt: Duration, w: &mut World) -> Result<(), Fault> {
        for state in self.running() {
            let stay = self.stay_mut(state);
            stay.is_updated = false;
            let waiting = stay.timers.values_mut().filter(|timer| timer.phase == Phase::Waiting);
            waiting.for_each(|timer| timer.phase = Phase::Running);
        }
        self.settle(w)?;
        self.run_update_hooks(dt, w)?;

        let mut rest = dt;
        while let Some(&due) = self.schedule().first().filter(|due| due.left <= rest) {
            self.advance(due.left);
            rest -= due.left;
            self.fire(due, w)?;
            self.settle(w)?;
            if !rest.is_zero() {
                self.run_update_hooks(rest, w)?;
            }
        }
        self.advance(rest);
        Ok(())
    }

    fn advance(&mut self, time: Duration) {
        for state in self.running() {
            let stay = self.stay_mut(state);
            stay.countdown = stay.countdown.saturating_sub(time);
            stay.timers.values_mut().for_each(|timer| timer.left = timer.left.saturating_sub(time));
        }
    }

    /// The running timers, in the order in which they would fire.
    fn schedule(&self) -> Vec<Due<'c>> {
        let mut schedule = if self.is_finished() { Vec::new() } else { self.inner_first(ROOT) };
        schedule.sort_by_key(|due| due.left);
        schedule
    }

    fn inner_first(&self, state: StateId) -> Vec<Due<'c>> {
        let inner =
            self.active_children(state).into_iter().flat_map(|child| self.inner_first(child));
        let own =
            self.stays[&state].timers.iter().filter(|(_, timer)| timer.phase == Phase::Running);
        let arms = &self.chart[state].arms;
        inner
            .chain(own.map(|(&position, timer)| Due {
                arm: &arms[position],
                position,
                left: timer.left,
            }))
            .collect()
    }

    fn fire(&mut self, Due { arm, position, .. }: Due, w: &mut World) -> Result<(), Fault> {
        // The timer is touched only at the switch, so that it stays due after an error or a panic.
        let mut steps = Vec::new();
        if self.holds(arm, None, w)? {
            let target = self.run_arm(arm, None, w)?;
            steps.extend(self.prepare(arm, target, w)?);
        }
        self.depart(&mut steps, w);
        let repeats = matches!(arm.trigger, Trigger::Every(_));
        let timer = self.stay_mut(arm.source).timers.get_mut(&position).unwrap();
        if repeats {
            *timer = Timer::new(timer.length);
        } else if timer.left.is_zero() {
            timer.phase = Phase::Spent;
        }
        self.arrive(steps, if repeats { "every" } else { "after" }, w)
    }

    fn run_update_hooks(&mut self, rest: Duration, w: &mut World) -> Result<(), Fault> {
        for state in self.running() {
            if self.chart[state].hook(Hook::Update).is_none() || self.stays[&state].is_updated {
                continue;
            }
            let share = self.time_until_left(state).map_or(rest, |time| time.min(rest));
            self.stay_mut(state).is_updated = true;
            let reads = self.reads(state, Some(millis(share)));
            w.or_fail()?.act(&format!("Update S{state}"), &reads);
        }
        Ok(())
    }

    /// When a timer is sure to leave the state.
    fn time_until_left(&self, state: StateId) -> Option<Duration> {
        let (chart, schedule) = (self.chart, self.schedule());
        let forestalls = |sooner: &Arm, source| {
            (chart.contains(sooner.source, source) || chart.contains(source, sooner.source))
                && self.surely_leaves(sooner, source)
        };
        let cuts = |(rank, due): &(usize, &Due)| {
            self.surely_leaves(due.arm, state)
                && !schedule[..*rank].iter().any(|sooner| forestalls(sooner.arm, due.arm.source))
        };
        schedule.iter().enumerate().find(cuts).map(|(_, due)| due.left)
    }

    fn surely_leaves(&self, arm: &Arm, state: StateId) -> bool {
        let leaves = |target| {
            self.domain_now(arm, target).is_some_and(|domain| self.chart.encloses(domain, state))
        };
        arm.guard.is_none() && arm.only_in.is_none() && arm.branches.iter().all(leaves)
    }
}
