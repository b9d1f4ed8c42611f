//! Ids that stay true while members move, and are never given out twice.

use super::{Stale, grow};
use alloc::vec::Vec;
use core::{fmt, num::NonZeroU32};

/// Names one member of the crowd that gave it out, and never another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Id {
    slot: u32,
    generation: NonZeroU32,
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Id({}v{})", self.slot, self.generation)
    }
}

/// Leaves room in 32 bits for the places of members and of the pages held in reserve.
const MOST_SLOTS: usize = i32::MAX as usize;

#[derive(Clone)]
pub struct Ids {
    /// For each slot: odd while it has a member.
    generations: Vec<u32>,
    vacant: Vec<u32>,
}

impl Ids {
    pub const fn new() -> Self {
        Self { generations: Vec::new(), vacant: Vec::new() }
    }

    pub fn issue(&mut self) -> (Id, u32) {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            assert!(self.generations.len() < MOST_SLOTS, "a crowd has run out of ids");
            grow(&mut self.generations, 1);
            self.generations.push(0);
            self.generations.len() as u32 - 1
        });
        self.generations[slot as usize] += 1;
        (self.id(slot), slot)
    }

    /// Issues an id for what `make` gives. If that fails or panics, the id is retired.
    pub fn issue_for<T, E>(
        &mut self,
        make: impl FnOnce(Id) -> Result<T, E>,
    ) -> Result<(Id, u32, T), E> {
        struct Pending<'i>(&'i mut Ids, Id);

        impl Drop for Pending<'_> {
            fn drop(&mut self) {
                self.0.retire(self.1);
            }
        }

        let (id, slot) = self.issue();
        let pending = Pending(self, id);
        let made = make(id)?;
        core::mem::forget(pending);
        Ok((id, slot, made))
    }

    /// A slot that has been through all its generations is not used again.
    pub fn retire(&mut self, Id { slot, generation }: Id) {
        let next = generation.get().wrapping_add(1);
        self.generations[slot as usize] = next;
        if next != 0 {
            self.vacant.push(slot);
        }
    }

    /// The id of the member in a slot.
    #[inline]
    pub fn id(&self, slot: u32) -> Id {
        Id { slot, generation: NonZeroU32::MIN | self.generations[slot as usize] }
    }

    #[inline]
    pub fn slot(&self, id: Id) -> Result<u32, Stale> {
        let is_current = self.generations.get(id.slot as usize) == Some(&id.generation.get());
        if is_current { Ok(id.slot) } else { Err(Stale { id }) }
    }
}

#[cfg(feature = "serde")]
impl Id {
    pub(super) fn slot(self) -> u32 {
        self.slot
    }

    /// Reads `3v1`. No id has an even generation.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (slot, generation) = text.split_once('v')?;
        let id = Self { slot: slot.parse().ok()?, generation: generation.parse().ok()? };
        (id.generation.get() % 2 == 1).then_some(id)
    }

    pub(super) fn text(self) -> impl fmt::Display {
        struct Text(Id);

        impl fmt::Display for Text {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}v{}", self.0.slot, self.0.generation)
            }
        }

        Text(self)
    }
}

#[cfg(feature = "serde")]
impl Ids {
    /// The latest id of each slot that has no member. The last is the next to be used again.
    pub fn removed(&self) -> impl Iterator<Item = Id> {
        let used_up = (0..).zip(&self.generations).filter(|&(_, &generation)| generation == 0);
        used_up.map(|(slot, _)| slot).chain(self.vacant.iter().copied()).map(|slot| {
            let latest = self.generations[slot as usize].wrapping_sub(1);
            Id { slot, generation: NonZeroU32::MIN | latest }
        })
    }

    /// Fails with an id unless the slots are numbered from zero, each once. So the size of the
    /// table follows from that of the save.
    pub fn restore(members: impl ExactSizeIterator<Item = Id>, removed: &[Id]) -> Result<Self, Id> {
        let generations = alloc::vec![0; MOST_SLOTS.min(members.len() + removed.len())];
        let mut ids = Self { generations, vacant: Vec::new() };
        for id in members.chain(removed.iter().copied()) {
            let unused = ids.generations.get_mut(id.slot as usize).filter(|it| **it == 0);
            *unused.ok_or(id)? = id.generation.get();
        }
        removed.iter().for_each(|&id| ids.retire(id));
        Ok(ids)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_id_comes_back_when_generations_run_out() {
        let mut ids = Ids::new();
        let (first, slot) = ids.issue();
        ids.retire(first);
        ids.generations[slot as usize] = u32::MAX - 5;

        let mut retired = alloc::vec![first];
        for _ in 0..8 {
            let (id, slot) = ids.issue();
            assert_eq!(ids.slot(id), Ok(slot));
            assert!(retired.iter().all(|&old| ids.slot(old).is_err()));
            ids.retire(id);
            retired.push(id);
        }
        assert_eq!(ids.generations.len(), 2);
    }
}
