//! Plays the same scripts to the interpreter and to a generated machine.

use crate::bytes::Lexer;
use crate::chart::Chart;
use crate::declare::declare;
use crate::generate::generate;
use crate::interpreter::Interpreter;
use crate::script::{mishaps_in, play};
use crate::subject::{Begin, Subject};
use crate::world::{Mishaps, World};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};

const SCRIPTS: u64 = 40;
const BYTES: usize = 30_000;
/// How many lines before a difference are shown.
const CONTEXT: usize = 30;

/// One way to drive the generated machine.
pub struct Player {
    name: &'static str,
    meets: &'static [Mishaps],
    play: fn(&Chart, u64, &mut World),
}

pub fn player<S: Begin + Subject>(name: &'static str) -> Player {
    Player { name, meets: S::MEETS, play: |chart, script, w| play(chart, script, w, S::begin) }
}

pub fn compare(seed: u64, draw: u64, players: &[Player]) {
    let chart = generate(seed, draw);
    for script in 0..SCRIPTS {
        let expected = trace(script, |w| {
            play(&chart, script, w, |start, w| Interpreter::begin(&chart, start, w));
        });
        // A call that the rules never end would hang the generated machine.
        let ended = expected.last().is_some_and(|line| line == "the end");
        assert!(ended, "the interpreter gave up in script {script} of\n{}", declare(&chart, false));
        for player in players.iter().filter(|player| player.meets.contains(&mishaps_in(script))) {
            let actual = trace(script, |w| (player.play)(&chart, script, w));
            let what = format!("the {} differs in script {script}", player.name);
            assert_same(&chart, &what, &expected, &actual);
        }
    }
}

fn trace(script: u64, play: impl FnOnce(&mut World)) -> Vec<String> {
    let mut w = World::new(script);
    if catch_unwind(AssertUnwindSafe(|| play(&mut w))).is_err() {
        w.trace.push("a panic that no script asked for".into());
    }
    w.trace
}

pub fn assert_same(chart: &Chart, what: &str, expected: &[String], actual: &[String]) {
    let length = expected.len().max(actual.len());
    if let Some(line) = (0..length).find(|&line| expected.get(line) != actual.get(line)) {
        let next = |trace: &[String]| trace[line..trace.len().min(line + 4)].join(" | ");
        panic!(
            "{what} of\n{}\n\n{}\nexpected: {}\n  actual: {}",
            declare(chart, false),
            expected[line.saturating_sub(CONTEXT)..line].join("\n"),
            next(expected),
            next(actual),
        );
    }
}

/// `handle` gives a byte to the generated machine, and returns its leaf unless it is refused.
pub fn compare_bytes(seed: u64, mut handle: impl FnMut(u8, &mut Vec<usize>) -> Option<String>) {
    let (lexer, mut rng) = (Lexer::new(seed), Rng::with_seed(seed));
    let (mut leaf, mut expected_log, mut actual_log) = (0, Vec::new(), Vec::new());
    for _ in 0..BYTES {
        let byte = rng.u8(..);
        let next = lexer.step(leaf, byte, &mut expected_log);
        let expected =
            (next.map(|next| format!("S{next}")), expected_log.len(), expected_log.last());
        let actual = (handle(byte, &mut actual_log), actual_log.len(), actual_log.last());
        assert_eq!(expected, actual, "{byte} in S{leaf} of\n{}", lexer.declaration());
        leaf = next.unwrap_or(leaf);
    }
}
