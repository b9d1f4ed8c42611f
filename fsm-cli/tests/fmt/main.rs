//! `cargo fsm fmt`, run as its users run it.

mod corpus;
mod files;
mod layout;
mod project;

// The oracle's random machines.
#[allow(dead_code)]
#[path = "../../../tests/oracle/src/chart/mod.rs"]
mod chart;
#[path = "../../../tests/oracle/src/declare.rs"]
mod declare;
#[path = "../../../tests/oracle/src/generate/mod.rs"]
mod generate;
