//! The table of transitions, in rustdoc's Markdown.

use super::outcome::{guard_text, heading, outcomes};
use crate::model::{Arm, Inside, Machine, Place, Raise, StateId, Target, UseId};

pub fn write(machine: &Machine) -> String {
    let mut first = Vec::new();
    machine.start().walk(&mut |entry, _| {
        if matches!(entry.inside, Inside::Nothing) {
            first.push(code(&machine.name_of(entry.state)));
        }
    });
    // Each line begins with a space, as the lines of a doc comment do.
    let mut text = format!(
        "\n # Transitions\n\n | State | Trigger | Leads to |\n |---|---|---|\n | | start | {} |",
        first.join(" and ")
    );
    for state in machine.state_ids().filter(|&state| !machine[state].arms.is_empty()) {
        let path: Vec<_> = machine
            .path(state)
            .into_iter()
            .skip(1)
            .map(|outer| code(&machine.name_of(outer)))
            .collect();
        let name = if state == StateId::ROOT { "any".to_owned() } else { path.join(" › ") };
        for &arm in &machine[state].arms {
            add_rows(machine, &name, &machine[arm], &mut text);
        }
    }
    text + &origins(machine)
}

/// A table of the states that each `use` brings.
fn origins(machine: &Machine) -> String {
    let row = |id: UseId| {
        let states = machine.state_ids().filter(|&state| machine[state].origin == Some(id));
        let names: Vec<_> = states.map(|state| code(&machine.name_of(state))).collect();
        let name = code(&machine.origin_name(Some(id)).filter(|_| !names.is_empty())?);
        Some(format!("\n | {name} | {} |", names.join(", ")))
    };
    let rows: String = (0..machine.reuse.uses.len()).map(UseId).filter_map(row).collect();
    if rows.is_empty() {
        rows
    } else {
        format!("\n\n | Used machine | Its states here |\n |---|---|{rows}")
    }
}

fn add_rows(machine: &Machine, state: &str, arm: &Arm, text: &mut String) {
    let guard = guard_text(arm).map(|guard| format!(" if {guard}"));
    let trigger = code(&(heading(machine, arm) + &guard.unwrap_or_default()));
    let origin = machine.origin_name(arm.origin).map(|name| format!(" (from {})", code(&name)));
    let state = state.to_owned() + &origin.unwrap_or_default();

    for outcome in outcomes(arm) {
        let raise = |it: &Raise| format!(", raises {}", code(&machine.event_name(it.event)));
        let raises: String = outcome.raises.iter().map(raise).collect();
        let cases: String = outcome.cases.iter().map(|case| format!(", {}", code(case))).collect();
        let target = match outcome.target {
            Target::Go(route) => places(machine, &route.places),
            Target::Push(route) => format!("push {}", places(machine, &route.places)),
            Target::Move { to, otherwise } => {
                let routes = to.routes().into_iter().map(|it| places(machine, &it.places));
                let fallback =
                    otherwise.iter().map(|it| places(machine, &it.places) + " on an error");
                routes.chain(fallback).collect::<Vec<_>>().join(", or ")
            }
            Target::Pop { .. } => "pop: the paused state".to_owned(),
            Target::Defer => "waits in the queue".to_owned(),
            Target::Stay | Target::Match { .. } => "stays".to_owned(),
        };
        *text += &format!("\n | {state} | {trigger}{cases} | {target}{raises} |");
    }
}

fn places(machine: &Machine, places: &[Place]) -> String {
    let place = |place: &Place| {
        let name = code(&machine.name_of(place.state));
        let Some(history) = place.history else { return name };
        let otherwise =
            history.otherwise.map(|state| format!(", at first {}", code(&machine.name_of(state))));
        format!(
            "{}history of {name}{}",
            if history.deep { "deep " } else { "" },
            otherwise.unwrap_or_default()
        )
    };
    places.iter().map(place).collect::<Vec<_>>().join(" and ")
}

/// A code span. Nothing in one is markup, except the bar that ends a cell and its own fence.
fn code(text: &str) -> String {
    let text = text.replace('|', "\\|");
    match text.split(|letter| letter != '`').map(str::len).max() {
        None | Some(0) => format!("`{text}`"),
        Some(longest) => format!("{fence} {text} {fence}", fence = "`".repeat(longest + 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::code;

    #[test]
    fn code_cannot_end_its_span_or_its_cell() {
        assert_eq!(code("a[b](c) < d"), "`a[b](c) < d`");
        assert_eq!(code("a || b"), r"`a \|\| b`");
        assert_eq!(code("a == \"``\""), "``` a == \"``\" ```");
    }
}
