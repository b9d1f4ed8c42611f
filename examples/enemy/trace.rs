//! The file that `cargo fsm replay` reads: one step on each line, as JSON.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use fsm_core::trace::Step;
use serde::Serialize;

use crate::arena::Arena;
use crate::machine::EnemyState;

pub struct TraceFile(BufWriter<File>);

/// `id` and `time` tell machines and moments apart.
#[derive(Serialize)]
struct Line<'a> {
    id: &'a str,
    time: f64,
    #[serde(flatten)]
    step: Step<EnemyState>,
}

impl TraceFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let named = |error| io::Error::other(format!("{}: {error}", path.display()));
        Ok(Self(BufWriter::new(File::create(path).map_err(named)?)))
    }

    pub fn add_steps(&mut self, arena: &mut Arena) -> io::Result<()> {
        let time = arena.now().as_secs_f64();
        for (id, step) in arena.take_steps() {
            serde_json::to_writer(&mut self.0, &Line { id: &arena.enemies[id].name, time, step })?;
            writeln!(self.0)?;
        }
        self.0.flush()
    }
}
