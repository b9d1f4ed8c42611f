//! The generated types, and the impls that run no step.

mod data;
mod declaration;
pub mod derives;
mod dispatcher;
mod event_enum;
mod paused;
mod state_enum;
mod used_events;
