//! The exact types of the typestate API.

use super::{Attempt, Condition, Plan, TransitionKind, recalled_states};
use crate::lists::sorted_set;
use crate::model::{Entry, EventId, StateId, Trigger};

pub struct Method {
    pub returns: Returns,
    /// The leaves that the event's own arms lead to, the method's own if one stays.
    pub outcomes: Vec<StateId>,
    pub can_refuse: bool,
    pub can_fail: bool,
    /// Whether an error can find the machine in another state than the method's.
    pub fails_elsewhere: bool,
    /// Whether the method wraps its state in the dispatcher and calls `handle`.
    pub is_dispatched: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    /// It takes `&mut self`.
    Nothing,
    State(StateId),
    OneOfOutcomes,
    Dispatcher,
}

/// What the settling after a step can do, for each leaf of the machine.
pub struct Settling {
    tries_arms: Vec<bool>,
    takes_deferred: Vec<bool>,
    pub can_fail: bool,
}

impl<'m> Plan<'m> {
    pub fn settling(&self) -> Settling {
        let machine = self.machine;
        let mut tries_arms = vec![false; machine.states.len()];
        let mut takes_deferred = tries_arms.clone();
        for &leaf in self.leaves.iter().filter(|_| self.settles()) {
            for site in self.sites(leaf) {
                let mut states = self.chain(site).into_iter();
                tries_arms[leaf.0] |= states.any(|it| !self.settling_attempts(site, it).is_empty());
                takes_deferred[leaf.0] |= self.deferred_events.iter().any(|&event| {
                    self.event_attempts(site, event).first().is_some_and(|first| !first.defers())
                });
            }
        }
        let can_fail = machine.arm_ids().filter(|&arm| self.calls[arm].can_fail).any(|arm| {
            match machine[arm].trigger {
                Trigger::When | Trigger::Completed => true,
                Trigger::On(_) | Trigger::AnyEvent => self.raises() || self.defers(),
                _ => false,
            }
        });
        Settling { tries_arms, takes_deferred, can_fail }
    }

    /// Whether settling can follow the start. Nothing is deferred yet.
    pub fn start_settles(&self, settling: &Settling, start: &Entry) -> bool {
        settling.tries_arms[self.landing(start).0] || self.entry_raises(start)
    }

    pub fn method(&self, settling: &Settling, leaf: StateId, event: EventId) -> Method {
        let attempts: Vec<Attempt> =
            self.sites(leaf).flat_map(|site| self.event_attempts(site, event)).collect();
        let mut outcomes = Vec::new();
        let mut leaves = false;
        let mut consumes = false;
        let mut is_open = false;
        let mut sets_off = false;
        for attempt in &attempts {
            sets_off |= !attempt.arm.raises.is_empty() || attempt.defers();
            for branch in &attempt.branches {
                let outer = branch.transition.as_ref().filter(|it| it.region == StateId::ROOT);
                leaves |= outer.is_some();
                if outer.is_none() || branch.allowed != Condition::Always {
                    outcomes.push(leaf);
                }
            }
            for transition in attempt.transitions() {
                sets_off |= self.raises() && self.hooks_raise(transition);
                let route = match transition.kind {
                    TransitionKind::Go(route) | TransitionKind::Push(route) => route,
                    TransitionKind::Move { to, .. } => {
                        consumes = true;
                        to
                    }
                    TransitionKind::Pop { .. } => {
                        is_open = true;
                        continue;
                    }
                };
                if !recalled_states(&route.entry).is_empty() {
                    is_open = true;
                } else if transition.region == StateId::ROOT {
                    outcomes.push(self.landing(&route.entry));
                }
            }
        }
        let outcomes = sorted_set(outcomes);
        sets_off |= is_open && self.settles();
        sets_off |=
            outcomes.iter().any(|it| settling.tries_arms[it.0] || settling.takes_deferred[it.0]);

        let returns = match outcomes[..] {
            _ if sets_off || is_open => Returns::Dispatcher,
            [_] if !leaves && !consumes => Returns::Nothing,
            [only] => Returns::State(only),
            _ => Returns::OneOfOutcomes,
        };
        let arm_can_fail = attempts.iter().any(|attempt| self.calls[attempt.id].can_fail);
        let can_fail = arm_can_fail || (sets_off && settling.can_fail);
        let defers = attempts.iter().any(Attempt::defers);
        let is_open_ended = returns == Returns::Dispatcher || consumes;
        Method {
            returns,
            outcomes,
            can_refuse: defers || !self.always_takes(leaf, event),
            can_fail,
            fails_elsewhere: can_fail && is_open_ended,
            is_dispatched: is_open_ended || (leaves && self.machine.is_parallel(leaf)),
        }
    }

    pub fn always_takes(&self, site: StateId, event: EventId) -> bool {
        let machine = self.machine;
        let region_takes = |&region: &StateId| {
            machine.leaves(region).into_iter().all(|inner| self.always_takes(inner, event))
        };
        self.event_attempts(site, event).last().is_some_and(Attempt::is_certain)
            || machine.regions(site).iter().any(region_takes)
    }
}
