//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Command, value_parser};

const MOST_ENEMIES: usize = 100_000;
const MOST_SECONDS: f64 = 86_400.0;

#[derive(Debug, PartialEq)]
pub struct Options {
    pub seed: u64,
    pub enemies: usize,
    pub duration: Duration,
    pub trace: Option<PathBuf>,
}

impl Options {
    pub fn parse(
        args: impl IntoIterator<Item: Into<OsString> + Clone>,
    ) -> clap::error::Result<Self> {
        let matches = Command::new("enemy")
            .about("Plays enemies against a scripted player and prints every change of state")
            .args([
                option("seed", 's', "NUMBER", "1")
                    .help("Seeds the random numbers: the same seed gives the same run")
                    .value_parser(seed),
                option("enemies", 'n', "COUNT", "4")
                    .help(format!("How many enemies there are, up to {MOST_ENEMIES}"))
                    .value_parser(count),
                option("duration", 'd', "SECONDS", "30")
                    .help("How much game time to play, unless every enemy is gone sooner")
                    .value_parser(seconds),
                Arg::new("trace")
                    .long("trace")
                    .value_name("FILE")
                    .help("Also writes every step to this file, for `cargo fsm replay`")
                    .value_parser(value_parser!(PathBuf)),
            ])
            .try_get_matches_from(args)?;
        Ok(Self {
            seed: *matches.get_one("seed").expect("it has a default"),
            enemies: *matches.get_one("enemies").expect("it has a default"),
            duration: *matches.get_one("duration").expect("it has a default"),
            trace: matches.get_one("trace").cloned(),
        })
    }
}

fn option(name: &'static str, short: char, value: &'static str, default: &'static str) -> Arg {
    // With hyphens allowed, `-1` is reported as a bad value and not as an unknown flag.
    let option = Arg::new(name).long(name).short(short).allow_hyphen_values(true);
    option.value_name(value).default_value(default)
}

fn seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("expected a whole number from 0 to {}", u64::MAX))
}

fn count(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(count @ 1..=MOST_ENEMIES) => Ok(count),
        _ => Err(format!("expected a whole number from 1 to {MOST_ENEMIES}")),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    match text.strip_suffix('s').unwrap_or(text).parse() {
        Ok(seconds @ 0.0..=MOST_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected seconds from 0 to {MOST_SECONDS}, such as 30 or 2.5")),
    }
}
