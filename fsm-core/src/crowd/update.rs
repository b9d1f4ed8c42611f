//! One update of a whole crowd.

use super::sleep::put_away;
use super::{Crowd, Failures, Id, Member};
use alloc::vec::Vec;
use core::{convert::Infallible, time::Duration};

/// An update under way. Generated code gives it a function for each leaf in turn.
pub struct Update<'c, M, B, E> {
    pub(super) crowd: &'c mut Crowd<M, B>,
    pub(super) dt: Duration,
    pub(super) failures: Vec<(Id, E)>,
}

impl<'c, M: Member, B, E> Update<'c, M, B, E> {
    #[inline]
    pub fn begin(crowd: &'c mut Crowd<M, B>, dt: Duration) -> Self {
        crowd.wake_due(dt);
        for (leaf, waiting) in crowd.waiting.iter_mut().enumerate() {
            *waiting = crowd.members.cursor(leaf);
        }
        Self { crowd, dt, failures: Vec::new() }
    }

    /// Updates the members that were in a leaf's list at the beginning. `update` tells whether one
    /// may now belong elsewhere.
    #[inline]
    pub fn try_leaf(
        &mut self,
        leaf: usize,
        mut update: impl FnMut(&mut M, &mut B) -> Result<bool, E>,
    ) {
        let Crowd { ids, members, wheel, waiting, .. } = &mut *self.crowd;
        let Some(&cursor) = waiting.get(leaf) else { return };
        let may_leave = |(machine, body): &mut (M, B), slot: &u32| {
            // One that fails has not settled, or has a timer that is still due: it stays awake.
            update(machine, body).unwrap_or_else(|error| {
                self.failures.push((ids.id(*slot), error));
                false
            })
        };
        members.sift(cursor, may_leave, put_away(wheel, self.dt));
    }

    #[inline]
    pub fn end(self) -> Result<(), Failures<E>> {
        Failures::check(self.failures)
    }
}

impl<M: Member, B> Update<'_, M, B, Infallible> {
    #[inline]
    pub fn leaf(&mut self, leaf: usize, mut update: impl FnMut(&mut M, &mut B) -> bool) {
        self.try_leaf(leaf, |machine, body| Ok(update(machine, body)));
    }
}
