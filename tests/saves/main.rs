//! Saving and restoring machines with serde.

mod attributes;
mod damage;
mod evolution;
mod fixtures;
mod formats;
mod generics;
mod hero;
mod round_trip;
