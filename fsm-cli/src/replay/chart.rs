//! What the source says of a machine in a trace.

use super::trace::{Recording, Version};
use crate::machines::{Catalogue, Declaration, Settings, listed};
use crate::svg;
use anyhow::{Result, bail};
use fsm_lang::diagram;
use fsm_lang::model::{Machine, StateId};
use proc_macro2::Span;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Of how many `cfg` conditions every combination is tried, to find the build that was traced.
const MAX_CONDITIONS: usize = 6;

#[derive(Default, Serialize)]
pub struct Chart {
    svg: Option<String>,
    states: Vec<State>,
    /// Unknown without the source.
    arms: Option<Vec<DeclaredArm>>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct State {
    name: String,
    parent: Option<String>,
    /// Its id in the picture.
    shape: String,
}

#[derive(Serialize)]
struct DeclaredArm {
    state: Option<String>,
    text: String,
    file: String,
    line: usize,
    is_tried: bool,
    is_taken: bool,
}

impl Chart {
    pub fn new(
        catalogue: &mut Catalogue,
        settings: &mut Settings,
        version: &Version,
        recording: &Recording,
    ) -> Self {
        let mut chart = Self::default();
        let name = &version.machine;
        let machine = match find(catalogue, settings, version) {
            Ok(machine) => machine,
            Err(error) => {
                chart.warnings.push(format!("`{name}` is shown without its diagram: {error:#}"));
                return chart;
            }
        };
        if !is_traced(&machine, version) {
            let file = file_name(catalogue, version, machine.name.span());
            chart.warnings.push(changed(&machine, &file, recording));
        }
        match svg::draw(&machine) {
            Ok(svg) => chart.svg = Some(svg),
            Err(error) => chart.warnings.push(format!("there is no diagram: {error:#}")),
        }
        let state = |(id, shape)| State {
            name: machine.name_of(id),
            parent: inner_name(&machine, machine.parent(id)),
            shape,
        };
        let shapes = machine.state_ids().zip(diagram::mermaid_ids(&machine));
        chart.states = shapes.skip(1).map(state).collect();
        chart.arms = Some(arms(catalogue, &machine, version, recording));
        chart
    }
}

fn find(catalogue: &mut Catalogue, settings: &mut Settings, version: &Version) -> Result<Machine> {
    let path = version.file.as_ref().map(|file| workspace(version).join(file));
    let file = path.filter(|path| path.is_file()).map(|path| catalogue.add(&path)).transpose()?;

    let named = catalogue.named(&version.machine);
    let (in_file, elsewhere): (Vec<&Declaration>, Vec<_>) =
        named.iter().partition(|it| Some(&it.file) == file.as_ref());
    for declaration in in_file.iter().chain(&elsewhere) {
        if let Some(machine) = traced_build(catalogue, settings, declaration, version) {
            return Ok(machine);
        }
    }
    settings.flipped.clear();
    match (in_file.as_slice(), elsewhere.as_slice()) {
        ([only], _) | ([], [only]) => catalogue.build(only, settings),
        ([], []) => bail!(catalogue.unknown(&version.machine)),
        _ => bail!("the trace is of another version than any of these:{}", listed(&named)),
    }
}

/// The folder from which rustc named the machine's file: this one, or one above it.
fn workspace(version: &Version) -> PathBuf {
    let here = std::env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    let has_file = |folder: &&Path| version.file.iter().any(|file| folder.join(file).is_file());
    here.ancestors().find(has_file).unwrap_or(&here).to_owned()
}

/// The file that has these tokens, named as the trace names files.
fn file_name(catalogue: &Catalogue, version: &Version, span: Span) -> String {
    let file = Path::new(catalogue.file_of(span).unwrap_or_default());
    let whole = file.canonicalize().unwrap_or_default();
    whole.strip_prefix(workspace(version)).unwrap_or(file).display().to_string()
}

/// The machine under whichever `cfg` gives it the trace's fingerprint.
fn traced_build(
    catalogue: &Catalogue,
    settings: &mut Settings,
    declaration: &Declaration,
    version: &Version,
) -> Option<Machine> {
    version.fingerprint.as_ref()?;
    settings.asked.clear();
    let mut conditions: Vec<String> = Vec::new();
    let mut combination = 0;
    while combination < 1 << conditions.len().min(MAX_CONDITIONS) {
        let flipped = conditions.iter().take(MAX_CONDITIONS).enumerate();
        let flipped = flipped.filter(|(bit, _)| combination >> bit & 1 == 1);
        settings.flipped = flipped.map(|(_, condition)| condition.clone()).collect();
        match catalogue.build(declaration, settings) {
            Ok(machine) if is_traced(&machine, version) => return Some(machine),
            _ if combination == 0 => conditions.extend(settings.asked.iter().cloned()),
            _ => {}
        }
        combination += 1;
    }
    None
}

fn is_traced(machine: &Machine, version: &Version) -> bool {
    version.fingerprint.as_ref().is_none_or(|it| *it == format!("{:016x}", machine.fingerprint()))
}

fn changed(machine: &Machine, file: &str, recording: &Recording) -> String {
    let mut gone: BTreeSet<_> =
        recording.happenings.iter().flat_map(|it| it.state.clone()).collect();
    for state in machine.state_ids() {
        gone.remove(&machine.name_of(state));
    }
    let gone = match Vec::from_iter(gone).as_slice() {
        [] => String::new(),
        names => format!(", which has no `{}`", names.join("` or `")),
    };
    format!(
        "`{}` has changed since this trace was made. The steps are as they were recorded, but the \
         diagram and the arms never taken are those of the newer declaration in {file}{gone}. \
         Record the trace again",
        machine.name
    )
}

fn arms(
    catalogue: &Catalogue,
    machine: &Machine,
    version: &Version,
    recording: &Recording,
) -> Vec<DeclaredArm> {
    let is_same = is_traced(machine, version);
    // In another version an index means nothing, so an arm is known by its state and its text.
    let key = |index, state: Option<String>, text: &str| match is_same {
        true => (index, None, String::new()),
        false => (0, state, text.replace([' ', ','], "")),
    };
    let mut taken = HashMap::new();
    for happening in &recording.happenings {
        if let Some(arm) = &happening.arm {
            let key = key(arm.index, happening.state.clone(), &arm.text);
            *taken.entry(key).or_default() |= happening.kind == "Taken";
        }
    }
    let outlines = machine.outlines().into_iter().enumerate();
    let arms = outlines.map(|(index, outline)| {
        let state = inner_name(machine, outline.state);
        let is_taken = taken.get(&key(index, state.clone(), &outline.text));
        DeclaredArm {
            state,
            file: file_name(catalogue, version, outline.span),
            line: outline.span.start().line,
            text: outline.text,
            is_tried: is_taken.is_some(),
            is_taken: is_taken == Some(&true),
        }
    });
    arms.collect()
}

/// A trace has no name for the machine's body.
fn inner_name(machine: &Machine, state: StateId) -> Option<String> {
    (state != StateId::ROOT).then(|| machine.name_of(state))
}
