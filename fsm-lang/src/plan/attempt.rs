//! Which arms are tried at a site, and in what order.

use super::{Condition, Plan, Transition, is_tried_in_settling};
use crate::lists::sorted_set;
use crate::model::{Arm, ArmId, EventId, StateId, Target, Trigger};

/// One arm, as it is tried at one site.
#[derive(Clone)]
pub struct Attempt<'m> {
    pub id: ArmId,
    pub arm: &'m Arm,
    pub site: StateId,
    /// What must hold before any of the arm's code runs.
    pub condition: Condition,
    /// Whether a guard or a pattern can refuse.
    pub can_pass: bool,
    pub branches: Vec<Branch<'m>>,
}

/// One of the targets that an arm can end in.
#[derive(Clone)]
pub struct Branch<'m> {
    /// `None` if it stays or defers.
    pub transition: Option<Transition<'m>>,
    /// If this fails, the branch stays: a `push` finds its interrupt busy, or a `pop` nothing paused.
    pub allowed: Condition,
    /// Whether a `when` arm's target, inside its state, is active already.
    pub already: Condition,
}

impl Branch<'_> {
    pub fn always_happens(&self) -> bool {
        self.transition.is_some()
            && self.allowed == Condition::Always
            && self.already == Condition::Never
    }
}

impl Attempt<'_> {
    pub fn is_certain(&self) -> bool {
        !self.can_pass && self.condition == Condition::Always
    }

    pub fn defers(&self) -> bool {
        self.arm.defers()
    }

    pub fn transitions(&self) -> impl Iterator<Item = &Transition<'_>> {
        self.branches.iter().filter_map(|branch| branch.transition.as_ref())
    }
}

impl<'m> Plan<'m> {
    /// The arms that an event meets at a site, inner states first, up to one that cannot pass.
    pub fn event_attempts(&self, site: StateId, event: EventId) -> Vec<Attempt<'m>> {
        let arms = self.chain_arms(site).filter(|&arm| self.machine[arm].handles(event));
        until(arms.filter_map(|arm| self.attempt(site, arm, Some(event))), Attempt::is_certain)
    }

    /// The `when` and `done` arms of one of a site's states.
    pub fn settling_attempts(&self, site: StateId, state: StateId) -> Vec<Attempt<'m>> {
        let arms = self.machine[state].arms.iter().copied();
        let arms = arms.filter(|&arm| is_tried_in_settling(&self.machine[arm]));
        until(arms.filter_map(|arm| self.attempt(site, arm, None)), |attempt| {
            attempt.is_certain() && !self.machine.may_lead_inside(attempt.arm)
        })
    }

    /// The events that a site's own chain has an arm for, in declaration order.
    pub fn chain_events(&self, site: StateId) -> Vec<EventId> {
        let mut events = Vec::new();
        for arm in self.chain_arms(site) {
            match &self.machine[arm].trigger {
                _ if self.condition(site, arm) == Condition::Never => {}
                Trigger::On(patterns) => events.extend(patterns.iter().map(|on| on.event)),
                Trigger::AnyEvent => return self.machine.event_ids().collect(),
                _ => {}
            }
        }
        sorted_set(events)
    }

    /// The events that a leaf or any of its regions has an arm for, in declaration order.
    pub fn events_at(&self, leaf: StateId) -> Vec<EventId> {
        sorted_set(self.sites(leaf).flat_map(|site| self.chain_events(site)).collect())
    }

    pub(super) fn chain_arms(&self, site: StateId) -> impl Iterator<Item = ArmId> {
        self.chain(site).into_iter().flat_map(|state| self.machine[state].arms.iter().copied())
    }

    /// `None` if the arm can never apply at this site.
    pub fn attempt(&self, site: StateId, id: ArmId, event: Option<EventId>) -> Option<Attempt<'m>> {
        let arm = &self.machine[id];
        let condition = self.condition(site, id);
        if condition == Condition::Never {
            return None;
        }
        let pattern_can_refuse = match &arm.trigger {
            Trigger::On(patterns) => {
                patterns.iter().all(|on| Some(on.event) != event || on.can_refuse())
            }
            _ => false,
        };
        let can_pass = arm.guard.is_some() || pattern_can_refuse;
        let branches = arm.target.branches().into_iter();
        let branches = branches.map(|target| self.branch(site, id, target)).collect();
        Some(Attempt { id, arm, site, condition, can_pass, branches })
    }

    fn condition(&self, site: StateId, id: ArmId) -> Condition {
        let arm = &self.machine[id];
        let mut parts = Vec::from_iter(arm.in_state.map(|state| self.is_active(site, state)));
        if matches!(arm.trigger, Trigger::Completed) {
            parts.push(self.is_complete(site, arm.state));
        }
        if let Some(interrupt) = interrupt_known_beforehand(arm) {
            let already = self.already(site, arm, &arm.target);
            parts.push(Condition::any([self.can_push(site, interrupt), already]));
        }
        Condition::all(parts)
    }

    pub fn branch(&self, site: StateId, id: ArmId, target: &'m Target) -> Branch<'m> {
        let arm = &self.machine[id];
        let already = self.already(site, arm, target);
        let allowed = match target {
            Target::Push(route) => self.can_push(site, route.entry.state),
            &Target::Pop { interrupt } => {
                let slot = self.layout.paused_slot(interrupt, interrupt);
                slot.map_or(Condition::Never, Condition::Occupied)
            }
            _ => Condition::Always,
        };
        let can_happen = allowed != Condition::Never && already != Condition::Always;
        let transition = can_happen.then(|| self.transition(site, id, target)).flatten();
        let is_checked = interrupt_known_beforehand(arm).is_some() || transition.is_none();
        Branch {
            transition,
            allowed: if is_checked { Condition::Always } else { allowed },
            already,
        }
    }

    fn already(&self, site: StateId, arm: &Arm, target: &Target) -> Condition {
        let may_be_there =
            is_tried_in_settling(arm) && self.machine.leads_inside(arm.state, target);
        match target.route() {
            Some(route) if may_be_there => self.are_active(site, &route.places),
            _ => Condition::Never,
        }
    }
}

/// The interrupt for whose sake the whole arm is passed over. A task's output has nowhere to pass.
fn interrupt_known_beforehand(arm: &Arm) -> Option<StateId> {
    match (&arm.trigger, &arm.target) {
        (Trigger::TaskDone(_), _) => None,
        (_, Target::Push(route)) => Some(route.entry.state),
        _ => None,
    }
}

/// The items up to and including the first that `is_last`.
fn until<T>(items: impl Iterator<Item = T>, is_last: impl Fn(&T) -> bool) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        let stop = is_last(&item);
        kept.push(item);
        if stop {
            break;
        }
    }
    kept
}
