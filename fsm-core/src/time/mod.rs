//! Timers, and the passing of time in one `update`.

mod field;
mod frame;
mod owed;
mod short;
mod timer;
mod wait;

pub use field::{FieldTimer, TimeField, count_down, postpone};
pub use frame::Frame;
pub use owed::{Lapse, OwedField, OwedShare, OwedTimer, Owing};
pub use short::ShortTimer;
pub use timer::{Countdown, Repeating, Timer};
pub use wait::Wait;
