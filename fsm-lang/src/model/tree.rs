//! Questions about the tree of states.
//!
//! A *region* is the machine's body or a child of a parallel state, and is named by that state.
//! Exactly one of its *leaves* is active with it: the states in it that are not groups. So a
//! parallel state is a leaf of the region around it.

use super::{Arm, ArmId, EventId, FieldId, Machine, StateId, StateKind, UseId};

impl Machine {
    pub fn state_ids(&self) -> impl Iterator<Item = StateId> + Clone + use<> {
        (0..self.states.len()).map(StateId)
    }

    pub fn event_ids(&self) -> impl Iterator<Item = EventId> + use<> {
        (0..self.events.len()).map(EventId)
    }

    pub fn arm_ids(&self) -> impl Iterator<Item = ArmId> + use<> {
        (0..self.arms.len()).map(ArmId)
    }

    /// The state and its descendants, in document order.
    pub fn subtree(&self, state: StateId) -> impl Iterator<Item = StateId> + use<> {
        (state.0..=self[state].last.0).map(StateId)
    }

    /// Whether `inner` is `outer` or one of its descendants.
    pub fn contains(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner <= self[outer].last
    }

    /// Whether `inner` is a descendant of `outer`.
    pub fn encloses(&self, outer: StateId, inner: StateId) -> bool {
        outer != inner && self.contains(outer, inner)
    }

    /// The state and its ancestors, from the inside out.
    pub fn outwards(&self, state: StateId) -> impl Iterator<Item = StateId> {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// The state's ancestors and the state, from the outside in.
    pub fn path(&self, state: StateId) -> Vec<StateId> {
        let mut path: Vec<_> = self.outwards(state).collect();
        path.reverse();
        path
    }

    /// The parent of any state but the machine's body, which is its own.
    pub fn parent(&self, state: StateId) -> StateId {
        self[state].parent.unwrap_or(StateId::ROOT)
    }

    /// The child of `outer` that contains its descendant `inner`.
    pub fn child_holding(&self, outer: StateId, inner: StateId) -> StateId {
        self.outwards(inner).find(|&state| self[state].parent == Some(outer)).unwrap_or(inner)
    }

    /// The innermost state that contains both.
    pub fn common_ancestor(&self, a: StateId, b: StateId) -> StateId {
        self.outwards(a).find(|&outer| self.contains(outer, b)).unwrap_or(StateId::ROOT)
    }

    pub fn can_be_active_together(&self, a: StateId, b: StateId) -> bool {
        let shared = self.common_ancestor(a, b);
        shared == a || shared == b || self.is_parallel(shared)
    }

    pub fn is_final(&self, state: StateId) -> bool {
        self[state].kind == StateKind::Final
    }

    pub fn is_parallel(&self, state: StateId) -> bool {
        self[state].kind == StateKind::Parallel
    }

    pub fn is_group(&self, state: StateId) -> bool {
        !self[state].children.is_empty() && !self.is_parallel(state)
    }

    pub fn ends_machine(&self, state: StateId) -> bool {
        self.is_final(state) && self[state].parent == Some(StateId::ROOT)
    }

    pub fn is_region(&self, state: StateId) -> bool {
        self[state].parent.is_none_or(|parent| self.is_parallel(parent))
    }

    pub fn region_of(&self, state: StateId) -> StateId {
        self.outwards(state).find(|&outer| self.is_region(outer)).unwrap_or(StateId::ROOT)
    }

    /// The states from the state's region in to the state itself.
    pub fn region_path(&self, state: StateId) -> Vec<StateId> {
        let mut path = self.path(state);
        path.split_off(path.iter().rposition(|&outer| self.is_region(outer)).unwrap_or(0))
    }

    /// What stands for `state` in a region around it: the parallel leaf that holds it, or itself.
    pub fn leaf_in(&self, region: StateId, state: StateId) -> StateId {
        let inside = self.outwards(state).take_while(|&outer| self.contains(region, outer));
        inside.filter(|&outer| self.is_parallel(outer)).last().unwrap_or(state)
    }

    /// The regions of a parallel state; none for any other.
    pub fn regions(&self, state: StateId) -> &[StateId] {
        if self.is_parallel(state) { &self[state].children } else { &[] }
    }

    /// The leaves of the state's own region that lie in it: the state itself, if it is a leaf.
    pub fn leaves(&self, state: StateId) -> Vec<StateId> {
        if !self.is_group(state) {
            return vec![state];
        }
        self[state].children.iter().flat_map(|&child| self.leaves(child)).collect()
    }

    /// The fields that code in this state can name, from the outside in.
    pub fn fields_in_scope(&self, state: StateId) -> Vec<FieldId> {
        self.path(state).into_iter().flat_map(|state| self[state].fields.iter().copied()).collect()
    }

    /// Whether one of the machine's own `use`s brought the field.
    pub fn comes_by(&self, field: FieldId, direct: UseId) -> bool {
        self.reuse.direct(self[field].origin) == Some(direct)
    }

    /// Those, and the fields that a `done` takes from its final states.
    pub(crate) fn fields_seen_by(&self, arm: &Arm) -> Vec<FieldId> {
        let mut fields = self.fields_in_scope(arm.state);
        fields.extend(arm.seen.iter().map(|(field, _)| field));
        fields
    }

    /// Whether arms in more than one region can be selected for the event while `leaf` is active.
    /// They then take one joint step, in which every guard runs before any block.
    pub fn is_joint(&self, leaf: StateId, event: EventId) -> bool {
        if !self.is_parallel(leaf) {
            return false;
        }
        let mut regions = (self.outwards(leaf).chain(self.subtree(leaf)))
            .filter(|&state| self[state].arms.iter().any(|&arm| self[arm].handles(event)))
            .map(|state| self.region_of(state));
        regions.next().is_some_and(|first| regions.any(|region| region != first))
    }
}
