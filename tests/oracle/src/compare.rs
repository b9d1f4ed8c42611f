//! Plays the same scripts to the interpreter and to a generated machine.

use crate::chart::{Chart, Event};
use crate::declare::declare;
use crate::generate::generate;
use crate::interpreter::Interpreter;
use crate::subject::{Answer, Begin, Subject, View};
use crate::typestate::{Typed, Typestate};
use crate::world::{Mishap, World};
use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

const SCRIPTS: u64 = 40;
const STEPS: usize = 40;
/// How many lines before a difference are shown.
const CONTEXT: usize = 30;

pub fn compare<M: Begin + Subject + Typestate, Twin: Begin + Subject>(seed: u64) {
    let chart = generate(seed);
    for script in 0..SCRIPTS {
        let expected = play(&chart, script, |w| Interpreter::start(&chart, w));
        let mut traces = vec![
            ("dispatcher", play(&chart, script, M::begin)),
            ("async twin", play(&chart, script, Twin::begin)),
        ];
        // A method that takes `self` drops the machine if it panics.
        if !has_panics(script) {
            traces.push(("typestate API", play(&chart, script, Typed::<M>::begin)));
        }
        for (name, actual) in traces {
            // Each trace ends with a line that occurs nowhere else, so lengths cannot differ unseen.
            if let Some(line) = expected.iter().zip(&actual).position(|(a, b)| a != b) {
                let next = |trace: &[String]| trace[line..trace.len().min(line + 4)].join(" | ");
                panic!(
                    "the {name} differs in script {script} of\n{}\n\n{}\nexpected: {}\n  actual: {}",
                    declare(&chart, false),
                    expected[line.saturating_sub(CONTEXT)..line].join("\n"),
                    next(&expected),
                    next(&actual),
                );
            }
        }
    }
}

fn has_panics(script: u64) -> bool {
    script % 4 == 3
}

fn play<S: Subject>(
    chart: &Chart,
    script: u64,
    start: impl FnOnce(&mut World) -> S,
) -> Vec<String> {
    let mut rng = Rng::with_seed(script);
    let mut w = World::new(rng.u64(..));
    let event =
        |kind: usize, payload| Event { kind, payload: chart.has_payload[kind].then_some(payload) };
    let events: Vec<_> = (0..chart.has_payload.len()).map(|kind| event(kind, 0)).collect();

    let mut subject = start(&mut w);
    note(&mut w, Answer::Ok, subject.view(&events));
    w.can_fail = chart.is_fallible;
    w.can_panic = has_panics(script);
    for _ in 0..STEPS {
        let answer = if chart.has_update() && rng.u8(..3) == 0 {
            let millis = rng.choice([0, 5, 10, 10, 15, 20, 30, 50, 120]).unwrap();
            w.trace.push(format!("> update {millis}ms"));
            catch(|| subject.pass(Duration::from_millis(millis), &mut w))
        } else {
            let event = event(rng.usize(..events.len()), rng.u64(..3));
            w.trace.push(format!("> {event}"));
            catch(|| subject.send(event, &mut w))
        };
        note(&mut w, answer, subject.view(&events));
    }
    drop(subject);
    w.note_live_tokens();
    w.trace.push("the end".into());
    w.trace
}

fn catch(call: impl FnOnce() -> Answer) -> Answer {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(answer) => answer,
        Err(panic) if panic.is::<Mishap>() => Answer::Panicked,
        Err(panic) => resume_unwind(panic),
    }
}

fn note(w: &mut World, answer: Answer, view: View) {
    let View { state, active, accepts, is_finished, next_deadline } = view;
    let answer = match answer {
        Answer::Ok => "ok".into(),
        Answer::Refused(event) => format!("refused {event}"),
        Answer::Failed => "failed".into(),
        Answer::Panicked => "panicked".into(),
    };
    let accepts: String = accepts.iter().map(|&accepts| if accepts { 'y' } else { 'n' }).collect();
    w.trace.push(format!(
        "{answer} in {state} ({}), accepts {accepts}, finished {is_finished}, due {next_deadline:?}",
        active.join(" "),
    ));
    w.note_live_tokens();
}
