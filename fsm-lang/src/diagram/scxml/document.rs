//! The document while it is written, and its smallest parts.

use crate::diagram::Lines;
use crate::diagram::outcome::outcomes;
use crate::model::{Machine, Raise, StateId};
use std::collections::{BTreeMap, BTreeSet};

pub const AND: &str = " &amp;&amp; ";

pub struct Document<'m> {
    pub machine: &'m Machine,
    pub lines: Lines,
    /// For each state, the children that only the document has, by their ids.
    pub added: Vec<BTreeMap<String, Added>>,
    /// The groups that have junctions.
    pub with_junctions: BTreeSet<StateId>,
    /// The states that note when they are entered, for a history that is a junction.
    pub remembered: BTreeSet<StateId>,
    /// For each interrupt, the siblings that it can pause.
    pub pausable: Vec<Vec<StateId>>,
    /// The states that note when they are left, because `pop` has several to choose from.
    pub noted: BTreeSet<StateId>,
    /// The events that anything raises.
    pub raised: BTreeSet<usize>,
    /// For each state, whether a settling can come to it after one of its arms has fired.
    pub is_revisited: Vec<Option<bool>>,
    /// Whether what `exit` raises must wait for what an arm raises.
    pub holds_exit_raises: bool,
    /// The data model's tables that are in use.
    pub tables: BTreeSet<&'static str>,
}

pub enum Added {
    History {
        deep: bool,
        first: String,
    },
    /// A state that is left at once, by the first way whose conditions hold.
    Junction(Vec<(Vec<String>, String)>),
}

impl<'m> Document<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let pausable = machine.pausable_siblings();
        let hooks = machine
            .state_ids()
            .flat_map(|state| machine.enter_raises(state).iter().chain(machine.exit_raises(state)));
        let raises =
            machine.arms.iter().flat_map(outcomes).flat_map(|it| it.raises).chain(hooks.cloned());
        Self {
            machine,
            lines: Lines::default(),
            added: machine.state_ids().map(|_| BTreeMap::new()).collect(),
            with_junctions: BTreeSet::new(),
            remembered: BTreeSet::new(),
            noted: pausable.iter().filter(|states| states.len() > 1).flatten().copied().collect(),
            pausable,
            raised: raises.map(|raise| raise.event.0).collect(),
            is_revisited: vec![None; machine.states.len()],
            holds_exit_raises: false,
            tables: BTreeSet::new(),
        }
    }

    /// Says that SCXML differs from the machine in what follows.
    pub fn differs(&mut self, how: &str) {
        self.lines.add(&format!("<!-- {how} -->"));
    }

    pub fn transition(&mut self, event: &str, conditions: &[String], target: &str, content: &str) {
        // Only ECMAScript has more conditions than one `In`.
        if conditions.len() > 1 || conditions.iter().any(|it| !is_one_in(it)) {
            self.tables.insert("guards");
        }
        let event = if event.is_empty() { String::new() } else { format!(r#" event="{event}""#) };
        let condition = match conditions {
            [] => String::new(),
            _ => format!(r#" cond="{}""#, conditions.join(AND)),
        };
        let end =
            if content.is_empty() { "/>".to_owned() } else { format!(">{content}</transition>") };
        self.lines.add(&format!("<transition{event}{condition}{target}{end}"));
    }

    pub fn raises(&self, raises: &[Raise]) -> String {
        let name = |raise: &Raise| self.machine.event_name(raise.event);
        raises.iter().map(|raise| format!(r#"<raise event="{}"/>"#, name(raise))).collect()
    }

    pub fn is_in(&self, state: StateId) -> String {
        format!("In('{}')", self.machine.name_of(state))
    }

    /// An entry of one of the data model's tables, ready to be put in an attribute.
    pub fn lookup(&mut self, table: &'static str, key: &str) -> String {
        self.tables.insert(table);
        let mut entry = format!("{table}['");
        for letter in key.chars() {
            match letter {
                '\\' | '\'' => entry.extend(['\\', letter]),
                '&' => entry += "&amp;",
                '<' => entry += "&lt;",
                '>' => entry += "&gt;",
                '"' => entry += "&quot;",
                // XML has no place for these, and a line end cannot be in an ECMAScript string.
                '\0'..' ' | '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}' => {
                    entry += &format!("\\u{:04x}", u32::from(letter));
                }
                _ => entry.push(letter),
            }
        }
        entry + "']"
    }
}

pub fn assign(location: &str, value: &str) -> String {
    format!(r#"<assign location="{location}" expr="{value}"/>"#)
}

/// The condition that not all of these hold.
pub fn not_all(conditions: &[String]) -> String {
    match conditions {
        [] => "false".to_owned(),
        [only] => only.strip_prefix('!').map_or_else(|| format!("!{only}"), str::to_owned),
        _ => format!("!({})", conditions.join(AND)),
    }
}

fn is_one_in(condition: &str) -> bool {
    condition.starts_with("In(") && !condition.contains(' ')
}
