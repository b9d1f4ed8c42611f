//! Knows `fsm-core` by another name, and passes its macro on. No lint may fire on generated code.
//!
//! A machine works in a doctest, with types local to it:
//!
//! ```
//! struct Key(u8);
//! facade::state_machine! {
//!     machine Lock {
//!         events { Turn(key: Key) }
//!         state Shut { on Turn(key) => Open { key } }
//!         final state Open { key: Key }
//!     }
//! }
//! assert_eq!(Lock::start().turn(Key(3)).key.0, 3);
//! ```
#![no_std]
#![deny(warnings, missing_docs, missing_debug_implementations, unreachable_pub)]
#![deny(clippy::pedantic, clippy::nursery, rust_2018_idioms, unused_qualifications)]
#![forbid(unsafe_code, unused)]

pub use machines::state_machine;

include!("../../declarations.rs");
