//! What the compiler proves about a machine's graph.
//!
//! Guards and patterns are opaque, so each may hold or fail. A check objects only to what is wrong
//! whichever way they go.

mod cycles;
mod dead_ends;
mod graph;
mod joint;
mod limits;
mod reach;
mod require;
mod returning;
mod shadowed;
#[cfg(test)]
mod tests;
mod unused;

use crate::errors::Errors;
use crate::model::{ArmId, Machine};
use graph::Graph;

/// Reports every mistake in the graph. Returns whether the machine is small enough to generate.
pub fn check(machine: &Machine, errors: &mut Errors) -> bool {
    if !limits::check_pairs(machine, errors) {
        return false;
    }
    joint::check(machine, errors);
    if machine.graph_is_partial {
        return true;
    }
    let shadows = shadowed::find(machine);
    shadowed::report(machine, &shadows, errors);
    // A shadowed arm is one mistake, or one waiver: its target is not called unreachable too.
    unused::check_states(&Graph::new(machine, &|_| false), errors);
    unused::check_events(machine, errors);
    dead_ends::check(machine, errors);
    cycles::check_unconditional(machine, errors);
    cycles::check_raised(machine, errors);
    if !machine.requirements.is_empty() {
        let is_dead = |arm: ArmId| machine[arm].waivers.shadowed && !shadows[arm.0].is_empty();
        require::check(&Graph::new(machine, &is_dead), errors);
    }
    true
}
