//! Speed in a debug build. Only another build of this program can measure that.

use super::{crowd, dispatch};
use crate::race::Effort;
use crate::row::Row;
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    if cfg!(debug_assertions) {
        let mut rows = dispatch::unoptimised(effort);
        rows.push(crowd::unoptimised(effort));
        return Ok(rows);
    }
    let shell = Shell::new()?;
    shell.change_dir(env!("CARGO_MANIFEST_DIR"));
    let rows = cmd!(shell, "cargo run --quiet --ignore-rust-version -- --json debug").read()?;
    Ok(serde_json::from_str(rows.leak())?)
}
