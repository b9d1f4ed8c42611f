//! Restoring what groups remember.

use super::StateId;
use super::read::ReadMap;
use serde::de::{DeserializeOwned, Error, MapAccess};

/// The history of one group or parallel state, while a save is read.
pub struct Memory<Id> {
    group: Id,
    pub child: Option<Id>,
    source: Source,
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

impl<Id> Memory<Id> {
    pub fn of(group: Id) -> Self {
        Self { group, child: None, source: Source::Implied }
    }
}

/// Notes an active or paused leaf, as entering it did. An older save may have no such history.
pub(super) fn occupy<Id: StateId>(history: &mut [Memory<Id>], leaf: Id) {
    leaf.outwards().for_each(|state| record(history, state, Source::Occupied));
}

pub(super) struct HistoryMap<'a, Id>(pub &'a mut [Memory<Id>]);

impl<'de, Id: StateId + DeserializeOwned> ReadMap<'de> for HistoryMap<'_, Id> {
    type Value = ();
    const EXPECTED: &'static str = "a map from groups to the states that they remember";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((group, state)) = map.next_entry()? {
            recall(self.0, group, state)?;
        }
        Ok(())
    }
}

/// Takes in one entry of a save. The state may since have been wrapped in more groups.
fn recall<Id: StateId, E: Error>(
    history: &mut [Memory<Id>],
    group: Id,
    state: Id,
) -> Result<(), E> {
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

fn record<Id: StateId>(history: &mut [Memory<Id>], entered: Id, source: Source) {
    if entered.is_parallel() {
        set(history, entered, entered, source);
    }
    if let Some(group) = entered.parent().filter(|it| !it.is_parallel() && !entered.is_interrupt())
    {
        set(history, group, entered, source);
    }
}

fn set<Id: StateId>(history: &mut [Memory<Id>], group: Id, child: Id, source: Source) {
    let memory = history.iter_mut().find(|memory| memory.group == group);
    if let Some(memory) = memory.filter(|memory| memory.source <= source) {
        (memory.child, memory.source) = (Some(child), source);
    }
}
