//! The exact types of the typestate API.

use super::effects::Effects;
use super::specialise::{Receiver, Specialiser};
use crate::lists::sorted_set;
use crate::model::{ArmId, EventId, StateId, Target};
use crate::program::{FunctionId, Op, Outcome, Program};
use crate::steps::is_tried_in_settling;
use std::collections::BTreeMap;

/// An enum of more outcomes than this is written once, for all the methods that have them.
const MOST_OWN_OUTCOMES: usize = 8;

pub struct Method {
    pub leaf: StateId,
    pub event: EventId,
    pub returns: Returns,
    /// The leaves that the event's own arms lead to, the method's own if one stays.
    pub outcomes: Vec<StateId>,
    /// If they are many, the first method that has the same ones. Its enum is this one's too.
    pub shares_outcomes: Option<(StateId, EventId)>,
    /// Whether a `pop` or history can lead to others.
    pub is_open: bool,
    /// The arms that it can try.
    pub arms: Vec<ArmId>,
    pub can_refuse: bool,
    pub can_fail: bool,
    /// Whether an error or a refusal can find the machine in another state than the method's.
    pub fails_elsewhere: bool,
    /// Whether it looks for a waiting event of its kind before its ops. If there is one, it calls
    /// `handle` if it returns the dispatcher, and otherwise takes that event in place of its own.
    pub minds_waiting: bool,
    /// `None` if it wraps its state in the dispatcher and calls `handle`.
    pub ops: Option<Vec<Op>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Returns {
    /// It takes `&mut self`.
    Nothing,
    State(StateId),
    OneOfOutcomes,
    Dispatcher,
    /// After a mistake in a target, a type that keeps the method's callers from being blamed too.
    Unknown,
}

pub struct Start {
    pub leaf: StateId,
    /// Whether settling can follow, so that it returns the dispatcher.
    pub settles: bool,
    pub can_fail: bool,
}

/// For each leaf of the machine's body, and each event that it has an arm for, what that can do.
pub type Pairs = BTreeMap<(StateId, EventId), Effects>;

/// What can follow an event's own arms.
pub struct Settling {
    /// For each leaf, whether it tries a `when` or `done` arm.
    tries_arms: Vec<bool>,
    takes_deferred: Vec<bool>,
    exists: bool,
    can_fail: bool,
    /// The first method with each long list of outcomes.
    first_with: BTreeMap<Vec<StateId>, (StateId, EventId)>,
}

pub fn pairs(program: &Program) -> Pairs {
    let machine = &program.machine;
    let mut candidates = Vec::new();
    for arm in &machine.arms {
        let leaves = machine.leaves(machine.leaf_in(StateId::ROOT, arm.state));
        let events = machine.events_of(arm);
        candidates.extend(leaves.iter().flat_map(|&leaf| events.iter().map(move |&it| (leaf, it))));
    }
    let read = |(leaf, event): (StateId, EventId)| {
        ((leaf, event), program.effects(&program.entries.events[event.0], Some(leaf)))
    };
    let pairs = sorted_set(candidates).into_iter().map(read);
    pairs.filter(|(_, effects)| effects.defers || !effects.arms.is_empty()).collect()
}

impl Method {
    /// Whether the two can be one method of a trait: their types differ only in `Self`, or in the
    /// enums of outcomes that the same arms give them.
    pub fn is_like(&self, other: &Self) -> bool {
        let failure = |it: &Self| (it.can_refuse, it.can_fail, it.fails_elsewhere);
        let returns_alike = match self.returns {
            Returns::Unknown => false,
            Returns::OneOfOutcomes => other.returns == self.returns && other.arms == self.arms,
            _ => other.returns == self.returns,
        };
        returns_alike && failure(self) == failure(other)
    }
}

impl Settling {
    pub fn new(program: &Program, pairs: &Pairs) -> Self {
        let Program { machine, layout, entries, .. } = program;
        let mut tries_arms = vec![false; machine.states.len()];
        let mut takes_deferred = tries_arms.clone();
        for leaf in machine.leaves(StateId::ROOT) {
            tries_arms[leaf.0] = program.tries_an_arm(&entries.conditions, leaf);
            let mut offers = layout.deferred_events.iter().filter_map(|&it| pairs.get(&(leaf, it)));
            takes_deferred[leaf.0] = offers.any(|effects| !effects.arms.is_empty());
        }
        let handles_events = program.code.can_raise || !layout.deferred_events.is_empty();
        let fails_in_settling = |arm| {
            is_tried_in_settling(&machine[arm])
                && program.code.functions.get(&FunctionId::Arm(arm)).is_some_and(|it| it.can_fail)
        };
        let can_fail = machine.arm_ids().any(fails_in_settling)
            || handles_events && pairs.values().any(|effects| effects.can_fail);
        let exists = handles_events || !entries.conditions.is_empty();
        Self { tries_arms, takes_deferred, exists, can_fail, first_with: BTreeMap::new() }
    }

    /// Nothing is deferred yet.
    pub fn start(&self, program: &Program) -> Start {
        let effects = program.effects(&program.entries.start, None);
        let leaf = effects.ends[0];
        let settles = effects.raises || self.tries_arms[leaf.0];
        Start { leaf, settles, can_fail: settles && self.can_fail }
    }

    pub fn method(
        &mut self,
        program: &Program,
        (leaf, event): (StateId, EventId),
        effects: Effects,
        specialiser: &mut Specialiser,
    ) -> Method {
        let Program { machine, layout, entries, .. } = program;
        let needs_dispatcher = effects.leaves && (effects.consumes || machine.is_parallel(leaf));
        let is_deferrable = layout.deferred_events.contains(&event);
        // An event can be waiting here, and must not be overtaken, if a guard turned it down or a
        // call was cut short.
        let may_be_waiting = effects.can_refuse
            && (machine.error.is_some()
                || machine.is_async
                || effects.arms.iter().any(|&it| machine[it].guard.is_some()));
        let sets_off = effects.raises
            || effects.defers
            || effects.is_open && self.exists
            || (needs_dispatcher || may_be_waiting) && is_deferrable
            || effects.ends.iter().any(|it| self.tries_arms[it.0] || self.takes_deferred[it.0]);
        let is_lost = |&arm: &ArmId| {
            machine[arm].handles(event) && machine.contains(machine[arm].state, leaf)
        };
        let returns = match effects.ends[..] {
            _ if machine.lost_targets.iter().any(is_lost) => Returns::Unknown,
            _ if sets_off || effects.is_open => Returns::Dispatcher,
            [_] if !effects.leaves => Returns::Nothing,
            [only] => Returns::State(only),
            _ => Returns::OneOfOutcomes,
        };
        let can_fail = effects.can_fail || (sets_off && self.can_fail);
        // `handle` may take waiting events first, and so end elsewhere.
        let shares = returns == Returns::OneOfOutcomes
            && effects.ends.len() > MOST_OWN_OUTCOMES
            && !effects.aborts
            && !is_deferrable;
        let shares_outcomes =
            shares.then(|| *self.first_with.entry(effects.ends.clone()).or_insert((leaf, event)));
        let can_refuse = effects.defers || effects.can_refuse;
        // A panic under `else abort` can unwind only if the method, and not `handle`, has the struct.
        let settles_itself = returns == Returns::Dispatcher
            && effects.aborts
            && !effects.is_open
            && !machine.is_parallel(leaf)
            && !effects.defers;
        let is_direct = !shares
            && !needs_dispatcher
            && (settles_itself || !matches!(returns, Returns::Dispatcher | Returns::Unknown));
        let ops = [&entries.before_event[..], &entries.events[event.0]].concat();
        let mut ops = is_direct.then(|| specialiser.at(&ops, Some(leaf), Receiver::Struct));
        if let Some(ops) = ops.as_mut().filter(|_| settles_itself) {
            settle_when_taken(ops, &entries.settle);
        }
        // The waiting events of its kind go first, and they or their settling may lead elsewhere.
        let may_move_first = (!is_direct || settles_itself)
            && is_deferrable
            && !effects.arms.is_empty()
            && (effects.leaves
                || effects.raises
                || self.tries_arms[leaf.0]
                || layout.deferred_events.len() > 1);
        Method {
            leaf,
            event,
            returns,
            shares_outcomes,
            outcomes: effects.ends,
            is_open: effects.is_open,
            arms: sorted_set(effects.arms),
            can_refuse,
            can_fail,
            fails_elsewhere: can_fail && (returns == Returns::Dispatcher || effects.consumes)
                || can_refuse && may_move_first,
            minds_waiting: is_direct && is_deferrable && (settles_itself || !can_refuse),
            ops,
        }
    }
}

fn settle_when_taken(ops: &mut Vec<Op>, settle: &[Op]) {
    ops.iter_mut().flat_map(Op::blocks_mut).for_each(|block| settle_when_taken(block, settle));
    if let Some(end) = ops.iter().position(|op| *op == Op::Finish(Outcome::Taken)) {
        ops.splice(end..end, [Op::Wrap].iter().chain(settle).cloned());
    }
}

/// Events, each list with the states in which they have an arm.
pub fn acceptance(program: &Program, pairs: &Pairs) -> Vec<(Vec<EventId>, Vec<StateId>)> {
    let machine = &program.machine;
    let mut accepting = vec![Vec::new(); machine.events.len()];
    for &(leaf, event) in pairs.keys() {
        // Where a state's arms for the event apply: a `push` does not inside its interrupt.
        let scopes = |state: StateId| {
            let arms = machine[state].arms.iter().map(move |&arm| &machine[arm]);
            arms.filter(move |arm| arm.handles(event)).flat_map(move |arm| match &arm.target {
                Target::Push(route) if machine.contains(route.entry.state, state) => Vec::new(),
                Target::Push(route) if machine.contains(state, route.entry.state) => {
                    let children = machine[state].children.iter().copied();
                    children.filter(|&child| child != route.entry.state).collect()
                }
                _ if !arm.ended_in.is_empty() => {
                    let children = machine[state].children.iter().copied();
                    children
                        .filter(|it| !arm.ended_in.iter().any(|&end| machine.contains(end, *it)))
                        .collect()
                }
                _ => vec![state],
            })
        };
        let mut outer = machine.outwards(leaf).flat_map(scopes);
        match machine.is_parallel(leaf) && !outer.any(|it| machine.contains(it, leaf)) {
            true => accepting[event.0]
                .extend(sorted_set(machine.subtree(leaf).flat_map(scopes).collect())),
            false => accepting[event.0].push(leaf),
        }
    }
    let mut lists: BTreeMap<Vec<StateId>, Vec<EventId>> = BTreeMap::new();
    for (event, states) in machine.event_ids().zip(accepting) {
        lists.entry(as_groups(program, states)).or_default().push(event);
    }
    let mut lists: Vec<_> = lists.into_iter().map(|(states, events)| (events, states)).collect();
    lists.sort();
    lists
}

/// The states, which are in document order, with a group in place of all of its children.
fn as_groups(program: &Program, states: Vec<StateId>) -> Vec<StateId> {
    let machine = &program.machine;
    let mut joined: Vec<StateId> = Vec::new();
    for mut state in states {
        joined.push(state);
        while let Some(group) =
            machine[state].parent.filter(|&it| joined.ends_with(&machine[it].children))
        {
            joined.truncate(joined.len() - machine[group].children.len());
            joined.push(group);
            state = group;
        }
    }
    joined
}
