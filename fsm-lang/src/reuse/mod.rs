//! One machine inside another: `use` is replaced by the states and arms of the machine it names.
//!
//! The used machine's declaration is read again, and each of its items is marked with the `use`
//! that brought it. Its code stays in the tree, for the checks, diagrams and saves to read, but is
//! never compiled in the host, which calls the [`SharedFunction`]s instead.

mod adapt;
mod events;
mod library;
mod merge;
mod parcel;
mod serde_paths;
mod splice;
#[cfg(test)]
mod tests;
mod uses;

pub(crate) use library::Library;
pub use parcel::{Export, SharedFunction};
pub use serde_paths::SerdePath;
pub use uses::{Reuse, Use};
