//! Saves: what the generated `Serialize` and `Deserialize` call. docs/saves.md gives the format.
//!
//! Everything but the user's own data is a map or a string, in binary formats too. So no format
//! keys a state by its position, and a later release can add a section.

mod deferred;
mod history;
mod name;
mod read;
mod record;
mod slot;
mod timer;
mod timer_key;
mod write;

pub use deferred::{NoQueue, queue};
pub use history::Memory;
pub use name::Name;
pub use read::{Load, deserialize, misplaced};
pub use record::{NoData, Record};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use slot::{Slot, check_stack};
pub use timer::{Reading, TimerSlot};
pub use timer_key::TimerKey;
pub use write::{Entry, Map, entry, history, section};

use core::fmt::Display;

/// The id of a state, with as much of the tree as it takes to check a save.
pub trait StateId: Copy + Eq + Display + 'static {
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
