//! Saves: what the generated `Serialize` and `Deserialize` call. docs/saves.md gives the format.
//!
//! Everything but the user's own data is a map or a string, in binary formats too. So no format
//! keys a state by its position, and a later release can add a section.

mod around;
mod buffered;
mod debt;
mod deferred;
mod history;
#[cfg(feature = "alloc")]
mod lag;
mod load;
mod missing;
mod name;
mod owed;
mod pairing;
pub(crate) mod read;
mod reading;
mod record;
mod shelf;
mod slot;
mod state;
pub(crate) mod text;
mod timer;
mod timer_key;
mod write;

pub use around::Around;
#[cfg(feature = "alloc")]
pub(crate) use buffered::is_flattened;
pub use debt::Debt;
pub use deferred::{NoPayload, NoQueue, payload, queue};
pub use history::Memory;
#[cfg(feature = "alloc")]
pub use lag::{Lag, SaveLagging};
pub use load::{Load, deserialize, misplaced};
pub use missing::{Missing, NotAnOption};
pub use name::{Name, SavedName};
pub use owed::HookSlot;
pub use pairing::TimerSlot;
pub use reading::Reading;
pub use record::{NoData, Record};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use shelf::{Interrupts, LoadShelf, SaveShelf, ShelfSlot, Stack};
pub use slot::RegionSlot;
pub use state::StateId;
pub use timer_key::TimerKey;
pub use write::{Entry, Map, entry, history, section};
