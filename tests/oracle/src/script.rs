//! A random script of calls, and the trace that it leaves.

use crate::chart::{Chart, Event, Kind, Manner, Place, ROOT, StateId, Target, Time};
use crate::interpreter::Interpreter;
use crate::saving::Reload;
use crate::subject::{Answer, Queries, Start, Subject, View};
use crate::world::{Mishap, Mishaps, World};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

const STEPS: usize = 40;
/// Ends a script early if its calls are long, as when choices spend their budget.
const MAX_LINES: usize = 3_000;

pub fn mishaps_in(script: u64) -> Mishaps {
    match script % 8 {
        3 => Mishaps::Panics,
        7 => Mishaps::Hangs,
        _ => Mishaps::Never,
    }
}

pub fn play<S: Subject>(
    chart: &Chart,
    script: u64,
    w: &mut World,
    begin: impl FnOnce(&Start, &mut World) -> S,
) {
    let mut rng = Rng::with_seed(script);
    let events: Vec<_> = (0..chart.has_payload.len()).map(|kind| chart.event(kind, 0)).collect();
    let start = draw_start(chart, &mut rng);
    w.trace.push(format!("> {start}"));
    let mut subject = begin(&start, w);
    note(w, Answer::Ok, subject.view());
    w.fault_percent = if chart.is_fallible { rng.choice([0, 3, 3, 15]).unwrap() } else { 0 };
    // A panic under `else abort` would end the process.
    let aborts = |target: &Target| matches!(target, Target::Go(Manner::MoveOrAbort, _));
    let may_abort = chart.arms().flat_map(|arm| &arm.branches).any(aborts);
    w.mishaps = if may_abort { Mishaps::Never } else { mishaps_in(script) };
    w.has_odd_times = w.fault_percent > 0 || w.mishaps == Mishaps::Hangs;
    // These queries wake a member of a crowd, so some scripts seldom make them.
    let query_percent = rng.choice([10, 100]).unwrap();
    for _ in 0..STEPS {
        if w.trace.len() > MAX_LINES {
            break;
        }
        if rng.u8(..100) < query_percent {
            note_queries(w, subject.ask(&events));
        }
        if chart.is_saved && rng.u8(..8) == 0 {
            let how = draw_reload(&mut rng);
            w.trace.push(format!("> reload {how:?}"));
            subject = subject.reload(how);
            note(w, Answer::Ok, subject.view());
        }
        if chart.has_can && rng.u8(..4) == 0 {
            let event = draw_event(chart, &mut rng);
            w.trace.push(format!("> can {event}"));
            let answer = catch(|| subject.probe(event, w));
            note(w, answer, subject.view());
        }
        if chart.defers() && rng.u8(..20) == 0 {
            w.trace.push(format!("> take_deferred {:?}", subject.withdraw()));
        }
        if chart.has_update() && rng.u8(..5) < 2 {
            let dt = draw_dt(&mut rng);
            w.trace.push(format!("> update {dt:?}"));
            let answer = catch(|| subject.pass(dt, w));
            if matches!(answer, Answer::Panicked) && w.mishaps == Mishaps::Panics {
                // The rules leave it open how much time has passed.
                note(w, answer, View { next_deadline: None, ..subject.view() });
                break;
            }
            note(w, answer, subject.view());
        } else {
            let event = draw_event(chart, &mut rng);
            w.trace.push(format!("> {event}"));
            let answer = catch(|| subject.send(event, w));
            note(w, answer, subject.view());
        }
    }
    drop(subject);
    w.note_live_tokens();
    w.trace.push("the end".into());
}

pub fn draw_dt(rng: &mut Rng) -> Duration {
    Duration::from_millis(rng.choice([0, 5, 10, 10, 15, 20, 30, 50, 120]).unwrap())
}

pub fn draw_event(chart: &Chart, rng: &mut Rng) -> Event {
    chart.event(rng.usize(..chart.has_payload.len()), rng.u64(..3))
}

fn draw_reload(rng: &mut Rng) -> Reload {
    match rng.u8(..8) {
        0 => Reload::WithoutHistory,
        1 => Reload::WithoutPauses,
        2..5 => Reload::Postcard,
        _ => Reload::Json,
    }
}

fn draw_start(chart: &Chart, rng: &mut Rng) -> Start {
    match rng.u8(..4) {
        0 => Start::Built(rng.choice(chart.leaves(ROOT)).unwrap()),
        1 if chart.is_saved => draw_save(chart, rng).unwrap_or(Start::New),
        _ => Start::New,
    }
}

/// A save of any states that can be active together. It lists no timers, so there is none if a
/// timer's length needs the context.
fn draw_save(chart: &Chart, rng: &mut Rng) -> Option<Start> {
    let places: Vec<_> = draw_leaves(chart, ROOT, rng).into_iter().map(Place::plain).collect();
    let states = places.iter().flat_map(|place| chart.outwards(place.state));
    let mut arms = states.flat_map(|state| &chart[state].arms);
    if arms.any(|arm| arm.trigger.time() == Some(Time::Computed)) {
        return None;
    }
    let seed = rng.u64(..);
    let text = Interpreter::build(chart, &places, &mut World::new(seed)).save().to_string();
    Some(Start::Saved { places, seed, text })
}

fn draw_leaves(chart: &Chart, state: StateId, rng: &mut Rng) -> Vec<StateId> {
    let children = &chart[state].children;
    if chart[state].kind == Kind::Parallel {
        return children.iter().flat_map(|&region| draw_leaves(chart, region, rng)).collect();
    }
    rng.choice(children).map_or(vec![state], |&child| draw_leaves(chart, child, rng))
}

fn catch(call: impl FnOnce() -> Answer) -> Answer {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(answer) => answer,
        Err(panic) if panic.is::<Mishap>() => Answer::Panicked,
        Err(panic) => resume_unwind(panic),
    }
}

fn note(w: &mut World, answer: Answer, View { state, active, next_deadline }: View) {
    let answer = match answer {
        Answer::Ok => "ok".into(),
        Answer::Refused(event) => format!("refused {event}"),
        Answer::Failed => "failed".into(),
        Answer::Panicked => "panicked".into(),
    };
    w.trace.push(format!("{answer} in {state} ({}), due {next_deadline:?}", active.join(" ")));
    w.note_live_tokens();
}

fn note_queries(w: &mut World, Queries { accepts, is_finished }: Queries) {
    let accepts: String = accepts.iter().map(|&accepts| if accepts { 'y' } else { 'n' }).collect();
    w.trace.push(format!("accepts {accepts}, finished {is_finished}"));
}
