//! What is measured. Each group has a table of its name in `docs/performance.md`.

mod awaiting;
mod build;
mod bytes;
mod crowd;
mod dispatch;
mod twins;

use crate::race::Effort;
use crate::row::Row;
use anyhow::Result;
use graphs::Kind;

pub struct Group {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(Effort) -> Result<Vec<Row>>,
}

pub const GROUPS: &[Group] = &[
    group("small", "No user code, up to 16 states", |effort| dispatch::run(Kind::Small, effort)),
    group("large", "No user code, 60 states and more", |effort| dispatch::run(Kind::Large, effort)),
    group("few", "Actions on a few transitions", |effort| dispatch::run(Kind::FewActions, effort)),
    group("calls", "One call for each event", dispatch::run_calls),
    group("bytes", "Machines over bytes", bytes::run),
    group("actions", "Actions everywhere", |effort| dispatch::run(Kind::AllActions, effort)),
    group("nested", "Three levels with hooks", |effort| dispatch::run(Kind::Nested, effort)),
    group("data", "Data and time", twins::data),
    group("statecharts", "Regions and raised events", twins::statecharts),
    group("async", "Async", awaiting::run),
    group("crowd", "Crowds", crowd::run),
    group("threads", "A crowd on two threads", crowd::threads::run),
    group("build", "Build cost", build::run),
];

const fn group(
    name: &'static str,
    title: &'static str,
    run: fn(Effort) -> Result<Vec<Row>>,
) -> Group {
    Group { name, title, run }
}
