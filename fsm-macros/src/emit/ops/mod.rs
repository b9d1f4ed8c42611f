//! Ops as statements, and steps as private methods.

mod attempt;
mod body;
mod cases;
mod condition;
mod consume;
mod control;
mod events;
mod firing;
mod helpers;
mod queues;
mod reach;
mod running;
mod shelves;
mod steps;
mod switch;
mod timers;
mod trace;

pub use body::{Body, Ending, Reply, Subject};
