//! A context that keeps each step in a short form.

use fsm_core::trace::{Step, Traced};
use std::time::Duration;

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Default)]
pub struct Log(Vec<String>);

impl Log {
    /// An arm goes by its index, an event that none took by its name, and the rest by their state.
    pub fn step<S: Traced>(&mut self, step: Step<S>) {
        use fsm_core::trace::Kind::{Deferred, Dropped, Refused};
        let subject = match (step.arm, step.kind) {
            (Some(arm), _) => arm.index.to_string(),
            (None, Refused | Deferred | Dropped) => step.cause.to_string(),
            (None, _) => step.state.unwrap().name().to_owned(),
        };
        self.0.push(format!("{} {subject}", step.kind));
    }

    pub fn note(&mut self, entry: &str) {
        self.0.push(entry.to_owned());
    }

    /// The entries since the last call, separated by commas.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(", ")
    }
}
