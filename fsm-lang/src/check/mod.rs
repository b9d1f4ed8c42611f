//! What the compiler proves about a machine.
//!
//! One search runs the program's steps, with each guard free to hold or not. The checks are
//! questions put to it, apart from those that need only look at one state or event.

mod clocks;
mod cycles;
mod dead_ends;
mod estimate;
mod joint;
mod limits;
mod overflow;
mod paths;
mod raised;
mod require;
mod search;
mod shadowed;
mod survey;
#[cfg(test)]
mod tests;
mod unused;

use crate::errors::Errors;
use crate::program::{Program, Queues};
use require::Prover;
use search::{MAX_RAISED, Premises, Regions, Subject, is_forced};
use survey::Survey;

pub use limits::check_pairs as within_limits;

/// Reports every mistake in the graph.
pub fn check(program: &Program, errors: &mut Errors) -> Queues {
    let machine = &program.machine;
    let subject = &Subject::new(program);
    let raised = if subject.raises.is_empty() { 0 } else { MAX_RAISED };
    let mut queues = Queues { raised, raised_and_deferred: 0 };
    joint::check(machine, errors);
    if machine.graph_is_partial {
        return queues;
    }
    let regions = &Regions::new(subject);
    let lively = dead_ends::lively_states(subject);
    let is_exhaustive = machine.arms.iter().any(is_forced)
        || machine.state_ids().any(|state| dead_ends::is_suspect(machine, &lively, state));
    let survey = &Survey::new(subject, regions, is_exhaustive);

    let reported = errors.count();
    cycles::check(machine, survey, errors);
    if !subject.raises.is_empty() {
        let slice = &regions.raising(subject);
        let premises = Premises { subject, slice, is_anywhere: false, can_tire: survey.can_tire };
        if let Some(raised) = raised::check(premises, errors) {
            queues = Queues { raised, raised_and_deferred: overflow::check(premises, errors) };
        }
    }
    // Nothing can be proved of a machine whose calls may not end.
    let prover = (errors.count() == reported).then_some(Prover { subject, regions, survey });
    let blamed = prover.map_or(Vec::new(), |prover| prover.check(errors));

    let shadows = shadowed::find(machine);
    shadowed::report(machine, &shadows, errors);
    unused::check_states(machine, survey, &shadows, &blamed, errors);
    unused::check_events(machine, errors);
    dead_ends::check(machine, survey, &lively, &blamed, errors);
    queues
}
