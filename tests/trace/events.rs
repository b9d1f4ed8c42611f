//! `Refused`, `Deferred` and `Dropped`, and events that a table looks up.

use crate::support::Log;
use fsm_core::state_machine;

state_machine! {
    #[fsm(defer = 2)]
    machine Printer(log: &mut Log) {
        type Error = &'static str;
        events { Job(pages: u8), Finish, Beep, Jam }

        trace(step) { log.step(step) }

        state Idle {
            on Job(0) raise Beep => Busy,
            on Job(_) => Busy,
            on Beep,
        }
        state Busy {
            defer Job,
            on Finish => Idle,
            on Jam raise Finish raise Beep => Jammed,
        }
        state Jammed { on Finish do { Err("stuck")? } => Idle }
    }
}

#[test]
fn an_event_is_deferred_while_there_is_room() {
    let log = &mut Log::default();
    let mut printer = Printer::from(Printer::in_busy(log));
    for _ in 0..3 {
        let _ = printer.handle(PrinterEvent::Job(1), log);
    }
    assert_eq!(log.take(), "Deferred Job, Deferred Job, Refused Job");
    printer.handle(PrinterEvent::Finish, log).unwrap();
    assert_eq!(
        log.take(),
        "Taken 3, Left Busy, Entered Idle, Passed 0, Taken 1, Left Idle, Entered Busy"
    );
}

#[test]
fn a_raised_event_that_nothing_takes_is_dropped() {
    let log = &mut Log::default();
    Printer::in_idle(log).job(0, log).unwrap();
    assert_eq!(log.take(), "Taken 0, Left Idle, Entered Busy, Dropped Beep");
}

#[test]
fn an_error_drops_the_pending_raised_events() {
    let log = &mut Log::default();
    assert!(Printer::in_busy(log).jam(log).is_err());
    assert_eq!(log.take(), "Taken 4, Left Busy, Entered Jammed, Failed 5, Dropped Beep");
}

#[test]
fn an_event_is_deferred_if_one_before_it_fails() {
    state_machine! {
        machine Gate(log: &mut Log, answer: Result<bool, ()>) {
            type Error = ();
            events { Knock }
            trace(step) { log.step(step) }
            state Shut { on Knock if answer?, defer Knock }
        }
    }
    let log = &mut Log::default();
    let mut gate = Gate::from(Gate::in_shut(log, Ok(false)));
    gate.handle(GateEvent::Knock, log, Ok(false)).unwrap();
    assert_eq!(log.take(), "Passed 0, Deferred Knock, Passed 0");
    gate.handle(GateEvent::Knock, log, Err(())).unwrap_err();
    assert_eq!(log.take(), "Failed 0, Deferred Knock");
    assert_eq!(gate.take_deferred().count(), 1);
}

#[test]
fn a_table_reports_as_a_match_does() {
    // A `changed` hook makes every transition run code, so that there is no table.
    macro_rules! declare {
        ($name:ident, $($hook:tt)*) => {
            state_machine! {
                machine $name(log: &mut Vec<String>) {
                    events { Next, Back, Reset }
                    trace(step) { log.push(step.to_string()) }
                    $($hook)*
                    state Ring {
                        on Reset => reenter A,
                        state A { on Next => B, on Back }
                        state B { on Next => C, on Back => A }
                        state C { on Next => D, on Back if log.len() % 2 == 0 => B }
                    }
                    state D { on Next => Ring }
                }
            }
        };
    }
    declare!(Tabled,);
    declare!(Matched, changed(_) {});
    let (tabled_log, matched_log) = (&mut Vec::new(), &mut Vec::new());
    let (mut tabled, mut matched) = (Tabled::new(tabled_log), Matched::new(matched_log));
    // Only a machine with a table has this method.
    let _ = tabled.__look_up(&TabledEvent::Next);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (ours, theirs) = match rng.u8(..6) {
            0 => (TabledEvent::Reset, MatchedEvent::Reset),
            1 | 2 => (TabledEvent::Back, MatchedEvent::Back),
            _ => (TabledEvent::Next, MatchedEvent::Next),
        };
        let _ = (tabled.handle(ours, tabled_log), matched.handle(theirs, matched_log));
    }
    assert_eq!(tabled_log, matched_log);
    assert!(tabled_log.iter().any(|line| line == "Refused Back in D"));
}

#[test]
fn a_method_that_fails_reports_the_raise_that_it_drops() {
    state_machine! {
        machine M(log: &mut Log) {
            type Error = ();
            events { Go, Next }
            trace(step) { log.step(step) }
            state A { on Go raise Next => match Err::<bool, ()>(())? { true => move B else abort, false => stay } }
            state B { on Next => A }
        }
    }
    let log = &mut Log::default();
    assert!(M::in_a(log).go(log).is_err());
    assert_eq!(log.take(), "Failed 0, Dropped Next");
}
