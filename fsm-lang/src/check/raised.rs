//! Whether raised events always run out, and how many can be pending at once.

use super::estimate::estimate;
use super::paths::{components, cycles};
use super::search::{Edge, Graph, MAX_RAISED, Premises, RaiseId, Search, Stimulus, Subject};
use super::survey::{QUICK, THOROUGH, budget};
use crate::errors::Errors;
use crate::model::{ArmId, Target, abridged};
use crate::program::FunctionId;
use std::collections::BTreeSet;

const REMEDY: &str = "a guard does not help, since the compiler cannot see when it fails; remove \
    a `raise`, or repeat with a timer such as `after 0s`";
const POP_REMEDY: &str = "`pop` stays if nothing is paused, as after `in_*` or a load; raise an \
    event that the interrupt does not take, or remove the `raise`";

/// The length of the queue, or `None` after an error.
pub fn check(premises: Premises, errors: &mut Errors) -> Option<usize> {
    let subject = premises.subject;
    let estimate = estimate(subject);
    let base = match estimate {
        Ok(few @ ..=2) => return Some(few.max(1)),
        Ok(..=MAX_RAISED) => QUICK,
        _ => THOROUGH,
    };
    let mut search = Search::new(Premises { is_anywhere: true, ..premises }, budget(subject, base));
    search.run_calls();
    let graph = &search.graph;
    let most = graph.nodes.iter().map(|node| node.config.raised.len()).max().unwrap_or(0);
    // The estimate is safe, so it also overrules a cycle that is only the search's caution.
    if let Ok(bound @ ..=MAX_RAISED) = estimate {
        return Some(if graph.is_complete { most.clamp(1, bound) } else { bound });
    }
    let mut endless = closed_cycles(subject, graph);
    if endless.is_empty() && most > MAX_RAISED {
        endless.extend(growing_cycle(graph));
    }
    if !endless.is_empty() {
        report_cycles(subject, endless, errors);
    } else if most > MAX_RAISED {
        let path = graph.path_to(graph.nodes.len() - 1);
        let &(last, _) = path.last()?.record.raised.last()?;
        let message = format!(
            "more than {MAX_RAISED} raised events may be pending at once, which is the limit; \
             raise fewer in one step, or let each event raise the next"
        );
        errors.add(subject.raises[last].raise.span, message);
    } else if graph.is_complete {
        return Some(most.max(1));
    } else {
        let raise = subject.raises[estimate.err().or(subject.raises.all().next())?].raise;
        let danger = match estimate {
            Ok(_) => format!("more than {MAX_RAISED} raised events might be pending at once"),
            Err(_) => {
                format!("`{}` might be raised without end", subject.machine.event_name(raise.event))
            }
        };
        let message = format!(
            "{danger}, and there are too many cases to rule it out; give each region events of \
             its own, or remove a `raise`"
        );
        errors.add(raise.span, message);
    }
    None
}

/// The ways for a call to come back to where it was, and to do so for ever.
fn closed_cycles<'g>(subject: &Subject, graph: &'g Graph) -> Vec<Vec<&'g Edge>> {
    let goes_on =
        |edge: &Edge| edge.stimulus == Stimulus::Round && graph.nodes[edge.to].config.is_settling;
    // Marks and the budget of choices run out, unless a replay begins a new settling.
    let is_free = |edge: &Edge| {
        goes_on(edge)
            && !edge.record.has_marked
            && !edge.record.has_chosen
            && edge.record.replayed.is_none()
    };
    // One cycle can hide another in its component, so each `raise` that is blamed is taken out.
    let mut found = Vec::new();
    let mut blamed = BTreeSet::new();
    loop {
        let is_new = |edge: &Edge| {
            is_free(edge) && edge.record.raised.iter().all(|it| !blamed.contains(&it.0))
        };
        let more = cycles(graph, &is_new, &|edge| !edge.record.raised.is_empty());
        if more.is_empty() {
            break;
        }
        blamed.extend(more.iter().flatten().flat_map(|edge| &edge.record.raised).map(|it| it.0));
        found.extend(more);
    }
    if found.is_empty() && !subject.replayable.is_empty() {
        found = replay_cycles(subject, graph, &goes_on);
    }
    found
}

/// A cycle can replay an event for ever only if it also defers a raised one of that kind.
fn replay_cycles<'g>(
    subject: &Subject,
    graph: &'g Graph,
    goes_on: &dyn Fn(&Edge) -> bool,
) -> Vec<Vec<&'g Edge>> {
    let mut dry = BTreeSet::new();
    loop {
        let is_open = |edge: &Edge| {
            goes_on(edge) && edge.record.replayed.is_none_or(|it| !dry.contains(&(edge.to, it)))
        };
        let components = components(&graph.successors(is_open));
        let inner = graph
            .edges()
            .filter(|&(from, edge)| is_open(edge) && components[from] == components[edge.to]);
        let inner: Vec<_> = inner.map(|(_, edge)| edge).collect();
        let supply = |edge: &&Edge| {
            Some((components[edge.to], subject.raises[edge.record.deferred?].raise.event))
        };
        let supplies: BTreeSet<_> = inner.iter().filter_map(supply).collect();
        let replays = inner.iter().filter_map(|edge| Some((edge.to, edge.record.replayed?)));
        let unsupplied: Vec<_> =
            replays.filter(|&(to, event)| !supplies.contains(&(components[to], event))).collect();
        if unsupplied.is_empty() {
            let replays = inner.iter().filter(|edge| edge.record.replayed.is_some());
            let endless: BTreeSet<_> = replays.map(|edge| components[edge.to]).collect();
            return cycles(graph, &is_open, &|edge| {
                edge.record.deferred.is_some() && endless.contains(&components[edge.to])
            });
        }
        dry.extend(unsupplied);
    }
}

/// On the way to the last node, steps that come back to the same states with more events pending.
fn growing_cycle(graph: &Graph) -> Option<Vec<&Edge>> {
    let path = graph.path_to(graph.nodes.len() - 1);
    let count = |queue: &[RaiseId], raise: &RaiseId| queue.iter().filter(|&it| it == raise).count();
    let repeats = |start: usize, end: usize| {
        let [earlier, later] = [start, end].map(|it| &graph.nodes[path[it].to].config);
        earlier.is_like(later)
            && earlier.raised.len() < later.raised.len()
            && earlier
                .raised
                .iter()
                .all(|it| count(&earlier.raised, it) <= count(&later.raised, it))
            && path[start + 1..=end].iter().all(|it| !it.record.has_chosen && !it.record.has_marked)
    };
    (0..path.len()).find_map(|end| {
        let start =
            (end.saturating_sub(MAX_RAISED)..end).rev().find(|&start| repeats(start, end))?;
        Some(path[start + 1..=end].to_vec())
    })
}

/// An arm of a cycle, and what it raises to keep the cycle going.
type Link = (ArmId, Option<RaiseId>);

fn report_cycles(subject: &Subject, cycles: Vec<Vec<&Edge>>, errors: &mut Errors) {
    let mut cycles: Vec<_> = cycles.iter().map(|cycle| links(subject, cycle)).collect();
    cycles.sort_by_key(|links| (links.len(), links.first().copied()));
    let mut blamed = BTreeSet::new();
    for links in cycles {
        let raises: Vec<_> = links.iter().filter_map(|link| link.1).collect();
        if raises.iter().any(|raise| blamed.contains(raise)) {
            continue;
        }
        let lines =
            abridged(links.iter().map(|&link| link_text(subject, link)).collect()).join("\n");
        let span =
            raises.first().map_or(subject.machine.name.span(), |&it| subject.raises[it].raise.span);
        let pops = |link: &Link| {
            let targets = subject.machine[link.0].target.branches();
            targets.iter().any(|target| matches!(target, Target::Pop { .. }))
        };
        let remedy = if links.iter().any(pops) { POP_REMEDY } else { REMEDY };
        let message =
            format!("raised events form a cycle, so a call might never return:\n{lines}\n{remedy}");
        errors.add(span, message);
        blamed.extend(raises);
    }
}

/// The arms of a cycle, beginning with the first declared that keeps it going.
fn links(subject: &Subject, cycle: &[&Edge]) -> Vec<Link> {
    let machine = subject.machine;
    let raising = cycle.iter().filter(|edge| !edge.record.raised.is_empty());
    let fruitful =
        raising.flat_map(|edge| &edge.record.taken).flat_map(|&it| machine.events_of(&machine[it]));
    let fruitful: BTreeSet<_> = fruitful.collect();
    let link = |edge: &&Edge| {
        let raised = &edge.record.raised;
        let vital = raised.iter().find(|it| fruitful.contains(&subject.raises[it.0].raise.event));
        match vital.or(raised.first()) {
            Some(&(raise, arm)) => Some((arm?, Some(raise))),
            None => Some((*edge.record.taken.first()?, None)),
        }
    };
    let mut links: Vec<_> = cycle.iter().filter_map(link).collect();
    links.dedup_by_key(|link| link.0);
    let first = (0..links.len()).min_by_key(|&it| (links[it].1.is_none(), links[it].0));
    links.rotate_left(first.unwrap_or(0));
    links
}

fn link_text(subject: &Subject, (arm, raise): Link) -> String {
    let machine = subject.machine;
    let arm = &machine[arm];
    let taken = format!("`{}` in `{}`", machine.trigger_text(arm), machine.name_of(arm.state));
    let Some(site) = raise.map(|it| &subject.raises[it]) else {
        return format!("{taken} is taken");
    };
    let event = machine.event_name(site.raise.event);
    match site.function {
        FunctionId::Hook(state, kind) => {
            let (hook, state) = (kind.keyword(), machine.name_of(state));
            format!("{taken} runs `{hook}` of `{state}`, which raises `{event}`")
        }
        _ => format!("{taken} raises `{event}`"),
    }
}
