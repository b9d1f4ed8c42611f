//! What the generated modules use.

pub use crate::chart::Event;
pub use crate::compare::{compare, player};
pub(crate) use crate::crowd::crowd;
pub use crate::crowd::{Crowd, Member, Updated};
pub use crate::proofs::check_proofs;
pub use crate::retrying::compare_with_retries;
pub use crate::saving::{Reload, load, reload};
pub(crate) use crate::subject::subject;
pub use crate::subject::{Answer, Begin, Queries, Reply, Start, Started, Subject, View, block_on};
pub use crate::typestate::{Method, Typed, Typestate};
pub use crate::world::{Fault, Mishaps, Token, World, checksum, micros};
pub use serde::{Deserialize, Serialize};
pub use std::{convert::identity, time::Duration};
