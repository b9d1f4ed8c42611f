//! The search from the start, with the regions taken apart. Most checks read it.

use super::inquiry::{Inquiry, QUICK};
use super::search::{Graph, Slice};
use crate::model::StateId;

#[derive(Default)]
pub struct Survey {
    /// One for each part.
    pub graphs: Vec<Graph>,
    /// For each state, whether a path enters it.
    pub entered: Vec<bool>,
    /// For each state, whether some part that follows it was searched to its end.
    pub is_sure: Vec<bool>,
    /// The leaves that no path enters, and that are allowed to be unreachable.
    pub second_starts: Vec<StateId>,
}

impl Survey {
    /// Unless it `is_exhaustive`, it stops once every state has been entered.
    pub fn new(inquiry: &Inquiry, is_exhaustive: bool) -> Self {
        let machine = inquiry.subject.machine;
        let mut survey = Self::default();
        survey.search(inquiry, is_exhaustive);
        let is_second_start = |&leaf: &StateId| {
            let is_leaf = machine[leaf].children.is_empty();
            is_leaf && machine[leaf].waivers.unreachable && !survey.entered[leaf.0]
        };
        survey.second_starts = machine.state_ids().filter(is_second_start).collect();
        if !survey.second_starts.is_empty() {
            survey.search(inquiry, is_exhaustive);
        }
        survey
    }

    fn search(&mut self, inquiry: &Inquiry, is_exhaustive: bool) {
        let machine = inquiry.subject.machine;
        let slices = inquiry.regions.slices(machine.state_ids());
        self.entered = vec![false; machine.states.len()];
        self.is_sure = self.entered.clone();
        let graphs = inquiry.search_each(&slices, QUICK, &mut |slice, search| {
            let mut is_missing: Vec<_> = machine.state_ids().map(|it| slice.follows(it)).collect();
            let mut missing = is_missing.iter().filter(|&&it| it).count();
            search.run_from(&self.second_starts, &mut |record| {
                for state in &record.entered {
                    missing -= usize::from(std::mem::take(&mut is_missing[state.0]));
                }
                (is_exhaustive || missing > 0).then_some(true)
            });
            self.note(slice, &is_missing, search.graph.is_complete);
        });
        self.graphs = graphs;
    }

    /// Only a part that is complete rules out what it has not entered.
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
