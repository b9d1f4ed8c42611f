//! Holds the compiler's search, and what it proves, against runs of the machine.

use crate::chart::{Chart, Hook, Kind, ROOT};
use crate::declare::declare;
use crate::generate::generate;
use crate::script::{draw_dt, draw_event};
use crate::subject::{Begin, Start, Subject};
use crate::world::World;
use fastrand::Rng;
use fsm_lang::{Compiled, Configuration, Configurations};

use std::collections::BTreeSet;

const RUNS: u64 = 30;
const CALLS: usize = 40;
/// How many more calls a run gets to reach a state that is always reachable.
const PATIENCE: usize = 3_000;
/// How many of the properties that runs have broken are put to the compiler.
const SAMPLE: usize = 12;

type States = BTreeSet<String>;

pub fn check_proofs<S: Begin + Subject>(seed: u64, draw: u64) {
    hold(&generate(seed, draw), |w| S::begin(&Start::New, w));
}

fn hold<S: Subject>(chart: &Chart, start: impl Fn(&mut World) -> S) {
    let declaration = declare(chart, false);
    let parts = fsm_lang::configurations(tokens(&declaration));
    let mut broken = BTreeSet::new();
    for number in 0..RUNS {
        let mut run = Run::new(chart, number, &start);
        run.world.fault_percent = if chart.is_fallible && number % 2 == 0 { 10 } else { 0 };
        let mut places = vec![BTreeSet::from([0]); parts.len()];
        let mut call = Call::Start;
        for _ in 0..CALLS {
            for (part, places) in parts.iter().zip(&mut places) {
                let seen = &run.active() & &part.followed;
                *places = after(part, places, &call, chart.defers());
                places.retain(|&place| part.found[place].active.as_ref() == Some(&seen));
                assert!(
                    !places.is_empty(),
                    "the search missed a way to {seen:?} in\n{declaration}"
                );
            }
            call = run.call();
        }
        broken.extend(run.broken_orders());
        // A timer that stays stopped is like a guard that never holds, which no check can see.
        if number % 10 == 0 && !declaration.contains("Option<Duration>") {
            broken.extend(run.lost_goals());
        }
    }
    let mut broken = Vec::from_iter(broken);
    Rng::with_seed(0).shuffle(&mut broken);
    broken.truncate(SAMPLE);
    for property in broken {
        assert!(
            !compiles_with(&declaration, &property),
            "a run breaks `{property}` in\n{declaration}"
        );
    }
}

enum Call {
    Start,
    Update,
    Event(String),
}

/// Where the search says that a call can lead. It takes a replay for an event from the caller.
fn after(
    part: &Configurations,
    places: &BTreeSet<usize>,
    call: &Call,
    replays: bool,
) -> BTreeSet<usize> {
    let mut unvisited = Vec::from_iter(places.iter().copied());
    if let Call::Event(name) = call {
        let steps = places.iter().flat_map(|&place| &part.found[place].next);
        unvisited
            .extend(steps.filter(|(event, _)| event.as_ref() == Some(name)).map(|step| step.1));
    }
    let mut reached = BTreeSet::new();
    while let Some(place) = unvisited.pop() {
        let Configuration { active, next } = &part.found[place];
        let goes_on = active.is_none() || matches!(call, Call::Update);
        if reached.insert(place) {
            let steps =
                next.iter().filter(|(event, _)| if event.is_some() { replays } else { goes_on });
            unvisited.extend(steps.map(|step| step.1));
        }
    }
    reached
}

struct Run<'c, S> {
    chart: &'c Chart,
    machine: S,
    world: World,
    rng: Rng,
    /// The states in the order in which they were first seen to be entered.
    entered: Vec<String>,
}

impl<'c, S: Subject> Run<'c, S> {
    fn new(chart: &'c Chart, number: u64, start: impl Fn(&mut World) -> S) -> Self {
        let mut world = World::new(number);
        let machine = start(&mut world);
        let mut run =
            Self { chart, machine, world, rng: Rng::with_seed(number), entered: Vec::new() };
        run.observe();
        run
    }

    fn active(&self) -> States {
        self.machine.view().active.into_iter().collect()
    }

    fn call(&mut self) -> Call {
        let call = if self.chart.has_update() && self.rng.bool() {
            self.machine.pass(draw_dt(&mut self.rng), &mut self.world);
            Call::Update
        } else {
            let event = draw_event(self.chart, &mut self.rng);
            self.machine.send(event, &mut self.world);
            Call::Event(format!("E{}", event.kind))
        };
        self.observe();
        call
    }

    fn observe(&mut self) {
        let trace = std::mem::take(&mut self.world.trace);
        let hooked = trace.iter().filter_map(|line| line.strip_prefix("Enter ")?.split(' ').next());
        let hooked = hooked.filter(|state| *state != format!("S{ROOT}"));
        for state in hooked.map(String::from).chain(self.active()) {
            if !self.entered.contains(&state) {
                self.entered.push(state);
            }
        }
    }

    /// The states with an `enter` hook, which cannot be entered unseen.
    fn watched(&self) -> impl Iterator<Item = String> {
        let states = (ROOT + 1..self.chart.states.len())
            .filter(|&it| self.chart[it].hook(Hook::Enter).is_some());
        states.map(|state| format!("S{state}"))
    }

    fn broken_orders(&self) -> Vec<String> {
        let before = |gate: String| {
            let earlier = self.entered.iter().take_while(|&state| *state != gate);
            earlier.map(|goal| format!("{goal} only after {gate}")).collect::<Vec<_>>()
        };
        self.watched().flat_map(before).collect()
    }

    /// Goes on for long, and gives up the states that it then has not entered.
    fn lost_goals(&mut self) -> Vec<String> {
        self.entered.clear();
        self.observe();
        let chart = self.chart;
        let is_final = |state: usize| chart[state].kind == Kind::Final;
        for _ in 0..PATIENCE {
            let active = self.active();
            let mut leaves =
                (0..self.chart.states.len()).filter(|&it| self.chart[it].children.is_empty());
            if leaves.all(|leaf| is_final(leaf) || !active.contains(&format!("S{leaf}"))) {
                return Vec::new();
            }
            self.call();
        }
        let lost = self.watched().filter(|goal| !self.entered.contains(goal));
        lost.map(|goal| format!("{goal} always reachable")).collect()
    }
}

fn compiles_with(declaration: &str, property: &str) -> bool {
    let body = declaration.strip_suffix('}').expect("a declaration ends with its body");
    match fsm_lang::compile(tokens(&format!("{body} require {property} }}"))) {
        Compiled::Machines(_, errors) => {
            let text = errors.into_tokens().to_string();
            let refusals = ["without passing", "not always reachable", "cannot be proved"];
            !refusals.iter().any(|refusal| text.contains(refusal))
        }
        Compiled::Instead(output) => panic!("{output}"),
    }
}

fn tokens<T: std::str::FromStr<Err: std::fmt::Debug>>(declaration: &str) -> T {
    format!("::fsm_core; {declaration}").parse().expect("brackets are balanced")
}
