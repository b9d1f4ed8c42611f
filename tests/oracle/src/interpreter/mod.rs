//! The step rules, applied to a chart at run time in the plainest way.

mod entry;
mod events;
mod reports;
mod saves;
mod settling;
mod time;
mod timers;
mod transition;

use crate::chart::{Chart, Event, Hook, Kind, Place, ROOT, StateId};
use crate::saving::Reload;
use crate::subject::{Answer, Queries, Start, Subject, View};
use crate::world::{Fault, Token, World, micros};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;
use timers::{FiringField, Timer};

pub struct Interpreter<'c> {
    chart: &'c Chart,
    active: BTreeSet<StateId>,
    /// The data of each state that is active or paused.
    stays: BTreeMap<StateId, Stay>,
    /// What each interrupt has paused, in document order.
    paused_by: BTreeMap<StateId, Vec<StateId>>,
    /// What was inside each state when it was last left.
    memories: BTreeMap<StateId, Vec<StateId>>,
    raised: VecDeque<Event>,
    deferred: Vec<Event>,
    /// An event from the caller, while those of its kind that wait go first.
    arrival: Option<Event>,
    /// Whether an `update` has begun and not reached its end.
    is_updating: bool,
    /// Whether the call is `can`, of which a `trace` hook is told nothing.
    is_asking: bool,
    /// How much of the current `update` lies after the current moment.
    rest: Duration,
    firing_field: Option<FiringField>,
}

#[derive(Default)]
struct Stay {
    token: Option<Token>,
    /// What the timer field was last given, or `None` once it has run out.
    field: Option<Duration>,
    /// By the position of their arms.
    timers: BTreeMap<usize, Timer>,
    /// Whether the `update` hook has run in this call.
    is_updated: bool,
    /// The time, up to the end of the latest `update`, that the hook has not had.
    hook_owed: Duration,
}

impl<'c> Interpreter<'c> {
    pub fn begin(chart: &'c Chart, start: &Start, w: &mut World) -> Self {
        match start {
            Start::New => Self::start(chart, w),
            Start::Built(leaf) => Self::build(chart, &[Place::plain(*leaf)], w),
            Start::Saved { places, seed, .. } => Self::build(chart, places, &mut World::new(*seed)),
        }
    }

    fn start(chart: &'c Chart, w: &mut World) -> Self {
        let mut interpreter = Self::build(chart, &[], w);
        interpreter.report_states("Entered", &interpreter.active, "start", w);
        for state in interpreter.active.clone() {
            interpreter.run_hook(state, Hook::Enter, w);
        }
        interpreter.announce(ROOT, None, "start", w);
        interpreter.follow_fields();
        interpreter.settle(w).expect("nothing fails at the start");
        interpreter
    }

    /// A machine in these places, with its timers armed. No hook runs.
    pub fn build(chart: &'c Chart, places: &[Place], w: &mut World) -> Self {
        let mut interpreter = Self {
            chart,
            active: BTreeSet::new(),
            stays: BTreeMap::new(),
            paused_by: BTreeMap::new(),
            memories: BTreeMap::new(),
            raised: VecDeque::new(),
            deferred: Vec::new(),
            arrival: None,
            is_updating: false,
            is_asking: false,
            rest: Duration::ZERO,
            firing_field: None,
        };
        interpreter.occupy(places, w);
        interpreter
    }

    fn is_active(&self, state: StateId) -> bool {
        self.active.contains(&state)
    }

    fn active_children(&self, state: StateId) -> Vec<StateId> {
        self.chart[state].children.iter().copied().filter(|&child| self.is_active(child)).collect()
    }

    fn active_inside(&self, outer: StateId) -> Vec<StateId> {
        self.active.iter().copied().filter(|&state| self.chart.encloses(outer, state)).collect()
    }

    /// The active leaf or parallel state in a region or the machine.
    fn leaf_of(&self, state: StateId) -> StateId {
        match self.chart.is_group(state) {
            true => self.leaf_of(self.active_children(state)[0]),
            false => state,
        }
    }

    fn is_finished(&self) -> bool {
        self.chart.is_top_level_final(self.leaf_of(ROOT))
    }

    /// The states whose arms, timers and `update` hooks apply, in document order.
    fn running(&self) -> Vec<StateId> {
        if self.is_finished() { Vec::new() } else { self.active.iter().copied().collect() }
    }

    fn is_done(&self, state: StateId) -> bool {
        let is_final = |state: StateId| self.chart[state].kind == Kind::Final;
        let children = self.active_children(state);
        match self.chart[state].kind {
            Kind::Parallel => children.iter().all(|&child| is_final(child) || self.is_done(child)),
            _ => children.into_iter().any(is_final),
        }
    }

    fn stay_mut(&mut self, state: StateId) -> &mut Stay {
        self.stays.get_mut(&state).expect("the state is active or paused")
    }

    /// Every field in scope, and `extra`.
    fn reads(&self, state: StateId, extra: Option<u64>) -> Vec<u64> {
        let mut reads = Vec::new();
        for state in self.chart.outwards(state) {
            let stay = &self.stays[&state];
            reads.extend(stay.token.as_ref().map(|token| token.serial));
            reads.extend(self.chart[state].timer_field.map(|_| micros(self.read_field(state))));
        }
        reads.extend(extra);
        reads
    }

    /// Makes a call, and clears up after it even if an error or a panic has cut it short.
    fn call<T>(
        &mut self,
        w: &mut World,
        call: impl FnOnce(&mut Self, &mut World) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let result = catch_unwind(AssertUnwindSafe(|| call(self, w)));
        if matches!(result, Ok(Err(Fault))) {
            self.report_leftovers(w);
        }
        self.is_asking = false;
        self.raised.clear();
        self.deferred.extend(self.arrival.take());
        self.follow_fields();
        if mem::take(&mut self.is_updating) {
            self.make_fields_due_again();
        }
        self.rest = Duration::ZERO;
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn run_hook(&mut self, state: StateId, hook: Hook, w: &mut World) {
        if let Some(raises) = self.chart[state].hook(hook) {
            w.act(&format!("{hook:?} S{state}"), &self.reads(state, None));
            if self.chart[state].is_field_set_by(hook) {
                self.assign_field(state, false, w);
            }
            self.raised.extend(raises);
        }
    }
}

impl Subject for Interpreter<'_> {
    fn send(&mut self, event: Event, w: &mut World) -> Answer {
        match self.call(w, |machine, w| machine.handle(event, w)) {
            Ok(true) => Answer::Ok,
            Ok(false) => Answer::Refused(event.to_string()),
            Err(Fault) => Answer::Failed,
        }
    }

    fn pass(&mut self, dt: Duration, w: &mut World) -> Answer {
        self.call(w, |machine, w| machine.update(dt, w)).map_or(Answer::Failed, |()| Answer::Ok)
    }

    fn probe(&mut self, event: Event, w: &mut World) -> Answer {
        self.call(w, |machine, w| machine.would_take(event, w)).into()
    }

    fn withdraw(&mut self) -> Vec<String> {
        self.deferred.drain(..).map(|event| event.to_string()).collect()
    }

    fn reload(mut self, how: Reload) -> Self {
        self.forget(how);
        self
    }

    fn view(&self) -> View {
        View {
            state: format!("S{}", self.leaf_of(ROOT)),
            active: self.active_inside(ROOT).iter().map(|state| format!("S{state}")).collect(),
            next_deadline: self.next_deadline(),
        }
    }

    fn ask(&mut self, events: &[Event]) -> Queries {
        let running = self.running();
        let accepts = |event: &Event| {
            let mut arms = running.iter().flat_map(|&state| &self.chart[state].arms);
            arms.any(|arm| {
                arm.trigger.handles(event.kind)
                    && self.chart.applies_at(arm, self.leaf_of(ROOT))
                    && !self.chart.pushed_by(arm).is_some_and(|state| self.is_active(state))
            })
        };
        Queries { accepts: events.iter().map(accepts).collect(), is_finished: self.is_finished() }
    }
}
