//! What the compiler proves about a machine.
//!
//! One search runs the program's steps, with each guard free to hold or not. The checks are
//! questions put to it, apart from those that need only look at one state or event.

mod clocks;
mod configurations;
mod cycles;
mod dead_ends;
mod endless;
mod estimate;
mod inquiry;
mod joint;
mod limits;
mod overflow;
mod paths;
mod raised;
mod require;
mod search;
mod shadowed;
mod stranded;
mod survey;
#[cfg(test)]
mod tests;
mod unused;

use crate::errors::Errors;
use crate::program::{Program, Queues};
use inquiry::Inquiry;
use require::Prover;
use search::{MAX_RAISED, Regions, Subject};
use survey::Survey;

pub use configurations::{Configuration, Configurations, configurations};
pub use limits::check_pairs as within_limits;

/// Reports every mistake in the graph.
pub fn check(program: &Program, errors: &mut Errors) -> Queues {
    let machine = &program.machine;
    let subject = &Subject::new(program);
    let raised = if subject.raises.is_empty() { 0 } else { MAX_RAISED };
    let mut queues = Queues { raised, raised_and_deferred: 0 };
    let reported = errors.count();
    joint::check(machine, errors);
    if machine.graph_is_partial || errors.count() > reported {
        return queues;
    }
    let mut inquiry = Inquiry { subject, regions: Regions::new(subject), can_tire: false };
    inquiry.can_tire = cycles::check(&inquiry, errors);
    let inquiry = &inquiry;
    if let Some(raised) = raised::check(inquiry, errors) {
        queues = Queues { raised, raised_and_deferred: overflow::check(inquiry, errors) };
    }

    let lively = dead_ends::lively_states(subject);
    let has_suspects = machine.state_ids().any(|it| dead_ends::is_suspect(machine, &lively, it));
    let survey = &Survey::new(inquiry, has_suspects);
    // Nothing can be proved of a machine whose calls may not end.
    let second_starts = &survey.second_starts;
    let prover = (errors.count() == reported).then_some(Prover { inquiry, second_starts });
    let blamed = prover.map_or(Vec::new(), |prover| prover.check(errors));

    let shadows = shadowed::find(machine);
    shadowed::report(machine, &shadows, errors);
    unused::check_states(machine, survey, &shadows, &blamed, errors);
    unused::check_events(machine, errors);
    dead_ends::check(machine, survey, &lively, &blamed, errors);
    queues
}
