//! The public methods that run steps.

mod handle;
mod methods;
mod run;
mod start;
mod table;
mod update;
