//! `update` hooks, and their shares of `dt`.

use crate::support::{Log, ms};
use fsm_core::state_machine;
use std::time::Duration;

state_machine! {
    machine Dash(log: &mut Log) {
        state Moving {
            update(dt) { log.note(format!("moving {dt:?}")) }
            state Burst { update(dt) { log.note(format!("burst {dt:?}")) } after 30ms => Glide }
            state Glide { update(dt) { log.note(format!("glide {dt:?}")) } after 50ms => Rest }
        }
        state Rest { update(dt) { log.note(format!("rest {dt:?}")) } after 10ms => Moving }
    }
}

fn trace_of(updates: &[u64]) -> String {
    let log = &mut Log::default();
    let mut dash = Dash::new(log);
    updates.iter().for_each(|&dt| dash.update(ms(dt), log));
    log.take()
}

#[test]
fn hooks_run_outside_in_even_with_no_time() {
    assert_eq!(trace_of(&[0]), "moving 0ns, burst 0ns");
}

#[test]
fn a_state_that_a_timer_enters_gets_the_time_that_is_left() {
    assert_eq!(trace_of(&[45]), "moving 45ms, burst 30ms, glide 15ms");
    assert_eq!(trace_of(&[30]), "moving 30ms, burst 30ms");
}

#[test]
fn a_hook_runs_once_per_stay() {
    assert_eq!(
        trace_of(&[40, 55]),
        "moving 40ms, burst 30ms, glide 10ms, \
         moving 40ms, glide 40ms, rest 10ms, moving 5ms, burst 5ms",
    );
}

#[test]
fn a_state_gets_its_whole_time_at_any_frame_rate() {
    state_machine! {
        machine M(total: &mut Duration) {
            state Before { after 25ms => Short }
            state Short { update(dt) { *total += dt } after 30ms => End }
            final state End
        }
    }
    for dt in [1, 7, 16, 25, 30, 1_000] {
        let mut total = Duration::ZERO;
        let mut m = M::new(&mut total);
        (0..100).for_each(|_| m.update(ms(dt), &mut total));
        assert_eq!(total, ms(30), "in frames of {dt} ms");
    }
}

#[test]
fn only_a_timer_that_is_sure_to_leave_cuts_the_share() {
    state_machine! {
        machine M(leave: bool, log: &mut Log) {
            state A {
                update(dt) { log.note(format!("{dt:?}")) }
                after 10ms do { log.note("stays") }
                after 20ms if leave => End,
                after 30ms => match leave { true => End, false => stay },
                after 40ms => End,
            }
            final state End
        }
    }
    let log = &mut Log::default();
    M::new(false, log).update(ms(100), false, log);
    assert_eq!(log.take(), "40ms, stays");
}

#[test]
fn a_timer_that_will_never_fire_does_not_cut_the_share() {
    state_machine! {
        machine M(log: &mut Log) {
            state Group {
                update(dt) { log.note(format!("{dt:?}")) }
                state A { after 10ms => B, after ms(20) => End }
                state B
            }
            final state End
        }
    }
    let log = &mut Log::default();
    M::new(log).update(ms(100), log);
    assert_eq!(log.take(), "100ms");
}

#[test]
fn a_push_timer_cuts_the_share_unless_its_interrupt_is_paused() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Menu, Sleep }
            on Menu => push Options,
            on Sleep => push Saver,
            state Playing,
            state Options { update(dt) { log.note(format!("{dt:?}")) } after 30ms => push Saver }
            #[fsm(allow(dead_end))]
            state Saver
        }
    }
    let log = &mut Log::default();
    for events in [vec![MEvent::Menu], vec![MEvent::Sleep, MEvent::Menu]] {
        let mut m = M::new(log);
        events.into_iter().for_each(|event| m.handle(event, log).unwrap());
        m.update(ms(100), log);
    }
    assert_eq!(log.take(), "30ms, 100ms");
}

#[test]
fn a_timer_that_another_region_restarts_cuts_no_share_short() {
    state_machine! {
        machine M(spent: &mut std::time::Duration) {
            state Outer {
                update(dt) { *spent += dt }
                parallel state Both {
                    after 20ms => End,
                    state Left { state Slow { after 25ms => End } }
                    state Right { state Quick { after 15ms => Both } }
                }
            }
            #[fsm(allow(unreachable))]
            final state End
        }
    }
    let spent = &mut ms(0);
    let mut m = M::new(spent);
    m.update(ms(50), spent);
    assert_eq!((*spent, m.is_finished()), (ms(50), false));
}
