//! The benchmarks' machines as data, and their source code for each library.
//!
//! One description gives every contender's source and the reference that each is checked against,
//! so all do the same work.

mod catalogue;
mod entrant;
mod graph;
mod input;
mod source;

pub use catalogue::{Kind, Workload, catalogue, cd_player, seeded};
pub use entrant::{Entrant, Outcome, Runner, Subject};
pub use graph::{Graph, Transition};
pub use input::Input;
pub use source::{Library, write_entrants};
