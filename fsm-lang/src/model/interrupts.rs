//! What each interrupt can pause.

use super::{Machine, StateId, Target};
use std::collections::{BTreeMap, BTreeSet};

impl Machine {
    /// For each interrupt, the leaves of its region that it can pause.
    pub fn pausable_leaves(&self) -> BTreeMap<StateId, BTreeSet<StateId>> {
        let mut pausable: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for arm in &self.arms {
            for branch in arm.target.branches() {
                let Target::Push(route) = branch else { continue };
                let interrupt = route.entry.state;
                let source = self.leaf_in(self.region_of(interrupt), arm.state);
                let can_pause =
                    |&leaf: &StateId| !self.ends_machine(leaf) && !self.contains(interrupt, leaf);
                let leaves = self.leaves(source).into_iter().filter(can_pause);
                pausable.entry(interrupt).or_default().extend(leaves);
            }
        }
        pausable
    }

    /// For each state, the siblings that hold the leaves which it can pause, in document order.
    pub fn pausable_siblings(&self) -> Vec<Vec<StateId>> {
        let mut siblings = vec![Vec::new(); self.states.len()];
        for (interrupt, leaves) in self.pausable_leaves() {
            let group = self.parent(interrupt);
            siblings[interrupt.0] =
                leaves.iter().map(|&leaf| self.child_holding(group, leaf)).collect();
            siblings[interrupt.0].dedup();
        }
        siblings
    }
}
