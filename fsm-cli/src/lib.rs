//! The commands of `cargo fsm`. They read source files, and never compile the user's crate.

pub mod draw;
pub mod fmt;
mod machines;
pub mod package;
pub mod replay;
pub mod source;
mod svg;
