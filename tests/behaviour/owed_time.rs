//! The time that an error or a dropped future keeps from passing is owed.

use crate::support::{Log, block_on, ms, poll_times, yield_now};
use fsm_core::state_machine;
use std::time::Duration;

fn check(works: bool) -> Result<(), ()> {
    if works { Ok(()) } else { Err(()) }
}

state_machine! {
    machine Loan(works: bool, log: &mut Log) {
        type Error = ();
        events { Renew, Hold, Extend(time: Duration) }
        state Out {
            left: Duration = 100ms,
            after 10ms do { check(works)?; log.note("reminder") }
            after 40ms do { log.note("warning") }
            after left do { log.note("overdue") } => Fined,
            on Extend(time) do { *left = time }
            on Renew => Out,
            on Hold => push Held,
        }
        state Held { on Hold => pop }
        state Fined { every 30ms do { log.note("fine") } }
    }
}

/// A loan whose reminder has failed in an update of so many milliseconds.
fn failed_in(millis: u64) -> Loan {
    let log = &mut Log::default();
    let mut loan = Loan::from(Loan::in_out(true, log));
    loan.update(ms(millis), false, log).unwrap_err();
    assert_eq!(log.take(), "", "no code runs after an error");
    loan
}

fn trace_of_update(loan: &mut Loan, millis: u64) -> String {
    let log = &mut Log::default();
    loan.update(ms(millis), true, log).unwrap();
    log.take()
}

#[test]
fn the_next_update_passes_it_and_new_timers_get_what_is_left_over() {
    let mut loan = failed_in(170);
    assert_eq!(trace_of_update(&mut loan, 0), "reminder, warning, overdue, fine, fine");
    assert_eq!(loan.next_deadline(), Some(ms(20)));
}

#[test]
fn it_comes_ahead_of_that_updates_own_time_and_counts_once() {
    let mut loan = failed_in(25);
    assert_eq!(trace_of_update(&mut loan, 25), "reminder, warning");
    assert_eq!(loan.next_deadline(), Some(ms(50)));
}

#[test]
fn it_adds_up_over_several_errors() {
    let mut loan = failed_in(30);
    (0..3).for_each(|_| loan.update(ms(20), false, &mut Log::default()).unwrap_err());
    assert_eq!(trace_of_update(&mut loan, 0), "reminder, warning");
    assert_eq!(loan.next_deadline(), Some(ms(10)));
}

#[test]
fn a_field_already_shows_it_as_passed() {
    assert!(matches!(failed_in(70), Loan::Out(out) if out.left == ms(30)));
    assert!(matches!(failed_in(500), Loan::Out(out) if out.left == ms(0)));
}

#[test]
fn a_timer_armed_since_is_owed_nothing() {
    let mut loan = failed_in(500);
    loan.handle(LoanEvent::Renew, true, &mut Log::default()).unwrap();
    assert_eq!(loan.next_deadline(), Some(ms(10)));
    assert_eq!(trace_of_update(&mut loan, 9), "");
    assert_eq!(trace_of_update(&mut loan, 1), "reminder");
}

#[test]
fn nor_is_a_field_that_was_given_another_value() {
    let mut loan = failed_in(500);
    loan.handle(LoanEvent::Extend(ms(60)), true, &mut Log::default()).unwrap();
    assert_eq!(trace_of_update(&mut loan, 5), "reminder, warning");
    assert_eq!(loan.next_deadline(), Some(ms(55)));
}

#[test]
fn a_paused_state_keeps_what_it_is_owed() {
    let (mut loan, log) = (failed_in(50), &mut Log::default());
    loan.handle(LoanEvent::Hold, true, log).unwrap();
    assert_eq!(trace_of_update(&mut loan, 1_000), "");
    loan.handle(LoanEvent::Hold, true, log).unwrap();
    assert_eq!(trace_of_update(&mut loan, 0), "reminder, warning");
    assert_eq!(loan.next_deadline(), Some(ms(50)));
}

#[test]
fn a_state_that_an_owed_timer_pauses_freezes_at_that_moment() {
    state_machine! {
        machine M(works: bool) {
            type Error = ();
            state Work { after 10ms do { check(works)? } => push Break, after 30ms => End }
            state Break { after 100ms => pop }
            final state End
        }
    }
    let mut m = M::from(M::in_work(true));
    m.update(ms(50), false).unwrap_err();
    m.update(ms(65), true).unwrap();
    assert_eq!((m.state(), m.next_deadline()), (MState::Work, Some(ms(15))));
}

#[test]
fn an_error_in_the_opening_settling_owes_all_of_dt_but_not_to_what_that_settling_arms() {
    state_machine! {
        machine M(works: bool, leave: bool) {
            type Error = ();
            after 100ms => End,
            state A { when check(works).map(|()| leave)? => B }
            state B { after 20ms => End }
            final state End
        }
    }
    let mut m = M::from(M::in_a(true, false));
    m.update(ms(70), false, false).unwrap_err();
    assert_eq!(m.next_deadline(), Some(ms(30)));
    m.update(ms(5), true, true).unwrap();
    assert_eq!((m.state(), m.next_deadline()), (MState::B, Some(ms(15))));
}

#[test]
fn a_hook_gets_all_of_its_time_and_none_twice() {
    state_machine! {
        machine M(fails: &str, log: &mut Log) {
            type Error = ();
            update(dt) { log.note(format!("outer {dt:?}")) }
            state A {
                update(dt) { check(fails != "hook")?; log.note(format!("inner {dt:?}")) }
                every 50ms do { check(fails != "timer")? }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_a("", log));
    m.update(ms(20), "hook", log).unwrap_err();
    assert_eq!(log.take(), "outer 20ms");
    m.update(ms(40), "timer", log).unwrap_err();
    assert_eq!(log.take(), "outer 40ms, inner 60ms");
    m.update(ms(5), "", log).unwrap();
    assert_eq!((log.take().as_str(), m.next_deadline()), ("outer 5ms, inner 5ms", Some(ms(35))));
}

#[test]
fn a_state_that_a_timer_resumes_gets_what_it_is_owed_in_that_update() {
    state_machine! {
        machine M(works: bool, log: &mut Log) {
            type Error = ();
            events { Hold }
            state A {
                update(dt) { check(works)?; log.note(format!("{dt:?}")) }
                after 30ms => B,
                on Hold => push Held,
            }
            state Held { after 10ms => pop }
            state B { after 200ms => A }
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_a(true, log));
    m.update(ms(100), false, log).unwrap_err();
    m.handle(MEvent::Hold, true, log).unwrap();
    m.update(ms(50), true, log).unwrap();
    assert_eq!(
        (log.take().as_str(), m.state(), m.next_deadline()),
        ("30ms", MState::B, Some(ms(90)))
    );
}

#[test]
fn a_timer_armed_since_keeps_its_length_if_an_owed_timer_pauses_it() {
    state_machine! {
        machine M(works: bool) {
            type Error = ();
            events { Next }
            after 10ms do { check(works)? } => push Held,
            state A { on Next => B }
            state B { left: Duration = 70ms, after left => A, after 50ms => A }
            state Held { on Next => pop }
        }
    }
    let mut m = M::from(M::in_a(true));
    m.update(ms(1_000), false).unwrap_err();
    m.handle(MEvent::Next, true).unwrap();
    m.update(ms(0), true).unwrap();
    m.handle(MEvent::Next, true).unwrap();
    assert_eq!(m.next_deadline(), Some(ms(50)));
    m.update(ms(20), true).unwrap();
    assert!(matches!(m, M::B(b) if b.left == ms(50)));
}

#[test]
fn a_timer_of_zero_length_is_owed_nothing() {
    state_machine! {
        machine M(works: bool, log: &mut Log) {
            type Error = ();
            after 20ms do { check(works)?; log.note("owed") }
            state A { after 10ms => B }
            state B {
                left: Duration = Duration::ZERO,
                after left do { log.note("field") }
                after 0s do { log.note("literal") }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_a(true, log));
    m.update(ms(50), false, log).unwrap_err();
    m.update(ms(0), true, log).unwrap();
    assert_eq!(log.take(), "owed, field, literal");
}

#[test]
fn the_settling_that_opens_the_next_update_asks_each_guard_once() {
    state_machine! {
        machine M(works: bool, log: &mut Log) {
            type Error = ();
            state A { when log.pass("asked", false) => A, update(_) { check(works)? } after 1s => A }
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_a(true, log));
    m.update(ms(10), false, log).unwrap_err();
    m.update(ms(10), true, log).unwrap();
    assert_eq!(log.take(), "asked, asked");
}

#[test]
fn an_update_whose_future_is_dropped_owes_time_too() {
    state_machine! {
        async machine M(count: &mut u32) {
            state A { every 10ms do { yield_now().await; *count += 1 } }
        }
    }
    for polls in 1..=4 {
        let count = &mut 0;
        let mut m = M::from(M::in_a(count));
        assert!(poll_times(polls, m.update(ms(45), count)).is_none());
        block_on(m.update(ms(0), count));
        assert_eq!((*count, m.next_deadline()), (4, Some(ms(5))), "after {polls} polls");
    }
}

#[test]
fn a_hook_is_owed_time_in_a_machine_without_timers() {
    state_machine! {
        machine M(works: bool, total: &mut Duration) {
            type Error = ();
            events { Go, Echo }
            state A { on Go raise Echo, on Echo => B }
            state B { update(dt) { check(works)?; *total += dt } }
        }
    }
    let mut total = Duration::ZERO;
    let mut m = M::from(M::in_b(true, &mut total));
    m.update(ms(10), false, &mut total).unwrap_err();
    m.update(ms(5), true, &mut total).unwrap();
    assert_eq!(total, ms(15));
}

#[test]
fn a_field_that_was_spent_at_the_error_is_owed_nothing() {
    state_machine! {
        machine M(works: bool, log: &mut Log) {
            type Error = ();
            events { Skip }
            state G {
                left: Duration = 1ms,
                wants_time: bool = false,
                update(_) { if std::mem::take(wants_time) { *left = ms(30) } }
                after left do { log.note("rang") }
                state A { after 5ms do { check(works)? }, on Skip do { *wants_time = true } => B }
                state B
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(true, log);
    m.update(ms(100), false, log).unwrap_err();
    assert_eq!(log.take(), "rang");
    m.handle(MEvent::Skip, true, log).unwrap();
    m.update(ms(10), true, log).unwrap();
    assert_eq!((log.take().as_str(), m.next_deadline()), ("", Some(ms(20))));
}

#[test]
fn a_resumed_state_gets_its_owed_time_between_two_arms_on_one_field() {
    state_machine! {
        machine M(works: bool, log: &mut Log) {
            type Error = ();
            events { Hold, Wake }
            left: Option<Duration> = None,
            after left raise Wake,
            after left do { log.note("second") }
            state A {
                every 10ms do { check(works)?; log.note("beat") }
                on Hold do { *left = Some(ms(1)) } => push Held,
            }
            state Held { on Wake => pop }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(true, log);
    m.update(ms(25), false, log).unwrap_err();
    m.handle(MEvent::Hold, true, log).unwrap();
    m.update(ms(1), true, log).unwrap();
    assert_eq!(log.take(), "beat, beat, second");
}

#[test]
fn a_push_that_is_dropped_in_a_pause_hook_gives_no_hook_its_time_twice() {
    state_machine! {
        async machine M(is_slow: bool, spent: &mut Duration) {
            state Outer {
                pause { if is_slow { yield_now().await } }
                state Inner { update(dt) { *spent += dt } every 10ms if is_slow => push Menu }
            }
            state Menu { after 1s => pop }
        }
    }
    let spent = &mut Duration::default();
    let mut m = block_on(M::new(false, spent));
    assert!(poll_times(1, m.update(ms(30), true, spent)).is_none());
    block_on(m.update(ms(5), false, spent));
    assert_eq!(*spent, ms(35));
}
