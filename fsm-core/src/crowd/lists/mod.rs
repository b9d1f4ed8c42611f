//! Lists that share one pool of pages.
//!
//! With a `Vec` for each state, every one of them would grow to hold the largest rush that ever
//! passed through it. Here a page that one list gives up serves the next. There are always enough
//! for any way of sharing out the items, so only `insert` allocates.
//!
//! The order of a list follows from the calls alone, never from the length or place of its pages.
//! So a save need hold only that order.

mod growth;
mod moves;
mod sift;
#[cfg(feature = "rayon")]
mod stages;

pub use sift::Cursor;
#[cfg(feature = "rayon")]
pub use sift::Sheet;

use alloc::vec::Vec;
use core::{iter, ops};
use moves::Move;

const NO_PAGE: u32 = u32::MAX;

/// Where an item lies: its page, then its offset in the low bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place(u32);

struct Page<T> {
    items: Vec<T>,
    list: u32,
    /// The next page of its list, which is full, or the next spare one.
    below: u32,
}

impl<T: Clone> Clone for Page<T> {
    fn clone(&self) -> Self {
        // A plain clone would not keep the spare room.
        let mut items = Vec::with_capacity(self.items.capacity());
        items.extend_from_slice(&self.items);
        Self { items, ..*self }
    }
}

/// Each item has a *slot*: a small number by which it is found wherever it has moved.
#[derive(Clone)]
pub struct Lists<T> {
    count: usize,
    /// What the unfilled top pages of all the lists may cost, in bytes for each item.
    slack: usize,
    len: usize,
    /// A page holds `1 << shift` items.
    shift: u32,
    pages: Vec<Page<T>>,
    /// For each list, the only page that may have room. It is never empty.
    tops: Vec<u32>,
    spare: u32,
    slot_at: Vec<u32>,
    place_of: Vec<Place>,
    /// Room for the moves of a whole page.
    moves: Vec<Move>,
}

impl<T> Lists<T> {
    pub const fn new(count: usize, slack: usize) -> Self {
        Self {
            count,
            slack,
            len: 0,
            shift: 0,
            pages: Vec::new(),
            tops: Vec::new(),
            spare: NO_PAGE,
            slot_at: Vec::new(),
            place_of: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn place(&self, slot: u32) -> Place {
        self.place_of[slot as usize]
    }

    #[inline(always)]
    fn slot(&self, place: Place) -> u32 {
        self.slot_at[place.0 as usize]
    }

    pub fn list(&self, place: Place) -> usize {
        self.pages[self.split(place).0 as usize].list as usize
    }

    pub fn len_of(&self, list: usize) -> usize {
        self.downwards(list).map(|page| self.pages[page].items.len()).sum()
    }

    /// List by list, each from the top down.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.used_pages().flat_map(|page| {
            self.slot_at[page << self.shift..].iter().copied().zip(&self.pages[page].items).rev()
        })
    }

    /// In the order of [`Self::iter`]. To lend the pages in that order takes a list of them.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let order: Vec<_> = self.used_pages().collect();
        let pages = self.slot_at.chunks(1 << self.shift).zip(&mut self.pages);
        let mut pages: Vec<_> = pages.map(Some).collect();
        (order.into_iter().filter_map(move |page| pages[page].take()))
            .flat_map(|(slots, page)| slots.iter().copied().zip(&mut page.items).rev())
    }

    fn used_pages(&self) -> impl Iterator<Item = usize> {
        (0..self.tops.len()).flat_map(|list| self.downwards(list))
    }

    fn downwards(&self, list: usize) -> impl Iterator<Item = usize> {
        let index = |page: u32| (page != NO_PAGE).then_some(page as usize);
        let top = self.tops.get(list).copied().and_then(index);
        iter::successors(top, move |&page| index(self.pages[page].below))
    }

    #[inline(always)]
    fn join(&self, page: u32, offset: usize) -> Place {
        Place(page << self.shift | offset as u32)
    }

    #[inline]
    fn split(&self, Place(place): Place) -> (u32, usize) {
        (place >> self.shift, (place & ((1 << self.shift) - 1)) as usize)
    }
}

impl<T> ops::Index<Place> for Lists<T> {
    type Output = T;

    #[inline]
    fn index(&self, place: Place) -> &T {
        let (page, offset) = self.split(place);
        &self.pages[page as usize].items[offset]
    }
}

impl<T> ops::IndexMut<Place> for Lists<T> {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut T {
        let (page, offset) = self.split(place);
        &mut self.pages[page as usize].items[offset]
    }
}
