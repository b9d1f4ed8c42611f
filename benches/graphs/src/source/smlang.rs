use super::{Source, each};
use crate::graph::{Graph, Transition};

pub(super) fn source(graph: &Graph) -> Source {
    // The first transition leaves the initial state, which the star marks.
    let transitions = each(&graph.transitions, |Transition { from, event, to, action }| {
        let action = each(action, |amount| format!("/ add_{amount}"));
        format!("S{from} + E{event} {action} = S{to},")
    });
    let actions = each(graph.actions(), |amount| {
        format!("fn add_{amount}(&mut self) -> Result<(), ()> {{ self.sum += {amount}; Ok(()) }}")
    });
    Source {
        declaration: format!(
            "smlang::statemachine! {{
                derive_events: [Clone, Copy],
                transitions: {{ *{transitions} }}
            }}
            pub struct Context {{ sum: u64 }}
            impl StateMachineContext for Context {{ {actions} }}"
        ),
        machine_type: "StateMachine<Context>",
        event_type: "Events",
        state_type: "States",
        start: "StateMachine::new(Context { sum: 0 })",
        handle: "let _ = machine.process_event(*event);".into(),
        state: "machine.state()",
        own_sum: Some("machine.context().sum"),
    }
}
