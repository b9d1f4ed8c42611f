//! The real rustfmt, as it is set up for a folder.

use anyhow::{Context, Result, bail};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use unicode_width::UnicodeWidthStr;

pub struct Rustfmt {
    folder: PathBuf,
    edition: String,
    pub max_width: usize,
    pub tab_spaces: usize,
    hard_tabs: bool,
    pub is_disabled: bool,
    /// Whether `newline_style` leaves the choice to each file.
    pub keeps_line_ends: bool,
}

impl Rustfmt {
    pub fn new(folder: &Path, edition: String) -> Result<Self> {
        // It finds the settings from a file's path, and the file need not exist.
        let mut command = command(folder);
        command.args(["--print-config", "current"]).arg(folder.join("lib.rs"));
        let output = command.output().context(MISSING)?;
        if !output.status.success() {
            bail!("rustfmt failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
        let settings = String::from_utf8(output.stdout)?;
        let setting = |name: &str| {
            let value =
                settings.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
            value.with_context(|| format!("rustfmt did not give its `{name}`"))
        };
        Ok(Self {
            folder: folder.to_owned(),
            edition,
            max_width: setting("max_width")?.parse()?,
            tab_spaces: setting("tab_spaces")?.parse::<usize>()?.max(1),
            hard_tabs: setting("hard_tabs")?.parse()?,
            is_disabled: setting("disable_all_formatting")?.parse()?,
            keeps_line_ends: setting("newline_style")? == "\"Auto\"",
        })
    }

    pub fn run(&self, text: &str, arguments: &[&str]) -> Result<Output> {
        let mut command = command(&self.folder);
        command.args(["--color", "never", "--edition", &self.edition]).args(arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().context(MISSING)?;
        // It reads all of its input before it writes, so neither pipe can block the other.
        child.stdin.take().context(MISSING)?.write_all(text.as_bytes())?;
        Ok(child.wait_with_output()?)
    }

    pub fn indent(&self, level: usize) -> String {
        if self.hard_tabs { "\t".repeat(level) } else { " ".repeat(level * self.tab_spaces) }
    }

    pub fn width(&self, line: &str) -> usize {
        line.split('\t').map(|part| part.width() + self.tab_spaces).sum::<usize>() - self.tab_spaces
    }
}

const MISSING: &str = "cannot run rustfmt; install it with `rustup component add rustfmt`";

fn command(folder: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
    command.current_dir(folder);
    command
}
