//! The order in which interrupts that pause one another are resumed.

/// The paused interrupts of one group, from the bottom up. Each is paused at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PauseOrder<Id, const N: usize>([Option<Id>; N]);

impl<Id: Copy, const N: usize> PauseOrder<Id, N> {
    pub const EMPTY: Self = Self([None; N]);

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    #[inline]
    pub fn push(&mut self, interrupt: Id) {
        if let Some(free) = self.0.iter_mut().find(|place| place.is_none()) {
            *free = Some(interrupt);
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Id> {
        self.0.iter_mut().rev().find_map(Option::take)
    }

    /// The latest first, and then `None` for whatever lies under them all.
    #[inline]
    pub fn downwards(self) -> impl Iterator<Item = Option<Id>> {
        self.0.into_iter().rev().filter(Option::is_some).chain([None])
    }

    /// [`Self::downwards`], with that `None` only if something does lie there.
    #[cfg(feature = "serde")]
    pub fn occupied(self, has_bottom: bool) -> impl Iterator<Item = Option<Id>> {
        self.downwards().filter(move |tier| tier.is_some() || has_bottom)
    }
}
