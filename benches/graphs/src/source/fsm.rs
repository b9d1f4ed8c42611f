use super::{Source, each, event_variants};
use crate::graph::{Graph, Transition, enter_amount, exit_amount};

pub(super) fn source(graph: &Graph) -> Source {
    let (context, start, handle) = match graph.has_code() {
        true => ("(sum: &mut u64)", "Machine::new(sum)", "let _ = machine.handle(*event, sum);"),
        false => ("", "Machine::new()", "let _ = machine.handle(*event);"),
    };
    let (events, states) = (event_variants(graph), states(graph, None));
    Source {
        declaration: format!(
            "fsm_core::state_machine! {{
                pub machine Machine{context} {{
                    #[derive(Clone, Copy)]
                    events {{ {events} }}
                    {states}
                }}
            }}"
        ),
        machine_type: "Machine",
        event_type: "MachineEvent",
        state_type: "MachineState",
        start,
        handle: handle.into(),
        state: "machine.state()",
        own_sum: None,
    }
}

fn states(graph: &Graph, parent: Option<usize>) -> String {
    each(graph.children(parent), |state| {
        let hooks = [("enter", enter_amount(state)), ("exit", exit_amount(state))];
        let hooks = hooks.iter().filter(|_| graph.has_hooks);
        let hooks = each(hooks, |(hook, amount)| format!("{hook} {{ *sum += {amount} }}"));
        let arms =
            each(graph.leaving(state), |Transition { event, to, action, .. }| match action {
                Some(amount) => format!("on E{event} do {{ *sum += {amount} }} => S{to},"),
                None => format!("on E{event} => S{to},"),
            });
        format!("state S{state} {{ {hooks}{arms}{} }}", states(graph, Some(state)))
    })
}
