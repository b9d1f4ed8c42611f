//! The public methods that run steps.

mod can;
mod drive;
mod getters;
mod group_traits;
mod handle;
mod methods;
mod run;
mod search;
mod start;
mod table;
mod update;
