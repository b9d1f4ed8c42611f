//! Taking arms: blocks, targets, exits, the switch and entries.

use super::reports::Trial;
use super::{Interpreter, Stay};
use crate::chart::{Arm, Given, Hook, Kind, Manner, Place, ROOT, StateId, Target};
use crate::world::{Fault, World};
use std::collections::{BTreeMap, BTreeSet};

/// A transition whose target has been evaluated.
pub struct Step<'c> {
    trial: Trial<'c>,
    domain: StateId,
    /// The innermost region around the domain, or the machine.
    region: StateId,
    from: StateId,
    exited: Vec<StateId>,
    paused: Vec<StateId>,
    resumed: Vec<StateId>,
    entered: BTreeMap<StateId, Stay>,
    handed_over: Vec<(StateId, StateId)>,
    /// The cases of a `move`, and whether it has a fallback.
    sequel: Option<(Vec<Place>, bool)>,
}

impl Interpreter<'_> {
    pub(super) fn occupy(&mut self, places: &[Place], w: &mut World) {
        let states = self.entry_set(ROOT, places);
        let mut stays = states.iter().map(|&state| (state, Stay::default())).collect();
        self.fill_defaults(&mut stays, &[], w);
        self.stays = stays;
        self.active.extend(&states);
        states.iter().for_each(|&state| self.arm_timers(state, w));
    }

    /// Runs the block, raises, and picks the branch. Also says whether anything was raised.
    pub(super) fn run_arm<'a>(
        &mut self,
        trial: Trial<'a>,
        w: &mut World,
    ) -> Result<(&'a Target, bool), Fault> {
        self.act(trial.arm, trial.payload(), w)
            .inspect_err(|Fault| self.report_arm("Failed", trial, w))
    }

    fn act<'a>(
        &mut self,
        arm: &'a Arm,
        payload: Option<u64>,
        w: &mut World,
    ) -> Result<(&'a Target, bool), Fault> {
        if arm.has_block {
            let label = format!("do {}", arm.label);
            w.or_fail(&label)?.act(&label, &self.arm_reads(arm, payload));
        }
        if let Some(state) = arm.rearms {
            self.assign_field(state, self.chart.may_assign_zero(arm, state), w);
        }
        self.raised.extend(&arm.raises);
        if let [target] = &arm.branches[..] {
            return Ok((target, !arm.raises.is_empty()));
        }
        let label = format!("match {}", arm.label);
        let index = w.or_fail(&label)?.pick(&label, arm.branches.len());
        let (has_block, raises) = &arm.cases[index];
        if *has_block {
            let label = format!("case {index} of {}", arm.label);
            w.or_fail(&label)?.act(&label, &self.arm_reads(arm, None));
        }
        self.raised.extend(raises);
        Ok((&arm.branches[index], !arm.raises.is_empty() || !raises.is_empty()))
    }

    /// The group whose active descendants the target leaves, unless it stays as things are.
    pub(super) fn domain_now(&self, arm: &Arm, target: &Target) -> Option<StateId> {
        let stays = match target {
            Target::Pop => !self.paused_by.contains_key(&self.chart.interrupt_around(arm.source)?),
            _ => self.chart.pushed(target).is_some_and(|pushed| self.stays.contains_key(&pushed)),
        };
        self.chart.domain(arm.source, target).filter(|_| !stays)
    }

    /// Evaluates the target, and changes nothing.
    pub(super) fn prepare<'a>(
        &self,
        trial: Trial<'a>,
        target: &Target,
        w: &mut World,
    ) -> Result<Option<Step<'a>>, Fault> {
        let chart = self.chart;
        let Some(domain) = self.domain_now(trial.arm, target) else {
            self.report_arm("Taken", trial, w);
            return Ok(None);
        };
        let is_region =
            |state: StateId| chart[state].parent.is_some_and(|p| chart[p].kind == Kind::Parallel);
        let region = chart.outwards(domain).find(|&state| is_region(state)).unwrap_or(ROOT);
        let left = self.active_inside(domain);
        let mut step = Step {
            trial,
            domain,
            region,
            from: self.leaf_of(region),
            exited: Vec::new(),
            paused: Vec::new(),
            resumed: Vec::new(),
            entered: BTreeMap::new(),
            handed_over: Vec::new(),
            sequel: None,
        };
        let Target::Go(manner, places) = target else {
            step.exited = self.exit_order(&left, Some(left[0]));
            step.resumed = self.paused_by[&left[0]].clone();
            self.report_arm("Taken", trial, w);
            return Ok(Some(step));
        };

        let outermost = chart.path(domain, places[0].state)[0];
        match manner {
            Manner::Push => step.paused = left,
            _ => step.exited = self.exit_order(&left, Some(outermost)),
        }
        let split = manner.split(places);
        step.sequel = split.map(|(cases, fallback)| (cases.to_vec(), !fallback.is_empty()));
        let places = split.map_or(&places[..], |(_, fallback)| fallback);
        let states =
            if places.is_empty() { Vec::new() } else { self.states_entered(domain, places) };
        step.entered = self.reporting_failure(trial, w, |w| evaluate(states, places, true, w))?;
        self.report_arm("Taken", trial, w);
        step.handed_over = handed_over(places);
        self.fill_defaults(&mut step.entered, &step.handed_over, w);
        Ok(Some(step))
    }

    fn states_entered(&self, domain: StateId, places: &[Place]) -> Vec<StateId> {
        self.entry_set(self.chart.path(domain, places[0].state)[0], places)
    }

    fn fill_defaults(
        &self,
        stays: &mut BTreeMap<StateId, Stay>,
        handed_over: &[(StateId, StateId)],
        w: &mut World,
    ) {
        for (&state, stay) in stays {
            let is_given = stay.token.is_some() || handed_over.iter().any(|&(to, _)| to == state);
            if self.chart[state].has_token && !is_given {
                stay.token = Some(w.token(&format!("default d{state}")));
            }
            if self.chart[state].timer_field.is_some() {
                stay.field = self.draw_length(state, "default", true, w);
            }
        }
    }

    /// Inside out, each interrupt but `keeper` followed by what it has paused.
    fn exit_order(&self, states: &[StateId], keeper: Option<StateId>) -> Vec<StateId> {
        let mut order = Vec::new();
        for &state in states.iter().rev() {
            order.push(state);
            if let Some(paused) = self.paused_by.get(&state).filter(|_| keeper != Some(state)) {
                order.extend(self.exit_order(paused, None));
            }
        }
        order
    }

    pub(super) fn perform(
        &mut self,
        mut steps: Vec<Step>,
        cause: &str,
        w: &mut World,
    ) -> Result<(), Fault> {
        self.depart(&mut steps, cause, w);
        self.arrive(steps, cause, w)
    }

    /// Everything before the switch.
    pub(super) fn depart(&mut self, steps: &mut [Step], cause: &str, w: &mut World) {
        steps.sort_by_key(|step| step.domain);
        for step in steps.iter().rev() {
            step.exited.iter().for_each(|&state| self.run_hook(state, Hook::Exit, w));
            step.paused.iter().rev().for_each(|&state| self.run_hook(state, Hook::Pause, w));
        }
        for step in steps.iter().rev() {
            self.report_states("Left", &step.exited, cause, w);
            self.report_states("Paused", step.paused.iter().rev(), cause, w);
        }
    }

    /// The switch, and everything after it.
    pub(super) fn arrive(
        &mut self,
        mut steps: Vec<Step>,
        cause: &str,
        w: &mut World,
    ) -> Result<(), Fault> {
        if let Some((cases, can_fail)) = steps.first_mut().and_then(|step| step.sequel.take()) {
            self.consume(&mut steps[0], &cases, can_fail, cause, w)?;
        }
        let entered: Vec<_> = steps.iter_mut().map(|step| self.switch(step)).collect();
        for (step, entered) in steps.iter().zip(&entered) {
            self.report_states("Entered", entered, cause, w);
            self.report_states("Resumed", &step.resumed, cause, w);
        }
        entered.iter().flatten().for_each(|&state| self.arm_timers(state, w));
        for (step, entered) in steps.iter().zip(entered) {
            entered.iter().for_each(|&state| self.run_hook(state, Hook::Enter, w));
            step.resumed.iter().for_each(|&state| self.run_hook(state, Hook::Resume, w));
        }
        steps.iter().for_each(|step| self.announce(step.region, Some(step.from), cause, w));
        self.follow_fields();
        Ok(())
    }

    /// Switches to the `else` state of a `move`, if it has one, and makes the step one that leads
    /// on from there.
    fn consume(
        &mut self,
        step: &mut Step,
        cases: &[Place],
        can_fail: bool,
        cause: &str,
        w: &mut World,
    ) -> Result<(), Fault> {
        let entries: Vec<_> =
            cases.chunks(1).map(|it| self.states_entered(step.domain, it)).collect();
        let olds: BTreeSet<_> = handed_over(cases).into_iter().map(|(_, old)| old).collect();
        let mut tokens: BTreeMap<_, _> =
            olds.into_iter().map(|old| (old, self.stay_mut(old).token.take())).collect();
        let resting = self.switch(step);
        resting.iter().for_each(|&state| self.arm_timers(state, w));
        let choose = |w: &mut World| {
            let case = match cases.len() {
                1 => 0,
                count => if can_fail { w.or_fail("move")? } else { &mut *w }.pick("move", count),
            };
            let places = &cases[case..=case];
            Ok((evaluate(entries[case].clone(), places, can_fail, w)?, places))
        };
        let places;
        (step.entered, places) = choose(w).inspect_err(|Fault| {
            self.report_arm("Failed", step.trial, w);
            self.report_states("Entered", &resting, cause, w);
            resting.iter().for_each(|&state| self.run_hook(state, Hook::Enter, w));
            self.announce(step.region, Some(step.from), cause, w);
        })?;
        self.fill_defaults(&mut step.entered, &handed_over(places), w);
        for (owner, old) in handed_over(places) {
            step.entered.get_mut(&owner).unwrap().token = tokens.remove(&old).flatten();
        }
        // The fallback goes without being left, so that history does not see it.
        self.stays.retain(|state, _| !resting.contains(state));
        (step.exited, step.handed_over) = (Vec::new(), Vec::new());
        Ok(())
    }

    /// Returns the states entered.
    fn switch(&mut self, step: &mut Step) -> Vec<StateId> {
        for &state in &step.exited {
            self.memories.insert(state, self.memory_of(state));
            self.stop_field(state);
        }
        for &(owner, old) in &step.handed_over {
            step.entered.get_mut(&owner).unwrap().token = self.stay_mut(old).token.take();
        }
        let entered: Vec<_> = step.entered.keys().copied().collect();
        self.stays.retain(|state, _| !step.exited.contains(state));
        self.stays.append(&mut step.entered);
        self.paused_by.retain(|interrupt, _| self.stays.contains_key(interrupt));
        if !step.paused.is_empty() {
            self.paused_by.insert(entered[0], step.paused.clone());
        }
        self.active.retain(|&state| !self.chart.encloses(step.domain, state));
        self.active.extend(entered.iter().chain(&step.resumed));
        step.resumed.iter().for_each(|&state| self.thaw(state));
        step.paused.iter().for_each(|&state| self.freeze(state));
        entered
    }

    pub(super) fn announce(
        &self,
        region: StateId,
        from: Option<StateId>,
        cause: &str,
        w: &mut World,
    ) {
        let (chart, to) = (self.chart, self.leaf_of(region));
        let name = |state| format!("S{state}");
        for &state in &self.active {
            let is_concerned = chart.contains(state, to) || chart.contains(to, state);
            if is_concerned && chart[state].hook(Hook::Changed).is_some() {
                w.changed(&format!("Changed S{state}"), from.map(name), name(to), cause);
            }
        }
    }
}

/// The tokens that change hands, as (new owner, old owner).
fn handed_over(places: &[Place]) -> Vec<(StateId, StateId)> {
    let moved = |&(owner, given): &(StateId, Given)| match given {
        Given::MovedFrom(old) => Some((owner, old)),
        Given::Fresh => None,
    };
    places.iter().flat_map(|place| &place.given).filter_map(moved).collect()
}

/// The states to enter, with the tokens that the target computes for them.
fn evaluate(
    states: Vec<StateId>,
    places: &[Place],
    can_fail: bool,
    w: &mut World,
) -> Result<BTreeMap<StateId, Stay>, Fault> {
    let mut stays: BTreeMap<_, _> =
        states.into_iter().map(|state| (state, Stay::default())).collect();
    for &(owner, given) in places.iter().flat_map(|place| &place.given) {
        if let Given::Fresh = given {
            let label = format!("given d{owner}");
            let token = if can_fail { w.or_fail(&label)? } else { &mut *w }.token(&label);
            stays.get_mut(&owner).unwrap().token = Some(token);
        }
    }
    Ok(stays)
}
