//! What a machine costs at compile time, measured by building real crates in a temporary folder.

use crate::race::Effort;
use crate::row::{Figure, Row, Target};
use anyhow::Result;
use graphs::{Graph, Input, Library};
use std::{path::Path, time::Instant};
use xshell::{Cmd, Shell, cmd};

const BENCHES: &str = env!("CARGO_MANIFEST_DIR");

/// Cargo builds a path dependency incrementally, which a user's copy from a registry would not be.
const MANIFEST: &str = "[workspace]
[package]
name = 'user'
edition = '2024'
[profile.dev.package.'*']
incremental = false
[dependencies]
";

const SERDE: &str = "serde = { version = '1', features = ['derive'] }\n";

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    let folder = Shell::new()?.create_temp_dir()?;
    let users = Library::ALL.map(|library| User::new(library, folder.path(), ""));
    let users = users.into_iter().collect::<Result<Vec<_>>>()?;
    let mut rows = vec![
        clean_build(&users, effort)?,
        beside_serde(folder.path(), effort)?,
        rebuild(&users, effort)?,
    ];
    rows.extend(expansion(&users, effort)?);
    Ok(rows)
}

fn clean_build(users: &[User], effort: Effort) -> Result<Row> {
    users.iter().try_for_each(|user| user.write(&graphs::cd_player()))?;
    let figures =
        time_builds(users, effort.pick(3, 1), |user, _| Ok(user.shell.remove_path("target")?))?;
    Ok(Row::new("Clean debug build, one small machine", "seconds", figures, &[]))
}

/// What each library adds to a program that builds `syn` and a derive macro anyway.
fn beside_serde(folder: &Path, effort: Effort) -> Result<Row> {
    let libraries = [Library::ByHand, Library::Fsm, Library::Statig];
    let users = libraries.map(|library| User::new(library, &folder.join("serde"), SERDE));
    let users = users.into_iter().collect::<Result<Vec<_>>>()?;
    let figures = clean_build(&users, effort)?.figures;
    let added = |&Figure { name, value }: &Figure| Figure { name, value: value - figures[0].value };
    let work = "What it adds to a program that derives serde";
    Ok(Row::new(work, "seconds", figures[1..].iter().map(added).collect(), &[Target::AtMost(2.0)]))
}

fn rebuild(users: &[User], effort: Effort) -> Result<Row> {
    let states = effort.pick(500, 20);
    let mut graph = graphs::seeded(states);
    graph.transitions[1].to = 13;
    for user in users {
        user.write(&graph)?;
        user.cargo("build").run()?;
    }
    let figures = time_builds(users, effort.pick(3, 1), |user, round| {
        let mut edited = graph.clone();
        // The compiler reuses more if an edit keeps the text's length, which few real edits do.
        edited.transitions[1].to = [2, 12, 3][round];
        user.write(&edited)
    })?;
    let targets = [(10.0, Library::StateMachines), (2.0, Library::Smlang)];
    let targets = targets.map(|(times, peer)| Target::Times(times, peer.name()));
    Ok(Row::new(format!("Rebuild after one edit, {states} states"), "seconds", figures, &targets))
}

fn expansion(users: &[User], effort: Effort) -> Result<[Row; 2]> {
    let states = effort.pick(100, 20);
    let (mut raw, mut formatted) = (Vec::new(), Vec::new());
    for user in users {
        user.write(&graphs::seeded(states))?;
        let expand = user.cargo("rustc").args(["--", "-Zunpretty=expanded"]);
        let expanded = expand.env("RUSTC_BOOTSTRAP", "user").read()?;
        let name = user.library.name();
        let lines = |text: &str| Figure { name, value: text.lines().count() as f64 };
        raw.push(lines(&expanded));
        formatted.push(lines(&prettyplease::unparse(&syn::parse_file(&expanded)?)));
    }
    let row = |printer, figures, targets: &[Target]| {
        let work = format!("Expansion of {states} states, as {printer} prints it");
        Row::new(work, "lines", figures, targets)
    };
    Ok([row("rustc", raw, &[Target::AtMost(4000.0)]), row("cargo expand", formatted, &[])])
}

/// Each user's best time in seconds for `cargo build` after `prepare`.
fn time_builds(
    users: &[User],
    rounds: usize,
    prepare: impl Fn(&User, usize) -> Result<()>,
) -> Result<Vec<Figure>> {
    let figure = |user: &User| Figure { name: user.library.name(), value: f64::INFINITY };
    let mut figures: Vec<_> = users.iter().map(figure).collect();
    for round in 0..rounds {
        for (user, best) in users.iter().zip(&mut figures) {
            prepare(user, round)?;
            let start = Instant::now();
            user.cargo("build").run()?;
            best.value = best.value.min(start.elapsed().as_secs_f64());
            // The program checks where its machine ends.
            user.cargo("run").run()?;
        }
    }
    Ok(figures)
}

/// A crate that depends on one library.
struct User {
    library: Library,
    shell: Shell,
}

impl User {
    fn new(library: Library, parent: &Path, other_dependencies: &str) -> Result<Self> {
        let shell = Shell::new()?;
        shell.change_dir(shell.create_dir(parent.join(format!("{library:?}")))?);
        shell.set_var("CARGO_TARGET_DIR", "target");
        let dependency = match library {
            Library::ByHand => String::new(),
            Library::Fsm => format!("fsm-core.path = '{BENCHES}/../fsm-core'"),
            peer => format!("{} = '*'", peer.name()),
        };
        shell.write_file("Cargo.toml", format!("{MANIFEST}{other_dependencies}{dependency}\n"))?;
        // The lock file decides the versions: those of the other groups, already downloaded.
        shell.copy_file(Path::new(BENCHES).join("Cargo.lock"), "Cargo.lock")?;
        Ok(Self { library, shell })
    }

    fn write(&self, graph: &Graph) -> Result<()> {
        let program = self.library.program(graph, &Input::Legal.events(graph, 10));
        Ok(self.shell.write_file("src/main.rs", program)?)
    }

    fn cargo(&self, subcommand: &str) -> Cmd<'_> {
        cmd!(self.shell, "cargo {subcommand} --quiet --offline --ignore-rust-version").quiet()
    }
}
