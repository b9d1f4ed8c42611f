//! Dynamic mode. Callbacks take `&self` and the context cannot be read back, so the sum is a
//! static, as in its README.

use super::{Source, each};
use crate::graph::{Graph, Transition, enter_amount, exit_amount};

pub(super) fn source(graph: &Graph) -> Source {
    let (initial, states) = (graph.initial(), states(graph, None));
    let events = each(0..graph.events, |event| {
        let taken = graph.transitions.iter().filter(|transition| transition.event == event);
        let transitions = each(taken, |Transition { from, to, action, .. }| {
            let action = each(action, |amount| format!(", before: [add_{amount}]"));
            format!("transition: {{ from: S{from}, to: S{to} {action} }}")
        });
        format!("e{event} {{ {transitions} }}")
    });
    let hooked = || graph.states().filter(|_| graph.has_hooks);
    let lifecycle = each(hooked(), |state| {
        let (enter, exit) = (enter_amount(state), exit_amount(state));
        format!("S{state} {{ enter: [add_{enter}], exit: [add_{exit}] }}")
    });
    let amounts = hooked().flat_map(|state| [enter_amount(state), exit_amount(state)]);
    let callbacks = each(amounts.chain(graph.actions()), |amount| {
        format!("fn add_{amount}(&self) {{ SUM.set(SUM.get() + {amount}); }}")
    });
    // Its events are not `Copy`. The optimiser reduces this `match` to a copy.
    let copies = each(0..graph.events, |n| format!("MachineEvent::E{n} => MachineEvent::E{n},"));
    Source {
        declaration: format!(
            "thread_local! {{ static SUM: std::cell::Cell<u64> = const {{ std::cell::Cell::new(0) }} }}
            state_machines::state_machine! {{
                name: Machine,
                dynamic: true,
                initial: S{initial},
                states: [{states}],
                lifecycle: {{ {lifecycle} }},
                events {{ {events} }}
            }}
            impl<C, S> Machine<C, S> {{ {callbacks} }}"
        ),
        machine_type: "DynamicMachine<()>",
        event_type: "MachineEvent",
        state_type: "MachineState",
        start: "DynamicMachine::new(())",
        handle: format!("let _ = machine.handle(match event {{ {copies} }});"),
        state: "machine.current_state()",
        own_sum: Some("SUM.get()"),
    }
}

fn states(graph: &Graph, parent: Option<usize>) -> String {
    each(graph.children(parent), |state| match (graph.is_leaf(state), parent) {
        (true, None) => format!("S{state},"),
        (true, Some(_)) => format!("state S{state},"),
        (false, _) => format!("superstate S{state} {{ {} }},", states(graph, Some(state))),
    })
}
