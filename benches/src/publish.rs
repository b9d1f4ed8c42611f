//! Writes results into `docs/performance.md`, between `<!-- name -->` and `<!-- /name -->`.

use crate::groups::Group;
use crate::plot;
use crate::row::{self, BY_HAND, OURS, Row, Verdict};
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
        fill(&mut page, group.name, &tables(rows))?;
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

/// Work that is measured on several inputs has a column for each. Other work follows it.
fn tables(rows: &[Row]) -> String {
    let (by_input, plain): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.input.is_some());
    let mut tables = Vec::new();
    if !by_input.is_empty() {
        let works: Vec<_> = by_input.chunk_by(|one, other| one.work == other.work).collect();
        let mut table = line(works[0][0].unit, works[0].iter().flat_map(|row| row.input.clone()));
        table += &line("---", works[0].iter().map(|_| "---".to_owned()));
        for rows in works {
            let cell = |row: &&Row| format!("{}: {}", row.ours(), comparison(row));
            table += &line(&rows[0].work, rows.iter().map(cell));
        }
        tables.push(table);
    }
    if !plain.is_empty() {
        let unit = plain[0].unit;
        let mut table = format!("| {unit} | {OURS} | Against |\n|---|--:|---|\n");
        for row in plain {
            let work =
                if row.unit == unit { &row.work } else { &format!("{} ({})", row.work, row.unit) };
            table += &line(work, [row.ours().to_string(), comparison(row)]);
        }
        tables.push(table);
    }
    tables.join("\n")
}

fn line(first: &str, cells: impl IntoIterator<Item = String>) -> String {
    format!("| {first} | {} |\n", Vec::from_iter(cells).join(" | "))
}

/// The verdicts, and the figures of the rivals that they would leave a reader asking about.
fn comparison(row: &Row) -> String {
    let verdict = |Verdict { result, target, is_met, ratios }| match (ratios, is_met) {
        (Some(_), true) => result,
        (Some(_), false) => format!("**{result}** (target: {target})"),
        (None, true) => format!("target: {target}"),
        (None, false) => format!("**target: {target}**"),
    };
    let mut parts: Vec<_> = row.verdicts().map(verdict).collect();
    let has_ratio = row.verdicts().any(|verdict| verdict.ratios.is_some());
    let is_shown = |name| match name {
        OURS => false,
        BY_HAND if row.input.is_none() => !parts.iter().any(|part| part.contains(BY_HAND)),
        _ => !has_ratio,
    };
    let rivals = row.figures.iter().filter(|figure| is_shown(figure.name));
    let rivals: Vec<_> = rivals.map(|figure| format!("{}: {figure}", figure.name)).collect();
    parts.extend(rivals);
    parts.dedup();
    parts.join("; ")
}
