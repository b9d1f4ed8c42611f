//! A Mermaid state diagram.

use super::Lines;
use super::sketch::{Node, Sketch};
use crate::model::{Machine, StateId};
use std::slice;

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
        lines.add(&format!(
            "{} --> {} : {}",
            id(sketch, arrow.from),
            id(sketch, arrow.to),
            label(&arrow.labels)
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
    let (is_group, has_dividers) = (machine.is_group(state), has_dividers(machine, state));
    for &first in sketch.initial[state.0].iter().filter(|_| is_group) {
        lines.add(&format!("[*] --> {}", id(sketch, first)));
    }
    for (position, &child) in machine[state].children.iter().enumerate() {
        if position > 0 && has_dividers {
            lines.add("--");
        }
        write_node(sketch, Node::State(child), lines);
        if sketch.machine.is_final(child) {
            lines.add(&format!("{} --> [*]", id(sketch, Node::State(child))));
        }
    }
    sketch.helpers[state.0].iter().for_each(|&helper| write_node(sketch, helper, lines));
}

fn write_node(sketch: &Sketch, node: Node, lines: &mut Lines) {
    let (id, mut title) = (id(sketch, node), sketch.title(node));
    if let Node::State(state) = node
        && sketch.machine.is_parallel(state)
        && !has_dividers(sketch.machine, state)
    {
        title += " (parallel)";
    }
    let declaration = format!("state \"{}\" as {id}", label(slice::from_ref(&title)));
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
    sketch
        .notes(node)
        .iter()
        .for_each(|note| lines.add(&format!("{id} : {}", label(slice::from_ref(note)))));
}

/// Mermaid 11 often fails to lay out a box within a region, if the regions are divided by `--`.
fn has_dividers(machine: &Machine, state: StateId) -> bool {
    let mut in_regions =
        machine.regions(state).iter().flat_map(|&region| &machine[region].children);
    machine.is_parallel(state)
        && machine.region_of(state) == StateId::ROOT
        && in_regions.all(|&inner| machine[inner].children.is_empty())
}

/// A state's name where Mermaid can take it. The other ids have a `_`, which those never do.
pub fn id(sketch: &Sketch, node: Node) -> String {
    let id = sketch.id(node, "_");
    let Node::State(state) = node else { return id };
    let lower = id.to_lowercase();
    let is_reserved = RESERVED.contains(&lower.as_str()) || ends_in_direction(&id);
    if is_reserved || !id.chars().all(|letter| letter.is_ascii_alphanumeric()) {
        format!("s_{}", state.0)
    } else {
        id
    }
}

/// Labels pass through Mermaid's grammar, then Markdown, then HTML. Signs that are common in guards
/// are left readable wherever none of the three can take them for markup.
fn label(lines: &[String]) -> String {
    let letters: Vec<char> = lines.join("\n").chars().collect();
    let stars = letters.iter().filter(|&&letter| letter == '*').count();
    let mut label = String::new();
    for (position, &letter) in letters.iter().enumerate() {
        let before = if position == 0 { '\n' } else { letters[position - 1] };
        let after = letters.get(position + 1).copied().unwrap_or('\n');
        let is_plain = match letter {
            '\n' => {
                label += "<br>";
                continue;
            }
            ' ' => !ends_in_direction(&label),
            '*' => stars == 1 || (before, after) == (' ', ' '),
            '_' => before.is_alphanumeric() && after.is_alphanumeric(),
            '<' => matches!(after, ' ' | '='),
            '>' => before == ' ',
            '&' => matches!(after, ' ' | '&'),
            '[' => after != '[',
            ']' => after != '(',
            _ => letter.is_alphanumeric() || "(),.!?=+-/'\"|^@".contains(letter),
        };
        match is_plain {
            true => label.push(letter),
            false => label += &format!("#{};", u32::from(letter)),
        }
    }
    if ends_in_direction(&label) { label + "#32;" } else { label }
}

/// Mermaid finds its keyword `direction` anywhere in a line, even at the end of a word.
fn ends_in_direction(text: &str) -> bool {
    const KEYWORD: &str = "direction";
    text.get(text.len().saturating_sub(KEYWORD.len())..)
        .is_some_and(|end| end.eq_ignore_ascii_case(KEYWORD))
}
