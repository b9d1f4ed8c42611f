//! All that the search knows of a machine between two steps.

use super::raises::RaiseId;
use crate::lists::sorted_set;
use crate::model::{ArmId, Machine, StateId};
use std::hash::{Hash, Hasher};

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Config {
    /// Sorted, and only those that hold something, so that it does not grow with the machine.
    cells: Vec<FilledCell>,
    pub raised: Vec<RaiseId>,
    /// The deferred events that were raised. Those from the caller lead nowhere new, since the
    /// caller could as well send them later.
    pub waiting: Vec<RaiseId>,
    /// If not, the machine is at rest between calls.
    pub is_settling: bool,
}

/// Something that is known of a state. Each holds a state, or [`NOTHING`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    /// The leaf of a region, which keeps it while it is paused.
    Leaf,
    /// The leaf that an interrupt has paused.
    Paused,
    Spent(ArmId),
    /// This timer has fired during the stay, ahead of one of the state's own that ties with it.
    Preceded(ArmId),
    TaskEnded,
    Memory,
    Moved,
    Stayed(ArmId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct FilledCell {
    key: (StateId, Cell),
    value: StateId,
}

pub const NOTHING: StateId = StateId::ROOT;

impl Cell {
    pub fn is_mark(self) -> bool {
        matches!(self, Self::Moved | Self::Stayed(_))
    }

    /// Whether it is gone once its state has been left.
    pub fn ends_with_stay(self) -> bool {
        !self.is_mark() && self != Self::Memory
    }
}

// A macro is built without optimisation, where each call of the hasher costs as much as several ops.
impl Hash for Config {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut digest = usize::from(self.is_settling);
        for &FilledCell { key: (state, cell), value } in &self.cells {
            let detail = match cell {
                Cell::Spent(arm) | Cell::Preceded(arm) | Cell::Stayed(arm) => arm.0,
                _ => value.0,
            };
            digest = (digest ^ state.0 << 16 ^ detail).wrapping_mul(0x9e37_79b1);
        }
        (digest, &self.raised, &self.waiting).hash(hasher);
    }
}

impl Config {
    /// What it takes to copy and compare it, counted in ops.
    pub fn weight(&self) -> usize {
        self.cells.len() + self.raised.len() + self.waiting.len()
    }

    pub fn get(&self, state: StateId, cell: Cell) -> Option<StateId> {
        self.position(state, cell).ok().map(|position| self.cells[position].value)
    }

    pub fn has(&self, state: StateId, cell: Cell) -> bool {
        self.position(state, cell).is_ok()
    }

    pub fn set(&mut self, state: StateId, cell: Cell, value: StateId) {
        match self.position(state, cell) {
            Ok(position) => self.cells[position].value = value,
            Err(position) => self.cells.insert(position, FilledCell { key: (state, cell), value }),
        }
    }

    pub fn forget(&mut self, is_forgotten: impl Fn(StateId, Cell) -> bool) {
        self.cells.retain(|entry| !is_forgotten(entry.key.0, entry.key.1));
    }

    pub fn has_marks(&self) -> bool {
        self.cells.iter().any(|entry| entry.key.1.is_mark())
    }

    /// Whether the two differ at most in their queues.
    pub fn is_like(&self, other: &Self) -> bool {
        self.cells == other.cells && self.is_settling == other.is_settling
    }

    /// The active leaf of each region that is followed, outer regions first.
    pub fn leaves(&self, machine: &Machine) -> Vec<StateId> {
        let mut leaves = Vec::from_iter(self.get(StateId::ROOT, Cell::Leaf));
        let mut visited = 0;
        while let Some(&leaf) = leaves.get(visited) {
            leaves.extend(machine.regions(leaf).iter().filter_map(|&it| self.get(it, Cell::Leaf)));
            visited += 1;
        }
        leaves
    }

    /// The active states of the regions that are followed.
    pub fn active(&self, machine: &Machine) -> Vec<StateId> {
        self.leaves(machine).into_iter().flat_map(|leaf| machine.region_path(leaf)).collect()
    }

    /// The states that are active or paused, in document order.
    pub fn present(&self, machine: &Machine) -> Vec<StateId> {
        let leaves = self.cells.iter().filter(|it| matches!(it.key.1, Cell::Leaf | Cell::Paused));
        sorted_set(leaves.flat_map(|leaf| machine.outwards(leaf.value)).collect())
    }

    /// The timers of these states that are not spent.
    pub fn timers(&self, machine: &Machine, states: &[StateId]) -> Vec<ArmId> {
        let arms = states.iter().flat_map(|&state| machine[state].arms.iter().copied());
        let is_left = |&arm: &ArmId| {
            machine[arm].time().is_some() && !self.has(machine[arm].state, Cell::Spent(arm))
        };
        arms.filter(is_left).collect()
    }

    pub fn has_ended(&self, machine: &Machine) -> bool {
        self.get(StateId::ROOT, Cell::Leaf).is_some_and(|leaf| machine.ends_machine(leaf))
    }

    fn position(&self, state: StateId, cell: Cell) -> Result<usize, usize> {
        self.cells.binary_search_by(|entry| entry.key.cmp(&(state, cell)))
    }
}
