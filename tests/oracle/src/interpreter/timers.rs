//! A state's timers, and the field that gives some of them their length.

use super::Interpreter;
use crate::chart::{StateId, Time, TimerField};
use crate::world::World;
use std::{collections::BTreeMap, time::Duration};

#[derive(Clone, Copy)]
pub struct Timer {
    pub length: Duration,
    /// Until it fires, by its own clock.
    pub left: Duration,
    /// How far its own clock is behind the end of the latest `update`.
    pub owed: Duration,
    pub phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Running,
    /// Of zero length, and waiting for the next `update`.
    Waiting,
    Off,
}

/// An `after` field whose arm is running.
pub struct FiringField {
    pub owner: StateId,
    pub user: StateId,
    /// The user's timers before the arm.
    pub timers: BTreeMap<usize, Timer>,
    pub is_assigned: bool,
}

impl Timer {
    /// Armed with `rest` of the call still to pass. Without a length it is stopped.
    pub fn new(length: Option<Duration>, rest: Duration) -> Self {
        let phase = match length {
            None => Phase::Off,
            Some(Duration::ZERO) => Phase::Waiting,
            Some(_) => Phase::Running,
        };
        let length = length.unwrap_or_default();
        Self { length, left: length, owed: rest, phase }
    }

    /// What is left at the moment when `rest` of the call is still to pass.
    pub fn left_at(&self, rest: Duration) -> Option<Duration> {
        let passed = self.owed.saturating_sub(rest);
        (self.phase != Phase::Off).then_some(self.left.saturating_sub(passed))
    }
}

impl Interpreter<'_> {
    pub(super) fn arm_timers(&mut self, state: StateId, w: &mut World) {
        let rest = self.rest;
        for (position, arm) in self.chart[state].arms.iter().enumerate() {
            let length = match arm.trigger.time() {
                Some(Time::Millis(millis)) => Some(Duration::from_millis(millis)),
                Some(Time::Computed) => Some(w.time(&format!("time {}", arm.label))),
                Some(Time::Field) => self.field_at_rest(self.chart.field_used_by(state).unwrap()),
                None => continue,
            };
            self.stay_mut(state).timers.insert(position, Timer::new(length, rest));
        }
        self.stay_mut(state).hook_owed = rest;
    }

    /// A value for the state's field.
    pub(super) fn draw_length(
        &self,
        state: StateId,
        verb: &str,
        may_be_zero: bool,
        w: &mut World,
    ) -> Option<Duration> {
        let label = format!("{verb} t{state}");
        match self.chart[state].timer_field?.is_optional {
            true => w.optional_length(&label, may_be_zero),
            false => Some(w.length(&label, may_be_zero)),
        }
    }

    /// What the field holds while no timer counts it down.
    fn field_at_rest(&self, owner: StateId) -> Option<Duration> {
        let is_optional = self.chart[owner].timer_field?.is_optional;
        self.stays[&owner].field.or((!is_optional).then_some(Duration::ZERO))
    }

    /// The positions of the state's arms whose length is a field.
    pub(super) fn arms_on_field(&self, user: StateId) -> Vec<usize> {
        let arms = &self.chart[user].arms;
        (0..arms.len()).filter(|&arm| arms[arm].trigger.time() == Some(Time::Field)).collect()
    }

    /// How much of the call is still to pass for the state.
    fn rest_for(&self, state: StateId) -> Duration {
        if self.is_active(state) { self.rest } else { Duration::ZERO }
    }

    /// What code sees in the state's field.
    pub(super) fn read_field(&self, owner: StateId) -> Option<Duration> {
        let field = self.chart[owner].timer_field?;
        let Some(user) = self.stays.get(&field.user).filter(|_| !field.repeats) else {
            return self.field_at_rest(owner);
        };
        let is_firing =
            self.firing_field.as_ref().is_some_and(|it| it.owner == owner && !it.is_assigned);
        if field.is_optional && (is_firing || self.stays[&owner].field.is_none()) {
            return None;
        }
        let timers = self.arms_on_field(field.user).into_iter().map(|arm| user.timers[&arm]);
        let rest = self.rest_for(field.user);
        Some(timers.filter_map(|timer| timer.left_at(rest)).max().unwrap_or_default())
    }

    /// Gives the state's field a random value.
    pub(super) fn assign_field(&mut self, owner: StateId, may_be_zero: bool, w: &mut World) {
        let value = self.draw_length(owner, "set", may_be_zero, w);
        if value == self.read_field(owner) {
            return;
        }
        if let Some(firing) = &mut self.firing_field {
            firing.is_assigned |= firing.owner == owner;
        }
        let TimerField { user, repeats, .. } = self.chart[owner].timer_field.unwrap();
        self.stay_mut(owner).field = value;
        if self.stays.contains_key(&user) && !repeats {
            let rest = self.rest_for(user);
            for position in self.arms_on_field(user) {
                let timer = self.stay_mut(user).timers.get_mut(&position).unwrap();
                // A field that holds still until its moment comes goes on doing so.
                *timer = Timer::new(value, rest.min(timer.owed));
            }
        }
    }

    /// Between steps, each `every` stops if its field is `None`, and starts if it has been given a time.
    pub(super) fn follow_fields(&mut self) {
        for user in Vec::from_iter(self.stays.keys().copied()) {
            let repeats =
                |owner: &StateId| self.chart[*owner].timer_field.is_some_and(|it| it.repeats);
            let Some(owner) = self.chart.field_used_by(user).filter(repeats) else { continue };
            let (value, rest) = (self.field_at_rest(owner), self.rest_for(user));
            for position in self.arms_on_field(user) {
                let timer = self.stay_mut(user).timers.get_mut(&position);
                if let Some(timer) = timer.filter(|it| value.is_none() || it.phase == Phase::Off) {
                    *timer = Timer::new(value, rest);
                }
            }
        }
    }

    /// Undoes what an arm that did not end has done to its field, and gives a time to each field
    /// that still has an arm to fire.
    pub(super) fn make_fields_due_again(&mut self) {
        if let Some(FiringField { user, timers, .. }) = self.firing_field.take() {
            self.stay_mut(user).timers = timers;
        }
        for user in self.running() {
            let is_running = |arm: &usize| self.stays[&user].timers[arm].phase == Phase::Running;
            if self.arms_on_field(user).iter().any(is_running) {
                let owner = self.chart.field_used_by(user).unwrap();
                self.stay_mut(owner).field.get_or_insert_default();
            }
        }
    }

    /// Leaves in a field the time that its timer had left, as the timer's state goes.
    pub(super) fn stop_field(&mut self, user: StateId) {
        if let Some(owner) = self.chart.field_used_by(user) {
            self.stay_mut(owner).field = self.read_field(owner);
        }
    }

    pub(super) fn next_deadline(&self) -> Option<Duration> {
        let timers =
            self.running().into_iter().flat_map(|state| self.stays[&state].timers.values());
        timers.filter_map(|timer| timer.left_at(Duration::ZERO)).min()
    }

    /// A state that is paused has no part in the rest of the call, but keeps what it is owed.
    pub(super) fn freeze(&mut self, state: StateId) {
        let rest = self.rest;
        let stay = self.stay_mut(state);
        stay.timers.values_mut().for_each(|timer| timer.owed = timer.owed.saturating_sub(rest));
        stay.hook_owed = stay.hook_owed.saturating_sub(rest);
    }

    /// Gives a state the rest of the call, as the call begins or the state is resumed.
    pub(super) fn thaw(&mut self, state: StateId) {
        let rest = self.rest;
        let stay = self.stay_mut(state);
        stay.timers.values_mut().for_each(|timer| timer.owed += rest);
        stay.hook_owed += rest;
        stay.is_updated = false;
    }
}
