//! One update of a whole crowd.

use super::ids::Ids;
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
    pub fn try_leaf(&mut self, leaf: usize, update: impl FnMut(&mut M, &mut B) -> Result<bool, E>) {
        let Crowd { ids, members, wheel, waiting, .. } = &mut *self.crowd;
        let Some(&cursor) = waiting.get(leaf) else { return };
        let may_leave = noting_failures(update, ids, &mut self.failures);
        members.sift(cursor, may_leave, put_away(wheel, self.dt));
    }

    #[inline]
    pub fn end(self) -> Result<(), Failures<E>> {
        Failures::check(self.failures)
    }
}

impl<M: Member, B> Update<'_, M, B, Infallible> {
    #[inline]
    pub fn leaf(&mut self, leaf: usize, update: impl FnMut(&mut M, &mut B) -> bool) {
        self.try_leaf(leaf, infallible(update));
    }
}

// These closures and the generated ones are always inlined. Otherwise the compiler's way of
// splitting the crate decides whether each member costs a call, and an unoptimised build makes three.

#[inline]
pub(super) fn infallible<M, B>(
    mut update: impl FnMut(&mut M, &mut B) -> bool,
) -> impl FnMut(&mut M, &mut B) -> Result<bool, Infallible> {
    #[inline(always)]
    move |machine, body| Ok(update(machine, body))
}

/// One that fails has not settled, or has a timer that is still due: it stays awake.
#[inline]
pub(super) fn noting_failures<M, B, E>(
    mut update: impl FnMut(&mut M, &mut B) -> Result<bool, E>,
    ids: &Ids,
    failures: &mut Vec<(Id, E)>,
) -> impl FnMut(&mut (M, B), &u32) -> bool {
    #[inline(always)]
    move |(machine, body), slot| match update(machine, body) {
        Ok(may_leave) => may_leave,
        Err(error) => {
            failures.push((ids.id(*slot), error));
            false
        }
    }
}
