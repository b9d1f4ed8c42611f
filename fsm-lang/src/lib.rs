//! The language of `fsm_core::state_machine!`: its grammar, rules and checks. It is shared by the
//! macro and the tools, and may change in any release. Depend on `fsm-core`, not on this crate.
//!
//! A declaration passes one way through `syntax`, `reuse`, `model`, `steps`, `check` and `blueprint`.

pub mod blueprint;
mod check;
pub mod diagram;
pub mod errors;
mod front;
pub mod lists;
pub mod model;
pub mod program;
pub mod reuse;
#[cfg(test)]
mod robustness;
#[cfg(feature = "serde")]
pub mod saves;
pub mod spelling;
mod steps;
mod syntax;
pub mod user_code;

use blueprint::Blueprint;
use errors::Errors;
use front::Front;
use proc_macro2::TokenStream;
use reuse::Library;
use syntax::Parsed;
pub use syntax::{Extent, Part, outline};

pub use check::{Configuration, Configurations};

pub enum Compiled {
    /// The machines that can be generated, with each mistake repaired.
    Machines(Vec<Blueprint>, Errors),
    /// What the call expands to, since the compiler must first answer a `cfg` or find a used machine.
    Instead(TokenStream),
}

/// Compiles `<path to fsm-core>; <declarations>`.
pub fn compile(input: TokenStream) -> Compiled {
    let mut errors = Errors::default();
    let declarations = match syntax::parse(input, &mut errors) {
        Parsed::Declarations(declarations) => declarations,
        Parsed::Instead(output) => return Compiled::Instead(output),
    };
    let mut library = Library::new(&declarations.machines, false);
    if let Some(output) = library.import(&declarations) {
        return Compiled::Instead(output);
    }
    let mut front = Front::new(declarations, library, &mut errors);
    let mut blueprints = Vec::new();
    while let Some(machine) = front.next(&mut errors) {
        if check::within_limits(&machine, &mut errors) {
            let mut program = steps::lower(machine);
            let queues = check::check(&program, &mut errors);
            program.machine.reuse.export = front.share(program.code.shared(), &errors);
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
    let programs = front::models(declarations, &mut errors).into_iter().map(steps::lower);
    programs.flat_map(|program| check::configurations(&program)).collect()
}

/// Some machines, to be read and not generated, or the first mistake in them. They may have one
/// `cfg` condition, which is false. The checks are not run: a picture helps most while they fail.
pub fn models(machines: TokenStream) -> syn::Result<Vec<model::Machine>> {
    let mut errors = Errors::default();
    let input = quote::quote!(fsm_core [false]; #machines);
    let Parsed::Declarations(declarations) = syntax::parse(input, &mut errors) else {
        // This names the limit that they pass.
        return outline(machines).map(|_| Vec::new());
    };
    let models = front::models(declarations, &mut errors);
    errors.first().map_or(Ok(models), Err)
}

/// The paths in the `use` items of such machines, as far as they can be read.
pub fn used_paths(machines: &TokenStream) -> Vec<TokenStream> {
    let input = quote::quote!(fsm_core [false]; #machines);
    let Parsed::Declarations(declarations) = syntax::parse(input, &mut Errors::default()) else {
        return Vec::new();
    };
    let uses = declarations.machines.iter().flat_map(|machine| machine.body.uses());
    uses.map(|written| written.path.clone()).collect()
}
