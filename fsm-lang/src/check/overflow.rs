//! The room that raised events need in the deferred queue.

use super::search::{Premises, Search, owner};
use super::survey::{QUICK, THOROUGH, budget};
use crate::errors::Errors;
use crate::model::StateId;
use crate::program::FunctionId;

/// Returns that room, beyond the limit for the caller's events.
pub fn check(premises: Premises, errors: &mut Errors) -> usize {
    let subject = premises.subject;
    let (machine, raises) = (subject.machine, &subject.raises);
    if subject.replayable.is_empty() {
        return 0;
    }
    let is_waived = |&raise: &_| {
        let own = match raises[raise].function {
            FunctionId::Arm(arm) => machine[arm].waivers,
            hook => machine[owner(machine, hook)].waivers,
        };
        own.overflow || machine[raises[raise].raise.event].waivers.overflow
    };
    let can_wait = || raises.all().filter(|&it| raises[it].can_wait);
    let base = if can_wait().all(|it| is_waived(&it)) { QUICK } else { THOROUGH };
    let mut search = Search::new(premises, budget(subject, base));
    search.run_from(&subject.leaves[StateId::ROOT.0], &mut |record| Some(!record.is_accident));
    let graph = search.graph;
    for raise in can_wait().filter(|it| !is_waived(it)) {
        let event = machine.event_name(raises[raise].raise.event);
        let danger = match graph.piling.contains(&raise) {
            true => "can be deferred again and again before any is taken",
            false if graph.is_complete => continue,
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
    let most = graph.nodes.iter().map(|node| node.config.waiting.len()).max().unwrap_or(0);
    // A caller's event of another kind can be replayed ahead of them. It frees one place, and can
    // lead to as many again.
    let has_other_kinds = subject.program.layout.deferred_events.len() > 1;
    let ahead =
        if has_other_kinds && graph.piling.is_empty() { machine.options.defer_capacity } else { 0 };
    most + ahead * most.saturating_sub(1)
}
