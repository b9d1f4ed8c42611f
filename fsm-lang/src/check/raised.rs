//! Whether raised events always run out, and how many can be pending at once.

use super::endless::endless_calls;
use super::estimate::estimate;
use super::inquiry::{Inquiry, QUICK, THOROUGH};
use super::search::{Edge, Graph, MAX_RAISED, RaiseId, Subject};
use crate::errors::Errors;
use crate::lists::sorted_set;
use crate::model::{ArmId, Target, abridged};
use crate::program::FunctionId;
use std::collections::BTreeSet;

const REMEDY: &str = "a guard does not help, since the compiler cannot see when it fails; remove \
    a `raise`, or repeat with a timer such as `after 0s`";
const POP_REMEDY: &str = "`pop` stays if nothing is paused, as after `in_*` or a load; raise an \
    event that the interrupt does not take, or remove the `raise`";

/// The length of the queue, or `None` after an error.
pub fn check(inquiry: &Inquiry, errors: &mut Errors) -> Option<usize> {
    let subject = inquiry.subject;
    if subject.raises.is_empty() {
        return Some(0);
    }
    let estimate = estimate(subject);
    let bound = estimate.ok().filter(|&it| it <= MAX_RAISED);
    if let Some(few @ ..=2) = bound {
        return Some(few.max(1));
    }
    // Regions that do not interact share only the queue. Apart, each is given room of its own.
    let raisers = || subject.raises.all().map(|it| subject.raises[it].state);
    let mut graphs =
        vec![inquiry.search(&inquiry.regions.slice(raisers()), QUICK, &mut |it| it.run_calls())];
    if !graphs[0].is_complete && most_pending(&graphs[0]) <= MAX_RAISED && bound.is_none() {
        let slices = inquiry.regions.slices(raisers());
        graphs = inquiry.search_each(&slices, THOROUGH, &mut |_, search| search.run_calls());
    }
    let most = graphs
        .iter()
        .all(|it| it.is_complete)
        .then(|| graphs.iter().map(most_pending).sum::<usize>().max(1));
    // The estimate is safe, so it also overrules a cycle that is only the search's caution.
    if let Some(bound) = bound {
        return Some(most.map_or(bound, |most| most.min(bound)));
    }
    let endless: Vec<_> = graphs.iter().flat_map(|graph| endless_calls(subject, graph)).collect();
    if !endless.is_empty() {
        report_cycles(subject, endless, errors);
    } else if let Some(graph) = graphs.iter().find(|graph| most_pending(graph) > MAX_RAISED) {
        let path = graph.path_to(graph.nodes.len() - 1);
        let &(last, _) = path.last()?.record.raised.last()?;
        let choices = path.iter().filter(|it| it.record.has_chosen).map(|it| &it.record.taken);
        let loops = choices.clone().count() > sorted_set(choices.collect()).len();
        let remedy = match loops {
            true => "a loop of choices can raise on each lap, so raise once the loop has ended",
            false => "raise fewer in one step, or let each event raise the next",
        };
        let message = format!(
            "more than {MAX_RAISED} raised events may be pending at once, which is the limit; {remedy}"
        );
        errors.add(subject.raises[last].raise.span, message);
    } else if most.is_some_and(|most| most <= MAX_RAISED) {
        return most;
    } else {
        let raise = subject.raises[estimate.err().or(subject.raises.all().next())?].raise;
        let danger = match estimate {
            Err(_) if most.is_none() => {
                format!("`{}` might be raised without end", subject.machine.event_name(raise.event))
            }
            _ => format!("more than {MAX_RAISED} raised events might be pending at once"),
        };
        let message = format!(
            "{danger}, and there are too many cases to rule it out; give each region events of \
             its own, or remove a `raise`"
        );
        errors.add(raise.span, message);
    }
    None
}

fn most_pending(graph: &Graph) -> usize {
    graph.nodes.iter().map(|node| node.config.raised.len()).max().unwrap_or(0)
}

/// An arm of a cycle, and what it raises to keep the cycle going.
type Relay = (ArmId, Option<RaiseId>);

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
        let pops = |link: &Relay| {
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
fn links(subject: &Subject, cycle: &[&Edge]) -> Vec<Relay> {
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

fn link_text(subject: &Subject, (arm, raise): Relay) -> String {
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
