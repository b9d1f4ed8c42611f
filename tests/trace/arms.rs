//! `Taken`, `Passed` and `Failed`, for each kind of arm.

use crate::support::{Log, ms};
use fsm_core::{TokioClock, state_machine};
use futures_util::stream;
use std::future::ready;

#[test]
fn conditions_and_timers_report_each_try() {
    state_machine! {
        machine Fuse(log: &mut Log, is_lit: bool) {
            trace(step) { log.step(step) }
            state Cold { when is_lit => Lit, every 10ms if is_lit, every 10ms }
            state Lit { after 5ms => Spent }
            final state Spent
        }
    }
    let log = &mut Log::default();
    let mut fuse = Fuse::from(Fuse::in_cold(log, false));
    fuse.update(ms(10), log, false);
    assert_eq!(log.take(), "Passed 0, Passed 1, Passed 0, Taken 2, Passed 0");
    fuse.update(ms(5), log, true);
    assert_eq!(log.take(), "Taken 0, Left Cold, Entered Lit, Taken 3, Left Lit, Entered Spent");
}

#[test]
fn a_when_whose_target_is_active_has_no_step() {
    state_machine! {
        machine Mood(log: &mut Log, fear: u8) {
            trace(step) { log.step(step) }
            when fear > 5 do { log.note("scream") } => Afraid,
            when fear <= 5 => Calm,
            state Calm,
            state Afraid,
        }
    }
    let log = &mut Log::default();
    let mut mood = Mood::from(Mood::in_calm(log, 0));
    mood.update(ms(1), log, 0);
    assert_eq!(log.take(), "Passed 0");
    mood.update(ms(1), log, 9);
    assert_eq!(log.take(), "scream, Taken 0, Left Calm, Entered Afraid");
    mood.update(ms(1), log, 9);
    assert_eq!(log.take(), "");
}

#[test]
fn a_typestate_method_reports_its_failure_and_its_refusal() {
    state_machine! {
        machine Till<T: Copy>(log: &mut Log) {
            type Error = std::num::ParseIntError;
            events { Pay(text: &str), Ring }
            trace(step) { log.step(step) }
            state Open { tag: T, on Pay(text) if text.parse::<u8>()? > 0 => Paid }
            state Paid { on Ring raise Pay("1") }
        }
    }
    let log = &mut Log::default();
    for (text, steps) in [("x", "Failed 0"), ("0", "Passed 0, Refused Pay")] {
        assert!(Till::in_open('t', log).pay(text, log).is_err());
        assert_eq!(log.take(), steps);
    }
    assert_eq!(Till::<char>::ARMS.len(), 2);
}

#[tokio::test(start_paused = true)]
async fn the_done_arms_of_a_task_report_inside_run() {
    state_machine! {
        async machine Fetch(log: &mut Log, reply: u8) {
            type Error = ();
            trace(step) { log.step(step) }
            state Waiting {
                task { ready(reply) }
                done 0 => Over,
                done n if n.checked_sub(2).ok_or(())? > 7 => Over,
                done n do { n.checked_sub(3).ok_or(())?; } => Over,
            }
            final state Over
        }
    }
    for (reply, steps) in [
        (0, "Taken 0, Left Waiting, Entered Over"),
        (1, "Passed 0, Failed 1"),
        (2, "Passed 0, Passed 1, Failed 2"),
        (3, "Passed 0, Passed 1, Taken 2, Left Waiting, Entered Over"),
    ] {
        let log = &mut Log::default();
        let mut fetch = Fetch::from(Fetch::in_waiting(log, reply));
        let _ = fetch.run(stream::empty(), TokioClock::new(), drop, log, reply).await;
        assert_eq!(log.take(), steps);
    }
}

#[test]
fn trace_is_still_a_name_for_anything_else() {
    state_machine! {
        machine Verbose(trace: bool, count: &mut u8) {
            state On { when trace do { *count += 1 } }
        }
    }
    let mut count = 0;
    let _ = Verbose::new(true, &mut count);
    assert_eq!(count, 1);
}
