//! Restoring what groups remember.

use super::read::ReadMap;
use super::{Name, StateId};
use core::cell::Cell;
use serde::de::{Error, MapAccess};

/// The history of one group or parallel state, while a save is read.
pub struct Memory<Id> {
    group: Id,
    child: Cell<Option<Id>>,
    source: Cell<Source>,
}

/// Where a memory comes from. A later one here overrides an earlier one.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Source {
    /// It lies between another group and the state that one remembers.
    Implied,
    Saved,
    /// The group is active or paused, and such a group remembers the child that it is in.
    Occupied,
}

impl<Id: Copy> Memory<Id> {
    pub fn of(group: Id) -> Self {
        Self { group, child: Cell::new(None), source: Cell::new(Source::Implied) }
    }

    pub fn child(&self) -> Option<Id> {
        self.child.get()
    }
}

/// Notes an active or paused leaf, as entering it did. An older save may have no such history.
pub(super) fn occupy<Id: StateId>(history: &[Memory<Id>], leaf: Id) {
    leaf.outwards().for_each(|state| record(history, state, Source::Occupied));
}

pub(super) struct HistoryMap<'a, Id>(pub &'a [Memory<Id>]);

impl<'de, Id: StateId> ReadMap<'de> for HistoryMap<'_, Id> {
    type Value = ();
    const EXPECTED: &'static str = "a map from groups to the states that they remember";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((Name(group), Name(state))) = map.next_entry()? {
            recall(self.0, group, state)?;
        }
        Ok(())
    }
}

/// Takes in one entry of a save. The state may since have been wrapped in more groups.
fn recall<Id: StateId, E: Error>(history: &[Memory<Id>], group: Id, state: Id) -> Result<(), E> {
    let child = if group.is_parallel() && state == group {
        group
    } else {
        let child = state.below(Some(group)).filter(|child| !child.is_interrupt());
        child.ok_or_else(|| E::custom(format_args!("`{group}` cannot remember `{state}`")))?
    };
    let between = state.outwards().take_while(|&inner| inner != group);
    between.for_each(|inner| record(history, inner, Source::Implied));
    set(history, group, if group.is_parallel() { group } else { child }, Source::Saved);
    Ok(())
}

fn record<Id: StateId>(history: &[Memory<Id>], entered: Id, source: Source) {
    if entered.is_parallel() {
        set(history, entered, entered, source);
    }
    if let Some(group) = entered.parent().filter(|it| !it.is_parallel() && !entered.is_interrupt())
    {
        set(history, group, entered, source);
    }
}

fn set<Id: StateId>(history: &[Memory<Id>], group: Id, child: Id, source: Source) {
    let memory = history.iter().find(|memory| memory.group == group);
    if let Some(memory) = memory.filter(|memory| memory.source.get() <= source) {
        memory.child.set(Some(child));
        memory.source.set(source);
    }
}
