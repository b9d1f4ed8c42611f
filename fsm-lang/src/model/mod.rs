//! A machine with its names resolved: a tree of states and arms, in declaration order.
//!
//! A model is well formed even when its declaration was not. Whatever builds one reports each
//! mistake and repairs it, so the later stages have no error paths.

mod arm;
mod build;
mod certainty;
mod entering;
mod entry;
mod generics;
mod ids;
mod interrupts;
mod machine;
mod names;
mod outline;
mod saves;
mod tree;
mod waivers;
mod wording;

pub use crate::syntax::{
    GenericKind, GenericParam, Generics, Presence, Reference, Referent, StateKind, Term, UseId,
};
pub use crate::user_code::escaped;
pub use arm::*;
#[cfg(feature = "alloc")]
pub use build::crowd::*;
pub(crate) use build::{ItemNames, build};
pub(crate) use entry::*;
pub use ids::*;
pub use machine::*;
pub use names::*;
pub use outline::*;
pub use saves::*;
pub(crate) use waivers::*;
pub use wording::*;
