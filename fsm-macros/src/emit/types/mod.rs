//! The generated types, and the impls that run no step.

mod data;
mod declaration;
pub mod derivable;
pub mod derives;
mod dispatcher;
mod event_enum;
mod paused;
mod reflection;
mod state_enum;
mod used_events;
