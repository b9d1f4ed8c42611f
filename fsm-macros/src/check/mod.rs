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
use crate::model::Machine;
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
    let graph = Graph::new(machine, &shadows);
    unused::check_states(&graph, errors);
    unused::check_events(machine, errors);
    dead_ends::check(machine, errors);
    cycles::check_unconditional(machine, errors);
    cycles::check_raised(machine, errors);
    require::check(&graph, errors);
    true
}
