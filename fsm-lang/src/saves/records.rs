//! The slots that are saved under the name of each leaf.

use crate::lists::sorted_set;
use crate::model::{FieldId, StateId};
use crate::program::{Length, Program, Slot};

/// A leaf with the slots that are saved under its name.
pub struct Record {
    pub leaf: StateId,
    /// The group on whose shelf it lies, if this is the leaf while it is paused.
    pub paused_in: Option<StateId>,
    pub slots: Vec<Slot>,
}

/// When a field of an active record counts down.
pub enum Counted {
    Never,
    Always,
    /// While any of these states, which lie in its regions, is active.
    While(Vec<StateId>),
}

impl Record {
    /// In the order of the declaration, which positional formats rely on, whatever the layout.
    pub fn fields(&self) -> Vec<FieldId> {
        sorted_set(self.slots.iter().copied().filter_map(Slot::as_field).collect())
    }
}

impl Program {
    pub fn active_records(&self) -> impl Iterator<Item = Record> {
        let Self { machine, layout, .. } = self;
        let leaves = machine.state_ids().filter(|&state| !machine.is_group(state));
        leaves.map(|leaf| Record { leaf, paused_in: None, slots: layout.held_by(machine, leaf) })
    }

    pub fn paused_record(&self, group: StateId, leaf: StateId) -> Record {
        let slots = self.layout.frozen(&self.machine, group, leaf);
        Record { leaf, paused_in: Some(group), slots }
    }

    pub fn counted(&self, record: &Record, field: FieldId) -> Counted {
        let Self { machine, layout, .. } = self;
        let counts = |&state: &StateId| {
            let mut timers = machine[state].arms.iter().filter_map(|arm| layout.timers.get(arm));
            timers.any(|it| matches!(it.length, Length::Countdown { field: it, .. } if it == field))
        };
        if machine.outwards(record.leaf).any(|state| counts(&state)) {
            return Counted::Always;
        }
        let inner: Vec<_> = machine.subtree(record.leaf).filter(counts).collect();
        if inner.is_empty() { Counted::Never } else { Counted::While(inner) }
    }
}
