//! Which regions a search must follow to be right about some of them.
//!
//! The others are left out: their arms are never taken and their hooks never run. So regions that
//! do not interact add to the work, and do not multiply it.

use super::subject::{Subject, has_effect};
use crate::lists::sorted_set;
use crate::model::{Arm, EventId, Machine, StateId, Trigger};
use std::collections::BTreeSet;

/// A `done` ties this many regions together at little cost.
const FEW: usize = 3;

pub struct Regions<'p> {
    machine: &'p Machine,
    /// For each region, those that can change what happens in it.
    needs: Vec<BTreeSet<StateId>>,
    /// For each event, the regions that have arms for it.
    handlers: Vec<BTreeSet<StateId>>,
    /// Those that a `done` waits for, and that nothing else ties to the rest. Where one is left
    /// out, it may or may not have finished.
    pub awaited: Vec<StateId>,
}

/// For each state, whether its region is followed.
#[derive(Clone, PartialEq)]
pub struct Slice(Vec<bool>);

impl Slice {
    pub fn follows(&self, state: StateId) -> bool {
        self.0[state.0]
    }
}

impl<'p> Regions<'p> {
    pub fn new(subject: &Subject<'p>) -> Self {
        let machine = subject.machine;
        let mut regions = Self {
            machine,
            needs: vec![BTreeSet::new(); machine.states.len()],
            handlers: vec![BTreeSet::new(); machine.events.len()],
            awaited: Vec::new(),
        };
        if !machine.state_ids().any(|state| machine.is_parallel(state)) {
            return regions;
        }
        for state in machine.state_ids() {
            for event in &subject.events[state.0] {
                regions.handlers[event.0].insert(machine.region_of(state));
            }
            regions.tie(state, machine.parent(state));
        }
        machine.arms.iter().for_each(|arm| regions.tie_by_arm(arm));
        for site in subject.raises.all().map(|it| &subject.raises[it]) {
            for handler in regions.handlers[site.raise.event.0].clone() {
                regions.tie(handler, site.state);
                // Whether it waits, and for how long, is up to them.
                if site.can_wait {
                    regions.tie(site.state, handler);
                }
            }
        }
        for arm in machine.arms.iter().filter(|arm| matches!(arm.trigger, Trigger::Completed)) {
            regions.tie_by_done(subject, arm.state, arm.state);
        }
        regions
    }

    /// The regions of these states, and all that they need.
    pub fn slice(&self, states: impl IntoIterator<Item = StateId>) -> Slice {
        let machine = self.machine;
        let mut follows = vec![false; machine.states.len()];
        let mut unvisited = vec![StateId::ROOT];
        unvisited.extend(states.into_iter().map(|state| machine.region_of(state)));
        while let Some(region) = unvisited.pop() {
            if !std::mem::replace(&mut follows[region.0], true) {
                unvisited.extend(&self.needs[region.0]);
            }
        }
        for state in machine.state_ids().filter(|&state| !machine.is_region(state)) {
            follows[state.0] = follows[machine.parent(state).0];
        }
        Slice(follows)
    }

    /// Slices that between them follow all the states.
    pub fn slices(&self, states: impl IntoIterator<Item = StateId>) -> Vec<Slice> {
        let regions = sorted_set(states.into_iter().map(|it| self.machine.region_of(it)).collect());
        let mut slices: Vec<Slice> = Vec::new();
        // A slice for an inner region follows the outer ones too.
        for region in regions.into_iter().rev() {
            if !slices.iter().any(|it| it.follows(region)) {
                slices.push(self.slice([region]));
            }
        }
        slices
    }

    /// The region of `state` needs that of `other`.
    fn tie(&mut self, state: StateId, other: StateId) {
        self.needs[self.machine.region_of(state).0].insert(self.machine.region_of(other));
    }

    fn tie_by_arm(&mut self, arm: &Arm) {
        let machine = self.machine;
        arm.in_state.iter().flatten().flatten().for_each(|other| self.tie(arm.state, other.state));
        let domain = machine.widest_domain(&arm.target);
        domain.into_iter().for_each(|domain| self.tie(domain, arm.state));
        // Another region's arm for the event can hide this one, or win a conflict with it.
        let scope =
            if arm.defers() { StateId::ROOT } else { domain.unwrap_or(arm.state).min(arm.state) };
        for event in machine.events_of(arm).into_iter().filter(|_| has_effect(arm)) {
            for rival in self.rivals(arm.state, event).filter(|&it| machine.encloses(scope, it)) {
                self.tie(arm.state, rival);
            }
        }
    }

    /// The other regions that can be offered the event while the state is active.
    fn rivals(&self, state: StateId, event: EventId) -> impl Iterator<Item = StateId> + use<'p> {
        let (machine, own) = (self.machine, self.machine.region_of(state));
        let handlers = self.handlers[event.0].clone().into_iter();
        handlers.filter(move |&it| it != own && machine.can_be_active_together(state, it))
    }

    fn tie_by_done(&mut self, subject: &Subject, waiter: StateId, parallel: StateId) {
        let regions = self.machine.regions(parallel);
        for &region in regions {
            if regions.len() > FEW && self.finishes_alone(subject, region) {
                self.awaited.push(region);
            } else {
                self.tie(waiter, region);
                self.tie_by_done(subject, waiter, region);
            }
        }
    }

    /// Whether the region always starts alike, moves without moving another, and stays finished.
    fn finishes_alone(&self, subject: &Subject, region: StateId) -> bool {
        let machine = self.machine;
        let stands_alone = |state: StateId| {
            !machine.is_parallel(state)
                && !subject.program.layout.remembering.contains(&state)
                && (machine[state].arms.is_empty() || state != region && !machine.is_final(state))
        };
        let shares = |event: &EventId| self.handlers[event.0].contains(&region);
        let interferes = |arm: &Arm| {
            let mut places = arm.target.routes().into_iter().flat_map(|route| &route.places);
            places.any(|place| machine.encloses(region, place.state))
                || has_effect(arm)
                    && machine.can_be_active_together(arm.state, region)
                    && machine.events_of(arm).iter().any(shares)
        };
        let outside = machine.arms.iter().filter(|arm| !machine.contains(region, arm.state));
        let around = machine.region_of(machine.parent(region));
        let is_placed = |state: StateId| {
            machine[state].initial.iter().any(|place| machine.encloses(region, place.state))
        };
        self.needs[region.0].iter().all(|&other| other == region || other == around)
            && machine.subtree(region).all(stands_alone)
            && !machine.outwards(region).skip(1).any(is_placed)
            && !outside.into_iter().any(interferes)
    }
}
