//! State machines from a compact declaration. [`state_machine!`] turns one into typestate structs,
//! on which an illegal transition does not compile, and an enum that takes events at run time. Its
//! page is the language reference, and the [`manual`] begins with a [tutorial](manual::tutorial).
//!
//! ```
//! use std::time::Duration;
//!
//! fsm_core::state_machine! {
//!     machine Lamp {
//!         events { Press }
//!
//!         state Off { on Press => On }
//!         state On { on Press => Off, after 3min => Off }
//!     }
//! }
//!
//! let on: LampOn = Lamp::start().press();
//! let mut lamp = Lamp::from(on);
//! lamp.update(Duration::from_secs(200));
//! assert_eq!(lamp.state(), LampState::Off);
//! ```
//!
//! # Step rules
//!
//! 1. An event goes to the innermost active state, then outwards. The first *arm*, such as
//!    `on Press => On`, whose pattern and guard hold takes it. If none does, it is handed back.
//! 2. The arm's `do` block runs and its target is computed. Only these and the guard can fail, and
//!    no state has been left yet.
//! 3. `exit` hooks run from the inside out, the machine switches state, and `enter` hooks run from
//!    the outside in.
//! 4. The machine *settles*: it tries its `when` and `done` arms, then raised events, then deferred
//!    ones, until none applies.
//!
//! A machine reads no clock. `update(dt)` settles, runs the `update` hooks, and fires the timers in the
//! order of their deadlines, with no time lost at any frame rate. [Step rules](manual::step_rules)
//! has all of them.
//!
//! # Features
//!
//! The crate is `no_std`. With default features it needs no allocator and has no run-time dependency.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | Saves: `derive(Serialize, Deserialize)` on a machine. |
//! | `alloc` | Crowds: `#[fsm(crowd)]`. |
//! | `rayon` | `alloc`, and `par_update` on crowds. |
//! | `run` | `run` on async machines, from a `futures_core::Stream` and a [`Clock`]. |
//! | `tokio` | `run`, and `TokioClock`. |
//! | `defmt` | `defmt::Format` for this crate's types, so that a machine can derive it. |
//! | `doc-pictures` | A diagram on each machine's rustdoc page. |
#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod advice;
mod arm;
mod call;
mod change;
#[cfg(feature = "alloc")]
pub mod crowd;
mod drive;
mod failure;
#[cfg(feature = "defmt")]
mod format;
// `tests/docs` runs its examples.
#[cfg(all(doc, not(doctest)))]
pub mod manual;
mod mention;
mod name;
mod paused;
mod queue;
mod reuse;
mod run;
#[cfg(feature = "serde")]
mod save;
mod switch;
mod table;
mod tag;
mod time;
pub mod trace;

pub use change::{Cause, Change};
pub use drive::{Drive, Machine};
pub use failure::{Failed, Refused};
pub use name::{Named, UnknownState};
pub use run::Clock;
#[cfg(feature = "tokio")]
pub use run::TokioClock;

/// Declares state machines: for each, a struct for every state and an enum of them all.
///
#[cfg_attr(all(doc, not(doctest)), doc = fsm_macros::manual_page!("docs/language.md"))]
#[macro_export]
macro_rules! state_machine {
    ($($declaration:tt)*) => {
        $crate::__private::expand! { $crate; $($declaration)* }
    };
}

/// Expands a declaration again, once the machines that it uses have added their parcels.
#[doc(hidden)]
#[macro_export]
macro_rules! __imported {
    ($answers:tt { $($declaration:tt)* } $($parcel:tt)*) => {
        $crate::__private::expand! { $crate { $($parcel)* } $answers; $($declaration)* }
    };
}

/// What generated code calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::__imported as imported;
    pub use crate::advice::copied;
    pub use crate::arm::{Answer::*, Either::*, *};
    pub use crate::call::{Call, cold_path};
    pub use crate::change::{Cause::*, changed, started};
    #[cfg(feature = "alloc")]
    pub use crate::crowd::{member::Member, update::Update};
    pub use crate::failure::refused;
    pub use crate::mention::Mentioning;
    pub use crate::name::{Tree, all, holds, names, names_where, parse_state};
    pub use crate::paused::PauseOrder;
    pub use crate::queue::{Deferred, Held, Raised, Sender};
    pub use crate::reuse::{Exported, Part, Relay, Sink, mistaken, same_payload};
    pub use crate::run::{Driver, Link, Mailbox, Session, Stream, Task, TaskStatus, Wake};
    pub use crate::switch::{replace, switch, uncoerced};
    pub use crate::table::{ByteTable, Cell, Hop, PackedTable, Table, byte_row};
    pub use crate::tag::{Tagged, set_tag, tag};
    pub use crate::time::*;
    pub use crate::to_consume_a_field_write_move_before_the_target;
    pub use crate::{Cause, Change, Failed, Named, Refused, UnknownState};
    // The caller may have given these names other meanings.
    pub use core::convert::{From, TryFrom};
    pub use core::marker::PhantomData;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, str, usize};
    pub use core::result::Result::{self, Err, Ok};
    pub use core::time::Duration;
    pub use core::{fmt, unreachable};

    #[cfg(feature = "alloc")]
    pub use alloc::boxed::Box;
    #[cfg(feature = "doc-pictures")]
    pub use fsm_macros::picture;
    pub use fsm_macros::{a_used_machine_must_be_in_scope_and_have_fsm_export, expand};

    /// Importing this with a glob gives generated code a short path, which any number of machines can share.
    pub mod path {
        pub use crate::__private as __fsm;
    }

    pub mod trace {
        pub use crate::trace::build::*;
    }

    #[cfg(feature = "serde")]
    pub mod save {
        pub use crate::save::*;
    }
}
