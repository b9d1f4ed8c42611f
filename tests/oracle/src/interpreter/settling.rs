//! `when` and `done` arms, raised events and deferred events.

use super::{Interpreter, events::Selection};
use crate::chart::{Arm, Manner, Place, StateId, Target, Trigger};
use crate::world::{Fault, World};

/// Far more than a call of these small charts handles, unless it never ends.
const MAX_EVENTS: usize = 5_000;

impl Interpreter<'_> {
    pub(super) fn settle(&mut self, w: &mut World) -> Result<(), Fault> {
        for _ in 0..MAX_EVENTS {
            self.settle_once(w)?;
            if !self.replay(w)? {
                return Ok(());
            }
        }
        panic!("deferred events are replayed for ever");
    }

    fn settle_once(&mut self, w: &mut World) -> Result<(), Fault> {
        let mut have_fired = Vec::new();
        'search: for _ in 0..MAX_EVENTS {
            for state in self.running() {
                if !have_fired.contains(&state) && self.fire_condition(state, w)? {
                    have_fired.push(state);
                    continue 'search;
                }
            }
            let Some(event) = self.raised.pop_front() else { return Ok(()) };
            self.offer(event, w)?;
        }
        panic!("a settling never ends");
    }

    /// Handles the oldest deferred event that is taken now, if there is one.
    fn replay(&mut self, w: &mut World) -> Result<bool, Fault> {
        for position in 0..self.deferred.len() {
            let event = self.deferred.remove(position);
            if let Selection::Taken(arms) = self.select(event, w)? {
                self.take(&arms, event, w)?;
                return Ok(true);
            }
            self.deferred.insert(position, event);
        }
        Ok(false)
    }

    fn fire_condition(&mut self, state: StateId, w: &mut World) -> Result<bool, Fault> {
        // Set once an arm has found the group where it wants it.
        let mut is_held = false;
        for arm in self.chart[state].arms.iter().filter(|arm| arm.trigger.is_condition()) {
            let is_done_arm = arm.trigger == Trigger::Done;
            if is_done_arm && !self.is_done(state)
                || is_held && arm.branches.iter().any(|target| self.leads_inside(arm, target))
            {
                continue;
            }
            if matches!(&arm.branches[..], [target] if self.is_reached(arm, target)) {
                is_held |= self.guard_holds(arm, None, w)?;
                continue;
            }
            if !self.holds(arm, None, w)? {
                continue;
            }
            let target = self.run_arm(arm, None, w)?;
            if self.is_reached(arm, target) {
                // A `match` that has raised counts as fired, or it could raise for ever.
                if !arm.raises.is_empty() {
                    return Ok(true);
                }
                is_held = true;
                continue;
            }
            let steps = Vec::from_iter(self.prepare(arm, target, w)?);
            self.perform(steps, if is_done_arm { "done" } else { "when" }, w)?;
            return Ok(true);
        }
        Ok(false)
    }

    fn leads_inside(&self, arm: &Arm, target: &Target) -> bool {
        let is_inside = |place: &Place| self.chart.encloses(arm.source, place.state);
        aim(target).is_some_and(|places| places.iter().all(is_inside))
    }

    /// Whether the target is inside the arm's group, and active.
    fn is_reached(&self, arm: &Arm, target: &Target) -> bool {
        let mut places = aim(target).into_iter().flatten();
        self.leads_inside(arm, target) && places.all(|place| self.is_active(place.state))
    }
}

/// Where the target leads if nothing fails.
fn aim(target: &Target) -> Option<&[Place]> {
    match target {
        Target::Go(Manner::Move, places) => Some(&places[..1]),
        Target::Go(_, places) => Some(places),
        Target::Stay | Target::Pop => None,
    }
}
