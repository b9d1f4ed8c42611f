//! A Graphviz graph.
//!
//! A group is a cluster. Graphviz joins only nodes, so its arrows are cut off at its border on their
//! way to the dot at its top, which has the group's name, or to an invisible one at its bottom.

use super::Lines;
use super::sketch::{Arrow, Node, Sketch};
use crate::model::StateId;

pub fn write(sketch: &Sketch) -> String {
    let mut lines = Lines::default();
    lines.open(&format!("digraph {} {{", quoted(&sketch.machine.name_of(StateId::ROOT))));
    // Without `newrank`, Graphviz fails on some arrangements of nested clusters.
    lines.add(
        "graph [compound=true, newrank=true, ranksep=0.3, fontname=\"Helvetica\", labeljust=l];",
    );
    lines.add("node [shape=box, style=rounded, fontname=\"Helvetica\"];");
    lines.add("edge [fontname=\"Helvetica\", fontsize=11];");
    write_inside(sketch, StateId::ROOT, &mut lines);
    for state in sketch.machine.state_ids() {
        for &first in &sketch.initial[state.0] {
            let attributes = Vec::from_iter(border(sketch, "lhead", first, Node::Any(state)));
            lines.add(&edge(&id(sketch, Node::State(state)), &id(sketch, first), &attributes));
        }
    }
    sketch.arrows.iter().for_each(|arrow| write_arrow(sketch, arrow, &mut lines));
    lines.close("}");
    lines.text
}

fn write_inside(sketch: &Sketch, state: StateId, lines: &mut Lines) {
    let machine = sketch.machine;
    let style = if sketch.initial[state.0].is_empty() { "invis" } else { "filled" };
    lines.add(&format!(
        "{} [shape=point, width=0.14, style={style}];",
        id(sketch, Node::State(state))
    ));
    for &child in &machine[state].children {
        if machine[child].children.is_empty() {
            write_node(sketch, Node::State(child), lines);
            continue;
        }
        let style = if machine.is_parallel(state) { "dashed" } else { "rounded" };
        let title =
            machine.title_of(child) + if machine.is_parallel(child) { " (parallel)" } else { "" };
        lines.open(&format!("subgraph {} {{", cluster(sketch, child)));
        lines.add(&format!("graph [label={}, style={style}];", quoted(&title)));
        write_inside(sketch, child, lines);
        let own_bottom = bottom(sketch, Node::State(child));
        lines.add(&format!("{own_bottom} [shape=point, width=0, style=invis];"));
        for &inner in &machine[child].children {
            let hidden = ["style=invis, weight=0".to_owned()];
            if machine.is_parallel(child) {
                lines.add(&edge(
                    &id(sketch, Node::State(child)),
                    &id(sketch, Node::State(inner)),
                    &hidden,
                ));
            }
            lines.add(&edge(&bottom(sketch, Node::State(inner)), &own_bottom, &hidden));
        }
        lines.close("}");
    }
    sketch.helpers[state.0].iter().for_each(|&helper| write_node(sketch, helper, lines));
}

fn write_node(sketch: &Sketch, node: Node, lines: &mut Lines) {
    let shape = match node {
        Node::State(state) if sketch.machine.is_final(state) => ", peripheries=2",
        Node::State(_) => "",
        Node::History { .. } => ", shape=ellipse, width=0.5",
        _ => ", style=\"rounded,dashed\"",
    };
    let label = [&[sketch.title(node)], sketch.notes(node)].concat().join("\n");
    lines.add(&format!("{} [label={}{shape}];", id(sketch, node), quoted(&label)));
}

fn write_arrow(sketch: &Sketch, arrow: &Arrow, lines: &mut Lines) {
    let padded: Vec<_> = arrow.labels.iter().map(|label| format!(" {label} ")).collect();
    let mut attributes = vec![format!("label={}", quoted(&padded.join("\n")))];
    attributes.extend(border(sketch, "ltail", arrow.from, arrow.to));
    attributes.extend(border(sketch, "lhead", arrow.to, arrow.from));
    attributes.extend(arrow.interrupts.then(|| "style=dashed".to_owned()));
    let (from, to) = (sketch.home(arrow.from), sketch.home(arrow.to));
    let comes_from_below = from > sketch.machine[to].last;
    let head = if comes_from_below { bottom(sketch, arrow.to) } else { id(sketch, arrow.to) };
    lines.add(&edge(&bottom(sketch, arrow.from), &head, &attributes));
}

fn edge(from: &str, to: &str, attributes: &[String]) -> String {
    match attributes {
        [] => format!("{from} -> {to};"),
        _ => format!("{from} -> {to} [{}];", attributes.join(", ")),
    }
}

fn bottom(sketch: &Sketch, node: Node) -> String {
    match node {
        Node::State(state) if !sketch.machine[state].children.is_empty() => {
            quoted(&format!("{} bottom", sketch.title(node)))
        }
        _ => id(sketch, node),
    }
}

/// Cuts one end of an arrow at its group's border, unless the other end is inside it too.
fn border(sketch: &Sketch, attribute: &str, end: Node, other: Node) -> Option<String> {
    let Node::State(state) = end else { return None };
    let is_cut = !sketch.machine[state].children.is_empty()
        && !sketch.machine.contains(state, sketch.home(other));
    is_cut.then(|| format!("{attribute}={}", cluster(sketch, state)))
}

fn cluster(sketch: &Sketch, state: StateId) -> String {
    quoted(&format!("cluster_{}", sketch.machine.name_of(state)))
}

fn id(sketch: &Sketch, node: Node) -> String {
    quoted(&if node == Node::State(StateId::ROOT) {
        "(start)".to_owned()
    } else {
        sketch.id(node, " ")
    })
}

/// Graphviz reads HTML entities even in a quoted string.
fn quoted(text: &str) -> String {
    let text = if text.contains(';') { text.replace('&', "&amp;") } else { text.to_owned() };
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
