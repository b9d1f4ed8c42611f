//! The states within a state: the leaves of its regions, and those that it has paused.

use super::load::Only;
use super::read::{AsMap, ReadMap, nothing};
use super::{Around, Load, Name, StateId};
use core::marker::PhantomData;
use serde::de::{Error, MapAccess};

/// The place for the active leaf of a region, or for the leaf that an interrupt has paused.
pub struct Slot<Id, T> {
    owner: Id,
    pub leaf: Option<Id>,
    pub value: Option<T>,
}

impl<Id: StateId, T> Slot<Id, T> {
    pub fn of(owner: Id) -> Self {
        Self { owner, leaf: None, value: None }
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

impl<'de, Id: StateId, T: Load<'de, Id>> Slots<'de, Id> for &mut Slot<Id, T> {
    fn fill<A: MapAccess<'de>>(
        &mut self,
        owner: Id,
        map: &mut A,
        around: Around<'_, Id>,
    ) -> Result<bool, A::Error> {
        let is_free = owner == self.owner && self.leaf.is_none();
        if is_free {
            let (leaf, value) = map.next_value_seed(AsMap(Only { around, loaded: PhantomData }))?;
            (self.leaf, self.value) = (Some(leaf), Some(value));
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

/// Checks that the paused leaves form one stack under `top`.
///
/// `links` has `top` and each sibling interrupt that can lie under it, with the leaf that the save
/// says it has paused.
pub fn check_stack<Id: StateId, E: Error>(top: Id, links: &[(Id, Option<Id>)]) -> Result<(), E> {
    let paused_by = |above: &Id| {
        let (_, leaf) = links.iter().find(|(interrupt, _)| interrupt == above)?;
        (*leaf)?.below(top.parent())
    };
    let stack = || core::iter::successors(Some(top), paused_by);
    // Each interrupt is in a stack at most once, with one other state at the bottom.
    if stack().nth(links.len() + 1).is_some() {
        return Err(E::custom(format_args!("the states paused under `{top}` form a loop")));
    }
    match links.iter().find(|(above, leaf)| leaf.is_some() && !stack().any(|it| it == *above)) {
        Some((stray, _)) => Err(E::custom(format_args!(
            "`{stray}` has paused a state, but is neither active nor paused itself"
        ))),
        None => Ok(()),
    }
}
