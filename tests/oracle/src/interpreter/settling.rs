//! `when` and `done` arms, raised events and deferred events.

use super::{Interpreter, events::Selection, reports::Trial};
use crate::chart::{Arm, Event, Manner, Place, StateId, Target, Trigger};
use crate::world::{Fault, World};

/// The transitions that choices and unguarded `done` arms may make in one settling.
const BUDGET: usize = 1_000;
/// Far more than a call of these small charts takes, unless it never ends.
const MAX_STEPS: usize = 5_000;

/// What has fired in one settling.
#[derive(Default)]
struct Fired<'c> {
    /// The states whose turn a transition has ended.
    moved: Vec<StateId>,
    /// The labels of the arms that stayed.
    stayed: Vec<&'c str>,
    spent: usize,
}

impl<'c> Interpreter<'c> {
    /// What `handle` does. False if the event is refused.
    pub(super) fn handle(&mut self, event: Event, w: &mut World) -> Result<bool, Fault> {
        self.arrival = Some(event);
        while self.replay(Some(event.kind), w)? {
            self.settle(w)?;
        }
        self.arrival = None;
        let is_accepted = self.offer(event, self.chart.defer_capacity, w)?;
        if is_accepted {
            self.settle(w)?;
        } else {
            self.report_event("Refused", event, w);
        }
        Ok(is_accepted)
    }

    pub(super) fn settle(&mut self, w: &mut World) -> Result<(), Fault> {
        for _ in 0..MAX_STEPS {
            self.settle_once(w)?;
            if !self.replay(None, w)? {
                return Ok(());
            }
        }
        panic!("deferred events are replayed for ever");
    }

    fn settle_once(&mut self, w: &mut World) -> Result<(), Fault> {
        let mut fired = Fired::default();
        'search: for _ in 0..MAX_STEPS {
            for state in self.running() {
                if self.fire_condition(state, &mut fired, w)? {
                    continue 'search;
                }
            }
            let Some(event) = self.raised.pop_front() else { return Ok(()) };
            if !self.offer(event, usize::MAX, w)? {
                self.report_event("Dropped", event, w);
            }
        }
        panic!("a settling never ends");
    }

    /// Handles the oldest deferred event, of this kind or of any, that is taken now.
    fn replay(&mut self, kind: Option<usize>, w: &mut World) -> Result<bool, Fault> {
        for position in 0..self.deferred.len() {
            if kind.is_some_and(|kind| kind != self.deferred[position].kind) {
                continue;
            }
            let event = self.deferred.remove(position);
            if let Selection::Taken(arms) = self.select(event, w)? {
                self.take(&arms, event, w)?;
                return Ok(true);
            }
            self.deferred.insert(position, event);
        }
        Ok(false)
    }

    fn fire_condition(
        &mut self,
        state: StateId,
        fired: &mut Fired<'c>,
        w: &mut World,
    ) -> Result<bool, Fault> {
        // Set once an arm has found the group where it wants it.
        let mut is_held = false;
        for arm in self.chart[state].arms.iter().filter(|arm| arm.trigger.is_condition()) {
            let trial = Trial { arm, event: None };
            let is_done_arm = arm.trigger == Trigger::Done;
            let repeats = self.is_tried_on_every_visit(arm);
            let has_turn =
                if repeats { fired.spent < BUDGET } else { !fired.moved.contains(&state) };
            if !has_turn
                || fired.stayed.contains(&arm.label.as_str())
                || is_done_arm && !self.is_done(state)
                || is_held && arm.branches.iter().any(|target| self.leads_inside(arm, target))
            {
                continue;
            }
            if matches!(&arm.branches[..], [target] if self.is_reached(arm, target)) {
                is_held |= self.guard_holds(trial, w)?;
                continue;
            }
            if !self.holds(trial, w)? {
                continue;
            }
            let (target, has_raised) = self.run_arm(trial, w)?;
            let is_reached = self.is_reached(arm, target);
            if is_reached {
                self.report_arm("Taken", trial, w);
            }
            if is_reached && !has_raised {
                self.follow_fields();
                is_held = true;
                continue;
            }
            let step = if is_reached { None } else { self.prepare(trial, target, w)? };
            if is_reached || step.is_some() {
                fired.moved.push(state);
                fired.spent += usize::from(repeats);
            } else {
                fired.stayed.push(&arm.label);
            }
            self.perform(Vec::from_iter(step), &trial.cause(), w)?;
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the arm is one of a choice, or a `done` beside one that always makes a transition.
    fn is_tried_on_every_visit(&self, arm: &Arm) -> bool {
        let state = &self.chart[arm.source];
        let always_moves = |other: &Arm| {
            other.trigger == arm.trigger
                && other.guard.is_none()
                && other.only_in.is_empty()
                && !other.branches.iter().any(|target| matches!(target, Target::Stay))
        };
        (arm.trigger == Trigger::Done || state.children.is_empty())
            && state.arms.iter().any(always_moves)
    }

    fn leads_inside(&self, arm: &Arm, target: &Target) -> bool {
        let is_inside = |place: &Place| self.chart.encloses(arm.source, place.state);
        aim(target).is_some_and(|places| places.iter().all(is_inside))
    }

    /// Whether the target is inside the arm's group, and active.
    fn is_reached(&self, arm: &Arm, target: &Target) -> bool {
        let mut active = aim(target).into_iter().flatten().map(|place| self.is_active(place.state));
        let is_move = matches!(target, Target::Go(Manner::Move | Manner::MoveOrAbort, _));
        self.leads_inside(arm, target)
            && if is_move { active.any(|it| it) } else { active.all(|it| it) }
    }
}

/// Where the target leads if nothing fails.
fn aim(target: &Target) -> Option<&[Place]> {
    match target {
        Target::Go(manner, places) => Some(manner.split(places).map_or(places, |(cases, _)| cases)),
        Target::Stay | Target::Pop => None,
    }
}
