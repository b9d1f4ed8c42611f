//! An SCXML document that an interpreter can run.
//!
//! No interpreter can evaluate Rust, so each guard and computed time is looked up by its text in a
//! table that the host fills. SCXML has no `pop`; it becomes a return to the deep history of the
//! state that `push` noted. Every id and event that is added here has a `-`, which no name has.

mod targets;

use super::Lines;
use super::outcome::{Outcome, outcomes};
use crate::model::{Arm, ArmId, Machine, Place, Raise, StateId, Target, Time, Trigger};
use crate::user_code::source_text;
use std::collections::BTreeMap;
use targets::{initial, place_id, place_ids, resumed, without_history};

struct Document<'m> {
    machine: &'m Machine,
    lines: Lines,
    /// For each state, the kinds of history that are in use, by their ids.
    histories: Vec<BTreeMap<String, Place>>,
    /// For each interrupt, the siblings that it can pause.
    pausable: Vec<Vec<StateId>>,
    /// The states that note when they are left, because `pop` has several to choose from.
    is_noted: Vec<bool>,
    /// The data model's tables that are in use.
    tables: Vec<&'static str>,
}

pub fn write(machine: &Machine) -> String {
    let mut document = Document {
        machine,
        lines: Lines { text: String::new(), depth: 1 },
        histories: vec![BTreeMap::new(); machine.states.len()],
        pausable: machine.pausable_siblings(),
        is_noted: vec![false; machine.states.len()],
        tables: Vec::new(),
    };
    document.find_histories();
    document.body();

    let mut lines = Lines::default();
    lines.add(r#"<?xml version="1.0" encoding="UTF-8"?>"#);
    let datamodel = if document.tables.is_empty() { "" } else { r#" datamodel="ecmascript""# };
    lines.open(&format!(
        r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="{}" initial="{}"{datamodel}>"#,
        machine.name_of(StateId::ROOT),
        initial(machine, StateId::ROOT)
    ));
    if !document.tables.is_empty() {
        lines.open("<datamodel>");
        document
            .tables
            .iter()
            .for_each(|table| lines.add(&format!(r#"<data id="{table}" expr="{{}}"/>"#)));
        lines.close("</datamodel>");
    }
    lines.text += &document.lines.text;
    lines.close("</scxml>");
    lines.text
}

impl Document<'_> {
    fn find_histories(&mut self) {
        let machine = self.machine;
        let routes = machine.arms.iter().flat_map(|arm| arm.target.routes());
        let initials = machine.states.iter().flat_map(|state| &state.initial);
        let mut places: Vec<_> =
            routes.flat_map(|route| &route.places).chain(initials).cloned().collect();
        for pausable in &self.pausable {
            places.extend(pausable.iter().flat_map(|&state| resumed(machine, state)));
            pausable.iter().for_each(|state| self.is_noted[state.0] |= pausable.len() > 1);
        }
        for place in places.into_iter().filter(|place| place.history.is_some()) {
            let id = place_id(machine, &place);
            self.histories[place.state.0].insert(id, place);
        }
    }

    /// `<scxml>` cannot have transitions, so the machine's own arms get a state around all others.
    fn body(&mut self) {
        let machine = self.machine;
        let root = &machine[StateId::ROOT];
        let (ends, others): (Vec<_>, Vec<_>) =
            root.children.iter().partition(|&&child| machine.ends_machine(child));
        let acts = !root.arms.is_empty()
            || root.hooks.enter.as_ref().is_some_and(|hook| !hook.raises.is_empty());
        if acts && !others.is_empty() {
            self.lines.open(&format!(r#"<state id="{}-body">"#, machine.name_of(StateId::ROOT)));
            self.behaviour(StateId::ROOT);
            others.into_iter().for_each(|child| self.state(child));
            self.lines.close("</state>");
            ends.into_iter().for_each(|child| self.state(child));
        } else {
            root.children.iter().for_each(|&child| self.state(child));
        }
    }

    fn state(&mut self, state: StateId) {
        let machine = self.machine;
        let name = machine.name_of(state);
        let is_final = machine.is_final(state);
        // A region cannot itself be `<final>`.
        let is_wrapped = is_final && machine.is_region(state);
        if is_wrapped {
            self.lines.open(&format!(r#"<state id="{name}-region">"#));
            self.transitions(state);
        }
        let tag = if is_final {
            "final"
        } else if machine.is_parallel(state) {
            "parallel"
        } else {
            "state"
        };
        let initial = if machine.is_group(state) {
            format!(r#" initial="{}""#, initial(machine, state))
        } else {
            String::new()
        };
        self.lines.open(&format!(r#"<{tag} id="{name}"{initial}>"#));
        for (id, place) in std::mem::take(&mut self.histories[state.0]) {
            let kind =
                if place.history.is_some_and(|history| history.deep) { "deep" } else { "shallow" };
            let first = without_history(machine, &place);
            self.lines.add(&format!(
                r#"<history id="{id}" type="{kind}"><transition target="{first}"/></history>"#
            ));
        }
        self.behaviour(state);
        machine[state].children.iter().for_each(|&child| self.state(child));
        self.lines.close(&format!("</{tag}>"));
        if is_wrapped {
            self.lines.close("</state>");
        }
    }

    fn behaviour(&mut self, state: StateId) {
        let machine = self.machine;
        let timers =
            || machine[state].arms.iter().copied().filter(|&arm| machine[arm].time().is_some());
        let mut on_entry: String = timers().map(|arm| self.arm_timer(arm)).collect();
        on_entry += &self.raises(machine.enter_raises(state));
        let mut on_exit: String =
            timers().map(|arm| format!(r#"<cancel sendid="timer-{}"/>"#, arm.0)).collect();
        on_exit += &self.raises(machine.exit_raises(state));
        if let Some(parent) = machine[state].parent.filter(|_| self.is_noted[state.0]) {
            let left = self.lookup("left", &machine.name_of(parent));
            on_exit +=
                &format!(r#"<assign location="{left}" expr="'{}'"/>"#, machine.name_of(state));
        }
        for (tag, content) in [("onentry", on_entry), ("onexit", on_exit)] {
            if !content.is_empty() {
                self.lines.add(&format!("<{tag}>{content}</{tag}>"));
            }
        }
        // `<final>` cannot have transitions, so its group has them for it.
        if machine.is_group(state) {
            let finals = machine[state].children.iter().filter(|&&child| machine.is_final(child));
            finals.for_each(|&child| self.transitions(child));
        }
        if !machine.is_final(state) {
            self.transitions(state);
        }
    }

    fn transitions(&mut self, state: StateId) {
        let machine = self.machine;
        for &id in &machine[state].arms {
            let arm = &machine[id];
            let mut conditions = Vec::new();
            let own = Some(state).filter(|_| machine.is_final(state));
            conditions.extend(
                own.into_iter()
                    .chain(arm.in_state)
                    .chain(arm.finals.iter().copied())
                    .map(|state| format!("In('{}')", machine.name_of(state))),
            );
            conditions
                .extend(arm.ended_in.iter().map(|&it| format!("!In('{}')", machine.name_of(it))));
            if let Target::Push(route) = &arm.target
                && machine.may_be_passed_over(arm)
            {
                self.uses("guards");
                conditions.push(format!("!In('{}')", machine.name_of(route.entry.state)));
            }
            let guard = arm.guard.as_ref().map(source_text).filter(|guard| guard != "true");
            conditions.extend(guard.map(|guard| self.lookup("guards", &guard)));
            let repeat = if matches!(arm.trigger, Trigger::Every(_)) {
                self.arm_timer(id)
            } else {
                String::new()
            };
            for (event, pattern) in self.events(id) {
                let conditions = [pattern.as_slice(), &conditions].concat();
                for outcome in outcomes(arm) {
                    self.outcome(arm, &event, conditions.clone(), &outcome, &repeat);
                }
                if !repeat.is_empty() && !conditions.is_empty() {
                    self.transition(&event, &[], "", &repeat);
                }
            }
        }
    }

    /// The `event` attributes of the arm's transitions, each with the condition on its payload.
    fn events(&mut self, id: ArmId) -> Vec<(String, Option<String>)> {
        let machine = self.machine;
        let arm = &machine[id];
        let attribute = |events: &str| format!(r#" event="{events}""#);
        let name = machine.name_of(arm.state);
        match &arm.trigger {
            Trigger::On(patterns) if patterns.iter().any(|pattern| pattern.can_refuse()) => {
                (patterns.iter())
                    .map(|pattern| {
                        let condition = pattern
                            .can_refuse()
                            .then(|| self.lookup("guards", &machine.pattern_text(pattern)));
                        (attribute(&machine.event_name(pattern.event)), condition)
                    })
                    .collect()
            }
            // `*` would match the timers too.
            Trigger::On(_) | Trigger::AnyEvent => {
                let names: Vec<_> = machine
                    .events_of(arm)
                    .into_iter()
                    .map(|event| machine.event_name(event))
                    .collect();
                Vec::from_iter((!names.is_empty()).then(|| (attribute(&names.join(" ")), None)))
            }
            Trigger::When => vec![(String::new(), None)],
            Trigger::After(_) | Trigger::Every(_) => {
                vec![(attribute(&format!("timer-{}", id.0)), None)]
            }
            Trigger::Completed => vec![(attribute(&format!("done.state.{name}")), None)],
            Trigger::TaskDone(pattern) => {
                let condition =
                    pattern.as_ref().map(|_| self.lookup("guards", &machine.trigger_text(arm)));
                vec![(attribute(&format!("done.invoke.{name}")), condition)]
            }
        }
    }

    fn outcome(
        &mut self,
        arm: &Arm,
        event: &str,
        mut conditions: Vec<String>,
        outcome: &Outcome,
        repeat: &str,
    ) {
        let machine = self.machine;
        if !outcome.is_last {
            conditions.extend(outcome.cases.iter().map(|case| self.lookup("guards", case)));
        }
        let mut content = self.raises(&arm.raises);
        let stays = machine.widest_domain(outcome.target).is_none_or(|domain| domain == arm.state);
        content += if stays { repeat } else { "" };
        let mut targets = Vec::new();
        match outcome.target {
            Target::Go(route) => targets.push((None, place_ids(machine, &route.places))),
            Target::Push(route) => {
                if self.pausable[route.entry.state.0].len() > 1 {
                    let paused = self.lookup("paused", &machine.name_of(route.entry.state));
                    let left = self.lookup("left", &machine.name_of(route.domain));
                    content += &format!(r#"<assign location="{paused}" expr="{left}"/>"#);
                }
                targets.push((None, place_ids(machine, &route.places)));
            }
            Target::Move { to, otherwise } => {
                let ends: Vec<_> =
                    to.routes().iter().map(|it| place_ids(machine, &it.places)).collect();
                let fails = self.lookup("guards", &format!("move {} fails", ends.join(" or ")));
                targets.extend(
                    otherwise
                        .iter()
                        .map(|it| (Some(fails.clone()), place_ids(machine, &it.places))),
                );
                for (position, end) in (1..).zip(&ends) {
                    let is_asked = position < ends.len();
                    let chosen =
                        is_asked.then(|| self.lookup("guards", &format!("move ends in {end}")));
                    targets.push((chosen, end.clone()));
                }
            }
            Target::Pop { interrupt } => {
                let pausable = self.pausable[interrupt.0].clone();
                for &state in &pausable {
                    let paused = (pausable.len() > 1)
                        .then(|| self.lookup("paused", &machine.name_of(*interrupt)));
                    let condition =
                        paused.map(|paused| format!("{paused} == '{}'", machine.name_of(state)));
                    targets.push((condition, place_ids(machine, &resumed(machine, state))));
                }
            }
            Target::Defer => {
                content += r#"<log label="deferred"/>"#;
                targets.push((None, String::new()));
            }
            Target::Stay | Target::Match { .. } => targets.push((None, String::new())),
        }
        // Arms that were moved out of a final state must not leave the state that holds them.
        let is_internal = stays || machine.is_final(arm.state);
        for (condition, target) in targets {
            let kind = if is_internal { r#" type="internal""# } else { "" };
            let target =
                if target.is_empty() { target } else { format!(r#" target="{target}"{kind}"#) };
            self.transition(
                event,
                &[&conditions, condition.as_slice()].concat(),
                &target,
                &content,
            );
        }
    }

    fn transition(&mut self, event: &str, conditions: &[String], target: &str, content: &str) {
        // Only ECMAScript can join conditions.
        if conditions.len() > 1 {
            self.uses("guards");
        }
        let condition = match conditions {
            [] if !event.is_empty() || !target.is_empty() => String::new(),
            [] => format!(r#" cond="{}""#, self.lookup("guards", "true")),
            _ => format!(r#" cond="{}""#, conditions.join(" &amp;&amp; ")),
        };
        let end =
            if content.is_empty() { "/>".to_owned() } else { format!(">{content}</transition>") };
        self.lines.add(&format!("<transition{event}{condition}{target}{end}"));
    }

    fn arm_timer(&mut self, arm: ArmId) -> String {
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
        format!(r#"<send id="timer-{0}" event="timer-{0}" {delay}/>"#, arm.0)
    }

    fn raises(&self, raises: &[Raise]) -> String {
        raises
            .iter()
            .map(|raise| format!(r#"<raise event="{}"/>"#, self.machine.event_name(raise.event)))
            .collect()
    }

    /// An entry of one of the data model's tables, ready to be put in an attribute.
    fn lookup(&mut self, table: &'static str, key: &str) -> String {
        self.uses(table);
        let key = key.replace('\\', "\\\\").replace('\'', "\\'");
        let key = key
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('"', "&quot;");
        format!("{table}['{key}']")
    }

    fn uses(&mut self, table: &'static str) {
        if !self.tables.contains(&table) {
            self.tables.push(table);
        }
    }
}
