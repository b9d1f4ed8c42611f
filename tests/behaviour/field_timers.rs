//! Fields as timers: `Option<Duration>`, `every field`, and several arms on one field.

use crate::support::{Log, ms};
use fsm_core::state_machine;
use std::time::Duration;

state_machine! {
    machine Alarm(again: Option<Duration>, log: &mut Log) {
        type Error = ();
        events { Set(time: Option<Duration>), Jam(jam: bool) }
        state On {
            left: Option<Duration>,
            is_jammed: bool = false,
            after left do {
                if *is_jammed { Err(())? }
                log.note(format!("ring {left:?}"));
                *left = again;
            }
            on Set(time) do { *left = time }
            on Jam(jam) do { *is_jammed = jam }
        }
    }
}

fn alarm(left: Option<Duration>) -> Alarm {
    Alarm::in_on(left, None, &mut Log::default()).into()
}

fn left_in(Alarm::On(on): &Alarm) -> Option<Duration> {
    on.left
}

#[test]
fn none_is_a_stopped_timer_and_some_starts_it() {
    let (mut alarm, log) = (alarm(None), &mut Log::default());
    alarm.update(ms(1_000), None, log).unwrap();
    assert_eq!((log.take().as_str(), alarm.next_deadline()), ("", None));
    alarm.handle(AlarmEvent::Set(Some(ms(50))), None, log).unwrap();
    alarm.update(ms(20), None, log).unwrap();
    assert_eq!((left_in(&alarm), alarm.next_deadline()), (Some(ms(30)), Some(ms(30))));
    alarm.update(ms(1_000), None, log).unwrap();
    assert_eq!(
        (log.take().as_str(), left_in(&alarm), alarm.next_deadline()),
        ("ring None", None, None)
    );
}

#[test]
fn none_stops_a_running_timer() {
    let (mut alarm, log) = (alarm(Some(ms(50))), &mut Log::default());
    alarm.update(ms(49), None, log).unwrap();
    alarm.handle(AlarmEvent::Set(None), None, log).unwrap();
    assert_eq!(alarm.next_deadline(), None);
    alarm.update(ms(1_000), None, log).unwrap();
    assert_eq!(log.take(), "");
}

#[test]
fn the_arm_can_start_its_own_timer_again() {
    let (mut alarm, log) = (alarm(Some(ms(10))), &mut Log::default());
    alarm.update(ms(55), Some(ms(20)), log).unwrap();
    assert_eq!((log.take().matches("ring").count(), left_in(&alarm)), (3, Some(ms(15))));
}

#[test]
fn some_zero_from_its_own_arm_waits_for_the_next_update() {
    let (mut alarm, log) = (alarm(Some(ms(10))), &mut Log::default());
    for _ in 0..3 {
        alarm.update(ms(100), Some(ms(0)), log).unwrap();
        assert_eq!((log.take().as_str(), alarm.next_deadline()), ("ring None", Some(ms(0))));
    }
}

#[test]
fn an_optional_timer_whose_arm_fails_is_due_again() {
    let (mut alarm, log) = (alarm(Some(ms(10))), &mut Log::default());
    alarm.handle(AlarmEvent::Jam(true), None, log).unwrap();
    alarm.update(ms(15), None, log).unwrap_err();
    assert_eq!((left_in(&alarm), alarm.next_deadline()), (Some(ms(0)), Some(ms(0))));
    alarm.handle(AlarmEvent::Jam(false), None, log).unwrap();
    alarm.update(ms(0), Some(ms(20)), log).unwrap();
    assert_eq!((log.take().as_str(), left_in(&alarm)), ("ring None", Some(ms(15))));
}

#[test]
fn the_type_of_an_optional_field_may_be_an_alias() {
    type Delay = Option<Duration>;
    state_machine! {
        machine M { state A { wait: Delay, after wait => End } final state End }
    }
    assert_eq!([None, Some(ms(5))].map(|wait| M::new(wait).next_deadline()), [None, Some(ms(5))]);
}

#[test]
fn every_reads_its_field_after_each_firing() {
    state_machine! {
        machine Backoff(log: &mut Log) {
            events { Retune(time: Duration) }
            state Trying {
                period: Duration = 10ms,
                every period do { log.note(period.as_millis()); *period *= 2 }
                on Retune(time) do { *period = time }
            }
        }
    }
    let log = &mut Log::default();
    let mut backoff = Backoff::new(log);
    backoff.update(ms(75), log);
    assert_eq!((log.take().as_str(), backoff.next_deadline()), ("10, 20, 40", Some(ms(75))));
    backoff.handle(BackoffEvent::Retune(ms(1)), log).unwrap();
    assert_eq!(backoff.next_deadline(), Some(ms(75)), "the period that has begun runs on");
    backoff.update(ms(77), log);
    assert_eq!(log.take(), "1, 2");
}

#[test]
fn an_optional_every_stops_and_starts_anew() {
    state_machine! {
        machine Blinker(count: &mut u32) {
            events { Set(time: Option<Duration>) }
            state On {
                period: Option<Duration> = None,
                every period do { *count += 1; if *count == 5 { *period = None } }
                on Set(time) do { *period = time }
            }
        }
    }
    let count = &mut 0;
    let mut blinker = Blinker::new(count);
    let mut set_and_pass = |period: Option<u64>, millis| {
        blinker.handle(BlinkerEvent::Set(period.map(ms)), count).unwrap();
        blinker.update(ms(millis), count);
        (*count, blinker.next_deadline())
    };
    assert_eq!(set_and_pass(None, 100), (0, None));
    assert_eq!(set_and_pass(Some(10), 27), (2, Some(ms(3))));
    assert_eq!(set_and_pass(None, 0), (2, None));
    assert_eq!(set_and_pass(Some(10), 4), (2, Some(ms(6))));
    assert_eq!(set_and_pass(Some(10), 1_000), (5, None));
}

#[test]
fn the_arms_on_one_field_fire_together_unless_one_gives_it_a_new_time() {
    state_machine! {
        machine M(tries: &mut u8, log: &mut Log) {
            state Waiting {
                left: Duration = 10ms,
                after left do { log.note("due") }
                after left if *tries > 0 do { *tries -= 1; *left = ms(10) }
                after left do { log.note("gave up") } => End,
            }
            final state End
        }
    }
    let (tries, log) = (&mut 2, &mut Log::default());
    let mut m = M::new(tries, log);
    m.update(ms(29), tries, log);
    assert_eq!(log.take(), "due, due");
    m.update(ms(1), tries, log);
    assert_eq!(log.take(), "due, gave up");
}

#[test]
fn if_one_of_the_arms_on_a_field_fails_those_before_it_do_not_fire_again() {
    state_machine! {
        machine M(works: bool, log: &mut Log) {
            type Error = ();
            state A {
                left: Option<Duration> = Some(ms(10)),
                after left do { log.note("first") }
                after left do { if !works { *left = Some(ms(5)); Err(())? } log.note("second") }
                after left do { log.note("third") }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_a(true, log));
    m.update(ms(10), false, log).unwrap_err();
    m.update(ms(0), true, log).unwrap();
    assert_eq!((log.take().as_str(), m.next_deadline()), ("first, second, third", None));
}

#[test]
fn an_error_between_the_arms_on_a_field_loses_no_time() {
    state_machine! {
        machine M(works: bool) {
            type Error = ();
            events { Warn }
            state A {
                left: Option<Duration> = Some(ms(10)),
                after left raise Warn,
                after left => B,
                on Warn do { works.then_some(()).ok_or(())? }
            }
            state B { after 100ms => A }
        }
    }
    let mut m = M::from(M::in_a(true));
    m.update(ms(40), false).unwrap_err();
    m.update(ms(0), false).unwrap();
    assert_eq!((m.state(), m.next_deadline()), (MState::B, Some(ms(70))));
}

#[test]
fn a_timer_that_a_hook_zeroes_fires_once_at_one_moment() {
    state_machine! {
        machine M(shots: &mut u32) {
            state Loading {
                left: Duration = 50ms,
                update(_) { *left = Duration::ZERO }
                after left do { *shots += 1; assert!(*shots < 9) } => Loading,
            }
        }
    }
    let shots = &mut 0;
    let mut m = M::new(shots);
    for expected in 1..=3 {
        m.update(ms(100), shots);
        assert_eq!((*shots, m.next_deadline()), (expected, Some(ms(0))));
    }
}

#[test]
fn timers_that_make_each_other_due_end() {
    state_machine! {
        machine M(log: &mut Log) {
            state Ping {
                left: Option<Duration> = Some(ms(50)),
                update(_) { *left = Some(ms(0)) }
                after left do { log.note("ping") } => Pong,
            }
            state Pong {
                left: Duration = 50ms,
                update(_) { *left = ms(0) }
                after left do { log.note("pong") } => Ping,
            }
        }
    }
    let log = &mut Log::default();
    M::new(log).update(ms(10), log);
    assert_eq!(log.take(), "ping, pong");
}

#[test]
fn a_new_time_cancels_the_later_arms_on_a_field_though_its_state_is_paused_at_once() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Back }
            state Waiting {
                left: Option<Duration> = Some(ms(10)),
                after left do { *left = Some(ms(60)) } => push Menu,
                after left do { log.note("second") }
                resume { *left = None }
            }
            state Menu { on Back => pop }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.update(ms(10), log);
    m.handle(MEvent::Back, log).unwrap();
    m.update(ms(100), log);
    assert_eq!((log.take(), m.next_deadline()), (String::new(), None));
}

#[test]
fn so_does_a_time_that_is_given_while_the_later_arm_awaits_an_update() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Back, Set(to: Option<Duration>) }
            state Waiting {
                left: Option<Duration> = Some(ms(10)),
                after left => push Menu,
                after left do { log.note("second") }
                on Set(to) do { *left = to }
            }
            state Menu { on Back => pop }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    m.update(ms(10), log);
    for event in [MEvent::Back, MEvent::Set(Some(ms(60))), MEvent::Set(None)] {
        m.handle(event, log).unwrap();
    }
    m.update(ms(100), log);
    assert_eq!(log.take(), "");
}
