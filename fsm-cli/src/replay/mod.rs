//! `cargo fsm replay`: a trace as a page that needs no other file.

mod chart;
mod trace;

use crate::machines::{Build, Catalogue, Settings};
use anyhow::{Context, Result, ensure};
use chart::Chart;
use serde::Serialize;
use std::fs::File;
use std::path::PathBuf;
use trace::{Happening, Run, Trace};

#[derive(clap::Args)]
pub struct Options {
    /// A file with one step on each line, as JSON. Other lines are skipped
    trace: PathBuf,
    /// The page to write [default: TRACE, ending in .html]
    #[arg(short, long, value_name = "OUT.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    build: Build,
}

/// What the page's script is given.
#[derive(Serialize)]
struct Data<'t> {
    title: String,
    summary: String,
    machines: Vec<Shown<'t>>,
}

#[derive(Serialize)]
struct Shown<'t> {
    name: &'t str,
    chart: Chart,
    happenings: Vec<&'t Happening>,
    runs: Vec<(&'t Option<String>, &'t Run)>,
}

pub fn run(options: &Options) -> Result<()> {
    let path = &options.trace;
    let output = options.output.clone().unwrap_or_else(|| path.with_extension("html"));
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        !output.exists() || output.canonicalize().ok() != path.canonicalize().ok(),
        "the page would replace the trace; name another file with `-o`"
    );
    let trace = Trace::read(file).with_context(|| path.display().to_string())?;

    let mut catalogue = Catalogue::of_package();
    let mut settings = Settings::new(&options.build);
    let mut machines = Vec::new();
    for (version, recording) in &trace.recordings {
        let chart = Chart::new(&mut catalogue, &mut settings, version, recording);
        chart.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        let (happenings, runs) =
            (recording.happenings.iter().collect(), recording.runs.iter().collect());
        machines.push(Shown { name: &version.machine, chart, happenings, runs });
    }
    let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let data = Data { title, summary: summary(&trace), machines };
    std::fs::write(&output, page(&data)?)
        .with_context(|| format!("cannot write {}", output.display()))?;
    eprintln!("wrote {}: {}", output.display(), data.summary);
    Ok(())
}

fn summary(trace: &Trace) -> String {
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let skipped = trace.first_skipped.map(|line| {
        format!("; skipped {} with no step, from line {line}", counted(trace.skipped, "line"))
    });
    let (steps, machines) = (counted(trace.steps, "step"), counted(trace.machines, "machine"));
    format!("{steps} of {machines}{}", skipped.unwrap_or_default())
}

fn page(data: &Data) -> Result<String> {
    // Without a `<`, no text can end the element that holds it.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        data = json,
        script = concat!(include_str!("run.js"), include_str!("page.js")),
    ))
}
