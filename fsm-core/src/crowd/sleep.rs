//! Falling asleep and waking.
//!
//! A sleeper's timers are postponed by the reading of the crowd's clock. They are then deadlines on
//! that clock, which need no counting down and take no room of their own.

use super::wheel::{DORMANT, LONGEST_SLEEP, Wheel, is_near, nanos};
use super::{Crowd, Id, Member, Place, Stale};
use crate::time::Wait;
use core::time::Duration;

impl<M: Member, B> Crowd<M, B> {
    pub(super) fn is_asleep(&self, place: Place) -> bool {
        self.members.list(place) >= M::AWAKE_LISTS
    }

    /// The time by which the running timers of a member are too long.
    pub(super) fn lag(&self, slot: u32) -> Duration {
        let list = self.members.list(self.members.place(slot));
        let is_postponed = (M::AWAKE_LISTS..M::AWAKE_LISTS + DORMANT).contains(&list);
        if is_postponed && self.lent != Some(slot) { self.wheel.now() } else { Duration::ZERO }
    }

    /// Puts a member's timers right where it lies. To wake it would change the order of updates.
    pub(super) fn lend(&mut self, slot: u32) -> &M {
        self.end_loan();
        let (place, lag) = (self.members.place(slot), self.lag(slot));
        let machine = &mut self.members[place].0;
        if !lag.is_zero() {
            machine.elapse(Wait::new(lag));
            self.lent = Some(slot);
        }
        machine
    }

    #[inline]
    fn end_loan(&mut self) {
        if let Some(slot) = self.lent.take() {
            let place = self.members.place(slot);
            self.members[place].0.postpone(self.wheel.now());
        }
    }

    /// Wakes a member if it sleeps, and tells where it is then.
    pub(super) fn wake(&mut self, id: Id) -> Result<Place, Stale> {
        let place = self.place(id)?;
        self.end_loan();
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
        self.end_loan();
        let start = Wait::new(self.wheel.now());
        let (end, lists) = self.wheel.turn(dt);
        let near = lists.clone().filter(|&list| is_near(list)).map(|list| M::AWAKE_LISTS + list);
        // Most of those that are due share one list, which wakes as a whole so that few must move.
        if let Some(longest) = near.max_by_key(|&list| self.members.len_of(list))
            && self.members.hand_over(longest, M::WOKEN)
        {
            // To wake a few members one update early costs less than to pick them out.
            let soon = end.saturating_add(Wait::new(dt).nanos());
            let sleeps_on = |(machine, _): &mut (M, B), _: &u32| {
                let sleeps_on = machine.soonest().nanos() > soon;
                if !sleeps_on {
                    machine.elapse(start);
                }
                sleeps_on
            };
            let destination = |(machine, _): &mut (M, B)| {
                M::AWAKE_LISTS + self.wheel.enrol(machine.soonest().nanos())
            };
            self.members.sift(self.members.cursor(M::WOKEN), sleeps_on, destination);
        }
        for list in lists {
            let destination = |(machine, _): &mut (M, B)| {
                let deadline = machine.soonest();
                if deadline.nanos() > end {
                    return M::AWAKE_LISTS + self.wheel.enrol(deadline.nanos());
                }
                machine.elapse(start);
                machine.leaf()
            };
            self.members.sift(self.members.cursor(M::AWAKE_LISTS + list), |_, _| true, destination);
        }
    }
}

/// Tells the list in which a member that has just had an update of `dt` waits for the next that it
/// needs, and makes it ready for that.
#[inline]
pub fn put_away<M: Member, B>(wheel: &mut Wheel, dt: Duration) -> impl FnMut(&mut (M, B)) -> usize {
    let (now, dt) = (wheel.now(), Wait::new(dt));
    // Inlined, it costs more to set up for each page than it saves on a page with few that leave.
    #[inline(never)]
    move |(machine, _)| match machine.soonest() {
        _ if !machine.only_waits() => machine.leaf(),
        Wait::NEVER => M::AWAKE_LISTS + DORMANT,
        // One that is likely to be due in the next update would gain nothing by sleeping.
        wait if wait <= dt || outlasts_clock(machine) => machine.leaf(),
        wait => {
            machine.postpone(now);
            M::AWAKE_LISTS + wheel.enrol(nanos(now) + wait.nanos())
        }
    }
}

#[inline]
pub fn outlasts_clock(machine: &impl Member) -> bool {
    let mut outlasts = false;
    machine.deadlines(|it| outlasts |= it != Wait::NEVER && it > Wait::new(LONGEST_SLEEP));
    outlasts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crowd::update::Update;
    use crate::time::Timer;
    use core::cell::Cell;

    const FRAME: Duration = Duration::from_millis(10);

    /// Waits on one timer, and counts how often the crowd reads that.
    struct Waiter<'a>(Timer, &'a Cell<u32>);

    impl Member for Waiter<'_> {
        type State = ();
        const LEAVES: usize = 1;

        fn state(&self) {}

        fn is(&self, (): ()) -> bool {
            true
        }

        fn leaf(&self) -> usize {
            0
        }

        fn only_waits(&self) -> bool {
            true
        }

        fn deadlines(&self, mut visit: impl FnMut(Wait)) {
            self.1.update(|reads| reads + 1);
            visit(self.0.deadline());
        }

        fn postpone(&mut self, delay: Duration) {
            self.0.postpone(Wait::new(delay));
        }

        fn elapse(&mut self, passed: Wait) {
            self.0.elapse(passed);
        }
    }

    #[test]
    fn a_sleeper_is_left_alone_while_others_come_due() {
        let (mut crowd, reads) = (Crowd::empty(), Cell::new(0));
        for frames in 1..=1_000 {
            crowd.insert(Waiter(Timer::new(FRAME * frames), &reads), 0);
        }
        for _ in 0..1_000 {
            let mut update = Update::begin(&mut crowd, FRAME);
            for list in 0..Waiter::AWAKE_LISTS {
                update.leaf(list, |Waiter(timer, _), updates| {
                    *updates += 1;
                    timer.elapse(Wait::new(FRAME));
                    if timer.deadline() == Wait::new(Duration::ZERO) {
                        *timer = Timer::OFF;
                    }
                    true
                });
            }
        }
        // One update puts it to sleep, and one fires its timer.
        assert!(
            crowd
                .iter()
                .all(|(id, (), &updates)| { updates <= 2 && crowd.next_deadline(id) == Ok(None) })
        );
        assert!(reads.get() < 10 * 1_000, "{} reads", reads.get());
    }
}
