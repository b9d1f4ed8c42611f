//! Saving and restoring machines with serde.

mod attributes;
mod damage;
mod evolution;
mod fixtures;
mod formats;
mod generics;
mod hero;
mod keys;
mod names;
mod owed;
mod round_trip;
mod wrappers;
