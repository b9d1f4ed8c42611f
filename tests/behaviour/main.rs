//! The step rules and the generated API, as users see them. One module per topic.

mod allocation;
mod asynchronous;
mod data;
mod deferring;
mod dispatcher;
mod errors;
mod events;
mod generics;
mod history;
mod interrupts;
mod panics;
mod regions;
mod returning;
mod run;
mod settling;
mod support;
mod timers;
mod transitions;
mod typestate;
mod update;
