//! The machine as pictures, and as a table in its documentation.

mod dot;
mod mermaid;
mod outcome;
mod scxml;
mod sketch;
mod table;

use crate::model::Machine;
use sketch::{Node, Sketch};

/// What goes before a Mermaid text for merman. With HTML labels, it reads even an escaped `<` or
/// `*` as markup.
pub const MERMAN_SETTINGS: &str = "---\nconfig: { htmlLabels: false, layout: shoal }\n---\n";

pub fn mermaid(machine: &Machine) -> String {
    mermaid::write(&Sketch::new(machine))
}

/// What the Mermaid text calls each state.
pub fn mermaid_ids(machine: &Machine) -> Vec<String> {
    let sketch = Sketch::new(machine);
    machine.state_ids().map(|state| mermaid::id(&sketch, Node::State(state))).collect()
}

pub fn dot(machine: &Machine) -> String {
    dot::write(&Sketch::new(machine))
}

pub fn scxml(machine: &Machine) -> String {
    scxml::write(machine)
}

/// The arms, as Markdown for the end of the dispatcher's documentation.
pub fn table(machine: &Machine) -> String {
    table::write(machine)
}

/// How many states and arrows a picture of the machine has.
pub fn size(machine: &Machine) -> usize {
    machine.states.len() + Sketch::new(machine).arrows.len()
}

/// Text whose lines are indented by their depth.
#[derive(Default)]
struct Lines {
    text: String,
    depth: usize,
}

impl Lines {
    fn add(&mut self, line: &str) {
        self.text += &"    ".repeat(self.depth);
        self.text += line;
        self.text.push('\n');
    }

    fn open(&mut self, line: &str) {
        self.add(line);
        self.depth += 1;
    }

    fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.add(line);
    }
}
