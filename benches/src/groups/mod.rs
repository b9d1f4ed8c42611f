//! What is measured. Each group has a table of its name in `docs/performance.md`.

mod awaiting;
mod build;
mod bytes;
mod crowd;
mod dispatch;
mod twins;
mod unoptimised;

use crate::race::Effort;
use crate::row::Row;
use anyhow::Result;

pub struct Group {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(Effort) -> Result<Vec<Row>>,
}

pub const GROUPS: &[Group] = &[
    group("tables", "Little or no code on transitions", dispatch::tables),
    group("bytes", "Machines over bytes", bytes::run),
    group("code", "Code on every transition", dispatch::with_code),
    group("data", "Data and time", twins::data),
    group("statecharts", "Statecharts", twins::statecharts),
    group("async", "Async", awaiting::run),
    group("crowd", "Crowds", crowd::run),
    group("threads", "A crowd on two threads", crowd::threads::run),
    group("debug", "Debug builds", unoptimised::run),
    group("build", "Build cost", build::run),
];

const fn group(
    name: &'static str,
    title: &'static str,
    run: fn(Effort) -> Result<Vec<Row>>,
) -> Group {
    Group { name, title, run }
}
