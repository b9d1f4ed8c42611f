//! The `paused_by` section: the states that the interrupts of one group have paused.
//!
//! In memory each lies in a *tier* of the group's shelf: `Some` interrupt's own, or the bottom.

use super::load::{Only, ReadEntry};
use super::read::AsMap;
use super::slot::Slots;
use super::write::Entries;
use super::{Around, Name, SavedName, StateId};
use core::iter;
use serde::de::{Error, MapAccess};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serialize, Serializer};

/// The interrupts of a group in document order, each with the leaves that it can pause.
pub type Interrupts<Id, const N: usize> = [(Id, &'static [Id]); N];

/// A shelf that can hold several states.
pub trait SaveShelf<Id> {
    /// The tiers that hold a state, from the latest.
    fn downwards(&self) -> impl Iterator<Item = Option<Id>>;

    fn save_tier<S: Serializer>(&self, tier: Option<Id>, serializer: S) -> Result<S::Ok, S::Error>;
}

/// The entries for the shelf that the interrupt `top` holds.
pub struct Stack<'a, Id: 'static, T> {
    pub top: Id,
    pub interrupts: &'a [(Id, &'static [Id])],
    pub shelf: &'a T,
}

impl<Id: SavedName + Eq, T: SaveShelf<Id>> Entries for Stack<'_, Id, T> {
    fn count(&self) -> usize {
        self.shelf.downwards().count()
    }

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        for &(interrupt, _) in self.interrupts {
            let above = iter::once(Some(self.top)).chain(self.shelf.downwards());
            let mut links = above.zip(self.shelf.downwards());
            if let Some((_, tier)) = links.find(|&(above, _)| above == Some(interrupt)) {
                map.serialize_entry(&Name(interrupt), &Tier(self.shelf, tier))?;
            }
        }
        Ok(())
    }
}

struct Tier<'a, Id, T>(&'a T, Option<Id>);

impl<Id: Copy, T: SaveShelf<Id>> Serialize for Tier<'_, Id, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.save_tier(self.1, serializer)
    }
}

pub trait LoadShelf<'de, Id> {
    /// Reads a leaf into its tier.
    fn put<D: Deserializer<'de>>(
        &mut self,
        leaf: Id,
        value: D,
        around: Around<'_, Id>,
    ) -> Result<(), D::Error>;

    /// Notes that an interrupt was paused later than those noted so far.
    fn stack(&mut self, _interrupt: Id) {}
}

/// The place for the shelf that the interrupt `top` holds.
pub struct ShelfSlot<Id: 'static, T, const N: usize> {
    top: Id,
    links: [Link<Id>; N],
    shelf: T,
}

struct Link<Id: 'static> {
    interrupt: Id,
    pausable: &'static [Id],
    /// The leaf that the save says it has paused.
    leaf: Option<Id>,
}

impl<Id: StateId, T, const N: usize> ShelfSlot<Id, T, N> {
    pub fn new(top: Id, interrupts: Interrupts<Id, N>, empty: T) -> Self {
        let links =
            interrupts.map(|(interrupt, pausable)| Link { interrupt, pausable, leaf: None });
        Self { top, links, shelf: empty }
    }

    /// Checks that the paused leaves form one stack under `top`.
    pub fn finish<'de, E: Error>(self) -> Result<T, E>
    where
        T: LoadShelf<'de, Id>,
    {
        let Self { top, links, mut shelf } = self;
        let link = |state: Option<Id>| links.iter().find(|link| Some(link.interrupt) == state);
        let next = |above: &&Link<Id>| link(above.leaf?.below(top.parent()));
        let stack = || iter::successors(link(Some(top)), next).map(|link| link.interrupt);
        if stack().nth(N).is_some() {
            return Err(E::custom(format_args!("the states paused under `{top}` form a loop")));
        }
        let is_stray =
            |link: &&Link<Id>| link.leaf.is_some() && stack().all(|it| it != link.interrupt);
        if let Some(Link { interrupt, .. }) = links.iter().find(is_stray) {
            return Err(E::custom(format_args!(
                "`{interrupt}` has paused a state, but is neither active nor paused itself"
            )));
        }
        let upwards = (1..stack().count()).rev().filter_map(|depth| stack().nth(depth));
        upwards.for_each(|interrupt| shelf.stack(interrupt));
        Ok(shelf)
    }
}

impl<'de, Id: StateId, T: LoadShelf<'de, Id>, const N: usize> Slots<'de, Id>
    for &mut ShelfSlot<Id, T, N>
{
    fn fill<A: MapAccess<'de>>(
        &mut self,
        owner: Id,
        map: &mut A,
        around: Around<'_, Id>,
    ) -> Result<bool, A::Error> {
        let is_free = |link: &&mut Link<Id>| link.interrupt == owner && link.leaf.is_none();
        let Some(link) = self.links.iter_mut().find(is_free) else { return Ok(false) };
        map.next_value_seed(AsMap(Only(Pausing { link, shelf: &mut self.shelf, around })))?;
        Ok(true)
    }
}

struct Pausing<'a, Id: 'static, T> {
    link: &'a mut Link<Id>,
    shelf: &'a mut T,
    around: Around<'a, Id>,
}

impl<'de, Id: StateId, T: LoadShelf<'de, Id>> ReadEntry<'de> for Pausing<'_, Id, T> {
    type Key = Id;
    type Value = ();

    fn read<D: Deserializer<'de>>(self, leaf: Id, value: D) -> Result<(), D::Error> {
        if !self.link.pausable.contains(&leaf) {
            return Err(Error::custom(format_args!(
                "expected a leaf state that `{}` can pause, found `{leaf}`",
                self.link.interrupt
            )));
        }
        self.link.leaf = Some(leaf);
        self.shelf.put(leaf, value, self.around)
    }
}
