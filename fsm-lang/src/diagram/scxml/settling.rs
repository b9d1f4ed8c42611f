//! `when` and `done` arms. They are transitions with no event, which SCXML tries from the inside
//! out, in all regions at once, and for as long as they hold. Conditions restore the machine's rules.

use super::document::{AND, Added, Document, assign, not_all};
use crate::model::{Arm, ArmId, EventId, Route, StateId, Target, Trigger};

/// How many arms of other regions one arm gives way to, since each is spelt out in its condition.
const MAX_RIVALS: usize = 32;

pub fn settles(arm: &Arm) -> bool {
    matches!(arm.trigger, Trigger::When | Trigger::Completed)
}

impl Document<'_> {
    /// The conditions under which this is the arm that fires next.
    pub fn turn(&mut self, id: ArmId) -> Vec<String> {
        let machine = self.machine;
        let state = machine[id].state;
        if machine.is_choice(&machine[id]) && self.revisits(state) {
            self.differs("The machine stops a loop of choices after 1,000 firings. SCXML goes on.");
        }
        let mut conditions = self.would_fire(id);
        let earlier = (0..state.0).map(StateId);
        let earlier = earlier.filter(|&other| machine.can_be_active_together(other, state));
        let arms = earlier.flat_map(|other| machine[other].arms.iter().copied());
        let (outer, mut beside): (Vec<_>, Vec<_>) = arms
            .filter(|&arm| settles(&machine[arm]))
            .partition(|&arm| machine.contains(machine[arm].state, state));
        if beside.len() > MAX_RIVALS {
            self.differs(
                "This fires together with other regions' arms. In the machine it follows them.",
            );
            beside.clear();
        }
        for rival in outer.into_iter().chain(beside) {
            let mut fires = self.would_fire(rival);
            if !machine.contains(machine[rival].state, state) {
                fires.insert(0, self.is_in(machine[rival].state));
            }
            conditions.push(not_all(&fires));
        }
        // A transition has not ended while it is in a junction.
        for &group in &self.with_junctions {
            let is_beside = machine.is_parallel(machine.common_ancestor(group, state))
                || machine.encloses(state, group)
                    && machine.region_of(group) != machine.region_of(state);
            for (id, child) in self.added[group.0].iter().filter(|_| is_beside) {
                if matches!(child, Added::Junction(_)) {
                    conditions.push(format!("!In('{id}')"));
                }
            }
        }
        conditions
    }

    /// Notes that the arm has fired, if it could otherwise fire again in the same settling.
    pub fn mark(&mut self, id: ArmId, moves: bool) -> String {
        let flag =
            if moves { self.state_flag(self.machine[id].state) } else { Some(self.arm_flag(id)) };
        flag.map(|flag| assign(&flag, "true")).unwrap_or_default()
    }

    /// Lets each arm fire again, unless the event was raised. `events` is empty for a timer.
    pub fn begin_settling(&self, events: &[EventId]) -> String {
        let forget = assign("fired", "{}");
        if !self.tables.contains("fired") {
            String::new()
        } else if events.iter().any(|event| self.raised.contains(&event.0)) {
            format!(r#"<if cond="_event.type != 'internal'">{forget}</if>"#)
        } else {
            forget
        }
    }

    /// For a group's `when` that leads inside it, the conditions that it is there already.
    pub fn arrived(&self, arm: &Arm, target: &Target) -> Option<Vec<String>> {
        let (Trigger::When, Target::Go(route)) = (&arm.trigger, target) else { return None };
        let places = route.places.iter().map(|place| self.is_in(place.state));
        self.machine.leads_inside(arm.state, target).then(|| places.collect())
    }

    /// The conditions under which the arm fires, if no other state's goes first.
    fn would_fire(&mut self, id: ArmId) -> Vec<String> {
        let machine = self.machine;
        let arm = &machine[id];
        let mut conditions = self.holds(arm);
        conditions.extend(self.arrived(arm, &arm.target).map(|there| not_all(&there)));
        if machine.may_lead_inside(arm) {
            for &earlier in machine[arm.state].arms.iter().take_while(|&&other| other != id) {
                let earlier = &machine[earlier];
                if let Some(there) = self.arrived(earlier, &earlier.target) {
                    conditions.push(not_all(&[self.holds(earlier), there].concat()));
                }
            }
        }
        let is_match = matches!(arm.target, Target::Match { .. });
        let stays = |branch: &&Target| {
            matches!(branch, Target::Stay) || is_match && self.arrived(arm, branch).is_some()
        };
        if arm.target.branches().iter().any(stays) {
            conditions.push(format!("!{}", self.arm_flag(id)));
        }
        if !machine.is_choice(arm) {
            conditions.extend(self.state_flag(arm.state).map(|flag| format!("!{flag}")));
        }
        conditions
    }

    fn holds(&mut self, arm: &Arm) -> Vec<String> {
        let is_done = matches!(arm.trigger, Trigger::Completed).then(|| self.is_done(arm.state));
        is_done.into_iter().chain(self.own_conditions(arm)).collect()
    }

    /// SCXML's `done.state` is an event, which comes once and waits behind those that were raised.
    fn is_done(&self, state: StateId) -> String {
        let machine = self.machine;
        let children = machine[state].children.iter().copied();
        let (parts, joint): (Vec<_>, _) = if machine.is_final(state) {
            return self.is_in(state);
        } else if machine.is_parallel(state) {
            (children.map(|region| self.is_done(region)).collect(), AND)
        } else {
            (children.filter(|&it| machine.is_final(it)).map(|it| self.is_in(it)).collect(), " || ")
        };
        match parts.as_slice() {
            [] => "false".to_owned(),
            [only] => only.clone(),
            _ => format!("({})", parts.join(joint)),
        }
    }

    fn arm_flag(&mut self, arm: ArmId) -> String {
        self.lookup("fired", &format!("arm-{}", arm.0))
    }

    fn state_flag(&mut self, state: StateId) -> Option<String> {
        let machine = self.machine;
        let mut arms = machine[state].arms.iter().map(|&arm| &machine[arm]);
        let is_needed =
            self.revisits(state) && arms.any(|arm| settles(arm) && !machine.is_choice(arm));
        is_needed.then(|| self.lookup("fired", &machine.name_of(state)))
    }

    fn revisits(&mut self, state: StateId) -> bool {
        let is_revisited = self.is_revisited[state.0].unwrap_or_else(|| self.may_revisit(state));
        *self.is_revisited[state.0].insert(is_revisited)
    }

    /// Whether the state may be active in a settling after one of its arms has made a transition.
    fn may_revisit(&self, state: StateId) -> bool {
        let machine = self.machine;
        let own = machine[state].arms.iter().map(|&arm| &machine[arm]).filter(|arm| settles(arm));
        let moves = own.clone().any(|arm| machine.widest_domain(&arm.target).is_some());
        let enters = |route: &&Route| {
            machine.contains(route.entry.state, state)
                && route.places.iter().any(|it| machine.can_be_active_together(it.state, state))
        };
        let leads_here = |arm: &Arm| {
            arm.target.routes().iter().any(enters)
                || arm.target.branches().iter().any(|it| matches!(it, Target::Pop { .. }))
        };
        let is_raised = |event: &EventId| self.raised.contains(&event.0);
        let follows = |arm: &&Arm| settles(arm) || machine.events_of(arm).iter().any(is_raised);
        moves
            && (own.flat_map(|arm| arm.target.routes()).any(|route| route.domain == state)
                || machine.arms.iter().filter(follows).any(leads_here))
    }
}
