//! Which states a target enters, and what history remembers.

use super::Interpreter;
use crate::chart::{History, Kind, Place, StateId};

impl Interpreter<'_> {
    /// `state` and what is entered inside it on the way to `places`, in document order.
    pub(super) fn entry_set(&self, state: StateId, places: &[Place]) -> Vec<StateId> {
        let history_in = |places: &[Place]| places.iter().find(|p| p.state == state)?.history;
        let initial = &self.chart[state].initial;
        let mut inside: Vec<_> = places.to_vec();
        inside.retain(|place| self.chart.encloses(state, place.state));
        if let Some(history) = history_in(places) {
            inside = self.recall(state, history);
        }
        if inside.is_empty() {
            inside =
                history_in(initial).map_or(initial.clone(), |history| self.recall(state, history));
        }

        let mut children = self.chart[state].children.clone();
        if self.chart[state].kind != Kind::Parallel {
            if let Some(place) = inside.first() {
                children.retain(|&child| self.chart.contains(child, place.state));
            }
            children.truncate(1);
        }
        let below = children.into_iter().flat_map(|child| self.entry_set(child, &inside));
        [state].into_iter().chain(below).collect()
    }

    fn recall(&self, state: StateId, history: History) -> Vec<Place> {
        // A state that is entered while it still has its data is about to be left.
        let memory = match self.stays.contains_key(&state) {
            true => Some(self.memory_of(state)),
            false => self.memories.get(&state).cloned(),
        };
        // An interrupt that had paused nothing leaves nothing to remember.
        let memory = memory.filter(|states| !states.is_empty());
        let mut states = memory.clone().unwrap_or(Vec::from_iter(history.otherwise));
        if memory.is_some() && !history.deep {
            states.retain(|&inner| self.chart[inner].parent == Some(state));
        }
        states.into_iter().map(Place::plain).collect()
    }

    /// What is active inside the state, with what interrupts have paused in their place.
    pub(super) fn memory_of(&self, state: StateId) -> Vec<StateId> {
        let inside = self.stays.keys().copied().filter(|&inner| self.chart.encloses(state, inner));
        inside.filter(|&inner| !self.chart.is_behind_interrupt(state, inner)).collect()
    }
}
