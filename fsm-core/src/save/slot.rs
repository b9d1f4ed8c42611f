//! The states within a state: the leaves of its regions, and those that it has paused.

use super::load::{Loading, Only};
use super::read::{AsMap, ReadMap, nothing};
use super::{Around, Load, Name, StateId};
use core::marker::PhantomData;
use serde::de::{Error, MapAccess};

/// The place for the active leaf of a region.
pub struct RegionSlot<Id, T> {
    owner: Id,
    value: Option<T>,
}

impl<Id: StateId, T> RegionSlot<Id, T> {
    pub fn of(owner: Id) -> Self {
        Self { owner, value: None }
    }

    /// A region that the save lacks starts in `first`, of which the save then says nothing.
    pub fn or_start<'de, E: Error>(self, first: Id, around: Around<'_, Id>) -> Result<T, E>
    where
        T: Load<'de, Id>,
    {
        self.value.map_or_else(|| T::load(first, nothing(), around), Ok)
    }
}

/// Any number of slots: none, one, or a pair of those.
pub trait Slots<'de, Id> {
    /// Reads the map's next value if `owner` has an empty slot here, and tells whether it had.
    fn fill<A: MapAccess<'de>>(
        &mut self,
        owner: Id,
        map: &mut A,
        around: Around<'_, Id>,
    ) -> Result<bool, A::Error>;
}

impl<'de, Id> Slots<'de, Id> for () {
    fn fill<A: MapAccess<'de>>(
        &mut self,
        _: Id,
        _: &mut A,
        _: Around<'_, Id>,
    ) -> Result<bool, A::Error> {
        Ok(false)
    }
}

impl<'de, Id: Copy, L: Slots<'de, Id>, R: Slots<'de, Id>> Slots<'de, Id> for (L, R) {
    fn fill<A: MapAccess<'de>>(
        &mut self,
        owner: Id,
        map: &mut A,
        around: Around<'_, Id>,
    ) -> Result<bool, A::Error> {
        Ok(self.0.fill(owner, map, around)? || self.1.fill(owner, map, around)?)
    }
}

impl<'de, Id: StateId, T: Load<'de, Id>> Slots<'de, Id> for &mut RegionSlot<Id, T> {
    fn fill<A: MapAccess<'de>>(
        &mut self,
        owner: Id,
        map: &mut A,
        around: Around<'_, Id>,
    ) -> Result<bool, A::Error> {
        let is_free = owner == self.owner && self.value.is_none();
        if is_free {
            let leaf = Only(Loading { around, loaded: PhantomData });
            self.value = Some(map.next_value_seed(AsMap(leaf))?);
        }
        Ok(is_free)
    }
}

pub(super) struct SlotMap<'a, Id, S> {
    pub state: Id,
    pub section: &'static str,
    pub slots: &'a mut S,
    pub around: Around<'a, Id>,
}

impl<'de, Id: StateId, S: Slots<'de, Id>> ReadMap<'de> for SlotMap<'_, Id, S> {
    type Value = ();
    const EXPECTED: &'static str = "a map keyed by states";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { state, section, slots, around } = self;
        while let Some(Name(owner)) = map.next_key::<Name<Id>>()? {
            // A new group around a region or an interrupt takes its place.
            let mut tries = owner.outwards().map(|owner| slots.fill(owner, &mut map, around));
            if !tries.find(|tried| !matches!(tried, Ok(false))).unwrap_or(Ok(false))? {
                return Err(Error::custom(format_args!(
                    "`{owner}` is repeated or does not belong in the `{section}` of `{state}`"
                )));
            }
        }
        Ok(())
    }
}
