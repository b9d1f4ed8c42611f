//! The timers of a site, and which of them end the stay of an `update` hook's state.

use super::{Condition, Plan};
use crate::model::{ArmId, FieldId, StateId, Time, Trigger};

/// A timer that will leave every active state below `domain`, unless a rival fires before it.
pub struct Cut {
    pub timer: ArmId,
    pub domain: StateId,
    /// Timers that leave this one's state but not all that it does, with whether each wins a tie.
    pub rivals: Vec<(ArmId, bool)>,
}

impl Plan<'_> {
    /// In the order that breaks ties: inner state first, then as written.
    pub fn timers(&self, site: StateId) -> Vec<ArmId> {
        self.chain_arms(site).filter(|&arm| self.machine[arm].time().is_some()).collect()
    }

    /// The field of an `after field` arm.
    pub fn timer_field(&self, timer: ArmId) -> Option<FieldId> {
        match self.machine[timer].trigger {
            Trigger::After(Time::Field(field, _)) => Some(field),
            _ => None,
        }
    }

    /// Whether this timer counts its field down. Of several on one field, the outermost does.
    pub fn counts_field(&self, timer: ArmId) -> bool {
        let states = self.machine.path(self.machine[timer].state).into_iter();
        let mut arms = states.flat_map(|state| self.machine[state].arms.iter().copied());
        arms.find(|&arm| self.timer_field(arm) == self.timer_field(timer)) == Some(timer)
    }

    pub fn can_be_zero(&self, timer: ArmId) -> bool {
        !matches!(self.machine[timer].time(), Some(Time::Literal { nanos: 1.., .. }))
    }

    pub fn cuts(&self, site: StateId) -> Vec<Cut> {
        let machine = self.machine;
        let sites = machine.outwards(site).filter(|&state| !machine.is_group(state));
        let certain: Vec<(ArmId, StateId)> = sites
            .flat_map(|site| self.timers(site).into_iter().map(move |timer| (site, timer)))
            .filter_map(|(site, timer)| Some((timer, self.certain_domain(site, timer)?)))
            .collect();
        let own = certain.iter().enumerate().filter(|(_, (timer, _))| {
            machine.region_of(machine[*timer].state) == machine.region_of(site)
        });
        let cut = |(position, &(timer, domain)): (usize, &(ArmId, StateId))| {
            let rivals = certain.iter().enumerate().filter(|&(_, &(_, inner))| {
                machine.encloses(domain, inner) && machine.encloses(inner, machine[timer].state)
            });
            let rivals = rivals.map(|(rank, &(rival, _))| (rival, rank < position)).collect();
            Cut { timer, domain, rivals }
        };
        own.map(cut).collect()
    }

    /// The group below which the timer leaves everything, whatever its arm computes.
    fn certain_domain(&self, site: StateId, timer: ArmId) -> Option<StateId> {
        let attempt = self.attempt(site, timer, None).filter(|attempt| attempt.is_certain())?;
        let domains = attempt.branches.iter().map(|branch| {
            let transition = branch.transition.as_ref();
            transition
                .filter(|_| !matches!(branch.allowed, Condition::Empty(_)))
                .map(|it| it.domain)
        });
        domains.collect::<Option<Vec<_>>>()?.into_iter().max()
    }
}
