//! Adding items, and the pages that they may come to need.

use super::moves::Move;
use super::{Lists, NO_PAGE, Page, Place};
use crate::crowd::grow;
use alloc::vec::Vec;
use core::{iter, mem};

const SMALLEST_PAGE_BYTES: usize = 1024;
const LONGEST_PAGE: usize = 8192;

impl<T> Lists<T> {
    /// Makes new lists ready for items in any of so many slots.
    #[cfg(feature = "serde")]
    pub fn open_slots(&mut self, count: usize) {
        self.place_of = alloc::vec![Place(0); count];
        self.repage(self.best_page_len().ilog2());
    }

    /// Adds an item, whose slot is one that was used before or the next new one.
    pub fn insert(&mut self, list: usize, slot: u32, item: T) {
        if slot as usize == self.place_of.len() {
            grow(&mut self.place_of, 1);
            self.place_of.push(Place(0));
        }
        self.len += 1;
        let shift = self.best_page_len().ilog2();
        if shift > self.shift || self.tops.is_empty() {
            self.repage(shift);
        }
        self.reserve_pages();
        self.place_of[slot as usize] = self.push(list, slot, item);
    }

    /// Long pages are quick to go through, but each list may leave one almost empty.
    fn best_page_len(&self) -> usize {
        let item_bytes = size_of::<T>() + size_of::<u32>();
        let affordable = (self.len / self.count).saturating_mul(self.slack) / item_bytes;
        affordable.max(SMALLEST_PAGE_BYTES / item_bytes).clamp(1, LONGEST_PAGE)
    }

    fn reserve_pages(&mut self) {
        while self.pages.len() < (self.len >> self.shift) + self.len.min(self.count) {
            self.add_page();
        }
    }

    fn add_page(&mut self) {
        let (page_len, below) = (1 << self.shift, self.spare);
        self.spare = self.pages.len() as u32;
        grow(&mut self.pages, 1);
        self.pages.push(Page { items: Vec::with_capacity(page_len), list: 0, below });
        grow(&mut self.slot_at, page_len);
        self.slot_at.extend(iter::repeat_n(0, page_len));
    }

    /// Moves everything to longer pages, freeing the old ones as it goes.
    #[cold]
    fn repage(&mut self, shift: u32) {
        let order: Vec<_> = self.used_pages().collect();
        let old_shift = mem::replace(&mut self.shift, shift);
        let (mut pages, slot_at) = (mem::take(&mut self.pages), mem::take(&mut self.slot_at));
        (self.tops, self.spare) = (alloc::vec![NO_PAGE; self.count], NO_PAGE);
        self.moves = alloc::vec![Move::default(); 1 << shift];
        for index in order.into_iter().rev() {
            let (page, slots) = (&mut pages[index], &slot_at[index << old_shift..]);
            for (item, &slot) in mem::take(&mut page.items).into_iter().zip(slots) {
                if self.spare == NO_PAGE {
                    self.add_page();
                }
                self.place_of[slot as usize] = self.push(page.list as usize, slot, item);
            }
        }
    }
}
