//! `return` ends its block however it is written, and the step goes on.

use crate::support::{Log, block_on, ms, yield_now};
use fsm_core::{TokioClock, state_machine};
use futures_util::stream;
use std::future::ready;

macro_rules! leave_if {
    ($condition:expr) => {
        if $condition {
            return;
        }
    };
}

#[test]
fn the_raises_and_the_target_follow_any_spelling() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go(way: u8), Raised }
            #[allow(clippy::unused_unit)]
            state A {
                on Go(way) do {
                    leave_if!(way == 0);
                    if way == 1 { return (); }
                    if way == 2 { return log.note("value"); }
                    match way { | 3 | 4 => return, _ => {} }
                    let 6.. = way else { return };
                    log.note("end");
                } raise Raised => B { way },
            }
            state B { way: u8, on Raised do { log.note(way) } => A }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    (0..=6).for_each(|way| m.handle(MEvent::Go(way), log).unwrap());
    assert_eq!(log.take(), "0, 1, value, 2, 3, 4, 5, end, 6");
}

macro_rules! leaving_everywhere {
    ($name:ident, [$($asyncness:tt)?], $wait:block) => {
        state_machine! {
            $($asyncness)? machine $name(leave: bool, log: &mut Log) {
                type Error = ();
                events { Note(text: &'static str) }
                on Note(text) do { log.note(text) }
                state A {
                    update(_) { $wait; if leave { return; } Err(())? }
                    after 1ms do { $wait; if leave { return; } Err(())? } raise Note("timer") => B,
                    exit { $wait; leave_if!(leave); log.note("rest") } raise Note("exit"),
                }
                #[allow(clippy::unused_unit)]
                state B {
                    enter { $wait; leave_if!(leave); log.note("rest") } raise Note("enter"),
                    when leave do { $wait; if leave { return (); } Err(())? } raise Note("when") => C,
                }
                state C
            }
        }
    };
}

leaving_everywhere!(Plain, [], {});
leaving_everywhere!(Waiting, [async], { yield_now().await });

#[test]
fn return_can_end_any_block_of_a_fallible_machine() {
    let log = &mut Log::default();
    Plain::from(Plain::in_a(true, log)).update(ms(1), true, log).unwrap();
    assert_eq!(log.take(), "timer, exit, enter, when");
    block_on(Waiting::from(Waiting::in_a(true, log)).update(ms(1), true, log)).unwrap();
    assert_eq!(log.take(), "timer, exit, enter, when");
}

#[tokio::test(start_paused = true)]
async fn return_in_a_task_or_its_done_arm_does_not_leave_run() {
    state_machine! {
        async machine M(early: bool, log: &mut Log) {
            events { Raised }
            state A {
                task { if early { return ready(1); } ready(2) }
                done number do { log.note(number); leave_if!(early); log.note("rest") } raise Raised => B,
            }
            state B { on Raised => End }
            final state End
        }
    }
    for (early, expected) in [(true, "1"), (false, "2, rest")] {
        let log = &mut Log::default();
        let mut m = M::new(early, log).await;
        m.run(stream::empty(), TokioClock::new(), |_| (), early, log).await;
        assert_eq!((log.take().as_str(), m.state()), (expected, MState::End));
    }
}
