//! `defer`.

use crate::support::{Ledger, Log, Token, ms};
use fsm_core::state_machine;

state_machine! {
    #[fsm(defer = 3)]
    machine Printer(log: &mut Log) {
        events { Job(job: Token), Status, Finish, Jam, Clear }

        state Idle {
            on Job(job) if job.id != 13 do { log.note(job.id) } => Busy,
        }
        state Busy {
            defer Job | Status,
            on Job(job) if job.id == 0 do { log.note("urgent") }
            on Finish => Idle,
            on Jam => Jammed,
            after 100ms => Idle,
        }
        state Jammed { on Status do { log.note("jammed") } on Clear => Idle }
    }
}

fn busy_with(ids: &[u32], ledger: &Ledger, log: &mut Log) -> Printer {
    let mut printer = Printer::from(Printer::in_busy(log));
    ids.iter().for_each(|&id| printer.handle(PrinterEvent::Job(ledger.token(id)), log).unwrap());
    printer
}

#[test]
fn deferred_events_are_replayed_oldest_first() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let mut printer = busy_with(&[1, 2, 3], ledger, log);
    assert!(printer.accepts(&PrinterEvent::Status));
    printer.handle(PrinterEvent::Finish, log).unwrap();
    assert_eq!((log.take().as_str(), ledger.alive()), ("1", 2));
    printer.update(ms(300), log);
    assert_eq!((log.take().as_str(), printer.state()), ("2, 3", PrinterState::Idle));
}

#[test]
fn a_full_queue_refuses() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let mut printer = busy_with(&[1, 2, 3], ledger, log);
    let refused = printer.handle(PrinterEvent::Job(ledger.token(4)), log).unwrap_err();
    assert!(matches!(refused.event, PrinterEvent::Job(job) if job.id == 4));
}

#[test]
fn the_queue_holds_eight_by_default() {
    state_machine! {
        machine M {
            events { Job, Go }
            state Busy { defer Job, on Go => Idle }
            state Idle { on Job }
        }
    }
    let mut m = M::new();
    assert_eq!((0..20).filter(|_| m.handle(MEvent::Job).is_ok()).count(), 8);
}

#[test]
fn the_states_own_arms_come_before_its_defer() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let _printer = busy_with(&[0], ledger, log);
    assert_eq!((log.take().as_str(), ledger.alive()), ("urgent", 0));
}

#[test]
fn an_event_that_is_not_taken_keeps_its_place() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let mut printer = busy_with(&[13, 1], ledger, log);
    printer.handle(PrinterEvent::Status, log).unwrap();
    printer.handle(PrinterEvent::Jam, log).unwrap();
    assert_eq!((log.take().as_str(), ledger.alive()), ("jammed", 2));
    printer.handle(PrinterEvent::Clear, log).unwrap();
    assert_eq!((log.take().as_str(), ledger.alive()), ("1", 1));
    drop(printer);
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn each_replay_starts_a_new_settling_however_small_the_queue() {
    state_machine! {
        #[fsm(defer = 1)]
        machine M(log: &mut Log) {
            events { First, Second, Go }
            when log.pass("when", true) do {}
            state A { defer First, on Go => B }
            state B { on First do { log.note("first") } raise Second raise Go => C }
            state C { defer Second, on Go => D }
            state D { on Second do { log.note("second") } }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.handle(MEvent::First, log).unwrap();
    log.take();
    m.handle(MEvent::Go, log).unwrap();
    assert_eq!(log.take(), "when, first, when, second, when");
}

#[test]
fn an_event_deferred_before_an_interrupt_survives_it() {
    state_machine! {
        machine M<T: ToString>(log: &mut Log) {
            events { Job(name: T), Peek(text: &str), Hold, Go }
            on Peek(text) do { log.note(text) }
            state Busy { defer Job, on Hold => push Held, on Go => Idle }
            state Held { on Go => pop }
            state Idle { on Job(name) do { log.note(name) } }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    for event in [MEvent::Job(7), MEvent::Hold, MEvent::Peek("peek"), MEvent::Go, MEvent::Go] {
        m.handle(event, log).unwrap();
    }
    assert_eq!(log.take(), "peek, 7");
}
