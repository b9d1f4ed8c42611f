//! An SCXML document that an interpreter can run.
//!
//! No interpreter can evaluate Rust, so each guard and computed time is looked up by its text in a
//! table that the host fills. Where SCXML's rules differ from the machine's, the data model makes
//! up for it. Every id and event that is added here has a `-`, which no name has.

mod arms;
mod document;
mod settling;
mod states;
mod targets;

use super::Lines;
use crate::model::{Machine, StateId};
use document::Document;

pub fn write(machine: &Machine) -> String {
    let mut document = Document::new(machine);
    let initial = document.initial(StateId::ROOT);
    // A transition can add to a state that has been written, so the first pass only finds those.
    document.body();
    document.lines = Lines { text: String::new(), depth: 1 };
    document.body();

    let mut lines = Lines::default();
    lines.add(r#"<?xml version="1.0" encoding="UTF-8"?>"#);
    let datamodel = if document.tables.is_empty() { "" } else { r#" datamodel="ecmascript""# };
    lines.open(&format!(
        r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="{}" initial="{initial}"{datamodel}>"#,
        machine.name_of(StateId::ROOT),
    ));
    if !document.tables.is_empty() {
        lines.open("<datamodel>");
        for table in &document.tables {
            let empty = if *table == "raised" { "[]" } else { "{}" };
            lines.add(&format!(r#"<data id="{table}" expr="{empty}"/>"#));
        }
        lines.close("</datamodel>");
    }
    lines.text += &document.lines.text;
    lines.close("</scxml>");
    lines.text
}
