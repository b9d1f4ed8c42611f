//! `cargo fsm fmt`.
//!
//! `reader` makes a `tree` of each call from the parser's outline, `layout` prints it with the Rust
//! `fragments` that rustfmt has formatted, and `calls` checks that nothing was lost.

mod calls;
mod fragments;
mod layout;
mod lexemes;
mod reader;
mod rustfmt;
mod tree;

use crate::package;
use crate::source::{Module, Source};
use anyhow::{Context, Result, bail, ensure};
use rustfmt::Rustfmt;
use std::collections::hash_map::{Entry, HashMap};
use std::io::{Write, read_to_string, stdin, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    /// Change nothing: show the differences, and fail if there are any
    #[arg(long)]
    check: bool,
    /// Format standard input with rustfmt too, and print the result
    #[arg(long, conflicts_with_all = ["check", "files"])]
    stdin: bool,
    /// The files to format [default: those of the current package]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let mut setups = Setups::default();
    if options.stdin {
        format_stdin(setups.rustfmt(&std::env::current_dir()?)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let sources = match options.files.as_slice() {
        [] => package::sources()?,
        files => files.iter().map(|path| Source::read(Module::root(path))).collect(),
    };
    let mut all_passed = true;
    for source in sources {
        let passed = source.and_then(|source| format_file(&source, options.check, &mut setups));
        all_passed &= passed.inspect_err(|error| eprintln!("error: {error:#}")).unwrap_or(false);
    }
    Ok(if all_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Says whether every declaration in the file is now as it should be.
fn format_file(source: &Source, check: bool, setups: &mut Setups) -> Result<bool> {
    if source.calls.is_empty() {
        return Ok(true);
    }
    let path = std::path::absolute(&source.path)?;
    let formatted = calls::format(source, setups.rustfmt(path.parent().unwrap_or(&path))?)?;
    report(source, &formatted.left);
    let name = source.path.display().to_string();
    let differs = formatted.text != source.text;
    if differs && check {
        let diff = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_secs(1))
            .diff_lines(&source.text, &formatted.text);
        write!(stdout(), "{}", diff.unified_diff().header(&name, &name))?;
    } else if differs {
        replace(source, &formatted.text).with_context(|| format!("cannot write {name}"))?;
    }
    let has_failed = (differs && check) || formatted.left.iter().any(|left| left.is_error);
    Ok(!has_failed)
}

/// A declaration that is left is no failure here, or the editor would drop the rest of the work.
fn format_stdin(rustfmt: &Rustfmt) -> Result<()> {
    let input = read_to_string(stdin()).context("cannot read standard input")?;
    let code = input.trim_start_matches('\u{feff}');
    let output = rustfmt.run(code, &[])?;
    if !output.status.success() {
        bail!("rustfmt failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    }
    let mut text = String::from_utf8(output.stdout)?;
    if text.is_empty() {
        text = code.to_owned();
    }
    if rustfmt.keeps_line_ends
        && code.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'))
    {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    let source = Source::new(Module::root(Path::new("<stdin>")), text)?;
    let formatted = calls::format(&source, rustfmt)?;
    report(&source, &formatted.left);
    Ok(write!(stdout(), "{}{}", &input[..input.len() - code.len()], formatted.text)?)
}

fn report(source: &Source, left: &[calls::Left]) {
    for calls::Left { line, reason, is_error } in left {
        let (level, path) = (if *is_error { "error" } else { "note" }, source.path.display());
        eprintln!("{level}: {path}:{line}: this declaration is left as it is: {reason}");
    }
}

/// Replaces a file all at once, through any link to it.
fn replace(source: &Source, text: &str) -> Result<()> {
    let path = source.path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    ensure!(!permissions.readonly(), "it is read-only");
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    ensure!(std::fs::read(&path)? == source.text.as_bytes(), "it changed while being formatted");
    file.persist(&path)?;
    Ok(())
}

/// What has been asked of rustfmt and cargo, since each question starts a process.
#[derive(Default)]
struct Setups {
    by_folder: HashMap<PathBuf, Rustfmt>,
    editions: HashMap<Option<PathBuf>, String>,
}

impl Setups {
    fn rustfmt(&mut self, folder: &Path) -> Result<&Rustfmt> {
        Ok(match self.by_folder.entry(folder.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let edition =
                    self.editions.entry(package::manifest(folder).ok()).or_insert_with(|| {
                        let packages = package::packages(folder).unwrap_or_default();
                        packages
                            .first()
                            .map_or("2024", |package| package.edition.as_str())
                            .to_owned()
                    });
                unknown.insert(Rustfmt::new(folder, edition.clone())?)
            }
        })
    }
}
