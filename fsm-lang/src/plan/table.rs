//! Whether `handle` looks transitions up, and which.
//!
//! A lookup beats a `match` by the branches that it does not mispredict. An arm with code needs its
//! branch anyway, so a table pays only where such arms are few.

use super::{Plan, Transition, TransitionKind};
use crate::model::{EventId, StateId};
use crate::user_code::sets_repr;

/// Fewer than this the optimiser does as well with, and a `match` reads better.
const FEWEST_LOOKUPS: usize = 3;
const LOOKUPS_PER_ARM_WITH_CODE: usize = 3;
/// A table emptier than this would take far more memory than the `match`.
const MOST_CELLS_PER_LOOKUP: usize = 64;
/// As in `fsm_core`'s `PackedTable`.
const MOST_PACKED_LEAVES: usize = 16;

pub struct Table {
    /// Each leaf and event that lead to a leaf, and do nothing else.
    pub lookups: Vec<(StateId, EventId, StateId)>,
    /// The other pairs of a leaf and an event that it has an arm for, in order.
    pub with_code: Vec<(StateId, EventId)>,
    /// Whether the machine is so small that its tag can be a position in one word.
    pub is_packed: bool,
}

impl Table {
    pub fn events_with_code(&self, leaf: StateId) -> Vec<EventId> {
        let first = self.with_code.partition_point(|&(other, _)| other < leaf);
        let own = self.with_code[first..].iter().take_while(|&&(other, _)| other == leaf);
        own.map(|&(_, event)| event).collect()
    }
}

impl Plan<'_> {
    pub fn table(&self) -> Option<Table> {
        let (machine, leaves) = (self.machine, &self.leaves);
        // What a parallel state takes depends on more than the leaf.
        if leaves.len() < 2 || leaves.iter().any(|&leaf| machine.is_parallel(leaf)) {
            return None;
        }
        let (mut lookups, mut with_code) = (Vec::new(), Vec::new());
        for &leaf in leaves {
            for event in self.events_at(leaf) {
                match self.lookup(leaf, event) {
                    Some(next) => lookups.push((leaf, event, next)),
                    None => with_code.push((leaf, event)),
                }
            }
        }
        let pays = machine.events.len() > 1
            && lookups.len() >= FEWEST_LOOKUPS.max(LOOKUPS_PER_ARM_WITH_CODE * with_code.len())
            && leaves.len() * machine.events.len() <= MOST_CELLS_PER_LOOKUP * lookups.len();
        let is_packed = leaves.len() <= MOST_PACKED_LEAVES
            && leaves.iter().all(|&leaf| self.is_empty(leaf))
            && !machine.attrs.iter().any(sets_repr);
        pays.then_some(Table { lookups, with_code, is_packed })
    }

    /// The next leaf, if the event involves no code and no data.
    fn lookup(&self, leaf: StateId, event: EventId) -> Option<StateId> {
        let attempt = self.event_attempts(leaf, event).into_iter().next()?;
        if !self.is_empty(leaf) || !attempt.is_certain() || self.calls[attempt.id].exists {
            return None;
        }
        let Some(transition) = &attempt.branches[0].transition else { return Some(leaf) };
        let TransitionKind::Go(route) = transition.kind else { return None };
        let next = self.landing(&route.entry);
        (self.is_empty(next) && !self.is_noticed(transition, next)).then_some(next)
    }

    /// Whether a hook runs, a task ends, or an `update` must be told of a new stay.
    fn is_noticed(&self, transition: &Transition, next: StateId) -> bool {
        let hooks = |state: StateId| &self.machine[state].hooks;
        let on_leaving = |state| hooks(state).exit.is_some() || hooks(state).task.is_some();
        let on_entering = |state| {
            hooks(state).enter.is_some() || (hooks(state).update.is_some() && self.tracks_updates())
        };
        let around = || self.machine.outwards(next);
        transition.left(self.machine).into_iter().any(on_leaving)
            || around().take_while(|&state| state != transition.domain).any(on_entering)
            || around().any(|state| hooks(state).changed.is_some())
    }
}
