//! The user's Rust, which every stage handles as tokens and none parses.

mod cursor;
mod opaque;
mod search;
mod source_text;
mod token;

pub use cursor::Cursor;
pub use opaque::{Braces, loose_plus};
pub use search::*;
pub use source_text::*;
pub use token::*;
