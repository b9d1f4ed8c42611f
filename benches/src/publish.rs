//! Writes results into `docs/performance.md`, between `<!-- name -->` and `<!-- /name -->`.

use crate::groups::Group;
use crate::plot;
use crate::row::{self, Row, Verdict};
use anyhow::{Context, Result};
use std::{fs, path::Path, thread};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use xshell::{Shell, cmd};

pub fn write(results: &[(&Group, Vec<Row>)]) -> Result<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let path = docs.join("performance.md");
    let mut page = fs::read_to_string(&path)?;
    let summary = row::summary(results.iter().flat_map(|(_, rows)| rows));
    fill(&mut page, "summary", &format!("{summary} Measured on {}.\n", hardware()?))?;
    for (group, rows) in results {
        fill(&mut page, group.name, &table(rows))?;
    }
    fs::write(&path, page)?;
    plot::draw(results, &docs.join("images/performance.svg"))
}

fn fill(page: &mut String, name: &str, text: &str) -> Result<()> {
    let find = |mark: &str| page.find(mark).with_context(|| format!("the page has no `{mark}`"));
    let opening = format!("<!-- {name} -->");
    let inside = find(&opening)? + opening.len()..find(&format!("<!-- /{name} -->"))?;
    page.replace_range(inside, &format!("\n\n{text}\n"));
    Ok(())
}

fn hardware() -> Result<String> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let processor = system.cpus().first().context("no processor is listed")?.brand();
    let cores = thread::available_parallelism()?;
    let shell = Shell::new()?;
    let compiler = cmd!(shell, "rustc --version").read()?;
    let (os, arch) = (std::env::consts::OS, std::env::consts::ARCH);
    Ok(format!("{cores} cores of an {processor} ({arch}, {os}) with {compiler}"))
}

fn table(rows: &[Row]) -> String {
    let mut names = Vec::new();
    for figure in rows.iter().flat_map(|row| &row.figures) {
        if !names.contains(&figure.name) {
            names.push(figure.name);
        }
    }
    let shared_unit = Some(rows[0].unit).filter(|&unit| rows.iter().all(|row| row.unit == unit));
    let (heading, rule) = (shared_unit.unwrap_or("Work"), "--:|".repeat(names.len()));
    let mut table = format!("| {heading} | {} | Result | Target |\n", names.join(" | "));
    table += &format!("|---|{rule}---|---|\n");
    for row in rows {
        let unit = if shared_unit.is_some() { String::new() } else { format!(" ({})", row.unit) };
        let figure = |name: &&str| row.figure(name).map(|it| it.to_string()).unwrap_or_default();
        let figures = names.iter().map(figure).collect::<Vec<_>>().join(" | ");
        let (results, targets): (Vec<_>, Vec<_>) = row.verdicts().map(cells).unzip();
        let (results, targets) = (results.join("; "), targets.join("; "));
        table += &format!("| {}{unit} | {figures} | {results} | {targets} |\n", row.work);
    }
    table
}

fn cells(Verdict { result, target, is_met, .. }: Verdict) -> (String, String) {
    (result, if is_met { target } else { format!("{target}: **missed**") })
}
