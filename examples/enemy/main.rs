//! Enemies that share one declaration (`machine.rs`) meet a scripted player in an arena.
//!
//! It shows nested states, timers, `when`, state data and an interrupt, and prints every change.
//!
//! ```text
//! cargo run --release --example enemy
//! cargo run --release --example enemy -- --seed 7 --enemies 10 --duration 120
//! cargo run --release --example enemy -- --trace enemy.jsonl
//! ```

mod arena;
mod machine;
mod options;
mod player;
#[cfg(test)]
mod tests;
mod trace;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

use arena::Arena;
use machine::EnemyState;
use options::Options;
use trace::TraceFile;

const STEP: Duration = Duration::from_millis(20);

fn main() -> ExitCode {
    let options = Options::parse(std::env::args_os()).unwrap_or_else(|error| error.exit());
    match play(&options, BufWriter::new(io::stdout().lock())) {
        // A closed pipe is a reader such as `head` that has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: cannot write the run: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn play(options: &Options, mut out: impl Write) -> io::Result<()> {
    let mut trace = options.trace.as_deref().map(TraceFile::create).transpose()?;
    let mut arena = Arena::new(options.seed, options.enemies, trace.is_some());
    writeln!(out, "{:>8}  {:<12} {:<8}    {:<8} cause", "time", "enemy", "from", "to")?;
    loop {
        print_changes(&mut arena, &mut out)?;
        if let Some(trace) = &mut trace {
            trace.add_steps(&mut arena)?;
        }
        if arena.now() >= options.duration || !arena.has_enemies() {
            break;
        }
        arena.step(STEP.min(options.duration - arena.now()));
    }
    print_summary(&arena, &mut out)?;
    out.flush()
}

fn print_changes(arena: &mut Arena, out: &mut impl Write) -> io::Result<()> {
    let time = arena.now().as_secs_f64();
    for (id, change) in arena.take_changes() {
        let name = &arena.enemies[id].name;
        let (from, to) = (change.from.map_or("", EnemyState::name), change.to.name());
        writeln!(out, "{time:>7.2}s  {name:<12} {from:<8} -> {to:<8} {}", change.cause)?;
    }
    Ok(())
}

fn print_summary(arena: &Arena, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "\nAfter {:.2}s:", arena.now().as_secs_f64())?;
    for enemy in &arena.enemies {
        let (name, state, hp) = (&enemy.name, enemy.machine.state().name(), enemy.body.hp);
        let shots = arena.shots(enemy.body.id);
        writeln!(out, "  {name:<12} {state:<8} {hp:>3} hp  {shots:>3} fired")?;
    }
    Ok(())
}
