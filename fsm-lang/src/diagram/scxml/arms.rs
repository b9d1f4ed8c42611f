//! Arms as transitions.

use super::document::{Document, assign};
use super::settling::settles;
use crate::diagram::outcome::{ArmOutcome, outcomes};
use crate::model::{Arm, ArmId, StateId, Target, Term, Time, Trigger};
use crate::user_code::source_text;

/// The `event` of a transition, and all that decides whether its arm is taken.
struct Selector {
    event: String,
    conditions: Vec<String>,
}

impl Document<'_> {
    pub fn transitions(&mut self, state: StateId) {
        let machine = self.machine;
        for &id in &machine[state].arms {
            let arm = &machine[id];
            self.warn_of(arm);
            for selector in self.selectors(id) {
                outcomes(arm).iter().for_each(|outcome| self.outcome(id, &selector, outcome));
                // A timer that its guard turns down still settles, and `every` goes on.
                if arm.time().is_some() && !selector.conditions.is_empty() {
                    let content = self.begin_settling(&[]) + &self.repeat(id);
                    if !content.is_empty() {
                        self.transition(&selector.event, &[], "", &content);
                    }
                }
            }
        }
    }

    /// What must hold besides the trigger.
    pub fn own_conditions(&mut self, arm: &Arm) -> Vec<String> {
        let machine = self.machine;
        let own = Some(arm.state).filter(|&state| machine.is_final(state));
        let states = own.into_iter().chain(arm.finals.iter().copied());
        let mut conditions: Vec<_> = states.map(|state| self.is_in(state)).collect();
        let term = |it: &Term<StateId>| {
            format!("{}{}", if it.is_active { "" } else { "!" }, self.is_in(it.state))
        };
        let all = |terms: &Vec<_>| terms.iter().map(term).collect::<Vec<_>>().join(" &amp;&amp; ");
        match arm.in_state.as_deref() {
            Some([terms]) => conditions.extend(terms.iter().map(term)),
            Some(any) => conditions
                .push(format!("({})", any.iter().map(all).collect::<Vec<_>>().join(" || "))),
            None => {}
        }
        if conditions.iter().any(|it| !it.starts_with("In(")) {
            // Only ECMAScript has operators.
            self.tables.insert("guards");
        }
        conditions.extend(arm.ended_in.iter().map(|&state| format!("!{}", self.is_in(state))));
        if let Target::Push(route) = &arm.target
            && machine.may_be_passed_over(arm)
        {
            conditions.push(format!("!{}", self.is_in(route.entry.state)));
        }
        let guard = arm.guard.as_ref().map(source_text).filter(|guard| guard != "true");
        conditions.extend(guard.map(|guard| self.lookup("guards", &guard)));
        conditions
    }

    pub fn arm_timer(&mut self, arm: ArmId) -> String {
        let delay = match self.machine[arm].time() {
            Some(Time::Literal { nanos, .. }) => {
                let millis = format!("{}.{:06}", nanos / 1_000_000, nanos % 1_000_000);
                format!(r#"delay="{}ms""#, millis.trim_end_matches('0').trim_end_matches('.'))
            }
            time => {
                let text = time.map(|time| self.machine.time_text(time)).unwrap_or_default();
                format!(r#"delayexpr="{} || '0s'""#, self.lookup("times", &text))
            }
        };
        // An `every` is sent from several places, and an `id` can be written only once.
        let id = match self.machine[arm].trigger {
            Trigger::Every(_) => format!(r#"idlocation="{}""#, self.send_id(arm)),
            _ => format!(r#"id="timer-{}""#, arm.0),
        };
        format!(r#"<send {id} event="timer-{}" {delay}/>"#, arm.0)
    }

    pub fn send_id(&mut self, arm: ArmId) -> String {
        self.lookup("sent", &format!("timer-{}", arm.0))
    }

    fn repeat(&mut self, arm: ArmId) -> String {
        let repeats = matches!(self.machine[arm].trigger, Trigger::Every(_));
        if repeats { self.arm_timer(arm) } else { String::new() }
    }

    fn warn_of(&mut self, arm: &Arm) {
        let is_match = matches!(arm.target, Target::Match { .. });
        let branches = arm.target.branches();
        let has = |test: fn(&&Target) -> bool| branches.iter().any(test);
        let routes = arm.target.routes();
        let differences = [
            (
                arm.defers(),
                "SCXML has no `defer`. This drops the event, where the machine keeps it.",
            ),
            (
                has(|it| matches!(it, Target::Push(_))),
                "SCXML cannot pause. This `push` leaves states, with their timers and `exit` raises, and can repeat a paused interrupt.",
            ),
            (
                has(|it| matches!(it, Target::Pop { .. })),
                "SCXML cannot resume. This `pop` enters states, so their timers start again and `enter` raises.",
            ),
            (
                matches!(arm.time(), Some(Time::Field(..))),
                "This timer is set on entry. The machine's code can change it later.",
            ),
            (
                matches!(arm.trigger, Trigger::TaskDone(_)),
                "The task is Rust. Send this event when it ends.",
            ),
            (
                is_match && branches.iter().any(|it| self.arrived(arm, it).is_some()),
                "If the target is active already, the machine passes over later arms that lead inside.",
            ),
            (
                routes.iter().flat_map(|route| &route.places).any(|place| self.is_inexact(place)),
                "The first time, the machine follows the `else` or `initial` of this parallel's history.",
            ),
        ];
        for (_, how) in differences.iter().filter(|(applies, _)| *applies) {
            self.differs(how);
        }
    }

    fn selectors(&mut self, id: ArmId) -> Vec<Selector> {
        let machine = self.machine;
        let arm = &machine[id];
        let mut events = Vec::new();
        match &arm.trigger {
            Trigger::When | Trigger::Completed => {
                return vec![Selector { event: String::new(), conditions: self.turn(id) }];
            }
            Trigger::On(patterns) if patterns.iter().any(|pattern| pattern.can_refuse()) => {
                for pattern in patterns {
                    let text = pattern.can_refuse().then(|| machine.pattern_text(pattern));
                    events.push((machine.event_name(pattern.event), text));
                }
            }
            // `*` would match the timers too.
            Trigger::On(_) | Trigger::AnyEvent => {
                let names = machine.events_of(arm).into_iter().map(|it| machine.event_name(it));
                let names: Vec<_> = names.collect();
                events.extend((!names.is_empty()).then(|| (names.join(" "), None)));
            }
            Trigger::After(_) | Trigger::Every(_) => events.push((format!("timer-{}", id.0), None)),
            Trigger::TaskDone(pattern) => {
                let text = pattern.as_ref().map(|_| machine.trigger_text(arm));
                events.push((format!("done.invoke.{}", machine.name_of(arm.state)), text));
            }
        }
        let selector = |(event, pattern): (String, Option<String>)| {
            let mut conditions = Vec::from_iter(pattern.map(|it| self.lookup("guards", &it)));
            conditions.extend(self.own_conditions(arm));
            Selector { event, conditions }
        };
        events.into_iter().map(selector).collect()
    }

    fn outcome(&mut self, id: ArmId, selector: &Selector, outcome: &ArmOutcome) {
        let machine = self.machine;
        let arm = &machine[id];
        let mut conditions = selector.conditions.clone();
        if !outcome.is_last {
            conditions.extend(outcome.cases.iter().map(|case| self.lookup("guards", case)));
        }
        let domain = machine.widest_domain(outcome.target);
        let mut content = self.raises(&outcome.raises);
        let raises_on_exit =
            |domain| machine.subtree(domain).any(|it| !machine.exit_raises(it).is_empty());
        if !content.is_empty() && domain.is_some_and(raises_on_exit) {
            self.holds_exit_raises = true;
            self.tables.insert("raised");
        }
        if settles(arm) {
            if let Some(there) =
                self.arrived(arm, outcome.target).filter(|_| !outcome.cases.is_empty())
            {
                let marks = self.mark(id, false)
                    + &if content.is_empty() { String::new() } else { self.mark(id, true) };
                self.transition("", &[&conditions[..], &there].concat(), "", &(marks + &content));
            }
            content += &self.mark(id, domain.is_some());
        } else {
            content += &self.begin_settling(&machine.events_of(arm));
        }
        let stays = domain.is_none_or(|domain| domain == arm.state);
        if stays {
            content += &self.repeat(id);
        }
        content += &self.effect(outcome.target);
        // Arms that were moved out of a final state must not leave the state that holds them.
        let kind = if stays || machine.is_final(arm.state) { r#" type="internal""# } else { "" };
        for (condition, target) in self.ends(arm, outcome.target) {
            let target = target.map(|ids| format!(r#" target="{ids}"{kind}"#)).unwrap_or_default();
            let conditions = [&conditions, condition.as_slice()].concat();
            self.transition(&selector.event, &conditions, &target, &content);
        }
    }

    fn effect(&mut self, target: &Target) -> String {
        match target {
            Target::Push(route) if self.pausable[route.entry.state.0].len() > 1 => {
                let paused = self.lookup("paused", &self.machine.name_of(route.entry.state));
                assign(&paused, &self.lookup("left", &self.machine.name_of(route.domain)))
            }
            Target::Defer => r#"<log label="deferred"/>"#.to_owned(),
            _ => String::new(),
        }
    }

    /// Where one branch can lead, each with the condition that chooses it.
    fn ends(&mut self, arm: &Arm, target: &Target) -> Vec<(Option<String>, Option<String>)> {
        let machine = self.machine;
        match target {
            Target::Go(route) | Target::Push(route) => vec![(None, Some(self.route(arm, route)))],
            Target::Move { to, otherwise } => {
                let routes = to.routes();
                let names = routes.iter().flat_map(|route| &route.places);
                let names: Vec<_> = names.map(|place| machine.name_of(place.state)).collect();
                let mut ways = Vec::from_iter(
                    otherwise.iter().map(|it| (format!("move {} fails", names.join(" or ")), it)),
                );
                ways.extend(names.iter().map(|name| format!("move ends in {name}")).zip(routes));
                let count = ways.len();
                let end = |(position, (question, route)): (usize, (String, _))| {
                    let condition =
                        (position + 1 < count).then(|| self.lookup("guards", &question));
                    (condition, Some(self.route(arm, route)))
                };
                ways.into_iter().enumerate().map(end).collect()
            }
            // SCXML has no `pop`: this returns to the state that `push` noted.
            Target::Pop { interrupt } => {
                let pausable = self.pausable[interrupt.0].clone();
                let end = |&state: &StateId| {
                    let condition = (pausable.len() > 1).then(|| {
                        let paused = self.lookup("paused", &machine.name_of(*interrupt));
                        format!("{paused} == {}", self.quoted(state))
                    });
                    (condition, Some(self.resumed(state)))
                };
                pausable.iter().map(end).collect()
            }
            Target::Stay | Target::Defer | Target::Match { .. } => vec![(None, None)],
        }
    }
}
