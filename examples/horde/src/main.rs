//! A player fights through 100,000 enemies, which are one `RaiderCrowd`.
//!
//! It shows `#[fsm(crowd)]` and `par_update`, and prints the time per frame. A seed gives the same
//! battle on any number of threads.
//!
//! ```text
//! cargo run --release
//! cargo run --release -- --enemies 1000000 --frames 300
//! RAYON_NUM_THREADS=1 cargo run --release
//! ```

mod battle;
mod raider;

use std::time::{Duration, Instant};

use battle::Battle;
use clap::{arg, value_parser};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use raider::RaiderState;

fn main() {
    let count = |most: i64| value_parser!(u32).range(1..=most);
    let options = clap::Command::new("horde")
        .about("A player fights through a crowd of enemies")
        .arg(arg!(--enemies <N> "How many").default_value("100000").value_parser(count(10_000_000)))
        .arg(
            arg!(--frames <N> "At 60 a second")
                .default_value("1800")
                .value_parser(count(1_000_000)),
        )
        .arg(
            arg!(--seed <N> "Picks the battle").default_value("1").value_parser(value_parser!(u64)),
        )
        .get_matches();
    let [enemies, frames] = ["enemies", "frames"].map(|it| options.get_one::<u32>(it).copied());
    let (Some(enemies), Some(frames), Some(&seed)) = (enemies, frames, options.get_one("seed"))
    else {
        unreachable!("every option has a default")
    };

    let mut battle = Battle::new(enemies as usize, seed);
    let style = ProgressStyle::with_template("{wide_bar} frame {pos}/{len}  {msg}");
    let bar = ProgressBar::new(frames.into()).with_style(style.expect("a valid template"));
    let mut times = Vec::new();
    for _ in 0..frames {
        let start = Instant::now();
        battle.frame();
        let time = start.elapsed();
        times.push(time);
        bar.set_message(format!("{time:>9.2?} a frame"));
        bar.inc(1);
    }
    bar.finish_and_clear();
    report(&battle, enemies, times);
}

fn report(battle: &Battle, enemies: u32, mut times: Vec<Duration>) {
    println!("{} enemies, {} frames", HumanCount(enemies.into()), times.len());
    for state in RaiderState::ALL {
        let count = battle.raiders.iter().filter(|&(_, leaf, _)| leaf == state).count();
        if count > 0 {
            println!("  {:<8} {:>10}", state.name(), HumanCount(count as u64).to_string());
        }
    }
    let [shots, slain] = [battle.shots, battle.slain].map(HumanCount);
    println!("{shots} shots, {slain} slain and replaced");

    times.sort_unstable();
    let [median, slow] = [50, 99].map(|percentile| times[times.len() * percentile / 100]);
    let each = median.as_secs_f64() * 1e9 / f64::from(enemies);
    println!("Time per frame: median {median:.2?} ({each:.1} ns an enemy), 99% within {slow:.2?}");
}
