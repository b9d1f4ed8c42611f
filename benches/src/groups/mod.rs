//! What is measured. Each group has a table of its name in `docs/performance.md`.

mod build;

use crate::race::Effort;
use crate::row::Row;
use anyhow::Result;

pub struct Group {
    pub name: &'static str,
    pub title: &'static str,
    pub run: fn(Effort) -> Result<Vec<Row>>,
}

pub const GROUPS: &[Group] = &[Group { name: "build", title: "Build cost", run: build::run }];
