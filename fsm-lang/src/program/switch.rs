//! The moment at which a region's leaf is replaced. It only moves data, and runs no user code.

use super::{Local, Mention, Slot};
use crate::model::{FieldId, Machine, StateId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Switch {
    pub motion: Motion,
    /// The group whose active descendants are replaced.
    pub domain: StateId,
    /// The active states whose slots, and their ancestors', are at hand: one in the domain's
    /// region, then one in each region inside it that a field is taken from.
    pub opened: Vec<StateId>,
    pub next: Next,
    /// The fields that become [`Local::Consumed`].
    pub consumed: Vec<FieldId>,
    /// The user's data that goes nowhere, inner states first. It is dropped afterwards.
    pub dropped: Vec<Portion>,
    /// Whether assigning the new leaf does all that, with copies of what it [carries](Next::carried).
    pub is_assignment: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Motion {
    /// There is no old leaf.
    Start,
    Go,
    /// The old leaf goes on top of what is paused in the domain, and the domain is what is opened.
    Push,
    Pop,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Portion {
    Slot(Slot),
    /// Whatever the active descendants of an opened group hold.
    Below(StateId),
}

/// A region's new leaf.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Next {
    Leaf {
        leaf: StateId,
        mention: Option<Mention>,
        slots: Vec<(Slot, Fill)>,
    },
    /// One case for each of those of the state's [`super::Op::Recall`], with its locals.
    Recalled(StateId, Vec<(Vec<Local>, Next)>),
    /// The leaf that this interrupt had paused.
    Resumed(StateId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fill {
    /// What the slot of this name held.
    Kept,
    /// A field that was left. If its type is spelt otherwise, it may be unsized but not dereferenced.
    Moved(FieldId, Mention),
    /// The field's [`Local::Value`].
    Value,
    /// A timer at its start, or nothing remembered, paused or deferred.
    Fresh,
    Region(Next),
}

impl Next {
    /// The leaf, if it is always the same.
    pub fn landing(&self) -> Option<StateId> {
        match self {
            Self::Leaf { leaf, .. } => Some(*leaf),
            Self::Recalled(..) | Self::Resumed(_) => None,
        }
    }

    /// Whether the leaf of this region, or of one inside it, depends on the past.
    pub fn is_open(&self) -> bool {
        let Self::Leaf { slots, .. } = self else { return true };
        slots.iter().any(|(_, fill)| matches!(fill, Fill::Region(next) if next.is_open()))
    }

    /// How many slots it fills.
    pub fn width(&self) -> usize {
        let Self::Leaf { slots, .. } = self else { return usize::from(u16::MAX) };
        slots
            .iter()
            .map(|(_, fill)| if let Fill::Region(next) = fill { 1 + next.width() } else { 1 })
            .sum()
    }

    /// The slots of the old leaf that it keeps or moves.
    pub fn carried(&self, machine: &Machine) -> Vec<Slot> {
        let of_slot = |(slot, fill): &(Slot, Fill)| match fill {
            Fill::Kept => vec![*slot],
            Fill::Moved(from, _) => vec![Slot::field(machine, *from)],
            Fill::Region(next) => next.carried(machine),
            Fill::Value | Fill::Fresh => Vec::new(),
        };
        match self {
            Self::Leaf { slots, .. } => slots.iter().flat_map(of_slot).collect(),
            Self::Recalled(_, cases) => cases.iter().flat_map(|it| it.1.carried(machine)).collect(),
            Self::Resumed(_) => Vec::new(),
        }
    }

    /// The locals that it moves.
    pub fn locals(&self) -> Vec<Local> {
        match self {
            Self::Leaf { slots, .. } => {
                let of_slot = |(slot, fill): &(Slot, Fill)| match fill {
                    Fill::Value => Vec::from_iter(slot.as_field().map(Local::Value)),
                    Fill::Region(next) => next.locals(),
                    _ => Vec::new(),
                };
                slots.iter().flat_map(of_slot).collect()
            }
            Self::Recalled(state, cases) => {
                let outer = cases.iter().flat_map(|(own, next)| {
                    next.locals().into_iter().filter(|local| !own.contains(local))
                });
                crate::lists::sorted_set(outer.chain([Local::Recalled(*state)]).collect())
            }
            Self::Resumed(_) => Vec::new(),
        }
    }
}
