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
use crate::model::ArmId;
use crate::program::{Program, Queues};
use graph::Graph;

pub use limits::check_pairs as within_limits;

/// Reports every mistake in the graph.
pub fn check(program: &Program, errors: &mut Errors) -> Queues {
    let machine = &program.machine;
    let queues = Queues { raised: machine.raised_capacity(), raised_and_deferred: 0 };
    joint::check(machine, errors);
    if machine.graph_is_partial {
        return queues;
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
    queues
}
