//! Which arms take an event: selection and conflicts, as in W3C SCXML.

use super::Interpreter;
use super::reports::Trial;
use crate::chart::{Arm, Event, ROOT, StateId, Trigger};
use crate::world::{Fault, World};

/// What the active states make of an event.
pub enum Selection<'c> {
    Taken(Vec<&'c Arm>),
    Deferred,
    Refused,
}

impl<'c> Interpreter<'c> {
    /// Takes the event, or defers it if fewer than `limit` wait. False if it is refused.
    pub(super) fn offer(
        &mut self,
        event: Event,
        limit: usize,
        w: &mut World,
    ) -> Result<bool, Fault> {
        match self.select(event, w)? {
            Selection::Taken(arms) => self.take(&arms, event, w)?,
            Selection::Deferred if self.deferred.len() < limit => {
                self.report_event("Deferred", event, w);
                self.deferred.push(event);
            }
            Selection::Deferred | Selection::Refused => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn take(
        &mut self,
        arms: &[&'c Arm],
        event: Event,
        w: &mut World,
    ) -> Result<(), Fault> {
        let mut steps = Vec::new();
        for arm in arms {
            let trial = Trial { arm, event: Some(event) };
            let target = self.run_arm(trial, w)?.0;
            steps.extend(self.prepare(trial, target, w)?);
        }
        self.perform(steps, &format!("E{}", event.kind), w)
    }

    pub(super) fn select(&self, event: Event, w: &mut World) -> Result<Selection<'c>, Fault> {
        let mut enabled = Vec::new();
        if !self.is_finished() {
            self.enable(ROOT, event, &mut enabled, w)?;
        }
        if enabled.is_empty() {
            return Ok(Selection::Refused);
        }
        enabled.sort_by_key(|&(leaf, _)| leaf);
        let arms = enabled.into_iter().map(|(_, arm)| arm);
        let arms =
            self.without_conflicts(arms.filter(|arm| !matches!(arm.trigger, Trigger::Defer(_))));
        Ok(if arms.is_empty() { Selection::Deferred } else { Selection::Taken(arms) })
    }

    /// Collects each enabled arm with the first leaf that reaches it. Returns the first leaf in
    /// `state` that has found none.
    fn enable(
        &self,
        state: StateId,
        event: Event,
        enabled: &mut Vec<(StateId, &'c Arm)>,
        w: &mut World,
    ) -> Result<Option<StateId>, Fault> {
        let mut seeker = self.chart[state].children.is_empty().then_some(state);
        for child in self.active_children(state) {
            seeker = seeker.or(self.enable(child, event, enabled, w)?);
        }
        let Some(leaf) = seeker else { return Ok(None) };
        for arm in self.arms_for(state, event) {
            if self.holds(Trial { arm, event: Some(event) }, w)? {
                enabled.push((leaf, arm));
                return Ok(None);
            }
        }
        Ok(seeker)
    }

    /// The arms for this kind of event, in the order in which they are tried.
    fn arms_for(&self, state: StateId, event: Event) -> Vec<&'c Arm> {
        let mut arms: Vec<_> = self.chart[state].arms.iter().collect();
        if let Some(defer) = arms.iter().position(|arm| arm.trigger == Trigger::Defer(event.kind)) {
            let last = arms.iter().rposition(|arm| arm.trigger.named().contains(&event.kind));
            arms[defer..=last.unwrap()].rotate_left(1);
        }
        arms.retain(|arm| arm.trigger.handles(event.kind));
        arms
    }

    fn without_conflicts(&self, enabled: impl Iterator<Item = &'c Arm>) -> Vec<&'c Arm> {
        let mut kept: Vec<&Arm> = Vec::new();
        for arm in enabled {
            let mut rivals = kept.iter().filter(|other| self.conflict(arm, other));
            if rivals.all(|rival| self.chart.encloses(rival.source, arm.source)) {
                kept.retain(|other| !self.conflict(arm, other));
                kept.push(arm);
            }
        }
        kept
    }

    fn conflict(&self, one: &Arm, other: &Arm) -> bool {
        let exit_set = |arm: &Arm| {
            let domains = arm.branches.iter().filter_map(|to| self.chart.domain(arm.source, to));
            domains.min().map_or(Vec::new(), |widest| self.active_inside(widest))
        };
        let others = exit_set(other);
        exit_set(one).iter().any(|state| others.contains(state))
    }

    /// Whether an arm whose trigger has occurred is taken.
    pub(super) fn holds(&self, trial: Trial, w: &mut World) -> Result<bool, Fault> {
        let is_passed_over =
            self.chart.pushed_by(trial.arm).is_some_and(|state| self.stays.contains_key(&state));
        Ok(!is_passed_over && self.guard_holds(trial, w)?)
    }

    pub(super) fn guard_holds(&self, trial: Trial, w: &mut World) -> Result<bool, Fault> {
        let (arm, payload) = (trial.arm, trial.payload());
        if !arm.is_in(|state| self.is_active(state)) {
            return Ok(false);
        }
        let label = format!("if {}", arm.label);
        let holds = match (&arm.trigger, arm.guard) {
            (&Trigger::Literal(_, wanted), _)
                if trial.event.and_then(|it| it.payload) != Some(wanted) =>
            {
                false
            }
            (_, None) => true,
            (_, Some(odds)) => self.reporting_failure(trial, w, |w| {
                Ok(w.or_fail(&label)?.guard(&label, odds, &self.arm_reads(arm, payload)))
            })?,
        };
        if !holds {
            self.report_arm("Passed", trial, w);
        }
        Ok(holds)
    }

    pub(super) fn arm_reads(&self, arm: &Arm, payload: Option<u64>) -> Vec<u64> {
        self.reads(arm.source, payload)
    }
}
