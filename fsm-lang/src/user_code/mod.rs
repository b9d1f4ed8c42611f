//! The user's Rust, which every stage handles as tokens.

mod bytes;
mod cursor;
mod effects;
mod fragments;
mod lifetimes;
mod names;
mod opaque;
mod search;
mod source_text;
mod token;
mod types;
mod uses;

pub use bytes::matched_bytes;
pub use cursor::Cursor;
pub use effects::*;
pub use fragments::*;
pub use lifetimes::{name_impl_traits, name_lifetimes, replace_impl_traits};
pub use names::*;
pub use opaque::Braces;
pub use search::*;
pub use source_text::*;
pub use token::*;
pub use types::*;
pub use uses::uses;
