//! Seeded random machines, checked against a plain interpreter of the step rules.
//!
//! A seed gives a chart. The build script declares it with `state_machine!`, and its test plays
//! random scripts to the interpreter, the dispatcher, the typestate methods and an async twin. All
//! of them must run the same user code in the same order on the same data, and give the same
//! answers, also after errors and panics. The interpreter shares no code with the macro.
//!
//! ```text
//! cargo test -p fsm-oracle
//! ORACLE_SEEDS=7,100..140 cargo test -p fsm-oracle
//! ```
//!
//! A rare seed may keep more raised events pending than the macro allows, and then does not compile.

#![cfg(test)]

mod chart;
mod compare;
mod declare;
mod generate;
mod interpreter;
mod subject;
mod typestate;
mod world;

mod machines {
    include!(concat!(env!("OUT_DIR"), "/machines.rs"));
}
