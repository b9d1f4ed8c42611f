//! Writes one module per seed: a random machine, its async twin and the test that drives them.

#[path = "src/chart.rs"]
mod chart;
#[path = "src/declare.rs"]
mod declare;
#[path = "src/generate/mod.rs"]
mod generate;
#[path = "src/module.rs"]
mod module;

use std::{env, error::Error, fs, ops::Range, path::Path};

// Seed 39 raises and defers enough to need a tight bound on the queue.
const DEFAULT_SEEDS: &str = "0..24,39";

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
            fs::write(Path::new(&out_dir).join(&file), module::module(seed))?;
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
