//! An error, a panic or a dropped future can leave an event waiting in a state that would take it.
//! The method for a new event of that kind then neither overtakes it nor is lost.

use crate::support::{Log, block_on, poll_times, yield_now};
use fsm_core::{Failed, state_machine};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

state_machine! {
    machine Press(log: &mut Log) {
        #[derive(Debug, PartialEq)]
        events { Job(id: u32), Jam, Done }
        state Cold { defer Job, on Jam => Idle }
        state Idle {
            enter { if log.take() == "jam" { resume_unwind(Box::new(())) } }
            on Job(id) do { log.note(id) } => Busy,
        }
        state Busy { when false => Cold, on Done => Idle }
    }
}

#[test]
fn an_event_that_cannot_be_handed_back_waits() {
    let log = &mut Log::default();
    let mut press = Press::new(log);
    press.handle(PressEvent::Job(1), log).unwrap();
    log.note("jam");
    catch_unwind(AssertUnwindSafe(|| press.handle(PressEvent::Jam, log))).unwrap_err();
    let Press::Idle(idle) = press else { panic!("not idle") };

    let mut press: Press = idle.job(2, log);
    assert_eq!((press.state(), log.take()), (PressState::Busy, "1".into()));
    press.handle(PressEvent::Done, log).unwrap();
    assert_eq!(log.take(), "2");
}

#[test]
fn so_it_does_after_a_dropped_future() {
    state_machine! {
        async machine M(log: &mut Log) {
            #[derive(Debug, PartialEq)]
            events { Job(id: u32), Wake }
            state Cold { defer Job, on Wake => Idle }
            state Idle { enter { yield_now().await } on Job(id) do { log.note(id) } => Over }
            state Over { when false => Cold }
        }
    }
    let log = &mut Log::default();
    let mut m = block_on(M::new(log));
    block_on(m.handle(MEvent::Job(1), log)).unwrap();
    assert!(poll_times(1, m.handle(MEvent::Wake, log)).is_none());
    let M::Idle(idle) = m else { panic!("not idle") };

    let mut m: M = block_on(idle.job(2, log));
    assert_eq!(log.take(), "1");
    assert_eq!(Vec::from_iter(m.take_deferred()), [MEvent::Job(2)]);
}

state_machine! {
    machine Desk(log: &mut Log) {
        type Error = ();
        #[derive(Debug, PartialEq)]
        events { Job(id: u32), Call(line: u32), Fault, Open }
        state Shut { defer Job | Call | Fault, on Open => Idle }
        state Idle {
            on Fault do { Err(())? }
            on Job(id) do { log.note(id) } => Busy { id },
            on Call(line @ 1..) do { log.note(line) } => Busy { id: 0 },
        }
        state Busy { id: u32, on Open => Shut }
    }
}

use DeskEvent::{Call, Fault, Job, Open};

fn idle_after_an_error<const N: usize>(waiting: [DeskEvent; N]) -> DeskIdle {
    let log = &mut Log::default();
    let mut desk = Desk::new(log);
    [Fault].into_iter().chain(waiting).for_each(|event| desk.handle(event, log).unwrap());
    assert!(matches!(desk.handle(Open, log), Err(Failed::Error { .. })));
    desk.try_into().ok().unwrap()
}

#[test]
fn a_method_with_one_outcome_takes_the_oldest_of_its_kind() {
    let log = &mut Log::default();
    let busy: DeskBusy = idle_after_an_error([Call(7), Job(1), Job(2)]).job(3, log).ok().unwrap();
    assert_eq!((busy.id, log.take()), (1, "1".into()));
    assert_eq!(Vec::from_iter(Desk::from(busy).take_deferred()), [Call(7), Job(2), Job(3)]);
}

#[test]
fn it_takes_its_own_event_if_only_other_kinds_wait() {
    let busy = idle_after_an_error([Call(7)]).job(3, &mut Log::default()).ok().unwrap();
    assert_eq!(busy.id, 3);
    assert_eq!(Vec::from_iter(Desk::from(busy).take_deferred()), [Call(7)]);
}

#[test]
fn a_method_that_a_pattern_can_refuse_does_not_overtake() {
    let log = &mut Log::default();
    let refused = idle_after_an_error([Call(1)]).call(2, log);
    assert!(matches!(refused, Err(Failed::Refused(it)) if it.event == Call(2)));
    assert_eq!(log.take(), "1");
}
