//! The private functions that hold the user's code.

mod advice;
mod arms;
mod blocks;
mod decision;
mod functions;
mod shared_tasks;
mod used;

pub use arms::{Shape, skips};
