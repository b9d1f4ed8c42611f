//! Finds the configurations that a machine can get into, as far as the budget goes.

use super::choices::Choices;
use super::config::{Cell, Config};
use super::graph::{Edge, Graph, SearchNode, Stimulus};
use super::raises::RaiseId;
use super::regions::Slice;
use super::run::{Run, Stop};
use super::subject::{Subject, has_effect, is_forced};
use super::ties::take_turn;
use super::walker::{Premises, StepRecord, Walker};
use crate::lists::sorted_set;
use crate::model::{StateId, Trigger};
use crate::program::Outcome;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::ControlFlow::{Break, Continue};

/// The most raised events that can be pending at once, or waiting among the deferred.
pub const MAX_RAISED: usize = 64;

/// What it takes to begin a run and to keep its result, counted in ops.
const WORK_OF_A_RUN: usize = 30;

/// The openings that need no state to be active.
const FROM_NOWHERE: [(Stimulus, Option<StateId>); 2] =
    [(Stimulus::Start, None), (Stimulus::Update, None)];

pub struct Search<'a> {
    premises: Premises<'a>,
    /// The ops that may still be run.
    pub budget: usize,
    pub graph: Graph,
    positions: HashMap<Config, usize>,
    unexplored: VecDeque<usize>,
    /// Whether a configuration is kept as it is, even once nothing is pending.
    keeps_all: bool,
}

impl<'a> Search<'a> {
    pub fn new(subject: &'a Subject<'a>, slice: &'a Slice, can_tire: bool, budget: usize) -> Self {
        let premises =
            Premises { subject, slice, can_tire, is_anywhere: false, stops_in_code: false };
        let origin = SearchNode::new(Config::default(), (0, 0));
        let graph = Graph { nodes: vec![origin], is_complete: true, piling: BTreeSet::new() };
        Self {
            premises,
            budget,
            graph,
            positions: HashMap::new(),
            unexplored: VecDeque::new(),
            keeps_all: false,
        }
    }

    /// Searches breadth first from the start and from each leaf. `goes_on` sees each edge, and
    /// says whether to follow it, or with `None` that enough is known.
    pub fn run_from(
        &mut self,
        leaves: &[StateId],
        goes_on: &mut dyn FnMut(&StepRecord) -> Option<bool>,
    ) {
        let builds = leaves.iter().copied().map(Stimulus::Build);
        let starts: Vec<_> = [Stimulus::Start].into_iter().chain(builds).collect();
        let mut next = Some(0);
        while let Some(from) = next {
            let stimuli = if from == 0 { starts.clone() } else { self.stimuli(from) };
            let piling = self.graph.piling.len();
            if !stimuli.into_iter().all(|it| self.apply(from, it, None, goes_on)) {
                self.graph.is_complete = false;
                return;
            }
            self.graph.nodes[from].is_explored = true;
            // The queues that a pile has filled so far would only multiply the work.
            if self.graph.piling.len() > piling {
                self.graph.nodes.truncate(1);
                self.graph.nodes[0].edges.clear();
                self.positions.clear();
                self.unexplored = VecDeque::from([0]);
            }
            next = self.unexplored.pop_front();
        }
    }

    /// Searches from every leaf, but not past a panic or a spent budget of choices.
    pub fn run_from_every_leaf(&mut self, with_errors: bool) {
        self.premises.stops_in_code = with_errors;
        let leaves = &self.premises.subject.leaves[StateId::ROOT.0];
        self.run_from(leaves, &mut |record| Some(!record.is_accident));
    }

    /// Follows each call that can be made anywhere, for as long as it has raised events. It goes
    /// depth first, so as to meet a cycle soon.
    pub fn run_calls(&mut self) {
        self.premises.is_anywhere = true;
        let goes_on = &mut |_: &StepRecord| Some(true);
        self.graph.is_complete =
            FROM_NOWHERE.into_iter().chain(self.openings()).all(|(stimulus, state)| {
                let mut has_budget = self.apply(0, stimulus, state, goes_on);
                while has_budget && let Some(node) = self.unexplored.pop_back() {
                    let is_over = !self.graph.nodes[node].config.is_settling;
                    has_budget = is_over || self.apply(node, Stimulus::Round, None, goes_on);
                }
                has_budget
            });
    }

    /// Follows each settling that can begin anywhere in one of the states, or with raised events.
    /// With `updates`, it goes on to the settlings that follow if no event comes.
    pub fn run_settlings(&mut self, states: &[StateId], updates: bool) {
        self.premises.is_anywhere = true;
        self.keeps_all = true;
        let goes_on = &mut |record: &StepRecord| Some(record.replayed.is_none());
        let mut openings: Vec<_> = states.iter().map(|&it| (Stimulus::Update, Some(it))).collect();
        if !self.premises.subject.raises.is_empty() {
            openings.extend(self.openings().into_iter().chain(FROM_NOWHERE));
        }
        self.graph.is_complete = openings.into_iter().all(|(stimulus, state)| {
            let mut has_budget = self.apply(0, stimulus, state, goes_on);
            while has_budget && let Some(node) = self.unexplored.pop_front() {
                let next = match self.graph.nodes[node].config.is_settling {
                    true => Some(Stimulus::Round),
                    false => updates.then_some(Stimulus::Update),
                };
                has_budget = next.is_none_or(|next| self.apply(node, next, None, goes_on));
            }
            has_budget
        });
    }

    /// What can set off an arm from outside, each with the arm's state.
    fn openings(&self) -> Vec<(Stimulus, Option<StateId>)> {
        let machine = self.premises.subject.machine;
        let mut openings = Vec::new();
        for (id, arm) in machine.arm_ids().zip(&machine.arms) {
            let stimuli = match arm.trigger {
                _ if !self.premises.slice.follows(arm.state) || !has_effect(arm) => Vec::new(),
                Trigger::After(_) | Trigger::Every(_) => vec![Stimulus::Timer(id)],
                Trigger::TaskDone(_) => vec![Stimulus::Task(arm.state)],
                _ => machine.events_of(arm).into_iter().map(Stimulus::Event).collect(),
            };
            openings.extend(stimuli.into_iter().map(|it| (it, Some(arm.state))));
        }
        sorted_set(openings)
    }

    fn stimuli(&self, node: usize) -> Vec<Stimulus> {
        let subject @ Subject { machine, program, .. } = self.premises.subject;
        let config = &self.graph.nodes[node].config;
        if config.is_settling {
            return [Stimulus::Round]
                .into_iter()
                .chain(subject.can_stop.then_some(Stimulus::Failure))
                .collect();
        }
        if config.has_ended(machine) {
            return Vec::new();
        }
        let active = config.active(machine);
        let events = active.iter().flat_map(|state| subject.events[state.0].iter().copied());
        let timers = config.timers(machine, &active).into_iter();
        let has_task = |state: &&StateId| {
            program.code.tasks.contains_key(state) && !config.has(**state, Cell::TaskEnded)
        };
        let settles = program.entries.update.is_some() && !program.entries.settle.is_empty();
        (sorted_set(events.collect()).into_iter().map(Stimulus::Event))
            .chain(timers.filter(|it| subject.firings.contains_key(it)).map(Stimulus::Timer))
            .chain(active.iter().filter(has_task).copied().map(Stimulus::Task))
            .chain(settles.then_some(Stimulus::Update))
            .collect()
    }

    /// Adds an edge for each way that the stimulus can go. Returns whether the search goes on.
    fn apply(
        &mut self,
        from: usize,
        stimulus: Stimulus,
        active: Option<StateId>,
        goes_on: &mut dyn FnMut(&StepRecord) -> Option<bool>,
    ) -> bool {
        let mut choices = Choices::default();
        loop {
            let mut walker =
                Walker::new(self.premises, &mut choices, self.graph.nodes[from].config.clone());
            active.into_iter().for_each(|state| walker.suppose_active(state));
            let mut run = Run::new(walker);
            let has_happened = perform(&mut run, stimulus);
            let Walker { config, record, work, .. } = run.walker;
            self.budget = self.budget.saturating_sub(WORK_OF_A_RUN + work + config.weight());
            let overflows = config.raised.len() > MAX_RAISED;
            if has_happened {
                let verdict = goes_on(&record);
                if verdict != Some(false) {
                    self.add_edge(from, stimulus, config, record);
                }
                if verdict.is_none() {
                    return false;
                }
            }
            if overflows || self.budget == 0 {
                return false;
            }
            if !choices.advance() {
                return true;
            }
        }
    }

    fn add_edge(
        &mut self,
        from: usize,
        stimulus: Stimulus,
        mut config: Config,
        record: StepRecord,
    ) {
        if let Some(raise) = record.deferred.filter(|_| !self.premises.is_anywhere) {
            self.keep_waiting(from, &mut config, raise);
        }
        if config.raised.is_empty() && stimulus != Stimulus::Update && !self.keeps_all {
            self.simplify(&mut config);
        }
        let nodes = &mut self.graph.nodes;
        let origin = (from, nodes[from].edges.len());
        let to = *self.positions.entry(config).or_insert_with_key(|config| {
            self.unexplored.push_back(nodes.len());
            nodes.push(SearchNode::new(config.clone(), origin));
            nodes.len() - 1
        });
        nodes[from].edges.push(Edge { to, stimulus, record });
    }

    /// Queues a deferred event, unless it piles up: the way here has twice come back to the same
    /// configuration with more events waiting.
    fn keep_waiting(&mut self, from: usize, config: &mut Config, raise: RaiseId) {
        let nodes = &self.graph.nodes;
        let earlier =
            std::iter::successors(Some(from), |&node| (node > 0).then(|| nodes[node].origin.0));
        let count = |config: &Config| config.waiting.iter().filter(|&&it| it == raise).count();
        let alike = earlier.map(|node| &nodes[node].config);
        let alike = alike.filter(|it| it.raised == config.raised && it.is_like(config));
        let counts =
            sorted_set(alike.map(count).filter(|it| (1..=count(config)).contains(it)).collect());
        if counts.len() >= 2 || config.waiting.len() >= MAX_RAISED {
            self.graph.piling.insert(raise);
        }
        if !self.graph.piling.contains(&raise) || count(config) == 0 {
            config.waiting.push(raise);
        }
    }

    /// Forgets what no longer matters once nothing is pending.
    fn simplify(&self, config: &mut Config) {
        let Subject { machine, replayable, .. } = self.premises.subject;
        // A guard that is not asked again might as well fail, and be asked in the next `update`.
        config.forget(|state, cell| match cell {
            Cell::Moved => !machine[state].arms.iter().any(|&arm| is_forced(&machine[arm])),
            Cell::Stayed(arm) => !is_forced(&machine[arm]),
            _ => false,
        });
        // The rest of the call is like an `update` that opens anywhere.
        let is_over = !config.is_settling || replayable.is_empty() && !config.has_marks();
        if self.premises.is_anywhere && is_over {
            *config = Config::default();
        }
    }
}

/// Runs the ops for a stimulus, up to the next round of a settling. An event may be refused.
fn perform(run: &mut Run, stimulus: Stimulus) -> bool {
    let subject = run.walker.premises.subject;
    let entries = &subject.program.entries;
    let of_state =
        |all: &'_ [(StateId, Vec<_>)], state| all.binary_search_by_key(&state, |it| it.0);
    let ops = match stimulus {
        Stimulus::Start => &entries.start[..],
        Stimulus::Build(leaf) => match of_state(&entries.builders, leaf) {
            Ok(position) => &entries.builders[position].1,
            Err(_) => of_state(&entries.loaders, leaf).map_or(&[][..], |it| &entries.loaders[it].1),
        },
        Stimulus::Event(event) => &entries.events[event.0],
        Stimulus::Timer(timer) => {
            take_turn(&mut run.walker, timer);
            subject.firings[&timer]
        }
        Stimulus::Task(state) => {
            of_state(&entries.tasks, state).map_or(&[][..], |it| &entries.tasks[it].1[..1])
        }
        Stimulus::Round => &entries.settle,
        Stimulus::Update | Stimulus::Failure => &[],
    };
    let flow = run.ops(ops);
    let Walker { config, record, .. } = &mut run.walker;
    config.is_settling = match (stimulus, flow) {
        (_, Break(Stop::Finished(Outcome::Refused(_))))
        | (Stimulus::Start | Stimulus::Build(_), Break(Stop::Failed)) => return false,
        (Stimulus::Build(_) | Stimulus::Failure, _)
        | (_, Break(Stop::Failed))
        | (Stimulus::Round, Continue(())) => false,
        _ => !entries.settle.is_empty(),
    };
    if !config.is_settling {
        config.raised.clear();
        config.forget(|_, cell| cell.is_mark());
    }
    record.is_accident |= stimulus == Stimulus::Failure;
    true
}
