//! The sum is the shared storage, and the machine is initialised ahead of its first event.

use super::{Source, each, event_variants};
use crate::graph::{Graph, Transition, enter_amount, exit_amount};

pub(super) fn source(graph: &Graph) -> Source {
    let (events, initial) = (event_variants(graph), graph.initial());
    let handlers = each(graph.states(), |state| handler(graph, state));
    Source {
        declaration: format!(
            "use statig::prelude::*;
            pub enum Event {{ {events} }}
            pub struct Machine {{ sum: u64 }}
            #[state_machine(initial = \"State::s{initial}()\")]
            impl Machine {{ {handlers} }}"
        ),
        machine_type: "statig::blocking::InitializedStateMachine<Machine>",
        event_type: "Event",
        state_type: "State",
        start: "Machine { sum: 0 }.uninitialized_state_machine().init()",
        handle: "machine.handle(event);".into(),
        state: "machine.state()",
        own_sum: Some("machine.inner().sum"),
    }
}

fn handler(graph: &Graph, state: usize) -> String {
    let mut options =
        Vec::from_iter(graph.parents[state].map(|up| format!("superstate = \"s{up}\"")));
    let mut actions = String::new();
    if graph.has_hooks {
        for (hook, amount) in [("entry", enter_amount(state)), ("exit", exit_amount(state))] {
            options.push(format!("{hook}_action = \"{hook}_s{state}\""));
            actions +=
                &format!("#[action] fn {hook}_s{state}(&mut self) {{ self.sum += {amount}; }}");
        }
    }
    let arms = each(graph.leaving(state), |Transition { event, to, action, .. }| {
        let code = each(action, |amount| format!("self.sum += {amount};"));
        format!("Event::E{event} => {{ {code} Transition(State::s{to}()) }}")
    });
    let kind = if graph.is_leaf(state) { "state" } else { "superstate" };
    let options =
        if options.is_empty() { String::new() } else { format!("({})", options.join(",")) };
    format!(
        "#[{kind}{options}]
        fn s{state}(&mut self, event: &Event) -> Outcome<State> {{
            match event {{ {arms} _ => Super }}
        }}
        {actions}"
    )
}
