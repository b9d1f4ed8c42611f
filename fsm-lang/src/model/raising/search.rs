//! Follows the queue of raised events through every way that a settling can go.

use super::choices::Choices;
use super::index::Index;
use super::step::{Record, Step};
use super::{Link, MAX_RAISED, Raising};
use crate::model::{EventId, Machine, StateId, search_depth_first};
use std::collections::HashMap;

/// What is known between two steps. Every list but the queue is sorted.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Moment {
    /// Some of the active states, with all their ancestors.
    pub active: Vec<StateId>,
    pub queue: Vec<EventId>,
    /// The raised events that were deferred.
    pub deferred: Vec<EventId>,
    /// The events that were replayed but had been deferred by an earlier call.
    pub left_over: Vec<EventId>,
    /// States that have used their `when` or `done` arm for this settling.
    pub fired: Vec<StateId>,
    /// Interrupts, each with the sibling that it paused.
    pub paused: Vec<(StateId, StateId)>,
    /// Interrupts that are neither active nor paused.
    pub popped: Vec<StateId>,
}

struct Node<'m> {
    moment: Moment,
    /// The node from which this one was first reached, and how.
    origin: (usize, Record<'m>),
    /// The steps that count towards a cycle.
    steps: Vec<(usize, Record<'m>)>,
}

/// `None` if the fuel runs out first.
pub fn search(machine: &Machine, fuel: usize, may_cycle: bool) -> Option<Raising<'_>> {
    let (mut index, start) = (Index::new(machine), machine.start());
    // A replay is like any other event, unless it can be part of a cycle.
    index.replayable.retain(|_| may_cycle);
    let mut choices = Choices::new(fuel);
    let mut nodes =
        vec![Node { moment: Moment::default(), origin: Default::default(), steps: Vec::new() }];
    let mut positions = HashMap::new();
    let mut unexplored = vec![0];
    let mut most = 1;
    'explore: while let Some(from) = unexplored.pop() {
        loop {
            let moment = nodes[from].moment.clone();
            choices.spend(10 + moment.active.len() / 4);
            let mut step = Step {
                machine,
                index: &index,
                choices: &mut choices,
                moment,
                record: Record::default(),
            };
            let is_possible = if from == 0 { step.open(&start) } else { step.go_on() }.is_some();
            let Step { mut moment, record, .. } = step;
            // With nothing pending, all that can follow is covered by opening a new settling. Only
            // a loop of replays can pass through such a moment.
            let is_worth_following =
                !moment.queue.is_empty() || from > 0 && !index.replayable.is_empty();
            if is_possible && is_worth_following {
                moment.active.retain(|state| !index.is_quiet[state.0]);
                moment.paused.retain(|(state, _)| !index.is_quiet[state.0]);
                moment.popped.retain(|state| !index.is_quiet[state.0]);
                most = most.max(moment.queue.len());
                let to = *positions.entry(moment.clone()).or_insert_with(|| {
                    unexplored.push(nodes.len());
                    nodes.push(Node { moment, origin: (from, record.clone()), steps: Vec::new() });
                    nodes.len() - 1
                });
                if record.event.is_some() || nodes[to].moment.fired != nodes[from].moment.fired {
                    nodes[from].steps.push((to, record));
                }
            }
            if most > MAX_RAISED || choices.is_exhausted() {
                break 'explore;
            }
            if !choices.advance() {
                break;
            }
        }
    }
    let mut cycles = if may_cycle { closed_cycles(&nodes) } else { Vec::new() };
    if may_cycle && most > MAX_RAISED && cycles.is_empty() {
        cycles.extend(growing_cycle(&nodes));
    }
    if cycles.is_empty() {
        (most > MAX_RAISED || !choices.is_exhausted()).then_some(Raising::Bounded(most))
    } else {
        Some(Raising::Cycles { cycles, are_proven: true })
    }
}

/// Cycles that come back to the same moment, the shortest first, with no `raise` in two of them.
fn closed_cycles<'m>(nodes: &[Node<'m>]) -> Vec<Vec<Link<'m>>> {
    let next: Vec<Vec<_>> =
        nodes.iter().map(|node| node.steps.iter().map(|step| step.0).collect()).collect();
    let mut found = search_depth_first(&next).cycles;
    found.sort_by_key(Vec::len);
    let mut blamed = Vec::new();
    let mut cycles = Vec::new();
    for cycle in found {
        let hops = cycle.iter().zip(cycle.iter().cycle().skip(1));
        let steps =
            hops.filter_map(|(&from, &to)| nodes[from].steps.iter().find(|step| step.0 == to));
        let links = links(&steps.map(|(_, record)| record).collect::<Vec<_>>());
        let raises: Vec<_> =
            links.iter().filter_map(|link| Some(std::ptr::from_ref(link.raise?.1))).collect();
        if !raises.iter().any(|raise| blamed.contains(raise)) {
            blamed.extend(raises);
            cycles.push(links);
        }
    }
    cycles
}

/// On the way to the last node, steps that come back to the same states with more events pending.
fn growing_cycle<'m>(nodes: &[Node<'m>]) -> Option<Vec<Link<'m>>> {
    let before = |&node: &usize| Some(nodes[node].origin.0).filter(|&origin| origin > 0);
    let mut path: Vec<_> =
        std::iter::successors(Some(nodes.len() - 1), before).map(|node| &nodes[node]).collect();
    path.reverse();
    let count =
        |queue: &[EventId], event: &EventId| queue.iter().filter(|&other| other == event).count();
    let repeats = |earlier: &Moment, later: &Moment| {
        (&earlier.active, &earlier.fired) == (&later.active, &later.fired)
            && earlier.queue.len() < later.queue.len()
            && earlier
                .queue
                .iter()
                .all(|event| count(&earlier.queue, event) <= count(&later.queue, event))
    };
    (0..path.len()).find_map(|end| {
        let mut starts = (end.saturating_sub(MAX_RAISED)..end).rev();
        let start = starts.find(|&start| repeats(&path[start].moment, &path[end].moment))?;
        Some(links(&path[start + 1..=end].iter().map(|node| &node.origin.1).collect::<Vec<_>>()))
    })
}

/// The arms of a cycle's steps, beginning with the first declared that keeps it going.
fn links<'m>(records: &[&Record<'m>]) -> Vec<Link<'m>> {
    let raising = records.iter().filter(|record| !record.raised.is_empty());
    let mut fruitful: Vec<_> = raising.filter_map(|record| record.event).collect();
    fruitful.sort_unstable();
    let link = |record: &&Record<'m>| {
        let mut raised = record.raised.iter();
        let vital = raised.find(|(.., raise)| fruitful.binary_search(&raise.event).is_ok());
        Some(match vital.or(record.raised.first()) {
            Some(&(arm, raiser, raise)) => Link { arm: arm?, raise: Some((raiser, raise)) },
            None => Link { arm: record.arm?, raise: None },
        })
    };
    let mut links: Vec<_> = records.iter().filter_map(link).collect();
    links.dedup_by_key(|link| link.arm);
    let first = (0..links.len()).min_by_key(|&link| (links[link].raise.is_none(), links[link].arm));
    links.rotate_left(first.unwrap_or(0));
    links
}
