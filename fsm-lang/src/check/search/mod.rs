//! The search: runs a program's steps in every way that they can go, and keeps the graph.

mod choices;
mod config;
mod explore;
mod graph;
mod raises;
mod regions;
mod run;
mod subject;
mod ties;
mod walker;

pub use explore::{MAX_RAISED, Search};
pub use graph::{Edge, Graph, SearchNode, Stimulus};
pub use raises::RaiseId;
pub use regions::{Regions, Slice};
pub use subject::{Subject, is_forced};
