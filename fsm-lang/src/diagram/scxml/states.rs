//! The states, and what happens as they are entered and left.

use super::document::{Added, Document, assign};
use crate::model::{ArmId, StateId, Trigger};

/// Raises what the states that were left have put off. An entry follows every exit.
const RAISE_HELD: &str = concat!(
    r##"<foreach array="raised" item="held"><send eventexpr="held" target="#_internal"/></foreach>"##,
    r#"<assign location="raised" expr="[]"/>"#
);

impl Document<'_> {
    /// `<scxml>` cannot have transitions, so the machine's own arms get a state around all others.
    pub fn body(&mut self) {
        let machine = self.machine;
        let root = &machine[StateId::ROOT];
        let (ends, others): (Vec<_>, Vec<_>) =
            root.children.iter().partition(|&&child| machine.ends_machine(child));
        let settles = self.tables.contains("fired");
        let acts = !root.arms.is_empty() || !machine.enter_raises(StateId::ROOT).is_empty();
        if (acts || settles) && !others.is_empty() {
            self.lines.open(&format!(r#"<state id="{}-body">"#, machine.name_of(StateId::ROOT)));
            self.behaviour(StateId::ROOT);
            if settles {
                let content = self.begin_settling(&[]);
                self.transition("settle-again", &[], "", &content);
            }
            others.into_iter().for_each(|child| self.state(child));
            self.added(StateId::ROOT);
            self.lines.close("</state>");
            ends.into_iter().for_each(|child| self.state(child));
        } else {
            root.children.iter().for_each(|&child| self.state(child));
            self.added(StateId::ROOT);
        }
    }

    fn state(&mut self, state: StateId) {
        let machine = self.machine;
        let name = machine.name_of(state);
        // A region cannot itself be `<final>`.
        let is_wrapped = machine.is_final(state) && machine.is_region(state);
        if is_wrapped {
            self.lines.open(&format!(r#"<state id="{name}-region">"#));
            self.transitions(state);
        }
        let (tag, initial) = if machine.is_final(state) {
            ("final", String::new())
        } else if machine.is_parallel(state) {
            ("parallel", String::new())
        } else if machine.is_group(state) {
            ("state", format!(r#" initial="{}""#, self.initial(state)))
        } else {
            ("state", String::new())
        };
        self.warn_of_parallel(state);
        self.lines.open(&format!(r#"<{tag} id="{name}"{initial}>"#));
        self.behaviour(state);
        machine[state].children.iter().for_each(|&child| self.state(child));
        self.added(state);
        self.lines.close(&format!("</{tag}>"));
        if is_wrapped {
            self.lines.close("</state>");
        }
    }

    fn added(&mut self, state: StateId) {
        let added = std::mem::take(&mut self.added[state.0]);
        for (id, child) in &added {
            match child {
                Added::History { deep, first } => {
                    let kind = if *deep { "deep" } else { "shallow" };
                    self.lines.add(&format!(
                        r#"<history id="{id}" type="{kind}"><transition target="{first}"/></history>"#
                    ));
                }
                Added::Junction(ways) => {
                    self.lines.open(&format!(r#"<state id="{id}">"#));
                    for (conditions, target) in ways {
                        self.transition("", conditions, &format!(r#" target="{target}""#), "");
                    }
                    self.lines.close("</state>");
                }
            }
        }
        self.added[state.0] = added;
    }

    fn behaviour(&mut self, state: StateId) {
        let machine = self.machine;
        for (tag, content) in [("onentry", self.on_entry(state)), ("onexit", self.on_exit(state))] {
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

    fn on_entry(&mut self, state: StateId) -> String {
        let machine = self.machine;
        let mut content = String::new();
        if self.holds_exit_raises && !machine.is_region(state) {
            content += RAISE_HELD;
        }
        if self.remembered.contains(&state) {
            content += &assign(
                &self.lookup("last", &machine.name_of(machine.parent(state))),
                &self.quoted(state),
            );
        }
        for arm in self.timers(state) {
            content += &self.arm_timer(arm);
        }
        content + &self.raises(machine.enter_raises(state))
    }

    fn on_exit(&mut self, state: StateId) -> String {
        let machine = self.machine;
        let mut content = String::new();
        for arm in self.timers(state) {
            content += &match machine[arm].trigger {
                Trigger::Every(_) => format!(r#"<cancel sendidexpr="{}"/>"#, self.send_id(arm)),
                _ => format!(r#"<cancel sendid="timer-{}"/>"#, arm.0),
            };
        }
        if self.holds_exit_raises {
            for raise in machine.exit_raises(state) {
                let name = machine.event_name(raise.event);
                content += &assign("raised", &format!("raised.concat('{name}')"));
            }
        } else {
            content += &self.raises(machine.exit_raises(state));
        }
        if self.noted.contains(&state) {
            content += &assign(
                &self.lookup("left", &machine.name_of(machine.parent(state))),
                &self.quoted(state),
            );
        }
        content
    }

    fn timers(&self, state: StateId) -> Vec<ArmId> {
        let arms = self.machine[state].arms.iter().copied();
        arms.filter(|&arm| self.machine[arm].time().is_some()).collect()
    }
}
