//! A Mermaid state diagram.

use super::Lines;
use super::sketch::{Node, Sketch};
use crate::model::StateId;

/// Mermaid reads these, in any case, as its own.
const RESERVED: &[&str] = &[
    "accdescr",
    "acctitle",
    "as",
    "classdef",
    "statediagram",
    "class",
    "click",
    "default",
    "direction",
    "hide",
    "href",
    "note",
    "root",
    "scale",
    "state",
    "style",
];

pub fn write(sketch: &Sketch) -> String {
    let mut lines = Lines::default();
    lines.open("stateDiagram-v2");
    write_inside(sketch, StateId::ROOT, &mut lines);
    // A state belongs to the last box that mentions it, so arrows are written outside them all.
    for arrow in &sketch.arrows {
        let labels: Vec<_> = arrow.labels.iter().map(|label| escaped(label)).collect();
        lines.add(&format!(
            "{} --> {} : {}",
            id(sketch, arrow.from),
            id(sketch, arrow.to),
            labels.join("<br>")
        ));
    }
    let helpers: Vec<_> =
        sketch.helpers.iter().flatten().map(|&helper| id(sketch, helper)).collect();
    if !helpers.is_empty() {
        lines.add("classDef helper stroke-dasharray: 4 3");
        lines.add(&format!("class {} helper", helpers.join(",")));
    }
    lines.text
}

fn write_inside(sketch: &Sketch, state: StateId, lines: &mut Lines) {
    let machine = sketch.machine;
    let is_group = machine.is_group(state);
    for &first in sketch.initial[state.0].iter().filter(|_| is_group) {
        lines.add(&format!("[*] --> {}", id(sketch, first)));
    }
    for (position, &child) in machine[state].children.iter().enumerate() {
        if position > 0 && !is_group {
            lines.add("--");
        }
        write_node(sketch, Node::State(child), lines);
        if sketch.is_final(child) {
            lines.add(&format!("{} --> [*]", id(sketch, Node::State(child))));
        }
    }
    sketch.helpers[state.0].iter().for_each(|&helper| write_node(sketch, helper, lines));
}

fn write_node(sketch: &Sketch, node: Node, lines: &mut Lines) {
    let (id, title) = (id(sketch, node), sketch.title(node));
    let declaration = format!("state \"{}\" as {id}", escaped(&title));
    if let Node::State(state) = node
        && !sketch.machine[state].children.is_empty()
    {
        lines.open(&if id == title {
            format!("state {id} {{")
        } else {
            format!("{declaration} {{")
        });
        write_inside(sketch, state, lines);
        return lines.close("}");
    }
    lines.add(if id == title && sketch.notes(node).is_empty() { &id } else { &declaration });
    sketch.notes(node).iter().for_each(|note| lines.add(&format!("{id} : {}", escaped(note))));
}

/// A state's name where Mermaid can take it. The other ids have a `_`, which those never do.
fn id(sketch: &Sketch, node: Node) -> String {
    let id = sketch.id(node, "_");
    let Node::State(state) = node else { return id };
    let lower = id.to_lowercase();
    // "direction" is read as a keyword even at the end of a word.
    let is_reserved = RESERVED.contains(&lower.as_str()) || lower.ends_with("direction");
    if is_reserved || !id.chars().all(|letter| letter.is_ascii_alphanumeric()) {
        format!("s_{}", state.0)
    } else {
        id
    }
}

/// Labels pass through Mermaid's grammar, then Markdown, then HTML.
fn escaped(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut escaped = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        let (before, after) = (&letters[..position], letters.get(position + 1).copied());
        let is_plain = match letter {
            ' ' => {
                !before.last().is_some_and(|last| matches!(last, 'n' | 'N'))
                    || !escaped.to_lowercase().ends_with("direction")
            }
            '_' => {
                before.last().is_some_and(|last| last.is_alphanumeric())
                    && after.is_some_and(char::is_alphanumeric)
            }
            '[' => after != Some('['),
            ']' => after != Some('('),
            '-' => !before.is_empty() && after != Some('-'),
            _ => letter.is_alphanumeric() || "(),.!?=+/'|^@".contains(letter),
        };
        match is_plain {
            true => escaped.push(letter),
            false => escaped += &format!("#{};", u32::from(letter)),
        }
    }
    escaped
}
