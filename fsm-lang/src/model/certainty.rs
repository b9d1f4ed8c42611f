//! What is known of an arm without running any user code.

use super::{Arm, EventId, Machine, Place, Raise, StateId, Target, Trigger};
use crate::user_code::is_true;

impl Machine {
    pub(crate) fn events_of(&self, arm: &Arm) -> Vec<EventId> {
        match &arm.trigger {
            Trigger::On(patterns) => patterns.iter().map(|pattern| pattern.event).collect(),
            Trigger::AnyEvent => self.event_ids().collect(),
            _ => Vec::new(),
        }
    }

    pub fn enter_raises(&self, state: StateId) -> &[Raise] {
        self[state].hooks.enter.as_ref().map_or(&[], |hook| &hook.raises)
    }

    pub fn exit_raises(&self, state: StateId) -> &[Raise] {
        self[state].hooks.exit.as_ref().map_or(&[], |hook| &hook.raises)
    }

    /// Whether the arm is taken whenever it is tried and its pattern matches.
    pub(crate) fn is_unconditional(&self, arm: &Arm) -> bool {
        let holds = match &arm.guard {
            Some(guard) => matches!(arm.trigger, Trigger::When) && is_true(guard),
            None => true,
        };
        holds && arm.in_state.is_none() && arm.ended_in.is_empty() && !self.may_be_passed_over(arm)
    }

    /// Whether the arm is one of a choice, and so is tried on every visit.
    pub(crate) fn is_choice(&self, arm: &Arm) -> bool {
        let always_moves = |other: &Arm| {
            let holds = match (&other.trigger, &arm.trigger, &other.guard) {
                (Trigger::When, _, Some(guard)) => {
                    is_true(guard)
                        && other.in_state.is_none()
                        && self[arm.state].children.is_empty()
                }
                (Trigger::Completed, Trigger::Completed, None) => other.in_state.is_none(),
                _ => false,
            };
            holds && !other.target.branches().iter().any(|it| matches!(it, Target::Stay))
        };
        self[arm.state].arms.iter().any(|&other| always_moves(&self[other]))
    }

    /// Whether the arm pushes an interrupt that can be active or paused while the arm is tried.
    pub(crate) fn may_be_passed_over(&self, arm: &Arm) -> bool {
        let Target::Push(route) = &arm.target else { return false };
        route.domain == arm.state || self[self.child_holding(route.domain, arm.state)].is_interrupt
    }

    /// The outermost group below which the target may leave states. `None` if it always stays.
    pub(crate) fn widest_domain(&self, target: &Target) -> Option<StateId> {
        match target {
            Target::Stay | Target::Defer => None,
            Target::Go(route) | Target::Push(route) => Some(route.domain),
            Target::Move { to, .. } => self.widest_domain(to),
            Target::Pop { interrupt } => self[*interrupt].parent,
            Target::Match { cases, .. } => {
                cases.iter().filter_map(|case| self.widest_domain(&case.target)).min()
            }
        }
    }

    /// Whether one branch of a target leads only to descendants of `group`.
    pub(crate) fn leads_inside(&self, group: StateId, branch: &Target) -> bool {
        let is_inside = |place: &Place| self.encloses(group, place.state);
        let routes = branch.destinations();
        !routes.is_empty() && routes.iter().flat_map(|route| &route.places).all(is_inside)
    }

    pub(crate) fn may_lead_inside(&self, arm: &Arm) -> bool {
        arm.target.branches().iter().any(|branch| self.leads_inside(arm.state, branch))
    }
}
