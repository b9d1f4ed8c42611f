//! Deferred events keep their order, can be tried again, and are never dropped.

use crate::support::{Log, ms};
use fsm_core::{Failed, state_machine};

// A parcel goes out if the gate is open. Number 13 fails.
state_machine! {
    #[fsm(defer = 3)]
    machine Depot(is_open: bool, log: &mut Log) {
        type Error = u32;
        #[derive(Debug, PartialEq)]
        events { Parcel(id: u32), Letter(id: u32) }
        state Sorting {
            on Parcel(id) if is_open do { if id == 13 { Err(id)? } log.note(id) }
            on Letter(id) if is_open do { log.note(format!("letter {id}")) }
            defer Parcel | Letter,
        }
    }
}

use DepotEvent::{Letter, Parcel};

fn holding(events: impl IntoIterator<Item = DepotEvent>) -> Depot {
    let log = &mut Log::default();
    let mut depot = Depot::from(Depot::in_sorting(false, log));
    events.into_iter().for_each(|event| depot.handle(event, false, log).unwrap());
    depot
}

#[test]
fn a_new_event_does_not_overtake_those_of_its_kind() {
    let log = &mut Log::default();
    holding([Parcel(1), Parcel(2)]).handle(Parcel(3), true, log).unwrap();
    assert_eq!(log.take(), "1, 2, 3");
}

#[test]
fn a_new_event_does_not_wait_for_other_kinds() {
    let log = &mut Log::default();
    holding([Parcel(1)]).handle(Letter(2), true, log).unwrap();
    assert_eq!(log.take(), "letter 2, 1");
}

#[test]
fn a_method_does_not_overtake_either() {
    let log = &mut Log::default();
    let Depot::Sorting(sorting) = holding([Parcel(1)]);
    assert!(sorting.parcel(2, true, log).is_ok());
    assert_eq!(log.take(), "1, 2");
}

#[test]
fn nor_does_the_method_of_a_state_that_only_turned_the_event_down() {
    state_machine! {
        machine M(is_open: bool, log: &mut Log) {
            events { Job(id: u32), Wake }
            state Asleep { defer Job, on Wake => Idle }
            state Idle { on Job(id) if is_open do { log.note(id) } => Asleep }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(false, log);
    m.handle(MEvent::Job(1), false, log).unwrap();
    m.handle(MEvent::Wake, false, log).unwrap();
    let M::Idle(idle) = m else { panic!("not awake") };
    assert!(idle.job(2, true, log).is_ok());
    assert_eq!(log.take(), "1");
}

#[test]
fn a_method_is_refused_where_the_waiting_event_has_led() {
    state_machine! {
        machine M(is_open: bool) {
            events { Go }
            state Waiting { on Go if is_open => Gone, defer Go }
            final state Gone
        }
    }
    let Ok(M::Waiting(waiting)) = M::in_waiting(false).go(false) else { panic!("not deferred") };
    let Err(refused) = waiting.go(true) else { panic!("taken twice") };
    assert!(matches!((refused.state, refused.event), (M::Gone(_), MEvent::Go)));
}

#[test]
fn a_full_queue_that_can_be_emptied_refuses_nothing() {
    let log = &mut Log::default();
    let mut depot = holding([Parcel(1), Parcel(2), Parcel(3)]);
    assert!(matches!(depot.handle(Parcel(4), false, log), Err(Failed::Refused(_))));
    depot.handle(Parcel(5), true, log).unwrap();
    assert_eq!(log.take(), "1, 2, 3, 5");
}

#[test]
fn when_a_waiting_event_fails_the_new_one_joins_the_back() {
    let log = &mut Log::default();
    let mut depot = holding([Parcel(1), Parcel(13), Parcel(2)]);
    assert!(matches!(depot.handle(Parcel(3), true, log), Err(Failed::Error { error: 13, .. })));
    assert_eq!(log.take(), "1");
    depot.handle(Parcel(4), true, log).unwrap();
    assert_eq!(log.take(), "2, 3, 4");
}

#[test]
fn the_new_event_takes_the_place_that_a_failure_frees() {
    let mut depot = holding([Parcel(13), Parcel(1), Letter(2)]);
    depot.handle(Parcel(3), true, &mut Log::default()).unwrap_err();
    assert_eq!(Vec::from_iter(depot.take_deferred()), [Parcel(1), Letter(2), Parcel(3)]);
}

#[test]
fn update_tries_again_what_a_guard_deferred() {
    let log = &mut Log::default();
    let mut depot = holding([Letter(1), Parcel(2)]);
    depot.update(ms(0), false, log).unwrap();
    assert_eq!(log.take(), "");
    depot.update(ms(0), true, log).unwrap();
    assert_eq!(log.take(), "letter 1, 2");
}

#[test]
fn a_guard_below_the_state_that_defers_gives_update_too() {
    state_machine! {
        machine Lift(is_clear: bool) {
            events { Close }
            state Stopped { defer Close, state Open { on Close if is_clear => Moving } }
            final state Moving
        }
    }
    let mut lift = Lift::new(false);
    lift.handle(LiftEvent::Close, false).unwrap();
    lift.update(ms(0), true);
    assert!(lift.is_finished());
}

#[test]
fn update_asks_each_guard_once_while_events_wait() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Job }
            state Busy { defer Job, when log.pass("asked", false) => Idle }
            state Idle { on Job }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.handle(MEvent::Job, log).unwrap();
    log.take();
    m.update(ms(1), log);
    assert_eq!(log.take(), "asked");
}

#[test]
fn take_deferred_empties_the_queue_oldest_first() {
    let log = &mut Log::default();
    let mut depot = holding([Parcel(1), Letter(2), Parcel(3)]);
    assert_eq!(Vec::from_iter(depot.take_deferred()), [Parcel(1), Letter(2), Parcel(3)]);
    assert_eq!(depot.take_deferred().count(), 0);
    depot.update(ms(0), true, log).unwrap();
    assert_eq!(log.take(), "");
}

#[test]
fn a_raised_event_does_not_wait_for_its_kind() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Job(id: u32), Go }
            state Busy { defer Job, on Go raise Job(0) => Idle }
            state Idle { on Job(id) do { log.note(id) } }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    [MEvent::Job(1), MEvent::Go].into_iter().for_each(|event| m.handle(event, log).unwrap());
    assert_eq!(log.take(), "0, 1");
}

#[test]
fn a_raised_event_finds_room_in_a_full_queue() {
    state_machine! {
        #[fsm(defer = 1)]
        machine M(log: &mut Log) {
            events { Job(id: u32), Next }
            state Cold { defer Job, on Next raise Job(2) raise Job(3) => Warm }
            state Warm { defer Job, on Next => Hot }
            state Hot { on Job(id) do { log.note(id) } }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    let events = [MEvent::Job(1), MEvent::Job(9), MEvent::Next, MEvent::Job(9), MEvent::Next];
    assert_eq!(events.map(|event| m.handle(event, log).is_ok()), [true, false, true, false, true]);
    assert_eq!(log.take(), "1, 2, 3");
}
