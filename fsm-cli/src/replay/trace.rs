//! Reads a file of steps, among whatever else a program printed.

use anyhow::{Result, ensure};
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::io::{BufRead, BufReader, Read};

const MAX_STEPS: usize = 1_000_000;
const MAX_MACHINES: usize = 10_000;

/// A declaration, as it was when the trace was made.
#[derive(PartialEq, Eq, Hash)]
pub struct Version {
    pub machine: String,
    pub file: Option<String>,
    pub fingerprint: Option<String>,
}

#[derive(PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Arm {
    pub index: usize,
    pub text: String,
    pub file: String,
    pub line: usize,
}

/// A step without its machine and its moment. A long trace has few different ones.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Happening {
    pub kind: String,
    pub state: Option<String>,
    cause: Option<String>,
    event: Option<String>,
    pub arm: Option<Arm>,
    why: Option<String>,
}

/// The steps of one machine.
#[derive(Default, Serialize)]
pub struct Run {
    /// Positions among its version's happenings.
    steps: Vec<usize>,
    /// Each step at which the time changes, and the new time.
    times: Vec<(usize, Option<String>)>,
}

#[derive(Default)]
pub struct Recording {
    pub happenings: IndexSet<Happening>,
    pub runs: IndexMap<Option<String>, Run>,
}

#[derive(Default)]
pub struct Trace {
    pub recordings: IndexMap<Version, Recording>,
    pub steps: usize,
    pub machines: usize,
    /// How many lines are neither steps nor blank.
    pub skipped: usize,
    pub first_skipped: Option<usize>,
}

#[derive(Deserialize)]
struct Line {
    machine: String,
    file: Option<String>,
    fingerprint: Option<String>,
    id: Option<Value>,
    time: Option<Value>,
    kind: String,
    state: Option<String>,
    cause: Option<String>,
    event: Option<String>,
    arm: Option<Arm>,
    why: Option<String>,
}

impl Trace {
    pub fn read(input: impl Read) -> Result<Self> {
        // Windows PowerShell's `>` writes UTF-16.
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        let lines = BufReader::new(decoder.strip_bom(true).build(input)).split(b'\n');
        let mut trace = Self::default();
        for (number, line) in (1..).zip(lines) {
            let line = line?;
            match serde_json::from_slice(&line) {
                Ok(step) => trace.add(step, number)?,
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(_) => {
                    trace.skipped += 1;
                    trace.first_skipped.get_or_insert(number);
                }
            }
        }
        ensure!(
            trace.steps > 0,
            "no line is a step; write each `Step` as JSON, on a line of its own"
        );
        Ok(trace)
    }

    fn add(&mut self, line: Line, number: usize) -> Result<()> {
        let Line { machine, file, fingerprint, id, time, kind, state, cause, event, arm, why } =
            line;
        let recording = self.recordings.entry(Version { machine, file, fingerprint }).or_default();
        let run = recording.runs.entry(id.map(text)).or_default();
        self.steps += 1;
        self.machines += usize::from(run.steps.is_empty());
        ensure!(
            self.steps <= MAX_STEPS,
            "line {number} passes the limit of 1,000,000 steps; keep a part, or leave out those that are `Passed`"
        );
        ensure!(
            self.machines <= MAX_MACHINES,
            "line {number} passes the limit of 10,000 machines; keep the lines of fewer ids"
        );
        let time = time.map(text);
        if run.times.last().is_none_or(|(_, last)| *last != time) {
            run.times.push((run.steps.len(), time));
        }
        let happening = Happening { kind, state, cause, event, arm, why };
        run.steps.push(recording.happenings.insert_full(happening).0);
        Ok(())
    }
}

fn text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}
