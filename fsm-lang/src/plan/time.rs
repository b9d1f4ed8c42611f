//! The timers of a site, and which of them end the stay of an `update` hook's state.

use super::{Condition, Plan};
use crate::model::{ArmId, FieldId, StateId, Time, Trigger};

/// A timer that leaves every active state below `domain`, whatever its arm computes.
#[derive(Clone)]
pub struct Departure {
    pub timer: ArmId,
    pub domain: StateId,
    /// That no interrupt which it pushes is paused.
    pub condition: Condition,
}

/// A departure that happens unless a rival fires before it.
pub struct Cut {
    pub departure: Departure,
    /// Those that leave this one's state but not all that it does, with whether each wins a tie.
    pub rivals: Vec<(Departure, bool)>,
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
        let departures: Vec<Departure> = sites
            .flat_map(|site| self.timers(site).into_iter().map(move |timer| (site, timer)))
            .filter_map(|(site, timer)| self.departure(site, timer))
            .collect();
        let own = departures.iter().enumerate().filter(|(_, departure)| {
            machine.region_of(machine[departure.timer].state) == machine.region_of(site)
        });
        let cut = |(position, departure): (usize, &Departure)| {
            let rivals = departures.iter().enumerate().filter(|(_, rival)| {
                machine.encloses(departure.domain, rival.domain)
                    && machine.encloses(rival.domain, machine[departure.timer].state)
            });
            let rivals = rivals.map(|(rank, rival)| (rival.clone(), rank < position)).collect();
            Cut { departure: departure.clone(), rivals }
        };
        own.map(cut).collect()
    }

    fn departure(&self, site: StateId, timer: ArmId) -> Option<Departure> {
        let attempt = self.attempt(site, timer, None)?;
        if attempt.can_pass || attempt.arm.in_state.is_some() {
            return None;
        }
        let domains = attempt.branches.iter().map(|it| Some(it.transition.as_ref()?.domain));
        let domain = domains.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let allowed = attempt.branches.into_iter().map(|branch| branch.allowed);
        let pushes = allowed.filter(|allowed| matches!(allowed, Condition::NotPaused { .. }));
        let condition = Condition::all(pushes.chain([attempt.condition]));
        Some(Departure { timer, domain, condition })
    }
}
