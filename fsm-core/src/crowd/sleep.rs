//! Falling asleep and waking.
//!
//! A sleeper's timers are postponed by the reading of the crowd's clock. They are then deadlines on
//! that clock, which need no counting down and take no room of their own.

use super::wheel::{DORMANT, LONGEST_SLEEP};
use super::{Crowd, Id, Member, Place, Stale};
use crate::time::Wait;
use core::time::Duration;

impl<M: Member, B> Crowd<M, B> {
    pub(super) fn is_asleep(&self, place: Place) -> bool {
        self.members.list(place) >= M::LEAVES
    }

    /// Puts a member that has just had its update where it waits for the next one that it needs.
    #[inline]
    pub(super) fn put_away(&mut self, place: Place, dt: Duration) {
        let machine = &mut self.members[place].0;
        let list = match machine.next_deadline() {
            _ if !machine.only_waits() => machine.leaf(),
            None => M::LEAVES + DORMANT,
            // One that is likely to be due in the next update would gain nothing by sleeping.
            Some(wait) if wait <= dt || outlasts_clock(machine) => machine.leaf(),
            Some(wait) => {
                let now = self.wheel.now();
                machine.postpone(now);
                M::LEAVES + self.wheel.enrol(now + wait)
            }
        };
        self.members.relocate(place, list);
    }

    /// Wakes a member if it sleeps, and tells where it is then.
    pub(super) fn wake(&mut self, id: Id) -> Result<Place, Stale> {
        let place = self.place(id)?;
        if !self.is_asleep(place) {
            return Ok(place);
        }
        let machine = &mut self.members[place].0;
        machine.elapse(Wait::new(self.wheel.now()));
        let leaf = machine.leaf();
        Ok(self.members.relocate(place, leaf))
    }

    /// Lets `dt` pass for the sleepers, but wakes as they were before it those that it makes due.
    pub(super) fn wake_due(&mut self, dt: Duration) {
        let start = Wait::new(self.wheel.now());
        let (end, lists) = self.wheel.turn(dt);
        for list in lists {
            let mut cursor = self.members.cursor(M::LEAVES + list);
            while let Some(place) = self.members.find(&mut cursor, |_| true) {
                let machine = &mut self.members[place].0;
                let list = match machine.next_deadline() {
                    Some(deadline) if deadline > end => M::LEAVES + self.wheel.enrol(deadline),
                    _ => {
                        machine.elapse(start);
                        machine.leaf()
                    }
                };
                self.members.relocate(place, list);
            }
        }
    }
}

#[inline]
fn outlasts_clock(machine: &impl Member) -> bool {
    let mut outlasts = false;
    machine.deadlines(|it| outlasts |= it != Wait::NEVER && it > Wait::new(LONGEST_SLEEP));
    outlasts
}
