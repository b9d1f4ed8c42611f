//! A joint step: one event, with an arm selected in each of several regions, as in SCXML.

use super::{Attempt, Plan, Takes};
use crate::lists::sorted_set;
use crate::model::{EventId, StateId};

pub struct JointStep<'m> {
    /// Inner regions before the region around them, which is the order of priority in a conflict.
    pub choosers: Vec<Chooser<'m>>,
}

/// A region that selects at most one of its arms.
pub struct Chooser<'m> {
    pub region: StateId,
    /// For all the region's sites, in document order.
    pub attempts: Vec<Attempt<'m>>,
}

impl<'m> Plan<'m> {
    /// The regions in and around a leaf of the machine that have arms for the event.
    pub fn joint_step(&self, leaf: StateId, event: EventId) -> JointStep<'m> {
        let machine = self.machine;
        let mut choosers: Vec<Chooser> = Vec::new();
        let regions = machine.subtree(leaf).skip(1).filter(|&state| machine.is_region(state));
        for region in regions.chain([StateId::ROOT]) {
            let sites = if region == StateId::ROOT { vec![leaf] } else { machine.leaves(region) };
            let attempts = sites.into_iter().flat_map(|site| self.event_attempts(site, event));
            choosers.push(Chooser { region, attempts: attempts.collect() });
        }
        choosers.retain(|chooser| !chooser.attempts.is_empty());
        choosers.sort_by_key(|chooser| (machine[chooser.region].last, !chooser.region.0));
        JointStep { choosers }
    }

    /// The group below which the attempt may leave states. Unlike the target's widest domain, it
    /// leaves out the branches that cannot happen at this site.
    pub fn claim(&self, attempt: &Attempt) -> Option<StateId> {
        attempt.transitions().map(|transition| transition.domain).min()
    }

    /// Whether any two transitions of the step could leave the same state.
    pub fn can_conflict(&self, step: &JointStep) -> bool {
        let machine = self.machine;
        step.choosers.iter().any(|chooser| {
            let claims = chooser.attempts.iter().filter_map(|attempt| self.claim(attempt));
            sorted_set(claims.collect()).into_iter().any(|domain| {
                let mut others = step.choosers.iter().filter(|it| it.region != chooser.region);
                others.any(|other| machine.contains(domain, other.region))
            })
        })
    }

    /// Whether the order of the blocks is known only at run time. An arm around a parallel state
    /// takes the turn of the first region that had nothing, and it can be taken with their arms.
    pub fn order_varies(&self, step: &JointStep) -> bool {
        let stays = |chooser: &Chooser| chooser.attempts.iter().any(|it| self.claim(it).is_none());
        step.choosers.iter().any(|outer| {
            let is_inner = |inner: &&Chooser| self.machine.encloses(outer.region, inner.region);
            step.choosers.iter().filter(is_inner).any(|inner| stays(inner) || stays(outer))
        })
    }

    /// The regions whose arm may bind the payload along with that of `chooser`.
    pub fn sharers(&self, step: &JointStep, chooser: &Chooser) -> Vec<StateId> {
        let machine = self.machine;
        let claims = |chooser: &Chooser| {
            let binding =
                chooser.attempts.iter().filter(|it| self.calls[it.id].takes != Takes::Nothing);
            sorted_set(binding.map(|attempt| self.claim(attempt)).collect())
        };
        let conflict = |a: Option<StateId>, b: Option<StateId>| {
            a.zip(b).is_some_and(|(a, b)| machine.contains(a, b) || machine.contains(b, a))
        };
        let own = claims(chooser);
        let shares = |other: &&Chooser| {
            let meeting = machine.common_ancestor(chooser.region, other.region);
            let nested = meeting == chooser.region || meeting == other.region;
            other.region != chooser.region
                && (nested || machine.is_parallel(meeting))
                && claims(other).into_iter().any(|b| own.iter().any(|&a| !conflict(a, b)))
        };
        step.choosers.iter().filter(shares).map(|other| other.region).collect()
    }
}
