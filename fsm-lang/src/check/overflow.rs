//! The room that raised events need in the deferred queue.

use super::inquiry::{Inquiry, QUICK, THOROUGH};
use super::search::{Graph, Slice};
use crate::errors::Errors;
use crate::program::FunctionId;
use std::cell::LazyCell;

/// Returns that room, beyond the limit for the caller's events.
pub fn check(inquiry: &Inquiry, errors: &mut Errors) -> usize {
    let subject = inquiry.subject;
    let (machine, raises) = (subject.machine, &subject.raises);
    let is_waived = |&raise: &_| {
        let own = match raises[raise].function {
            FunctionId::Arm(arm) => machine[arm].waivers,
            _ => machine[raises[raise].state].waivers,
        };
        own.overflow || machine[raises[raise].raise.event].waivers.overflow
    };
    let can_wait = || raises.all().filter(|&it| raises[it].can_wait);
    let budget = if can_wait().all(|it| is_waived(&it)) { QUICK } else { THOROUGH };
    let slices = inquiry.regions.slices(can_wait().map(|it| raises[it].state));
    let search = |with_errors| {
        inquiry.search_each(&slices, budget, &mut |_, it| it.run_from_every_leaf(with_errors))
    };
    let graphs = search(subject.can_stop);
    let without_errors = LazyCell::new(|| search(false));
    for raise in can_wait().filter(|it| !is_waived(it)) {
        let event = machine.event_name(raises[raise].raise.event);
        let is_cleared = |(slice, graph): (&Slice, &Graph)| {
            slice.follows(raises[raise].state) && graph.is_complete
        };
        let piles = |graphs: &[Graph]| graphs.iter().any(|graph| graph.piling.contains(&raise));
        let danger = match piles(&graphs) {
            true if subject.can_stop && !piles(&without_errors) => {
                "can be deferred again and again if a `?` or a dropped future ends each call \
                 before its turn"
            }
            true => "can be deferred again and again before any is taken",
            false if slices.iter().zip(&graphs).any(is_cleared) => continue,
            false => {
                "might be deferred again and again, and there are too many cases to rule it out"
            }
        };
        let message = format!(
            "this raised `{event}` {danger}, so the queue could fill up and lose one; raise it \
             only where it is taken, or write `#[fsm(allow(overflow))]` on the arm or its state \
             to let a full queue drop it"
        );
        errors.add(raises[raise].raise.span, message);
    }
    let longest = |graph: &Graph| graph.nodes.iter().map(|it| it.config.waiting.len()).max();
    let longest: Vec<_> = graphs.iter().filter_map(longest).collect();
    // A caller's event of another kind can be replayed ahead of them. It frees one place, and can
    // lead to as many again.
    let is_bounded = graphs.iter().all(|graph| graph.is_complete && graph.piling.is_empty());
    let has_other_kinds = subject.program.layout.deferred_events.len() > 1;
    let ahead = if is_bounded && has_other_kinds { machine.options.defer_capacity } else { 0 };
    let burst = longest.iter().max().unwrap_or(&0);
    longest.iter().sum::<usize>() + ahead * burst.saturating_sub(1)
}
