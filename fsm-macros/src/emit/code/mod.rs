//! The private functions that hold the user's code.

mod arms;
mod blocks;
mod decision;
mod functions;
mod used;

pub use arms::Shape;
pub use blocks::task_block;
