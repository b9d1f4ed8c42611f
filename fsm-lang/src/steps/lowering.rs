//! What all the rules are written with: making steps, and finding the active states.

use crate::model::{Machine, StateId, snake_case};
use crate::program::{ByLeaf, FunctionId, HookKind, Layout, Op, Step, StepId, StepRole, UserCode};
use std::collections::HashMap;

pub struct Lowering<'m> {
    pub machine: &'m Machine,
    pub layout: &'m Layout,
    pub code: &'m UserCode,
    pub steps: Vec<Step>,
    /// Steps with the same ops are one step.
    ids: HashMap<Vec<Op>, StepId>,
    /// What has been asked for already, by name and state.
    known: HashMap<(&'static str, StateId), Vec<Op>>,
    /// For each state, the leaves of its region that lie in it.
    leaves: Vec<Vec<StateId>>,
    /// The step that makes time owed.
    pub owe: Option<StepId>,
    /// Whether an update can enter states midway, and so must know whose hooks have run.
    pub tracks_updates: bool,
    /// Whether the `trace` hook is told what happens.
    pub traces: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// A state, then its descendants, with regions as written.
    Inwards,
    /// The descendants, then their state.
    Outwards,
    /// The exact reverse of `Inwards`.
    Backwards,
}

/// What some states do if they are active, in document order.
pub type Parts = Vec<(StateId, Vec<Op>)>;

impl<'m> Lowering<'m> {
    pub fn new(machine: &'m Machine, layout: &'m Layout, code: &'m UserCode) -> Self {
        let updates = |state| code.has(FunctionId::Hook(state, HookKind::Update));
        Self {
            machine,
            layout,
            code,
            steps: Vec::new(),
            ids: HashMap::new(),
            known: HashMap::new(),
            leaves: machine.state_ids().map(|state| machine.leaves(state)).collect(),
            owe: None,
            traces: false,
            tracks_updates: !layout.timers.is_empty() && machine.state_ids().any(updates),
        }
    }

    pub fn snake(&self, state: StateId) -> String {
        snake_case(&self.machine[state].name)
    }

    pub fn leaves(&self, state: StateId) -> &[StateId] {
        &self.leaves[state.0]
    }

    pub fn step_id(&mut self, name: &str, role: StepRole, ops: Vec<Op>) -> StepId {
        *self.ids.entry(ops).or_insert_with_key(|ops| {
            self.steps.push(Step { name: name.to_owned(), role, ops: ops.clone() });
            StepId(self.steps.len() - 1)
        })
    }

    /// The ops as a step of their own, if there are any.
    pub fn step(&mut self, name: &str, role: StepRole, ops: Vec<Op>) -> Vec<Op> {
        if ops.is_empty() { ops } else { vec![Op::Run(self.step_id(name, role, ops))] }
    }

    /// What `lower` gave when it was first asked for by this name and state.
    pub fn once(
        &mut self,
        key: (&'static str, StateId),
        lower: impl FnOnce(&mut Self) -> Vec<Op>,
    ) -> Vec<Op> {
        if !self.known.contains_key(&key) {
            let ops = lower(self);
            self.known.insert(key, ops);
        }
        self.known[&key].clone()
    }

    /// What each of the states does.
    pub fn parts(
        &mut self,
        states: impl IntoIterator<Item = StateId>,
        mut lower: impl FnMut(&mut Self, StateId) -> Vec<Op>,
    ) -> Parts {
        let parts = states.into_iter().map(|state| (state, lower(self, state)));
        parts.filter(|(_, ops)| !ops.is_empty()).collect()
    }

    /// Runs the parts of those that are active, of `state` and its descendants. Each is written once.
    pub fn nest(&self, state: StateId, mut parts: Parts, order: Order) -> Vec<Op> {
        let machine = self.machine;
        let has_own = parts.first().is_some_and(|(first, _)| *first == state);
        let own = if has_own { parts.remove(0).1 } else { Vec::new() };
        let mut inner: Vec<(StateId, Parts)> = Vec::new();
        for part in parts {
            match inner.last_mut() {
                Some((head, parts)) if machine.contains(*head, part.0) => parts.push(part),
                _ if machine.is_parallel(state) => {
                    inner.push((machine.child_holding(state, part.0), vec![part]));
                }
                _ => inner.push((machine.leaf_in(machine.region_of(state), part.0), vec![part])),
            }
        }
        let inner = inner.into_iter().map(|(head, parts)| (head, self.nest(head, parts, order)));
        let below = match (machine.is_parallel(state), order) {
            (true, Order::Backwards) => inner.rev().flat_map(|(_, ops)| ops).collect(),
            (true, _) => inner.flat_map(|(_, ops)| ops).collect(),
            (false, _) => self.by_state(state, inner.collect()),
        };
        if order == Order::Inwards { [own, below].concat() } else { [below, own].concat() }
    }

    /// Runs the part of the one that is active, of states in `group` that exclude one another.
    pub fn by_state(&self, group: StateId, parts: Parts) -> Vec<Op> {
        let mut cases: Vec<(Vec<StateId>, Vec<Op>)> = Vec::new();
        let mut positions = HashMap::new();
        for (state, ops) in parts.iter().filter(|(_, ops)| !ops.is_empty()) {
            let position = *positions.entry(ops).or_insert_with(|| {
                cases.push((Vec::new(), ops.clone()));
                cases.len() - 1
            });
            cases[position].0.extend(self.leaves(*state));
        }
        let idle = self.leaves(group).len() - cases.iter().map(|it| it.0.len()).sum::<usize>();
        let Some(widest) = (0..cases.len()).max_by_key(|&case| cases[case].0.len()) else {
            return Vec::new();
        };
        // The longest list of leaves is the one not to write. One leaf is worth naming.
        let otherwise = match cases[widest].0.len() {
            _ if idle == 0 && cases.len() == 1 => return cases.remove(0).1,
            1 if idle == 0 => None,
            most if most <= idle => Some(Vec::new()),
            _ => {
                let mut idlers = self.leaves(group).to_vec();
                idlers.retain(|leaf| cases.iter().all(|it| it.0.binary_search(leaf).is_err()));
                cases.extend((idle > 0).then_some((idlers, Vec::new())));
                Some(cases.remove(widest).1)
            }
        };
        vec![Op::ByLeaf(ByLeaf { region: self.machine.region_of(group), cases, otherwise })]
    }

    /// The ops of a state's own arms or timers. Those of the machine's body do not apply once it
    /// has ended.
    pub fn while_alive(&self, state: StateId, ops: Vec<Op>) -> Vec<Op> {
        if state != StateId::ROOT || ops.is_empty() {
            return ops;
        }
        let children = self.machine[state].children.iter().copied();
        let ends: Vec<_> = children.filter(|&child| self.machine.ends_machine(child)).collect();
        if ends.is_empty() {
            return ops;
        }
        let cases = vec![(ends, Vec::new())];
        vec![Op::ByLeaf(ByLeaf { region: state, cases, otherwise: Some(ops) })]
    }

    /// The states whose arms and `update` hooks apply at a leaf of any region, from the inside out
    /// to that region.
    pub fn chain(&self, leaf: StateId) -> Vec<StateId> {
        let mut chain = self.machine.region_path(leaf);
        chain.reverse();
        if self.machine.ends_machine(leaf) {
            chain.pop();
        }
        chain
    }
}
