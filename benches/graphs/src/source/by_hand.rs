//! One `match` on the state and the event, with any hierarchy flattened, in its caller's loop.

use super::{Source, each, event_variants};
use crate::graph::{Graph, Step};

pub(super) fn source(graph: &Graph) -> Source {
    let (events, initial) = (event_variants(graph), graph.initial());
    let states = each(graph.leaves(), |leaf| format!("S{leaf},"));
    let arms = each(graph.leaves(), |leaf| {
        let steps = (0..graph.events).filter_map(|event| Some((event, graph.step(leaf, event)?)));
        each(steps, |(event, Step { to, amounts })| {
            let code = each(amounts, |amount| format!("*sum += {amount};"));
            format!("(Self::S{leaf}, Event::E{event}) => {{ {code} Self::S{to} }}")
        })
    });
    Source {
        declaration: format!(
            "#[derive(Clone, Copy)] pub enum Event {{ {events} }}
            #[derive(Clone, Copy)] pub enum State {{ {states} }}
            impl State {{
                const INITIAL: Self = Self::S{initial};
                #[inline(always)]
                pub fn handle(&mut self, event: Event, sum: &mut u64) -> Result<(), Event> {{
                    *self = match (*self, event) {{ {arms} _ => return Err(event) }};
                    Ok(())
                }}
            }}"
        ),
        machine_type: "State",
        event_type: "Event",
        state_type: "State",
        start: "State::INITIAL",
        handle: "let _ = machine.handle(*event, sum);".into(),
        state: "machine",
        own_sum: None,
    }
}
