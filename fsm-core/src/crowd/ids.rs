//! Ids that stay true while members move, and are never given out twice.

use super::{Stale, grow};
use alloc::vec::Vec;
use core::{fmt, num::NonZeroU32};

/// Names one member of the crowd that gave it out, and never another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
