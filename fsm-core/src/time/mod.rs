//! Timers, and the passing of time in one `update`.

mod frame;
mod timer;
mod wait;

pub use frame::Frame;
pub use timer::{FieldTimer, Repeating, TimeField, Timer, count_down, postpone};
pub use wait::Wait;
