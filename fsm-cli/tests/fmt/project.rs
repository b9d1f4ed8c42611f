//! A package in a temporary folder.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

pub struct Project(TempDir);

pub struct Outcome {
    pub passed: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("Cargo.toml", "[package]\nname = \"game\"\nedition = \"2024\"\n");
        project.write("rustfmt.toml", "use_small_heuristics = \"Max\"\n");
        project.write("src/lib.rs", "");
        project
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn fmt(&self, arguments: &[&str]) -> Outcome {
        self.run("fmt", arguments)
    }

    /// Runs the command, with `src/lib.rs` as its standard input.
    pub fn run(&self, name: &str, arguments: &[&str]) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-fsm"));
        command.args(["fsm", name]).args(arguments).current_dir(&self.0);
        let output = command.stdin(File::open(self.path("src/lib.rs")).unwrap()).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { passed: output.status.success(), stdout, stderr }
    }

    /// The text once formatted, which must draw no complaint and then pass `--check`.
    #[track_caller]
    pub fn formatted(&self, text: &str) -> String {
        self.write("src/lib.rs", text);
        for arguments in [&[][..], &["--check"]] {
            let Outcome { passed, stdout, stderr } = self.fmt(arguments);
            assert!(passed && stdout.is_empty() && stderr.is_empty(), "{stdout}{stderr}");
        }
        self.read("src/lib.rs")
    }
}
