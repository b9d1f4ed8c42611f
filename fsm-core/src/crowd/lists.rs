//! Lists that share one pool of pages.
//!
//! With a `Vec` for each state, every one of them would grow to hold the largest rush that ever
//! passed through it. Here a page that one list gives up serves the next. There are always enough
//! for any way of sharing out the items, so only `insert` allocates.
//!
//! The order of a list follows from the calls alone, never from the length or place of its pages.
//! So a save need hold only that order.

use super::grow;
use alloc::vec::Vec;
use core::{iter, mem, ops};

const NO_PAGE: u32 = u32::MAX;
const SMALLEST_PAGE_BYTES: usize = 1024;
const LONGEST_PAGE: usize = 8192;

/// Where an item lies: its page, then its offset in the low bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place(u32);

/// The items that a list had at some moment: the first `len` of a page, and all those below it.
#[derive(Clone, Copy)]
pub struct Cursor {
    page: u32,
    len: u32,
}

impl Cursor {
    pub const END: Self = Self { page: NO_PAGE, len: 0 };
}

/// What a cursor has of one page.
#[cfg(feature = "rayon")]
pub struct Sheet<'l, T> {
    pub list: usize,
    pub page: u32,
    pub items: &'l mut [T],
    pub slots: &'l [u32],
}

#[derive(Clone, Copy, Default)]
struct Move {
    offset: u16,
    list: u16,
}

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
    picked: Vec<Move>,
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
            picked: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn place(&self, slot: u32) -> Place {
        self.place_of[slot as usize]
    }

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

    pub fn cursor(&self, list: usize) -> Cursor {
        let page = self.tops[list];
        let len = self.pages.get(page as usize).map_or(0, |page| page.items.len() as u32);
        Cursor { page, len }
    }

    /// Shows `may_leave` each item of the cursor, with its slot, and moves those that it picks to
    /// their `destination`. Since the cursor was made, its list must only have gained items.
    ///
    /// It goes down from the top page, and fills each gap from the top. So it meets no item twice,
    /// and none that has joined since.
    #[inline]
    pub fn sift(
        &mut self,
        Cursor { mut page, mut len }: Cursor,
        mut may_leave: impl FnMut(&mut T, &u32) -> bool,
        mut destination: impl FnMut(&mut T) -> usize,
    ) {
        while let Some(Page { items, below, .. }) = self.pages.get_mut(page as usize) {
            let (below, slots) = (*below, &self.slot_at[(page as usize) << self.shift..]);
            let mut picked = 0;
            for (offset, (item, slot)) in
                items[..len as usize].iter_mut().zip(&slots[..len as usize]).enumerate().rev()
            {
                if may_leave(item, slot) {
                    self.picked[picked].offset = offset as u16;
                    picked += 1;
                }
            }
            if picked > 0 {
                self.send_off(page, picked, &mut destination);
            }
            (page, len) = (below, 1 << self.shift);
        }
    }

    /// The pages of the cursors, in the order of [`Self::sift`]. None of their items moves before
    /// its own page is sent off, so they can all be looked through first.
    #[cfg(feature = "rayon")]
    pub fn sheets(&mut self, cursors: &[Cursor]) -> Vec<Sheet<'_, T>> {
        let pages = self.slot_at.chunks(1 << self.shift).zip(&mut self.pages);
        let mut pages: Vec<_> = pages.map(Some).collect();
        let mut sheets = Vec::new();
        for (list, &Cursor { mut page, mut len }) in cursors.iter().enumerate() {
            while let Some((slots, found)) = pages.get_mut(page as usize).and_then(Option::take) {
                let (items, slots) = (&mut found.items[..len as usize], &slots[..len as usize]);
                sheets.push(Sheet { list, page, items, slots });
                (page, len) = (found.below, 1 << self.shift);
            }
        }
        sheets
    }

    /// Moves the items that were picked on a sheet, from the last down.
    #[cfg(feature = "rayon")]
    pub fn send(&mut self, page: u32, offsets: &[u16], destination: impl FnMut(&mut T) -> usize) {
        self.picked.iter_mut().zip(offsets).for_each(|(picked, &offset)| picked.offset = offset);
        self.send_off(page, offsets.len(), destination);
    }

    /// Reading what was just written in other widths would stall until every earlier write had
    /// reached the cache. So all the items are made ready first, and then the moves overlap.
    #[inline(never)]
    fn send_off(&mut self, page: u32, picked: usize, mut destination: impl FnMut(&mut T) -> usize) {
        let items = &mut self.pages[page as usize].items;
        for Move { offset, list } in &mut self.picked[..picked] {
            *list = destination(&mut items[usize::from(*offset)]) as u16;
        }
        for position in 0..picked {
            let Move { offset, list } = self.picked[position];
            self.transfer(page, offset.into(), list.into());
        }
    }

    /// Gives all of `source` to `target`, if that is empty, and tells whether it was. No item moves.
    pub fn hand_over(&mut self, source: usize, target: usize) -> bool {
        if self.tops[target] != NO_PAGE {
            return false;
        }
        self.tops.swap(source, target);
        let mut index = self.tops[target];
        while let Some(page) = self.pages.get_mut(index as usize) {
            (page.list, index) = (target as u32, page.below);
        }
        true
    }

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
        self.push(list, slot, item);
    }

    pub fn remove(&mut self, place: Place) -> T {
        let (page, offset) = self.split(place);
        self.len -= 1;
        self.take(page, offset)
    }

    /// Moves an item to a list, unless it is there. Another item may take its old place.
    pub fn relocate(&mut self, place: Place, list: usize) -> Place {
        let (page, offset) = self.split(place);
        self.transfer(page, offset, list)
    }

    #[inline(always)]
    fn transfer(&mut self, page: u32, offset: usize, list: usize) -> Place {
        let place = self.join(page, offset);
        if self.pages[page as usize].list as usize == list {
            return place;
        }
        let slot = self.slot(place);
        let item = self.take(page, offset);
        self.push(list, slot, item)
    }

    /// Takes an item out, and puts the last of its list in the gap.
    #[inline(always)]
    fn take(&mut self, page: u32, offset: usize) -> T {
        let list = self.pages[page as usize].list as usize;
        let top = self.tops[list];
        let Page { items, below, .. } = &mut self.pages[top as usize];
        let last_offset = items.len() - 1;
        if last_offset == 0 {
            self.tops[list] = mem::replace(below, mem::replace(&mut self.spare, top));
        }
        let (place, last_place) = (self.join(page, offset), self.join(top, last_offset));
        if place != last_place {
            self.record(self.slot(last_place), place);
        }
        match self.pages.get_disjoint_mut([page as usize, top as usize]) {
            Ok([page, top]) => {
                let gap = &mut page.items[offset];
                mem::replace(gap, top.items.pop().expect("a top page is never empty"))
            }
            Err(_) => self.pages[page as usize].items.swap_remove(offset),
        }
    }

    #[inline(always)]
    fn page_with_room(&mut self, list: usize) -> u32 {
        let top = self.tops[list];
        if self.pages.get(top as usize).is_some_and(|page| page.items.len() < 1 << self.shift) {
            return top;
        }
        let page = &mut self.pages[self.spare as usize];
        page.list = list as u32;
        self.tops[list] = mem::replace(&mut self.spare, mem::replace(&mut page.below, top));
        self.tops[list]
    }

    #[inline(always)]
    fn push(&mut self, list: usize, slot: u32, item: T) -> Place {
        let page = self.page_with_room(list);
        let items = &mut self.pages[page as usize].items;
        let offset = items.len();
        items.push(item);
        let place = self.join(page, offset);
        self.record(slot, place);
        place
    }

    #[inline]
    fn record(&mut self, slot: u32, place: Place) {
        self.slot_at[place.0 as usize] = slot;
        self.place_of[slot as usize] = place;
    }

    #[inline]
    fn join(&self, page: u32, offset: usize) -> Place {
        Place(page << self.shift | offset as u32)
    }

    #[inline]
    fn split(&self, Place(place): Place) -> (u32, usize) {
        (place >> self.shift, (place & ((1 << self.shift) - 1)) as usize)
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
        self.picked = alloc::vec![Move::default(); 1 << shift];
        for index in order.into_iter().rev() {
            let (page, slots) = (&mut pages[index], &slot_at[index << old_shift..]);
            for (item, &slot) in mem::take(&mut page.items).into_iter().zip(slots) {
                if self.spare == NO_PAGE {
                    self.add_page();
                }
                self.push(page.list as usize, slot, item);
            }
        }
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
