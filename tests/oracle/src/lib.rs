//! Seeded random machines, checked against a plain interpreter of the step rules.
//!
//! A seed gives a chart. The build script declares it with `state_machine!`, and its test plays
//! random scripts to the interpreter, the dispatcher, the typestate methods, a member of a crowd and
//! an async twin. All of them must run the same user code in the same order on the same data, and
//! give the same answers, also after errors and panics. Most have a `trace` hook, whose steps must
//! agree too, and many have `can`. A script begins at the start, at an `in_*`
//! builder or at a save, and saves and loads on its way. The interpreter shares no code with the
//! macro.
//!
//! Some machines are declared as parts that `use` joins, in one macro call or in several.
//!
//! A seed also gives a machine over bytes, whose patterns compile to a table.
//!
//! Some charts may hold cycles. One that the macro refuses is drawn again, and in one that it
//! accepts every call must end.
//!
//! ```text
//! cargo test -p fsm-oracle
//! ORACLE_SEEDS=7,100..140 cargo test -p fsm-oracle
//! ```

#![cfg(test)]

mod bytes;
mod chart;
mod compare;
mod crowd;
mod declare;
mod generate;
mod interpreter;
mod prelude;
mod proofs;
mod retrying;
mod saving;
mod script;
mod subject;
mod typestate;
mod world;

mod machines {
    include!(concat!(env!("OUT_DIR"), "/machines.rs"));
}
