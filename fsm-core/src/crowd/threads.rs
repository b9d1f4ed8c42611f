//! An update on rayon's threads. They run the members' code page by page, and the members then
//! move in the order in which one thread would have moved them.

use super::lists::Sheet;
use super::sleep::put_away;
use super::update::Update;
use super::{Crowd, Member};
use alloc::vec::Vec;
use core::convert::Infallible;
use rayon::prelude::*;

/// To wake the threads takes as long as to update this many simple members.
const FEWEST_SHARED: usize = 16_384;

/// One page of an update. Generated code offers it a function for each leaf, as it does to an
/// [`Update`].
pub struct Batch<'l, M, B, E> {
    sheet: Sheet<'l, (M, B)>,
    leaving: Vec<u16>,
    failures: Vec<(u32, E)>,
}

impl<M, B, E> Batch<'_, M, B, E> {
    #[inline]
    pub fn try_leaf(
        &mut self,
        leaf: usize,
        mut update: impl FnMut(&mut M, &mut B) -> Result<bool, E>,
    ) {
        if leaf != self.sheet.list {
            return;
        }
        for (offset, (machine, body)) in self.sheet.items.iter_mut().enumerate().rev() {
            match update(machine, body) {
                Ok(false) => {}
                Ok(true) => self.leaving.push(offset as u16),
                Err(error) => self.failures.push((self.sheet.slots[offset], error)),
            }
        }
    }
}

impl<M, B> Batch<'_, M, B, Infallible> {
    #[inline]
    pub fn leaf(&mut self, leaf: usize, mut update: impl FnMut(&mut M, &mut B) -> bool) {
        self.try_leaf(leaf, |machine, body| Ok(update(machine, body)));
    }
}

impl<M: Member, B, E> Update<'_, M, B, E> {
    pub fn on_threads(&mut self, update: impl Fn(&mut Batch<M, B, E>) + Sync)
    where
        M: Send,
        B: Send,
        E: Send,
    {
        let Crowd { ids, members, wheel, waiting, .. } = &mut *self.crowd;
        let run = |sheet| {
            let mut batch = Batch { sheet, leaving: Vec::new(), failures: Vec::new() };
            update(&mut batch);
            (batch.sheet.page, batch.leaving, batch.failures)
        };
        let outcomes: Vec<_> = members.sheets(waiting).into_par_iter().map(run).collect();
        let mut destination = put_away(wheel, self.dt);
        for (page, leaving, failures) in outcomes {
            self.failures.extend(failures.into_iter().map(|(slot, error)| (ids.id(slot), error)));
            members.send(page, &leaving, &mut destination);
        }
    }
}

#[doc(hidden)]
impl<M: Member, B> Crowd<M, B> {
    #[inline]
    pub fn has_work_for_threads(&self) -> bool {
        let awake = || (0..M::AWAKE_LISTS).map(|list| self.members.len_of(list)).sum::<usize>();
        self.len() >= FEWEST_SHARED && awake() >= FEWEST_SHARED && rayon::current_num_threads() > 1
    }
}
