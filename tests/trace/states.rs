//! `Entered`, `Left`, `Paused` and `Resumed`.

use crate::support::{Log, ms};
use fsm_core::state_machine;
use futures_util::FutureExt;

state_machine! {
    #[fsm(crowd)]
    machine Guard(log: &mut Log) {
        events { See, Hit, Wake, Die, Rest, Return }

        trace(step) { log.step(step) }

        state Alive {
            on Hit => push Stunned,
            on Die => Dead,
            state Awake {
                on Rest => Asleep,
                state Patrol { exit { log.note("exit") } on See do { log.note("do") } => Chase }
                state Chase { enter { log.note("enter") } after 10ms => Patrol }
            }
            state Asleep { on Return => history Awake }
            state Stunned { on Wake => pop }
        }
        final state Dead
    }
}

#[test]
fn states_are_reported_on_either_side_of_the_switch() {
    let log = &mut Log::default();
    let mut guard = Guard::new(log);
    assert_eq!(log.take(), "Entered Alive, Entered Awake, Entered Patrol");
    guard.handle(GuardEvent::See, log).unwrap();
    assert_eq!(log.take(), "do, Taken 3, exit, Left Patrol, Entered Chase, enter");
    guard.handle(GuardEvent::Rest, log).unwrap();
    assert_eq!(log.take(), "Taken 2, Left Chase, Left Awake, Entered Asleep");
    guard.handle(GuardEvent::Return, log).unwrap();
    assert_eq!(log.take(), "Taken 5, Left Asleep, Entered Awake, Entered Chase, enter");
}

#[test]
fn paused_states_are_resumed_or_left() {
    let log = &mut Log::default();
    let mut guard = Guard::from(Guard::in_chase(log));
    guard.handle(GuardEvent::Hit, log).unwrap();
    assert_eq!(log.take(), "Taken 0, Paused Chase, Paused Awake, Entered Stunned");
    guard.handle(GuardEvent::Wake, log).unwrap();
    assert_eq!(log.take(), "Taken 6, Left Stunned, Resumed Awake, Resumed Chase");
    guard.handle(GuardEvent::Hit, log).unwrap();
    log.take();
    guard.handle(GuardEvent::Die, log).unwrap();
    assert_eq!(
        log.take(),
        "Taken 1, Left Stunned, Left Chase, Left Awake, Left Alive, Entered Dead"
    );
}

#[test]
fn typestate_methods_report_as_the_dispatcher_does() {
    let log = &mut Log::default();
    let _: GuardDead = Guard::start(log).see(log).hit(log).die(log);
    let by_methods = log.take();
    let mut guard = Guard::new(log);
    for event in [GuardEvent::See, GuardEvent::Hit, GuardEvent::Die] {
        guard.handle(event, log).unwrap();
    }
    assert_eq!(by_methods, log.take());
}

#[test]
fn a_member_of_a_crowd_reports_to_its_own_body() {
    let mut crowd = GuardCrowd::new();
    let (chasing, idle) = (crowd.spawn(Log::default()), crowd.spawn(Log::default()));
    crowd.handle(chasing, GuardEvent::See).unwrap();
    crowd.get_mut(chasing).unwrap().take();
    crowd.get_mut(idle).unwrap().take();
    crowd.update(ms(10));
    assert_eq!(crowd.get_mut(chasing).unwrap().take(), "Taken 4, Left Chase, Entered Patrol");
    assert_eq!(crowd.get_mut(idle).unwrap().take(), "");
}

#[test]
fn regions_are_left_backwards_and_entered_forwards() {
    state_machine! {
        machine Pair(log: &mut Log, is_ready: bool) {
            events { Go, Stop }
            trace(step) { log.step(step) }
            parallel state Both {
                on Stop => Done,
                state Left { state A { on Go => B } state B }
                state Right { state C { on Go if !is_ready, on Go => D } state D }
            }
            final state Done
        }
    }
    let log = &mut Log::default();
    let mut both = Pair::start(log, true);
    assert_eq!(log.take(), "Entered Both, Entered Left, Entered A, Entered Right, Entered C");
    both.go(log, true).unwrap();
    assert_eq!(log.take(), "Passed 2, Taken 1, Taken 3, Left C, Left A, Entered B, Entered D");
    both.go(log, true).unwrap_err();
    assert_eq!(log.take(), "Refused Go");
    let _ = both.stop(log, true);
    assert_eq!(
        log.take(),
        "Taken 0, Left D, Left Right, Left B, Left Left, Left Both, Entered Done"
    );
}

#[test]
fn the_fallback_of_a_move_is_entered_only_on_an_error() {
    state_machine! {
        machine Parse(log: &mut Log) {
            type Error = std::num::ParseIntError;
            events { End }
            trace(step) { log.step(step) }
            state Text { text: String, on End => move Number { value: text.parse()? } else Broken }
            final state Number { value: u8 }
            final state Broken
        }
    }
    let log = &mut Log::default();
    assert_eq!(Parse::in_text("7".into(), log).end(log).unwrap().value, 7);
    assert_eq!(log.take(), "Taken 0, Left Text, Entered Number");
    assert!(Parse::in_text("x".into(), log).end(log).is_err());
    assert_eq!(log.take(), "Taken 0, Left Text, Failed 0, Entered Broken");
}

#[test]
fn a_call_that_is_dropped_in_a_hook_has_reported_the_active_states() {
    state_machine! {
        async machine Slow(log: &mut Log, stalls_in_exit: bool) {
            events { Go }
            trace(step) { log.step(step) }
            state Outer {
                exit { if stalls_in_exit { std::future::pending::<()>().await } }
                state Inner { on Go => Next }
            }
            state Next { enter { std::future::pending::<()>().await } on Go => Outer, state Deep }
        }
    }
    let log = &mut Log::default();
    let mut slow = Slow::from(Slow::in_inner(log, true));
    assert!(slow.handle(SlowEvent::Go, log, true).now_or_never().is_none());
    assert_eq!((slow.state(), &*log.take()), (SlowState::Inner, "Taken 0"));
    assert!(slow.handle(SlowEvent::Go, log, false).now_or_never().is_none());
    assert_eq!(slow.state(), SlowState::Deep);
    assert_eq!(log.take(), "Taken 0, Left Inner, Left Outer, Entered Next, Entered Deep");
}
