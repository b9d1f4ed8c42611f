//! What loading needs to know of a machine's tree.

use super::SavedName;
use core::fmt::Display;

/// The id of a state, with as much of the tree as it takes to check a save.
pub trait StateId: SavedName + Eq + Display {
    fn parent(self) -> Option<Self>;
    fn is_parallel(self) -> bool;
    fn is_interrupt(self) -> bool;

    /// The state and its ancestors, from the inside out.
    fn outwards(self) -> impl Iterator<Item = Self> {
        core::iter::successors(Some(self), |state| state.parent())
    }

    /// The child of `group` that contains this state. `None` is the machine's body.
    fn below(self, group: Option<Self>) -> Option<Self> {
        self.outwards().find(|state| state.parent() == group)
    }
}
