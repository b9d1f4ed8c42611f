//! Getters, group traits, `move` and the other tools for a public typestate API.

mod consuming;
mod getters;
mod group_traits;
