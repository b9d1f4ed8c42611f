//! Getters, group traits, `move` and the other tools for a public typestate API.

mod acting_cases;
mod borrowing;
mod conditions;
mod constant;
mod consuming;
mod derives;
mod driving;
mod getters;
mod group_traits;
mod whole_event;
