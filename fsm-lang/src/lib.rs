//! The language of `fsm_core::state_machine!`: its grammar, rules and checks. It is shared by the
//! macro and the tools, and may change in any release. Depend on `fsm-core`, not on this crate.

pub mod check;
pub mod diagram;
pub mod errors;
pub mod lists;
pub mod model;
pub mod plan;
#[cfg(test)]
mod robustness;
pub mod program;
pub mod spelling;
pub mod steps;
pub mod syntax;
pub mod user_code;
