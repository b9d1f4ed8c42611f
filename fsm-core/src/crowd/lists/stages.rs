//! Sifting in two stages, so that threads can share the first: all pages are looked through, and
//! then all that were picked move.

use super::{Cursor, Lists, Sheet};
use alloc::vec::Vec;
use core::hint::black_box;

/// Few enough to be still in the cache when they move.
const FETCHED_TOGETHER: usize = 256;

impl<T> Lists<T> {
    /// Each page of the cursors with its list, in the order of [`Self::sift`]. None of their items
    /// moves before its own page is sent off, so they can all be looked through first.
    pub fn sheets(&mut self, cursors: &[Cursor]) -> Vec<(usize, Sheet<'_, T>)> {
        let pages = self.slot_at.chunks(1 << self.shift).zip(&mut self.pages);
        let mut pages: Vec<_> = pages.map(Some).collect();
        let mut sheets = Vec::with_capacity(pages.len());
        for (list, &Cursor { mut page, mut len }) in cursors.iter().enumerate() {
            while let Some((slots, found)) = pages.get_mut(page as usize).and_then(Option::take) {
                sheets.push((list, Sheet { page, items: &mut found.items[..len as usize], slots }));
                (page, len) = (found.below, 1 << self.shift);
            }
        }
        sheets
    }

    /// Moves the items that were picked on sheets, in their order. `glance` reads part of an item.
    pub fn send(
        &mut self,
        picked: &[(u32, u16)],
        glance: impl Fn(&T) -> usize,
        mut destination: impl FnMut(&mut T) -> usize,
    ) {
        for picked in picked.chunks(FETCHED_TOGETHER) {
            // They have left this processor's cache. In a loop this short, the waits for them overlap.
            for &(page, offset) in picked {
                let place = self.join(page, offset.into());
                black_box((glance(&self[place]), self.slot(place)));
            }
            for picked in picked.chunk_by(|(page, _), (next, _)| page == next) {
                self.moves.iter_mut().zip(picked).for_each(|(it, &(_, offset))| it.offset = offset);
                self.send_off(picked[0].0, picked.len(), &mut destination);
            }
        }
    }
}
