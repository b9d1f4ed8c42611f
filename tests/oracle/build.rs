//! Writes one module per seed: a random machine, its async twin and the test that drives them.

#[path = "src/bytes.rs"]
#[expect(dead_code, reason = "only the tests step a lexer")]
mod bytes;
#[path = "src/chart/mod.rs"]
mod chart;
#[path = "src/declare.rs"]
mod declare;
#[path = "src/generate/mod.rs"]
mod generate;
#[path = "src/module.rs"]
mod module;
#[path = "src/split.rs"]
mod split;

use fsm_lang::Compiled;
use std::{env, error::Error, fs, ops::Range, path::Path};

const DEFAULT_SEEDS: &str = "0..24";
const MAX_DRAWS: u64 = 200;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=ORACLE_SEEDS");
    let list = env::var("ORACLE_SEEDS").unwrap_or(DEFAULT_SEEDS.into());
    let out_dir = env::var("OUT_DIR")?;
    let mut modules = String::new();
    for item in list.split(',') {
        let seeds = parse_seeds(item.trim()).ok_or(format!(
            "ORACLE_SEEDS holds `{item}`; write seeds and ranges, such as `7,100..140`"
        ))?;
        for seed in seeds {
            let file = format!("seed_{seed}.rs");
            let draw = first_draw_that_ends(seed)?;
            fs::write(
                Path::new(&out_dir).join(&file),
                module::module(seed, draw, is_split(seed, draw)),
            )?;
            modules += &format!("mod seed_{seed} {{ include!({file:?}); }}\n");
        }
    }
    Ok(fs::write(Path::new(&out_dir).join("machines.rs"), modules)?)
}

fn parse_seeds(item: &str) -> Option<Range<u64>> {
    let seeds = match item.split_once("..") {
        Some((first, end)) => first.parse().ok()?..end.parse().ok()?,
        None => item.parse().ok().and_then(|seed: u64| Some(seed..seed.checked_add(1)?))?,
    };
    (!seeds.is_empty()).then_some(seeds)
}

/// Passes over the charts that are refused for a cycle or for their raised events. Any other error
/// is a fault, which the compiler goes on to show. The async twin is asked, since its calls can
/// also be dropped.
fn first_draw_that_ends(seed: u64) -> Result<u64, String> {
    let is_refused = |draw| may_not_end(&declare::declare(&generate::generate(seed, draw), true));
    (0..MAX_DRAWS).find(|&draw| !is_refused(draw)).ok_or(format!("seed {seed} is always refused"))
}

/// Every third machine is made of used parts, unless one of them, alone, is refused in that way.
fn is_split(seed: u64, draw: u64) -> bool {
    seed % 3 == 1 && !may_not_end(&split::split(&generate::generate(seed, draw), true).join("\n"))
}

fn may_not_end(declaration: &str) -> bool {
    let errors = errors_in(declaration);
    ["raise", "cycle", "for ever"].iter().any(|word| errors.contains(word))
}

/// What the macro would say against a declaration.
fn errors_in(declaration: &str) -> String {
    let input = format!("::fsm_core; {declaration}").parse().expect("brackets are balanced");
    match fsm_lang::compile(input) {
        Compiled::Machines(_, errors) => errors.into_tokens().to_string(),
        Compiled::Instead(error) => error.to_string(),
    }
}
