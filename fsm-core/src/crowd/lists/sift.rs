//! Going through a list page by page, and sending off the items that belong elsewhere.

use super::{Lists, NO_PAGE, Page};

/// The items that a list had at some moment: the first `len` of a page, and all those below it.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub(super) page: u32,
    pub(super) len: u32,
}

impl Cursor {
    pub const END: Self = Self { page: NO_PAGE, len: 0 };
}

/// What a cursor has of one page.
pub struct Sheet<'l, T> {
    pub(super) page: u32,
    pub(super) items: &'l mut [T],
    pub(super) slots: &'l [u32],
}

impl<T> Sheet<'_, T> {
    /// Shows `may_leave` each item with its slot, from the last down, and tells `picked` the page
    /// and the offset of those that it picks.
    #[inline(always)]
    pub fn pick(
        &mut self,
        may_leave: &mut impl FnMut(&mut T, &u32) -> bool,
        mut picked: impl FnMut(u32, u16),
    ) {
        // Iterators would take most of the time of an unoptimised build.
        let mut offset = self.items.len();
        let slots = &self.slots[..offset];
        while offset > 0 {
            offset -= 1;
            if may_leave(&mut self.items[offset], &slots[offset]) {
                picked(self.page, offset as u16);
            }
        }
    }
}

impl<T> Lists<T> {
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
            let mut count = 0;
            let mut sheet = Sheet { page, items: &mut items[..len as usize], slots };
            sheet.pick(&mut may_leave, |_, offset| {
                self.moves[count].offset = offset;
                count += 1;
            });
            if count > 0 {
                self.send_off(page, count, &mut destination);
            }
            (page, len) = (below, 1 << self.shift);
        }
    }
}
