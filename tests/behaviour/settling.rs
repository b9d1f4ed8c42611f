//! `when`, `raise` and `done`.

use crate::support::{Log, ms};
use fsm_core::state_machine;

#[test]
fn settling_follows_the_start_an_event_and_a_timer_and_opens_update() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Taken, Refused(n: u8) }
            state A {
                when log.pass("when", false) => A,
                on Taken,
                on Refused(1),
                update(_) { log.note("update") }
                after 10ms if log.pass("timer", false) => A,
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(log);
    assert_eq!(log.take(), "when");
    m.handle(MEvent::Taken, log).unwrap();
    assert_eq!(log.take(), "when");
    m.handle(MEvent::Refused(0), log).unwrap_err();
    assert_eq!(log.take(), "");
    m.update(ms(10), log);
    assert_eq!(log.take(), "when, update, timer, when");
}

#[test]
fn outer_conditions_outrank_inner_ones_and_the_search_starts_over() {
    state_machine! {
        machine M(hp: &mut u8, log: &mut Log) {
            changed(change) { log.note(change.to) }
            state Alive {
                when *hp == 0 => Dead,
                state Idle { when *hp < 5 => Trap }
                state Trap { enter { *hp = 0 } when true => Chase }
                state Chase
            }
            final state Dead
        }
    }
    let log = &mut Log::default();
    let _ = M::new(&mut 0, log);
    assert_eq!(log.take(), "Idle, Dead");
    let _ = M::new(&mut 3, log);
    assert_eq!(log.take(), "Idle, Trap, Dead");
}

#[test]
fn a_state_fires_one_condition_per_settling() {
    state_machine! {
        machine M(always: bool, log: &mut Log) {
            state A { when always do { log.note("a") } => B }
            state B {
                when always do { log.note("b") } => A,
                when always do { log.note("never") }
            }
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(true, log);
    assert_eq!((m.state(), log.take().as_str()), (MState::A, "a, b"));
    m.update(ms(0), true, log);
    assert_eq!((m.state(), log.take().as_str()), (MState::A, "a, b"));
}

#[test]
fn a_groups_conditions_are_priorities() {
    state_machine! {
        machine M(hurt: bool, near: bool, dead: bool, log: &mut Log) {
            changed(change) { log.note(change.to) }
            state Brain {
                when hurt => Flee,
                when near => Fight,
                when true => Wander,
                when dead => Gone,
                state Wander, state Fight, state Flee
            }
            final state Gone
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(false, false, false, log);
    for (hurt, near) in [(false, true), (false, true), (true, true), (true, true), (false, false)] {
        m.update(ms(1), hurt, near, false, log);
    }
    m.update(ms(1), false, false, true, log);
    assert_eq!(log.take(), "Wander, Fight, Flee, Wander, Gone");
}

#[test]
fn a_branch_that_comes_to_nothing_evaluates_no_fields() {
    state_machine! {
        machine M(jobs: &mut Vec<u8>) {
            events { Urgent }
            on Urgent => match jobs.len() { 0 => stay, _ => push Rushing { job: jobs.remove(0) } },
            state Staff {
                when true => match jobs.len() { 0 => Idle, _ => Working { job: jobs.remove(0) } },
                state Idle,
                state Working { job: u8 }
            }
            state Rushing { job: u8, after 1s => pop }
        }
    }
    let jobs = &mut vec![1, 2, 3];
    let mut m = M::new(jobs);
    m.update(ms(1), jobs);
    assert!(matches!(&m, M::Working(working) if working.job == 1));
    (0..2).for_each(|_| m.handle(MEvent::Urgent, jobs).unwrap());
    assert!(matches!(&m, M::Rushing(rushing) if rushing.job == 2));
    assert_eq!(*jobs, [3]);
}

#[test]
fn a_condition_binds_with_let() {
    state_machine! {
        machine M(inbox: &mut Vec<String>) {
            state Idle { when let Some(job) = inbox.pop() => Busy { job } }
            state Busy { job: String, after 1s => Idle }
        }
    }
    assert!(matches!(M::new(&mut vec!["dig".into()]), M::Busy(busy) if busy.job == "dig"));
}

#[test]
fn raised_events_are_handled_after_the_entry_oldest_first() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Go(name: &str), Note(text: String), Unheard }
            state A {
                exit raise Note("from exit".into()),
                on Go(name) do { log.note("block") }
                    raise Note(name.into()) raise Unheard raise Note("second".into()) => B,
                on Unheard,
            }
            state B {
                enter { log.note("enter") } raise Note("from enter".into()),
                when log.pass("when", true) => C,
            }
            state C { on Note(text) do { log.note(text) } }
        }
    }
    let log = &mut Log::default();
    M::new(log).handle(MEvent::Go("first"), log).unwrap();
    assert_eq!(log.take(), "block, enter, when, first, second, from exit, from enter");
}

#[test]
fn raising_does_not_begin_a_new_settling() {
    state_machine! {
        machine M(always: bool, log: &mut Log) {
            events { Echo }
            state A { when always raise Echo, on Echo do { log.note("echo") } }
        }
    }
    let log = &mut Log::default();
    let _ = M::new(true, log);
    assert_eq!(log.take(), "echo");
}

#[test]
fn the_queue_holds_every_event_of_a_fan_out() {
    state_machine! {
        machine M(count: &mut u32) {
            events { A, B, C, D }
            state Only {
                on A raise B raise B raise B,
                on B raise C raise C raise C,
                on C raise D raise D raise D,
                on D do { *count += 1 }
            }
        }
    }
    let mut count = 0;
    M::new(&mut count).handle(MEvent::A, &mut count).unwrap();
    assert_eq!(count, 27);
}

#[test]
fn a_final_child_makes_done_hold_until_an_arm_takes_it() {
    state_machine! {
        machine M(may_leave: bool, log: &mut Log) {
            events { Finish }
            state Outer {
                done do { log.note("outer done") } => End,
                state Job {
                    done if may_leave do { log.note("job done") } => Closed,
                    state Working { on Finish => Worked }
                    final state Worked { enter { log.note("+Worked") } exit { log.note("-Worked") } }
                }
                final state Closed
            }
            final state End
        }
    }
    let log = &mut Log::default();
    let mut m = M::new(true, log);
    m.handle(MEvent::Finish, false, log).unwrap();
    assert_eq!((m.state(), m.is_finished()), (MState::Worked, false));
    m.update(ms(0), true, log);
    assert!(m.is_finished());
    assert_eq!(log.take(), "+Worked, job done, -Worked, outer done");
}

#[test]
fn a_raise_that_no_call_can_come_to_does_no_harm() {
    state_machine! {
        machine M {
            events { Go, Never }
            state Open { on Go => Shut, on Never }
            final state Shut { exit raise Never }
        }
    }
    let mut m = M::new();
    m.handle(MEvent::Go).unwrap();
    assert!(m.is_finished());
}
