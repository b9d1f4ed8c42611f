//! What a `trace` hook is told, as docs/tracing.md has it, and `can`.

use super::Interpreter;
use super::events::Selection;
use crate::chart::{Arm, Event, ROOT, StateId, Trigger};
use crate::world::checksum;
use crate::world::{Fault, World};

/// An arm that is being tried, and the event that it is tried for.
#[derive(Clone, Copy)]
pub struct Trial<'c> {
    pub arm: &'c Arm,
    pub event: Option<Event>,
}

impl Trial<'_> {
    pub fn payload(&self) -> Option<u64> {
        self.event.and_then(|event| bound_by(self.arm, event))
    }

    pub fn cause(self) -> String {
        match (self.event, &self.arm.trigger) {
            (Some(event), _) => format!("E{}", event.kind),
            (_, Trigger::After(_)) => "after".into(),
            (_, Trigger::Every(_)) => "every".into(),
            (_, Trigger::Done) => "done".into(),
            _ => "when".into(),
        }
    }
}

impl Interpreter<'_> {
    fn report(&self, kind: &str, state: StateId, cause: &str, arm: Option<usize>, w: &mut World) {
        if self.chart.is_traced && !self.is_asking {
            w.step(kind, (state != ROOT).then(|| format!("S{state}")), cause, arm);
        }
    }

    pub(super) fn report_arm(&self, kind: &str, trial: Trial, w: &mut World) {
        let mut listed = self.chart.arms().filter(|arm| !matches!(arm.trigger, Trigger::Defer(_)));
        let index = listed.position(|arm| arm.label == trial.arm.label);
        self.report(kind, trial.arm.source, &trial.cause(), index, w);
    }

    /// Runs some of an arm's code, and reports its error.
    pub(super) fn reporting_failure<T>(
        &self,
        trial: Trial,
        w: &mut World,
        code: impl FnOnce(&mut World) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        code(w).inspect_err(|Fault| self.report_arm("Failed", trial, w))
    }

    pub(super) fn report_states<'s>(
        &self,
        kind: &str,
        states: impl IntoIterator<Item = &'s StateId>,
        cause: &str,
        w: &mut World,
    ) {
        for &state in states.into_iter().filter(|&&state| state != ROOT) {
            self.report(kind, state, cause, None, w);
        }
    }

    pub(super) fn report_event(&self, kind: &str, event: Event, w: &mut World) {
        self.report(kind, self.leaf_of(ROOT), &format!("E{}", event.kind), None, w);
    }

    /// What becomes of the events that were still to be offered when an error ended the call.
    pub(super) fn report_leftovers(&self, w: &mut World) {
        self.raised.iter().for_each(|&event| self.report_event("Dropped", event, w));
        self.arrival.iter().for_each(|&event| self.report_event("Deferred", event, w));
    }

    pub(super) fn would_take(&mut self, event: Event, w: &mut World) -> Result<bool, Fault> {
        self.is_asking = true;
        Ok(match self.select(event, w)? {
            Selection::Taken(_) => true,
            Selection::Deferred => self.deferred.len() < self.chart.defer_capacity,
            Selection::Refused => false,
        })
    }
}

/// What the arm's code reads of the event.
fn bound_by(arm: &Arm, event: Event) -> Option<u64> {
    match arm.trigger {
        Trigger::Bind(_) => event.payload,
        Trigger::Whole => Some(checksum(event.to_string())),
        _ => None,
    }
}
