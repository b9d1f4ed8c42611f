//! A machine as numbers, and what it must do.

use crate::Outcome;

/// State `n` is written `Sn` and event `n` is written `En`. Parents come before their children,
/// and the machine starts in the first leaf.
#[derive(Clone)]
pub struct Graph {
    pub parents: Vec<Option<usize>>,
    pub events: usize,
    pub transitions: Vec<Transition>,
    /// Whether every state adds to the sum on entry and on exit.
    pub has_hooks: bool,
}

/// The target is a leaf outside the source, where all the libraries agree on what is left.
#[derive(Clone, Copy)]
pub struct Transition {
    pub from: usize,
    pub event: usize,
    pub to: usize,
    /// What its action, if it has one, adds to the sum.
    pub action: Option<u64>,
}

/// A transition as one leaf takes it, with what its action and hooks add up to.
pub(crate) struct Step {
    pub to: usize,
    pub amounts: Vec<u64>,
}

pub(crate) fn enter_amount(state: usize) -> u64 {
    100 + 7 * state as u64
}

pub(crate) fn exit_amount(state: usize) -> u64 {
    1000 + 13 * state as u64
}

impl Graph {
    pub fn states(&self) -> std::ops::Range<usize> {
        0..self.parents.len()
    }

    pub fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        self.states().filter(move |&state| self.parents[state] == parent)
    }

    pub fn is_leaf(&self, state: usize) -> bool {
        !self.parents.contains(&Some(state))
    }

    pub fn leaves(&self) -> Vec<usize> {
        self.states().filter(|&state| self.is_leaf(state)).collect()
    }

    pub fn initial(&self) -> usize {
        self.leaves()[0]
    }

    pub fn is_nested(&self) -> bool {
        self.parents.iter().any(Option::is_some)
    }

    pub fn actions(&self) -> impl Iterator<Item = u64> {
        self.transitions.iter().filter_map(|transition| transition.action)
    }

    pub fn has_code(&self) -> bool {
        self.has_hooks || self.actions().next().is_some()
    }

    pub fn leaving(&self, state: usize) -> impl Iterator<Item = &Transition> {
        self.transitions.iter().filter(move |transition| transition.from == state)
    }

    pub(crate) fn outwards(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.parents[state])
    }

    pub(crate) fn contains(&self, outer: usize, inner: usize) -> bool {
        self.outwards(inner).any(|state| state == outer)
    }

    pub(crate) fn step(&self, leaf: usize, event: usize) -> Option<Step> {
        let mut inherited = self.outwards(leaf).flat_map(|state| self.leaving(state));
        let &Transition { to, action, .. } = inherited.find(|taken| taken.event == event)?;
        let mut amounts = Vec::from_iter(action);
        if self.has_hooks {
            let left = self.outwards(leaf).filter(|&state| !self.contains(state, to));
            let entered = self.outwards(to).filter(|&state| !self.contains(state, leaf));
            amounts.extend(left.map(exit_amount).chain(entered.map(enter_amount)));
        }
        Some(Step { to, amounts })
    }

    /// Where the machine is after each of the events.
    pub fn trace(&self, events: &[usize]) -> Vec<Outcome> {
        let mut outcome = Outcome { state: self.initial(), sum: 0 };
        let take = |&event: &usize| {
            if let Some(Step { to, amounts }) = self.step(outcome.state, event) {
                outcome = Outcome { state: to, sum: outcome.sum + amounts.iter().sum::<u64>() };
            }
            outcome
        };
        events.iter().map(take).collect()
    }
}
