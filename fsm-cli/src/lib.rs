//! The commands of `cargo fsm`. They read source files, and never compile the user's crate.

pub mod fmt;
pub mod package;
pub mod source;
