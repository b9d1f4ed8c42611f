//! `after` and `every`.

use crate::support::{Log, ms};
use fsm_core::state_machine;
use std::time::Duration;

#[test]
fn literals_count_whole_nanoseconds() {
    state_machine! {
        machine M {
            state A { after 1.2s => B }
            state B { after 500ms => C }
            state C { after 50us => D }
            state D { after 3min => E }
            state E { after 1h => F }
            state F { after Duration::from_nanos(1) => A }
        }
    }
    let mut m = M::new();
    for nanos in [1_200_000_000, 500_000_000, 50_000, 180_000_000_000, 3_600_000_000_000, 1] {
        let state = m.state();
        assert_eq!(m.next_deadline(), Some(Duration::from_nanos(nanos)));
        m.update(Duration::from_nanos(nanos - 1));
        assert_eq!(m.state(), state);
        m.update(Duration::from_nanos(1));
        assert_ne!(m.state(), state);
    }
}

#[test]
fn a_timeout_starts_afresh_on_each_entry() {
    state_machine! {
        machine M {
            events { Toggle }
            state Waiting { after 100ms => End, on Toggle => Away }
            state Away { on Toggle => Waiting }
            final state End
        }
    }
    let mut m = M::new();
    m.update(ms(60));
    m.handle(MEvent::Toggle).unwrap();
    assert_eq!(m.next_deadline(), None);
    m.update(ms(500));
    m.handle(MEvent::Toggle).unwrap();
    assert_eq!(m.next_deadline(), Some(ms(100)));
}

#[test]
fn every_carries_the_remainder_over() {
    state_machine! {
        machine M(count: &mut u32) { state A { every 100ms do { *count += 1 } } }
    }
    for (steps, dt) in [(1, 350), (50, 7)] {
        let mut count = 0;
        let mut m = M::new(&mut count);
        (0..steps).for_each(|_| m.update(ms(dt), &mut count));
        assert_eq!((count, m.next_deadline()), (3, Some(ms(50))));
    }
}

#[test]
fn one_long_update_equals_many_short_ones() {
    state_machine! {
        #[derive(Debug, PartialEq)]
        machine M(log: &mut Log) {
            changed(change) { log.note(change.to) }
            every 730ms do { log.note("tick") }
            state Day {
                after 3.3s => Night,
                state Work { after 411ms => Rest }
                state Rest { after 97ms => Work, every 31ms do { log.note("yawn") } }
            }
            state Night { after 1.001s => Day }
        }
    }
    let play = |steps, dt| {
        let log = &mut Log::default();
        let mut m = M::new(log);
        (0..steps).for_each(|_| m.update(ms(dt), log));
        (m, log.take())
    };
    assert_eq!(play(1, 10_000), play(1_000, 10));
    assert_eq!(play(1, 10_000).1.matches("Night").count(), 2);
}

#[test]
fn timers_fire_by_deadline_then_inner_first_then_as_written() {
    state_machine! {
        machine M(log: &mut Log) {
            state Outer {
                after 20ms do { log.note("outer") }
                after 10ms do { log.note("early") }
                state Inner {
                    every 20ms do { log.note("first") }
                    after 20ms do { log.note("second") }
                }
            }
        }
    }
    let log = &mut Log::default();
    M::new(log).update(ms(20), log);
    assert_eq!(log.take(), "early, first, second, outer");
}

#[test]
fn after_fires_once_even_if_its_guard_is_false() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go }
            state A { after 10ms if log.pass("asked", false) => A, on Go }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    (0..3).for_each(|_| m.update(ms(50), log));
    assert_eq!((log.take().as_str(), m.next_deadline()), ("asked", None));
}

#[test]
fn a_length_is_evaluated_on_entry() {
    state_machine! {
        machine M(length: Duration, log: &mut Log) {
            state A {
                period: Duration = ms(10),
                after length * 2 do { log.note("after") }
                every *period do { *period = ms(1); log.note("every") }
            }
        }
    }
    let log = &mut Log::default();
    M::new(ms(12), log).update(ms(30), ms(1), log);
    assert_eq!(log.take(), "every, every, after, every");
}

#[test]
fn a_timer_of_zero_length_waits_for_the_next_update() {
    state_machine! {
        machine M(log: &mut Log) {
            every 0s do { log.note("each") }
            state A { after 0s do { log.note("a") } => B }
            state B { after Duration::ZERO do { log.note("b") } => A }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    assert_eq!((log.take().as_str(), m.next_deadline()), ("", Some(ms(0))));
    m.update(ms(1_000), log);
    assert_eq!(log.take(), "a, each");
    m.update(ms(0), log);
    assert_eq!(log.take(), "b, each");
}

#[test]
fn a_field_timer_counts_down_in_place_and_is_rearmed_by_assignment() {
    state_machine! {
        machine Fuse(log: &mut Log) {
            events { Add(time: Duration) }
            state Burning {
                left: Duration,
                after left do { log.note("bang") }
                on Add(time) do { *left += time }
            }
        }
    }
    let log = &mut Log::default();
    let mut fuse = Fuse::new(ms(100), log);
    fuse.update(ms(30), log);
    let Fuse::Burning(burning) = &mut fuse;
    assert_eq!(burning.left, ms(70));
    burning.add(ms(5), log);
    assert_eq!(fuse.next_deadline(), Some(ms(75)));

    (0..2).for_each(|_| fuse.update(ms(200), log));
    assert_eq!((log.take().as_str(), fuse.next_deadline()), ("bang", None));
    fuse.handle(FuseEvent::Add(ms(20)), log).unwrap();
    assert_eq!(fuse.next_deadline(), Some(ms(20)));
    fuse.update(ms(20), log);
    assert_eq!(log.take(), "bang");
}

#[test]
fn a_field_timer_rearms_itself_and_can_be_cut_short() {
    state_machine! {
        machine Backoff(log: &mut Log) {
            events { Now }
            state Waiting {
                delay: u64 = 10,
                left: Duration = ms(*delay),
                after left do { log.note(*delay); *delay *= 2; *left = ms(*delay) }
                on Now do { *left = Duration::ZERO }
            }
        }
    }
    let log = &mut Log::default();
    let mut backoff = Backoff::new(log);
    backoff.update(ms(75), log);
    assert_eq!((log.take().as_str(), backoff.next_deadline()), ("10, 20, 40", Some(ms(75))));
    backoff.handle(BackoffEvent::Now, log).unwrap();
    backoff.update(ms(0), log);
    assert_eq!(log.take(), "80");
}

#[test]
fn huge_times_do_not_overflow() {
    state_machine! {
        machine M {
            state Forever { after Duration::MAX => Soon }
            state Soon { after 1s => End }
            final state End
        }
    }
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3_600);
    let mut m = M::new();
    m.update(YEAR * 500);
    assert_eq!(m.state(), MState::Forever);
    let mut m = M::from(M::in_soon());
    m.update(Duration::MAX);
    assert!(m.is_finished());
}

#[test]
fn a_child_can_wait_on_a_field_of_its_group() {
    state_machine! {
        machine M {
            events { Toggle }
            state Match {
                clock: Duration = ms(100),
                state Playing { after clock => Over, on Toggle => Break }
                state Break { on Toggle => Playing }
            }
            final state Over
        }
    }
    let mut m = M::new();
    for _ in 0..2 {
        m.update(ms(30));
        m.handle(MEvent::Toggle).unwrap();
    }
    assert_eq!(m.next_deadline(), Some(ms(70)));
}

#[test]
fn a_timer_under_four_seconds_is_exact_in_four_bytes() {
    state_machine! {
        machine M(is_ready: bool) {
            state Short { after 3.999999999s => Guarded }
            state Guarded { after 3.999999999s if is_ready => Long, after 3.999999999s => Long }
            state Long { after 4s => Staying }
            state Staying { after 1s do {} }
        }
    }
    assert_eq!([size_of::<MShort>(), size_of::<MGuarded>(), size_of::<MLong>()], [4, 8, 8]);
    let mut m = M::new(false);
    m.update(Duration::from_nanos(3_999_999_998), false);
    assert_eq!((m.state(), m.next_deadline()), (MState::Short, Some(Duration::from_nanos(1))));
    m.update(Duration::from_secs(8), false);
    assert_eq!((m.state(), m.next_deadline()), (MState::Staying, Some(Duration::from_secs(1))));
    m.update(Duration::from_secs(1 << 33), false);
    assert_eq!((size_of::<MStaying>(), m.next_deadline()), (4, None));
}
