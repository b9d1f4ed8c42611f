//! Whether `handle` looks transitions up, and which.
//!
//! A lookup beats a `match` by the branches that it does not mispredict. An arm with code needs its
//! branch anyway, so a table pays only where such arms are few.

use super::bytes::{BYTES, ByteRun, Sorting};
use super::methods::Pairs;
use crate::model::{EventId, StateId};
use crate::program::{ByLeaf, Condition, Fact, Op, Program};
use crate::user_code::sets_repr;

/// Fewer than this the optimiser does as well with, and a `match` reads better.
const FEWEST_LOOKUPS: usize = 3;
const LOOKUPS_PER_ARM_WITH_CODE: usize = 3;
/// A table emptier than this would take far more memory than the `match`.
const MOST_CELLS_PER_LOOKUP: usize = 64;
/// As in `fsm_core`'s `PackedTable` and `ByteTable`.
const MOST_PACKED_LEAVES: usize = 16;
const MOST_PACKED_BYTE_LEAVES: usize = 14;
/// `fsm_core`'s `tag` needs one value of the byte to be spare.
const MOST_TAGS: usize = 255;
/// The compiler fills a table cell by cell, and gives up on a long evaluation.
const MOST_BYTE_CELLS: usize = 128 * BYTES;

pub struct Table {
    /// Each leaf and event that lead to a leaf, and do nothing else.
    pub lookups: Vec<(StateId, EventId, StateId)>,
    /// The other pairs of a leaf and an event that it has an arm for, in order.
    pub with_code: Vec<(StateId, EventId)>,
    /// The events that have a row for each value of their byte, and are in neither list above.
    pub byte_events: Vec<EventId>,
    pub byte_runs: Vec<ByteRun>,
    /// Whether the machine is one byte, its tag, since no leaf holds anything.
    pub is_only_tag: bool,
    /// Whether the machine is so small that its tag can be a position in one word.
    pub is_packed: bool,
}

impl Table {
    pub(super) fn new(program: &Program, pairs: &Pairs) -> Option<Self> {
        let machine = &program.machine;
        let leaves = machine.leaves(StateId::ROOT);
        // What a parallel state takes depends on more than the leaf.
        if leaves.len() < 2 || leaves.iter().any(|&leaf| machine.is_parallel(leaf)) {
            return None;
        }
        // An arm whose patterns the trace reports must really be tried.
        let carries_byte = |&event: &EventId| {
            matches!(&machine[event].payload[..], [only] if only.ty.to_string() == "u8")
                && !machine.is_traced()
                && pairs.iter().any(|(&(_, own), effects)| own == event && effects.is_eventful)
        };
        let byte_events: Vec<_> = machine.event_ids().filter(carries_byte).collect();
        let has_room = (1..=MOST_BYTE_CELLS).contains(&(byte_events.len() * leaves.len() * BYTES));
        let by_bytes = has_room.then(|| Self::if_it_pays(program, pairs, byte_events)).flatten();
        by_bytes.or_else(|| Self::if_it_pays(program, pairs, Vec::new()))
    }

    fn if_it_pays(program: &Program, pairs: &Pairs, byte_events: Vec<EventId>) -> Option<Self> {
        let machine = &program.machine;
        let leaves = machine.leaves(StateId::ROOT);
        let (mut lookups, mut with_code, mut byte_runs) = (Vec::new(), Vec::new(), Vec::new());
        let (mut gain, mut cost) = (0, 0);
        for (&(leaf, event), effects) in pairs {
            if byte_events.contains(&event) {
                let sorting = Sorting::new(program, leaf, event);
                byte_runs.extend(sorting.runs());
                gain += sorting.plain_arms;
                cost += sorting.rare_arms + LOOKUPS_PER_ARM_WITH_CODE * sorting.busy_arms;
            } else if let Some(next) = effects.plain_end(program, leaf) {
                lookups.push((leaf, event, next));
                gain += 1;
            } else {
                with_code.push((leaf, event));
                // Beside bytes, any other event is rare.
                cost += if byte_events.is_empty() { LOOKUPS_PER_ARM_WITH_CODE } else { 0 };
            }
        }
        let sorts_bytes = byte_runs.iter().any(|run| run.next.is_some() && run.bytes.len() < BYTES);
        let pays = (sorts_bytes || byte_events.is_empty() && machine.events.len() > 1)
            && gain >= FEWEST_LOOKUPS.max(cost)
            && leaves.len() * machine.events.len() <= MOST_CELLS_PER_LOOKUP * gain;
        let most = if sorts_bytes { MOST_PACKED_BYTE_LEAVES } else { MOST_PACKED_LEAVES };
        let is_bare = |&leaf: &StateId| {
            program.layout.is_empty(machine, leaf) && !machine[leaf].attrs.iter().any(sets_repr)
        };
        let can_set_tags = leaves.len() <= MOST_TAGS && !machine.attrs.iter().any(sets_repr);
        let is_only_tag = can_set_tags && leaves.iter().all(is_bare);
        // Beside data, a tag of its own can make the machine larger. Only bytes are worth that.
        let is_packed = leaves.len() <= most && (is_only_tag || can_set_tags && sorts_bytes);
        pays.then_some(Self { lookups, with_code, byte_events, byte_runs, is_only_tag, is_packed })
    }

    /// The first row of an event. Past the last event, that is the count of rows.
    pub fn row(&self, event: EventId) -> usize {
        event.0 + (BYTES - 1) * self.byte_events.partition_point(|&earlier| earlier < event)
    }

    /// The ops that dispatch an event by the table.
    pub(super) fn dispatch(&self, program: &Program) -> Vec<Op> {
        let mut leaves = vec![Vec::new(); program.machine.events.len()];
        let runs = self.byte_runs.iter().filter(|run| run.next.is_none());
        for (leaf, event) in
            self.with_code.iter().copied().chain(runs.map(|it| (it.leaf, it.event)))
        {
            leaves[event.0].push(leaf);
        }
        leaves.iter_mut().for_each(Vec::dedup);
        let events = program.machine.event_ids().filter(|event| !leaves[event.0].is_empty());
        let case = |event: EventId| {
            (event, only_at(program, &program.entries.events[event.0], &leaves[event.0]))
        };
        let cases: Vec<_> = events.map(case).collect();
        let with_code = Vec::from_iter((!cases.is_empty()).then_some(Op::ByEvent(cases)));
        let trace =
            Vec::from_iter(program.machine.is_traced().then(|| self.trace(program, leaves)));
        [&program.entries.before_event[..], &trace, &[Op::LookUp(with_code)]].concat()
    }

    /// Tells the `trace` hook what the lookup is about to do. `with_code` has, for each event, the
    /// leaves whose own ops do that.
    fn trace(&self, program: &Program, with_code: Vec<Vec<StateId>>) -> Op {
        let silent =
            |leaves: Vec<_>| Vec::from_iter((!leaves.is_empty()).then_some((leaves, Vec::new())));
        let mut cases: Vec<_> = with_code.into_iter().map(silent).collect();
        for &(leaf, event, _) in &self.lookups {
            let mut told = Vec::new();
            reports(program, &program.entries.events[event.0], leaf, &mut told);
            cases[event.0].push((vec![leaf], told));
        }
        let count = program.machine.leaves(StateId::ROOT).len();
        let by_leaf = |(event, cases): (EventId, Vec<(Vec<StateId>, _)>)| {
            let refusal = vec![Op::Trace(Fact::untaken(&program.code, &program.layout, event))];
            let named: usize = cases.iter().map(|(leaves, _)| leaves.len()).sum();
            let otherwise = (named < count).then_some(refusal);
            (event, vec![Op::ByLeaf(ByLeaf { region: StateId::ROOT, cases, otherwise })])
        };
        Op::Peek(program.machine.event_ids().zip(cases).map(by_leaf).collect())
    }
}

/// Collects what the trace says of ops that a lookup stands for. Returns whether they finish.
fn reports(program: &Program, ops: &[Op], leaf: StateId, told: &mut Vec<Op>) -> bool {
    ops.iter().any(|op| match op {
        Op::Run(step) => reports(program, &program[*step].ops, leaf, told),
        Op::ByLeaf(by_leaf) => reports(program, by_leaf.case(leaf), leaf, told),
        Op::Try(tried) => reports(program, &tried.taken[0], leaf, told),
        Op::If(condition, then, otherwise) => {
            let holds = program.decide(condition, Some(leaf)) == Condition::Always;
            reports(program, if holds { then } else { otherwise }, leaf, told)
        }
        Op::Trace(_) | Op::Let(..) => {
            told.push(op.clone());
            false
        }
        _ => matches!(op, Op::Finish(_)),
    })
}

/// An event's ops, without the cases that none of the leaves comes to.
fn only_at(program: &Program, ops: &[Op], leaves: &[StateId]) -> Vec<Op> {
    let narrow = |op: &Op| match op {
        Op::Run(step) => only_at(program, &program[*step].ops, leaves),
        Op::ByLeaf(by_leaf) => {
            let mut by_leaf = by_leaf.clone();
            by_leaf.cases.retain_mut(|(own, _)| {
                own.retain(|leaf| leaves.binary_search(leaf).is_ok());
                !own.is_empty()
            });
            let named: usize = by_leaf.cases.iter().map(|(own, _)| own.len()).sum();
            by_leaf.otherwise =
                by_leaf.otherwise.filter(|_| named < leaves.len()).or(Some(Vec::new()));
            let mut op = Op::ByLeaf(by_leaf);
            op.blocks_mut().into_iter().for_each(|ops| *ops = only_at(program, ops, leaves));
            vec![op]
        }
        _ => vec![op.clone()],
    };
    ops.iter().flat_map(narrow).collect()
}
