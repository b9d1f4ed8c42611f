//! Seed -> a chart that is valid but for the four checks that it waives, and perhaps for a cycle.

mod arms;
mod odds;
mod targets;

use crate::chart::{Chart, Event, History, Hook, Kind, Place, ROOT, State, StateId, TimerField};
use fastrand::Rng;
use odds::Odds;

const MAX_DEPTH: usize = 4;
/// Few enough that the events pending at once seldom pass the macro's limit.
const MAX_RAISES_IN_HOOKS: usize = 2;
const MAX_RAISES_IN_ARMS: usize = 6;

struct Generator {
    rng: Rng,
    odds: Odds,
    chart: Chart,
    raises_left: usize,
}

/// The draws of one seed use the same features.
pub fn generate(seed: u64, draw: u64) -> Chart {
    let odds = Odds::of(seed);
    let mut rng = Rng::with_seed(!seed ^ (draw << 32));
    let mut chart = Chart {
        states: Vec::new(),
        has_payload: (0..rng.usize(3..=5)).map(|_| rng.u8(..100) < odds.payload).collect(),
        defer_capacity: rng.usize(1..=4),
        is_fallible: rng.u8(..100) < odds.fallible,
        is_saved: rng.bool(),
        has_crowd: rng.u8(..5) < 2,
        is_traced: seed % 3 != 1,
        has_can: false,
    };
    chart.has_can = !chart.has_crowd && seed % 4 != 1;
    let size = rng.usize(4..=odds.max_size);
    let mut generator = Generator { rng, odds, chart, raises_left: MAX_RAISES_IN_HOOKS };
    generator.add_state(None, size);
    let states = 0..generator.chart.states.len();
    states.clone().for_each(|state| generator.furnish(state));
    generator.raises_left = MAX_RAISES_IN_ARMS;
    states.for_each(|state| generator.add_arms(state));
    generator.chart
}

impl Generator {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick_state(&mut self, fits: impl Fn(&Chart, StateId) -> bool) -> Option<StateId> {
        let states = 0..self.chart.states.len();
        let fitting: Vec<_> = states.filter(|&state| fits(&self.chart, state)).collect();
        self.rng.choice(fitting)
    }

    /// Adds a state with about `size` states inside it.
    fn add_state(&mut self, parent: Option<StateId>, size: usize) {
        let id = self.chart.states.len();
        let is_region = parent.is_some_and(|parent| self.chart[parent].kind == Kind::Parallel);
        let is_later = parent.is_some_and(|parent| !self.chart[parent].children.is_empty());
        let mut state = State { parent, ..State::default() };
        if id != ROOT
            && size >= 3
            && self.chance(self.odds.parallel * if is_region { 1 } else { 2 })
        {
            state.kind = Kind::Parallel;
        } else if size == 0 && is_later && self.chance(self.odds.finals) {
            state.kind = Kind::Final;
        }
        if is_later && !is_region && state.kind != Kind::Final {
            state.is_interrupt = self.chance(self.odds.interrupt);
        }
        let is_parallel = state.kind == Kind::Parallel;
        self.chart.states.push(state);
        if let Some(parent) = parent {
            self.chart.states[parent].children.push(id);
        }
        if size > 0 {
            self.add_children(id, size, is_parallel);
        }
    }

    fn add_children(&mut self, parent: StateId, size: usize, are_regions: bool) {
        let count = self.rng.usize(2..=if are_regions { 3 } else { 4 }).min(size);
        let mut sizes = vec![if are_regions && self.chance(80) { 2 } else { 0 }; count];
        if self.chart.outwards(parent).count() < MAX_DEPTH {
            let mut child = self.rng.usize(..count);
            for _ in count + sizes.iter().sum::<usize>()..size {
                if !self.chance(self.odds.nesting + 35) {
                    child = self.rng.usize(..count);
                }
                sizes[child] += 1;
            }
        }
        sizes.into_iter().for_each(|size| self.add_state(Some(parent), size));
    }

    /// Gives a state its fields, hooks and `initial`.
    fn furnish(&mut self, state: StateId) {
        let can_run = self.chart[state].kind != Kind::Final;
        let can_be_left = state != ROOT && !self.chart.is_top_level_final(state);
        let pause = if can_be_left && self.odds.interrupt > 0 { self.odds.hook } else { 0 };
        let mut hooks = Vec::new();
        for (hook, odds) in [
            (Hook::Enter, self.odds.hook),
            (Hook::Exit, if can_be_left { self.odds.hook } else { 0 }),
            (Hook::Pause, pause),
            (Hook::Resume, pause),
            (Hook::Update, if can_run { self.odds.update } else { 0 }),
            (Hook::Changed, if state == ROOT { self.odds.hook } else { self.odds.hook / 4 }),
        ] {
            if self.chance(odds) {
                let can_raise = matches!(hook, Hook::Enter | Hook::Exit);
                let lowest = self.deferrable_kinds();
                hooks.push((hook, if can_raise { self.raises(lowest) } else { Vec::new() }));
            }
        }
        self.chart.states[state].hooks = hooks;
        self.chart.states[state].has_token = self.chance(self.odds.token);
        if can_run && self.chart.field_used_by(state).is_none() && self.chance(self.odds.timer / 2)
        {
            self.chart.states[state].timer_field = Some(self.timer_field(state));
        }
        if self.chart.is_group(state) && self.chance(30) {
            self.chart.states[state].initial = self.initial(state);
        }
    }

    fn timer_field(&mut self, state: StateId) -> TimerField {
        let inside = self.pick_state(|chart, inner| {
            chart.contains(state, inner)
                && chart[inner].kind != Kind::Final
                && chart.field_used_by(inner).is_none()
        });
        let user = inside.filter(|_| self.chance(self.odds.inner_user)).unwrap_or(state);
        let hook =
            self.rng.choice([Hook::Enter, Hook::Resume, Hook::Update]).filter(|_| self.chance(30));
        let set_by = hook.filter(|&hook| self.chart[state].hook(hook).is_some());
        TimerField { user, set_by, is_optional: self.rng.bool(), repeats: self.chance(35) }
    }

    fn initial(&mut self, group: StateId) -> Vec<Place> {
        if group != ROOT && self.chance(self.odds.history) {
            return vec![Place { history: Some(self.history(group)), ..Place::plain(group) }];
        }
        let state = self.pick_inside(group).expect("a first child is never an interrupt");
        let mut places = self.places_around(state);
        places.retain(|place| !self.chart.is_behind_interrupt(group, place.state));
        places
    }

    /// A state in which `outer` can start.
    fn pick_inside(&mut self, outer: StateId) -> Option<StateId> {
        self.pick_state(|chart, state| {
            chart.encloses(outer, state)
                && !chart.is_behind_interrupt(outer, state)
                && !chart.is_top_level_final(state)
        })
    }

    fn history(&mut self, state: StateId) -> History {
        let otherwise = if self.chance(40) { self.pick_inside(state) } else { None };
        History { deep: self.rng.bool(), otherwise }
    }

    /// The first kinds of event may be deferred. Hooks and conditions raise only the others, or
    /// each replay could defer another event.
    fn deferrable_kinds(&self) -> usize {
        self.chart.has_payload.len().div_ceil(2)
    }

    /// A few events, none of a kind below `lowest` unless the chart may have cycles.
    fn raises(&mut self, lowest: usize) -> Vec<Event> {
        let kinds = self.chart.has_payload.len();
        let lowest = if self.odds.may_cycle { 0 } else { lowest };
        let mut raises = Vec::new();
        while lowest < kinds && self.raises_left > 0 && self.chance(self.odds.raise) {
            self.raises_left -= 1;
            raises.push(self.chart.event(self.rng.usize(lowest..kinds), self.rng.u64(..3)));
        }
        raises
    }
}
