//! Measures `fsm-core` beside its peers and hand-written code: `cargo compare [GROUP]..`.

#[path = "../../examples/enemy/machine.rs"]
mod enemy;
mod events;
mod groups;
mod plot;
mod publish;
mod race;
mod row;

use anyhow::{Result, ensure};
use groups::GROUPS;
use race::Effort;
use std::io::stdout;

/// Measure fsm-core beside its peers and hand-written code, and print the ratios.
#[derive(argh::FromArgs)]
struct Options {
    /// the groups to run (default: all)
    #[argh(positional)]
    groups: Vec<String>,
    /// only check that the contenders run and end alike
    #[argh(switch)]
    smoke: bool,
    /// write the figures and the plot into docs/performance.md
    #[argh(switch)]
    publish: bool,
    /// print only the rows, as JSON
    #[argh(switch)]
    json: bool,
}

fn main() -> Result<()> {
    let options: Options = argh::from_env();
    let names: Vec<_> = GROUPS.iter().map(|group| group.name).collect();
    for name in &options.groups {
        ensure!(names.contains(&&**name), "no group `{name}`; there are: {}", names.join(", "));
    }
    ensure!(
        options.smoke || !cfg!(debug_assertions) || options.groups == ["debug"],
        "measure a release build: `cargo compare`"
    );
    ensure!(
        !options.publish || (options.groups.is_empty() && !options.smoke),
        "--publish needs a full run of every group"
    );

    let effort = if options.smoke { Effort::Smoke } else { Effort::Full };
    let is_chosen = |name| options.groups.is_empty() || options.groups.iter().any(|it| it == name);
    let chosen = GROUPS.iter().filter(|group| is_chosen(group.name));
    if options.json {
        let rows = chosen.map(|group| (group.run)(effort)).collect::<Result<Vec<_>>>()?;
        return Ok(serde_json::to_writer(stdout(), &Vec::from_iter(rows.iter().flatten()))?);
    }
    let mut results = Vec::new();
    for group in chosen {
        println!("\n{} ({})", group.title, group.name);
        let rows = (group.run)(effort)?;
        for row in &rows {
            if options.smoke { println!("  {}", row.title()) } else { println!("{row}") }
        }
        results.push((group, rows));
    }

    let rows = || results.iter().flat_map(|(_, rows)| rows);
    if options.smoke {
        println!("\nThe contenders ended alike in all {} rows.", rows().count());
    } else {
        println!("\n{}", row::summary(rows()));
    }
    if options.publish {
        publish::write(&results)?;
    }
    Ok(())
}
