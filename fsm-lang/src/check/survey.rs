//! The search from the start, with the regions taken apart. Most checks read it.

use super::paths::cycles;
use super::search::{Edge, Graph, Premises, Regions, Search, Slice, Stimulus, Subject};
use crate::model::StateId;

/// Budgets, in ops. The first is enough for most machines, and takes a moment.
pub const QUICK: usize = 300_000;
/// What is worth doing before a machine is refused.
pub const THOROUGH: usize = 12_000_000;
/// What each state and arm adds to a budget.
const FOR_EACH_ITEM: usize = 200;
/// The transitions that the choices of one settling can make.
const MOST_CHOICES: usize = 1_000;

#[derive(Default)]
pub struct Survey {
    pub parts: Vec<(Slice, Graph)>,
    /// For each state, whether a path enters it.
    pub entered: Vec<bool>,
    /// For each state, whether some part that follows it was searched to its end.
    pub is_sure: Vec<bool>,
    /// The leaves that no path enters, and that are allowed to be unreachable.
    pub second_starts: Vec<StateId>,
    /// Whether the choices of a settling can spend their budget.
    pub can_tire: bool,
}

pub fn budget(subject: &Subject, base: usize) -> usize {
    base + FOR_EACH_ITEM * (subject.machine.states.len() + subject.machine.arms.len())
}

impl Survey {
    /// Unless it `is_exhaustive`, it stops once every state has been entered.
    pub fn new(subject: &Subject, regions: &Regions, is_exhaustive: bool) -> Self {
        let machine = subject.machine;
        let mut survey = Self::default();
        survey.search(subject, regions, is_exhaustive);
        let is_second_start = |&leaf: &StateId| {
            let is_leaf = machine[leaf].children.is_empty();
            is_leaf && machine[leaf].waivers.unreachable && !survey.entered[leaf.0]
        };
        survey.second_starts = machine.state_ids().filter(is_second_start).collect();
        if !survey.second_starts.is_empty() {
            survey.search(subject, regions, is_exhaustive);
        }
        if is_exhaustive && survey.parts.iter().any(|(_, graph)| choices_can_go_on(graph)) {
            survey.can_tire = true;
            survey.search(subject, regions, is_exhaustive);
        }
        survey
    }

    fn search(&mut self, subject: &Subject, regions: &Regions, is_exhaustive: bool) {
        let machine = subject.machine;
        let slices = regions.slices();
        let mut budget = budget(subject, QUICK);
        self.entered = vec![false; machine.states.len()];
        self.is_sure = self.entered.clone();
        self.parts.clear();
        for (position, slice) in slices.iter().enumerate() {
            // Each part may spend half of what is left, so that none starves the others.
            let share = if position + 1 == slices.len() { budget } else { budget / 2 };
            let premises = Premises { subject, slice, is_anywhere: false, can_tire: self.can_tire };
            let mut search = Search::new(premises, share);
            let mut is_missing: Vec<_> = machine.state_ids().map(|it| slice.follows(it)).collect();
            let mut missing = is_missing.iter().filter(|&&it| it).count();
            search.run_from(&self.second_starts, &mut |record| {
                for state in &record.entered {
                    missing -= usize::from(std::mem::take(&mut is_missing[state.0]));
                }
                (is_exhaustive || missing > 0).then_some(true)
            });
            budget -= share - search.budget;
            self.note(slice, &is_missing, search.graph.is_complete);
            self.parts.push((slice.clone(), search.graph));
        }
    }

    /// A part that is complete rules out what it has not entered, and one that is not rules out nothing.
    fn note(&mut self, slice: &Slice, is_missing: &[bool], is_complete: bool) {
        for state in (0..is_missing.len()).filter(|&it| slice.follows(StateId(it))) {
            let (known, found) = (self.entered[state], !is_missing[state]);
            self.entered[state] = match (self.is_sure[state], is_complete) {
                (true, true) => known && found,
                (true, false) => known,
                (false, true) => found,
                (false, false) => known || found,
            };
            self.is_sure[state] |= is_complete;
        }
    }
}

fn choices_can_go_on(graph: &Graph) -> bool {
    let chooses = |edge: &Edge| edge.record.has_chosen;
    let is_in_settling =
        |edge: &Edge| edge.stimulus == Stimulus::Round && edge.record.replayed.is_none();
    let count = graph.edges().filter(|(_, edge)| chooses(edge)).count();
    count >= MOST_CHOICES
        || count > 0 && !graph.is_complete
        || !cycles(graph, &is_in_settling, &chooses).is_empty()
}
