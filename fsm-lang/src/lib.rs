//! The language of `fsm_core::state_machine!`: its grammar, rules and checks. It is shared by the
//! macro and the tools, and may change in any release. Depend on `fsm-core`, not on this crate.
//!
//! A declaration passes one way through `syntax`, `model`, `steps`, `check` and `blueprint`.

pub mod blueprint;
mod check;
pub mod diagram;
pub mod errors;
pub mod lists;
pub mod model;
pub mod program;
#[cfg(test)]
mod robustness;
#[cfg(feature = "serde")]
pub mod saves;
mod spelling;
mod steps;
mod syntax;
pub mod user_code;

use blueprint::Blueprint;
use errors::Errors;
use proc_macro2::TokenStream;
use syntax::Parsed;
pub use syntax::{Mark, Part, outline};

pub use check::{Configuration, Configurations};

pub enum Compiled {
    /// The machines that can be generated, with each mistake repaired.
    Machines(Vec<Blueprint>, Errors),
    /// What the call expands to, since the compiler must answer a `cfg` first.
    Instead(TokenStream),
}

/// Compiles `<path to fsm-core>; <declarations>`.
pub fn compile(input: TokenStream) -> Compiled {
    let mut errors = Errors::default();
    let declarations = match syntax::parse(input, &mut errors) {
        Parsed::Declarations(declarations) => declarations,
        Parsed::Instead(output) => return Compiled::Instead(output),
    };
    let mut blueprints = Vec::new();
    for machine in model::build(&declarations, &mut errors) {
        if check::within_limits(&machine, &mut errors) {
            let program = steps::lower(machine);
            let queues = check::check(&program, &mut errors);
            blueprints.push(Blueprint::new(steps::traced(program), queues));
        }
    }
    Compiled::Machines(blueprints, errors)
}

/// What the checks' search finds in the machines of such an input.
pub fn configurations(input: TokenStream) -> Vec<Configurations> {
    let mut errors = Errors::default();
    let Parsed::Declarations(declarations) = syntax::parse(input, &mut errors) else {
        return Vec::new();
    };
    let programs = model::build(&declarations, &mut errors).into_iter().map(steps::lower);
    programs.flat_map(|program| check::configurations(&program)).collect()
}
