//! `cargo fsm draw` and `cargo fsm replay`, run as their users run them. `../page` tests the page.

mod draw;
#[allow(dead_code)]
#[path = "../fmt/project.rs"]
mod project;
mod replay;
pub mod sentry;
pub mod weapon;

use project::Project;

/// A package with the machines that are compiled here.
fn game() -> Project {
    let project = Project::new();
    project.write("src/lib.rs", "mod sentry;\nmod weapon;\n");
    project.write("src/sentry.rs", include_str!("sentry.rs"));
    project.write("src/weapon.rs", include_str!("weapon.rs"));
    project
}

/// Runs a command that must pass, or must fail, and say each of `phrases`.
#[track_caller]
fn says(project: &Project, line: &str, passes: bool, phrases: &[&str]) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let outcome = project.run(words[0], &words[1..]);
    assert_eq!(outcome.passed, passes, "{}", outcome.stderr);
    for phrase in phrases {
        assert!(outcome.stderr.contains(phrase), "no {phrase:?} in {}", outcome.stderr);
    }
    outcome.stderr
}
