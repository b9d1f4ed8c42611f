//! An action is an output, which the caller acts on.

use super::{Source, each};
use crate::graph::{Graph, Transition};

pub(super) fn source(graph: &Graph) -> Source {
    let initial = graph.initial();
    let transitions = each(&graph.transitions, |Transition { from, event, to, action }| {
        let output = each(action, |amount| format!("[Add{amount}]"));
        format!("S{from}(E{event}) => S{to} {output},")
    });
    let outputs = each(graph.actions(), |amount| {
        format!("Ok(Some(fsm::Output::Add{amount})) => *sum += {amount},")
    });
    Source {
        declaration: format!("rust_fsm::state_machine! {{ pub fsm(S{initial}) {transitions} }}"),
        machine_type: "fsm::StateMachine",
        event_type: "fsm::Input",
        state_type: "fsm::State",
        start: "fsm::StateMachine::new()",
        handle: format!("match machine.consume(event) {{ {outputs} _ => {{}} }}"),
        state: "machine.state()",
        own_sum: None,
    }
}
