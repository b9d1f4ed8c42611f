//! Random arms.

use super::Generator;
use crate::chart::{Arm, Chart, Hook, Kind, Manner, StateId, Target, Time, Trigger};

impl Generator {
    pub(super) fn add_arms(&mut self, state: StateId) {
        if self.chart[state].kind == Kind::Final {
            return;
        }
        let is_leaf = self.chart[state].children.is_empty();
        let count = if is_leaf { self.rng.usize(1..=3) } else { self.rng.usize(..=2) };
        let mut triggers: Vec<_> = (0..count).map(|_| self.event_trigger()).collect();
        for _ in 0..if is_leaf { 1 } else { 3 } {
            if self.chance(self.odds.when) {
                triggers.push(Trigger::When);
            }
        }
        for _ in 0..2 {
            if self.chance(self.odds.timer / 2) {
                triggers.push(self.timer_trigger());
            }
        }
        if let Some(field) =
            self.chart.field_used_by(state).and_then(|owner| self.chart[owner].timer_field)
        {
            let trigger = if field.repeats { Trigger::Every } else { Trigger::After };
            let count = if self.chance(30) { self.rng.usize(2..=3) } else { 1 };
            triggers.extend((0..count).map(|_| trigger(Time::Field)));
        }
        if self.chart[state].parent.is_some() && can_complete(&self.chart, state) {
            triggers.push(Trigger::Done);
        }
        if self.chance(self.odds.defer) {
            triggers.push(Trigger::Defer(self.rng.usize(..self.deferrable_kinds())));
        }
        let has_regions = self.chart.has_regions();
        for trigger in triggers {
            // An event could make a joint step, in which `move` is not allowed.
            let is_alone = trigger.is_condition() || trigger.time().is_some() || !has_regions;
            let branches = self.branches(state, is_alone);
            self.add_arm(state, trigger, branches);
        }
        if self.chance(if is_leaf { self.odds.choice } else { self.odds.choice / 3 }) {
            self.add_when_true(state);
        }
        if self.chart[state].is_interrupt {
            self.add_push(state);
        }
    }

    /// It comes last, so that the other `when` arms have their chance.
    fn add_when_true(&mut self, state: StateId) {
        let branches = self.branches(state, true);
        let position = self.add_arm(state, Trigger::When, branches);
        let arms = &mut self.chart.states[state].arms;
        arms[position].guard = None;
        arms[position].only_in.clear();
        arms[position..].rotate_left(1);
    }

    /// Only a `push` makes a state an interrupt, so each needs one.
    fn add_push(&mut self, interrupt: StateId) {
        let group = self.chart[interrupt].parent.unwrap();
        let source = self.pick_state(|chart, state| {
            chart.contains(group, state)
                && !chart.contains(interrupt, state)
                && chart[state].kind != Kind::Final
        });
        let source = source.expect("the group itself can push");
        let target = Target::Go(Manner::Push, vec![self.place(interrupt)]);
        // No hook raises the first kind of event, so this arm closes no cycle and keeps its target.
        self.add_arm(source, Trigger::On(vec![0]), vec![target]);

        let rival = self.pick_state(|chart, state| {
            chart[state].is_interrupt && chart[state].parent == Some(group) && state != interrupt
        });
        if let Some(rival) = rival {
            let (trigger, place) = (self.event_trigger(), self.place(interrupt));
            self.add_arm(rival, trigger, vec![Target::Go(Manner::Push, vec![place])]);
        }
    }

    /// Returns its position.
    fn add_arm(&mut self, source: StateId, trigger: Trigger, mut branches: Vec<Target>) -> usize {
        let label = format!("S{source}.{}", self.chart[source].arms.len());
        // An event leads only to raising later kinds, which rules out cycles.
        let lowest_raise = match trigger {
            Trigger::Any | Trigger::Whole => self.chart.has_payload.len(),
            Trigger::When | Trigger::Done => self.deferrable_kinds(),
            _ => trigger.named().iter().max().map_or(0, |kind| kind + 1),
        };
        if !self.odds.may_cycle {
            branches.retain(|target| !self.may_raise_below(lowest_raise, source, target));
        }
        let defers = matches!(trigger, Trigger::Defer(_));
        if branches.is_empty() || defers {
            branches = vec![Target::Stay];
        }
        let (only_in, guard, rearms, raises) = (Vec::new(), None, None, Vec::new());
        let mut arm = Arm {
            label,
            source,
            trigger,
            only_in,
            guard,
            has_block: false,
            rearms,
            raises,
            branches,
            cases: Vec::new(),
        };
        if !defers {
            self.add_conditions(&mut arm);
            self.add_effects(&mut arm, lowest_raise);
        }
        let arms = &mut self.chart.states[source].arms;
        let position = self.rng.usize(..=arms.len());
        arms.insert(position, arm);
        position
    }

    fn add_conditions(&mut self, arm: &mut Arm) {
        let source = arm.source;
        if self.chance(20) {
            let alternatives = (0..self.rng.usize(1..=2)).map(|_| self.terms(source, &arm.trigger));
            arm.only_in = alternatives.filter(|terms| !terms.is_empty()).collect();
        }
        if arm.trigger == Trigger::When {
            let is_guarded = arm.only_in.is_empty() || self.rng.bool();
            arm.guard = self.rng.choice([10, 25, 50]).filter(|_| is_guarded);
            return;
        }
        let could_cycle = arm.trigger == Trigger::Done
            && !arm.branches.iter().all(|target| completes_nothing(&self.chart, target));
        if could_cycle || self.chance(self.odds.guard) {
            arm.guard = Some(55);
        }
    }

    fn terms(&mut self, source: StateId, trigger: &Trigger) -> Vec<(StateId, bool)> {
        // In regions, the manual leaves it open what `accepts` makes of a group's own children.
        let asks_children =
            trigger.is_condition() || trigger.time().is_some() || !self.chart.has_regions();
        let count = if self.chance(25) { 2 } else { 1 };
        let term = |_| {
            let state = self.pick_state(|chart, state| {
                in_other_region(chart, source, state)
                    || asks_children && chart.encloses(source, state)
            })?;
            Some((state, self.chance(70)))
        };
        (0..count).filter_map(term).collect()
    }

    fn add_effects(&mut self, arm: &mut Arm, lowest_raise: usize) {
        let source = arm.source;
        let is_idle = matches!(arm.branches[..], [Target::Stay]) && arm.trigger.named().is_empty();
        let binds = matches!(arm.trigger, Trigger::Bind(_) | Trigger::Whole);
        arm.has_block = is_idle || binds || self.chance(self.odds.block);
        if arm.has_block && self.chance(40) {
            arm.rearms = self.pick_state(|chart, state| {
                chart[state].timer_field.is_some() && chart.contains(state, source)
            });
        }
        arm.raises = self.raises(lowest_raise);
        let count = if arm.branches.len() > 1 { arm.branches.len() } else { 0 };
        arm.cases =
            (0..count).map(|_| (self.chance(self.odds.block), self.raises(lowest_raise))).collect();
    }

    /// Whether an `enter` or `exit` hook that the target may run raises a kind below `lowest`.
    fn may_raise_below(&self, lowest: usize, source: StateId, target: &Target) -> bool {
        let chart = &self.chart;
        let Some(domain) = chart.domain(source, target) else { return false };
        let raises_inside = |outer, hook| {
            let inside = (0..chart.states.len()).filter(|&state| chart.contains(outer, state));
            let mut raised = inside.filter_map(|state| chart[state].hook(hook)).flatten();
            raised.any(|event| event.kind < lowest)
        };
        let left = chart.path(domain, source).first().copied();
        let left = left.filter(|&state| !chart[state].is_interrupt).unwrap_or(domain);
        let entered = match target {
            Target::Stay | Target::Pop | Target::Go(Manner::Move | Manner::MoveOrAbort, _) => {
                domain
            }
            Target::Go(_, places) => chart.path(domain, places[0].state)[0],
        };
        raises_inside(left, Hook::Exit) || raises_inside(entered, Hook::Enter)
    }

    fn event_kind(&mut self) -> usize {
        self.rng.usize(..self.chart.has_payload.len())
    }

    fn event_trigger(&mut self) -> Trigger {
        let (kind, other) = (self.event_kind(), self.event_kind());
        let has_payload = self.chart.has_payload[kind];
        match self.rng.u8(..100) {
            0..3 => Trigger::Any,
            3..5 => Trigger::Whole,
            5..20 if other != kind => Trigger::On(vec![kind, other]),
            20..55 if has_payload => Trigger::Bind(kind),
            55..70 if has_payload => Trigger::Literal(kind, self.rng.u64(..3)),
            _ => Trigger::On(vec![kind]),
        }
    }

    fn timer_trigger(&mut self) -> Trigger {
        let time = if self.chance(30) {
            Time::Computed
        } else if self.chance(self.odds.zero_length) {
            Time::Millis(0)
        } else {
            Time::Millis(self.rng.choice([10, 10, 20, 20, 30, 50, 70]).unwrap())
        };
        if self.chance(35) { Trigger::Every(time) } else { Trigger::After(time) }
    }
}

fn can_complete(chart: &Chart, state: StateId) -> bool {
    let mut children = chart[state].children.iter().copied();
    let is_final = |child: StateId| chart[child].kind == Kind::Final;
    match chart[state].kind {
        Kind::Parallel => children.all(|region| is_final(region) || can_complete(chart, region)),
        _ => children.any(is_final),
    }
}

/// Whether no `done` arm can hold because of this target.
fn completes_nothing(chart: &Chart, target: &Target) -> bool {
    let Target::Go(_, places) = target else { return false };
    places.iter().all(|place| {
        chart[place.state].children.is_empty()
            && chart.outwards(place.state).all(|state| chart[state].kind == Kind::Plain)
    })
}

fn in_other_region(chart: &Chart, source: StateId, state: StateId) -> bool {
    let common = chart.outwards(source).find(|&outer| chart.contains(outer, state)).unwrap();
    chart[common].kind == Kind::Parallel && common != source && common != state
}
