//! What a save holds, and what stands in for whatever an older one lacks. docs/saves.md has the
//! format.

mod keys;
mod loading;
mod records;

pub use keys::TimerKey;
pub use loading::{LoadingDefault, NewLength};
pub use records::{Counted, Record};
