//! Moving items between lists.

use super::{Lists, NO_PAGE, Page, Place};
use core::mem;

/// An item that was picked on a page: the list that it is bound for, and then how it got there.
#[derive(Clone, Copy, Default)]
pub struct Move {
    pub offset: u16,
    list: u16,
    trail: Trail,
}

/// What the table of places has yet to learn of a move.
#[derive(Clone, Copy, Default)]
struct Trail {
    slot: u32,
    to: Place,
    /// The slot of the item that took its place, or its own if none did.
    filler: u32,
}

impl<T> Lists<T> {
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

    pub fn remove(&mut self, place: Place) -> T {
        let (page, offset) = self.split(place);
        let (item, filler) = self.take(self.list(place), page, offset);
        self.place_of[filler as usize] = place;
        self.len -= 1;
        item
    }

    /// Moves an item to a list, unless it is there. Another item may take its old place.
    pub fn relocate(&mut self, place: Place, list: usize) -> Place {
        let (page, offset) = self.split(place);
        let trail = self.transfer(self.list(place), page, offset, list);
        self.record(place, trail);
        trail.to
    }

    /// Makes the first `count` moves, which are from one page and from its last item down.
    ///
    /// Each stage is a loop of its own. A write to the table of places often misses the cache, and
    /// an item that was just written in other widths cannot be read until all earlier writes are done.
    #[inline(never)]
    pub(super) fn send_off(
        &mut self,
        page: u32,
        count: usize,
        destination: &mut impl FnMut(&mut T) -> usize,
    ) {
        let Page { items, list: source, .. } = &mut self.pages[page as usize];
        let source = *source as usize;
        for Move { offset, list, .. } in &mut self.moves[..count] {
            *list = destination(&mut items[usize::from(*offset)]) as u16;
        }
        for position in 0..count {
            let Move { offset, list, .. } = self.moves[position];
            self.moves[position].trail = self.transfer(source, page, offset.into(), list.into());
        }
        for position in 0..count {
            let Move { offset, trail, .. } = self.moves[position];
            self.record(self.join(page, offset.into()), trail);
        }
    }

    #[inline(always)]
    fn transfer(&mut self, source: usize, page: u32, offset: usize, target: usize) -> Trail {
        let from = self.join(page, offset);
        let slot = self.slot(from);
        if source == target {
            return Trail { slot, to: from, filler: slot };
        }
        let (item, filler) = self.take(source, page, offset);
        Trail { slot, to: self.push(target, slot, item), filler }
    }

    #[inline(always)]
    fn record(&mut self, from: Place, Trail { slot, to, filler }: Trail) {
        self.place_of[filler as usize] = from;
        self.place_of[slot as usize] = to;
    }

    /// Takes an item out, puts the last of its list in the gap, and tells the slot of that one.
    #[inline(always)]
    fn take(&mut self, list: usize, page: u32, offset: usize) -> (T, u32) {
        let top = self.tops[list];
        let Page { items, below, .. } = &mut self.pages[top as usize];
        let last = items.len() - 1;
        if last == 0 {
            self.tops[list] = mem::replace(below, mem::replace(&mut self.spare, top));
        }
        let (Place(gap), filler) = (self.join(page, offset), self.slot(self.join(top, last)));
        self.slot_at[gap as usize] = filler;
        let item = match self.pages.get_disjoint_mut([page as usize, top as usize]) {
            Ok([page, top]) => {
                let gap = &mut page.items[offset];
                mem::replace(gap, top.items.pop().expect("a top page is never empty"))
            }
            Err(_) => self.pages[page as usize].items.swap_remove(offset),
        };
        (item, filler)
    }

    /// Puts an item on top of a list. The caller records its place.
    #[inline(always)]
    pub(super) fn push(&mut self, list: usize, slot: u32, item: T) -> Place {
        let page = self.page_with_room(list);
        let items = &mut self.pages[page as usize].items;
        let offset = items.len();
        items.push(item);
        let place = self.join(page, offset);
        self.slot_at[place.0 as usize] = slot;
        place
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
}
