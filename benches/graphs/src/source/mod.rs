//! A graph as Rust source, the way each library's documentation writes a machine.

mod by_hand;
mod fsm;
mod rust_fsm;
mod smlang;
mod state_machines;
mod statig;

use crate::{Graph, Workload, catalogue};
use std::{env, fs, io, path::Path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Fsm,
    ByHand,
    Statig,
    Smlang,
    RustFsm,
    StateMachines,
}

/// A machine's declaration, and how to use it from code where `machine`, `event` (a reference)
/// and `sum` (a `&mut u64`) are in scope.
struct Source {
    declaration: String,
    machine_type: &'static str,
    event_type: &'static str,
    state_type: &'static str,
    start: &'static str,
    handle: String,
    state: &'static str,
    /// The sum, for a library that is lent no context.
    own_sum: Option<&'static str>,
}

impl Library {
    pub const ALL: [Self; 6] =
        [Self::Fsm, Self::ByHand, Self::Statig, Self::Smlang, Self::RustFsm, Self::StateMachines];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Fsm => "fsm-core",
            Self::ByHand => "by hand",
            Self::Statig => "statig",
            Self::Smlang => "smlang",
            Self::RustFsm => "rust-fsm",
            Self::StateMachines => "state-machines",
        }
    }

    fn can_express(self, graph: &Graph) -> bool {
        !(graph.is_nested() && matches!(self, Self::Smlang | Self::RustFsm))
    }

    fn source(self, graph: &Graph) -> Source {
        match self {
            Self::Fsm => fsm::source(graph),
            Self::ByHand => by_hand::source(graph),
            Self::Statig => statig::source(graph),
            Self::Smlang => smlang::source(graph),
            Self::RustFsm => rust_fsm::source(graph),
            Self::StateMachines => state_machines::source(graph),
        }
    }

    /// A `main.rs` that plays the events, and panics unless it ends where the graph does.
    pub fn program(self, graph: &Graph, events: &[usize]) -> String {
        let Source { declaration, event_type, state_type, start, handle, state, .. } =
            self.source(graph);
        let end = graph.trace(events).last().map_or(graph.initial(), |outcome| outcome.state);
        let events = each(events, |event| format!("{event_type}::E{event},"));
        format!(
            "#![allow(unused)]
            {declaration}
            fn main() {{
                let sum = &mut 0u64;
                let mut machine = {start};
                for event in &[{events}] {{ {handle} }}
                assert!(matches!({state}, {state_type}::S{end} {{ .. }}));
            }}"
        )
    }

    fn subject(self, graph: &Graph) -> String {
        let source = self.source(graph);
        let Source { declaration, machine_type, event_type, state_type, .. } = &source;
        let Source { start, handle, state, .. } = &source;
        let sum = source.own_sum.unwrap_or("*sum");
        let events = each(0..graph.events, |event| format!("{event} => {event_type}::E{event},"));
        let states =
            each(graph.leaves(), |leaf| format!("{state_type}::S{leaf} {{ .. }} => {leaf},"));
        format!(
            "{declaration}
            pub struct Subject {{ machine: {machine_type}, sum: u64 }}
            impl graphs::Subject for Subject {{
                type Event = {event_type};
                fn start() -> Self {{
                    let sum = &mut 0u64;
                    Self {{ machine: {start}, sum: *sum }}
                }}
                fn event(index: usize) -> {event_type} {{
                    match index {{ {events} _ => unreachable!() }}
                }}
                #[inline(always)]
                fn handle(&mut self, event: &{event_type}) {{
                    let Self {{ machine, sum }} = self;
                    {handle}
                }}
                fn outcome(&self) -> graphs::Outcome {{
                    let Self {{ machine, sum }} = self;
                    let state = match {state} {{ {states} _ => unreachable!() }};
                    graphs::Outcome {{ state, sum: {sum} }}
                }}
            }}"
        )
    }
}

/// For a build script: writes `entrants.rs`, whose `entrants(n)` has the catalogue's `n`th machine
/// in each of the libraries that can express it.
pub fn write_entrants() -> io::Result<()> {
    let (mut modules, mut cases) = (String::new(), String::new());
    for (index, Workload { graph, .. }) in catalogue().iter().enumerate() {
        let mut entrants = String::new();
        for library in Library::ALL.iter().filter(|library| library.can_express(graph)) {
            let (name, subject) = (library.name(), library.subject(graph));
            let module = format!("{library:?}_{index}").to_lowercase();
            modules += &format!("#[allow(warnings, clippy::all)] mod {module} {{ {subject} }}\n");
            entrants += &format!("graphs::Entrant::of::<{module}::Subject>({name:?}),");
        }
        cases += &format!("{index} => vec![{entrants}],\n");
    }
    let file = format!(
        "{modules}
        fn entrants(workload: usize) -> Vec<graphs::Entrant> {{
            match workload {{ {cases} _ => Vec::new() }}
        }}"
    );
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("entrants.rs"), file)
}

/// One line for each item.
fn each<T>(items: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    items.into_iter().map(line).map(|line| line + "\n").collect()
}

fn event_variants(graph: &Graph) -> String {
    each(0..graph.events, |event| format!("E{event},"))
}
