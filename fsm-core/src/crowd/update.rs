//! One update of a whole crowd.

use super::{Crowd, Failures, Id, Member};
use alloc::vec::Vec;
use core::{convert::Infallible, time::Duration};

/// An update under way. Generated code gives it a function for each leaf in turn.
pub struct Update<'c, M, B, E> {
    crowd: &'c mut Crowd<M, B>,
    dt: Duration,
    failures: Vec<(Id, E)>,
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

    /// Updates the members that were in a leaf's list at the beginning.
    #[inline]
    pub fn try_leaf(
        &mut self,
        leaf: usize,
        mut update: impl FnMut(&mut M, &mut B) -> Result<(), E>,
    ) {
        let crowd = &mut *self.crowd;
        let Some(&(mut cursor)) = crowd.waiting.get(leaf) else { return };
        let mut failure = None;
        while let Some(place) =
            crowd.members.find(&mut cursor, |(machine, body)| match update(machine, body) {
                Ok(()) => machine.leaf() != leaf || machine.only_waits(),
                Err(error) => {
                    failure = Some(error);
                    true
                }
            })
        {
            if let Some(error) = failure.take() {
                // It has not settled, or a timer is still due, so it stays awake.
                self.failures.push((crowd.ids.id(crowd.members.slot(place)), error));
                crowd.members.relocate(place, crowd.members[place].0.leaf());
            } else {
                crowd.put_away(place, self.dt);
            }
        }
    }

    #[inline]
    pub fn end(self) -> Result<(), Failures<E>> {
        Failures::check(self.failures)
    }
}

impl<M: Member, B> Update<'_, M, B, Infallible> {
    #[inline]
    pub fn leaf(&mut self, leaf: usize, mut update: impl FnMut(&mut M, &mut B)) {
        self.try_leaf(leaf, |machine, body| {
            update(machine, body);
            Ok(())
        });
    }
}
