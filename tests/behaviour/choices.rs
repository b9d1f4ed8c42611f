//! How often an arm fires in one settling: arms that stay, choices and unguarded `done`.

use crate::support::{Log, ms};
use fsm_core::state_machine;

#[test]
fn an_arm_that_stays_hides_no_later_arm() {
    state_machine! {
        machine Tank(fuel: u8, log: &mut Log) {
            state Driving {
                when fuel < 10 do { log.note("lamp") }
                when fuel < 5 do { log.note("horn") } => stay,
                when fuel == 0 => Stalled,
            }
            final state Stalled
        }
    }
    let log = &mut Log::default();
    let mut tank = Tank::new(50, log);
    tank.update(ms(1), 3, log);
    assert_eq!((log.take().as_str(), tank.state()), ("lamp, horn", TankState::Driving));
    tank.update(ms(1), 0, log);
    assert_eq!((log.take().as_str(), tank.state()), ("lamp, horn", TankState::Stalled));
}

#[test]
fn an_arm_stays_for_whatever_reason() {
    state_machine! {
        machine M(on: bool, log: &mut Log) {
            events { Open }
            state Game { on Open => push Menu }
            state Menu {
                when on do { log.note("match") } => match on { true => stay, false => Game },
                when on do { log.note("pop") } => pop,
                when on => End,
            }
            final state End
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_menu(false, log));
    m.update(ms(0), true, log);
    assert_eq!((log.take().as_str(), m.state()), ("match, pop", MState::End));
}

#[test]
fn after_an_arm_that_stays_the_search_starts_over() {
    state_machine! {
        machine M(hp: &mut u8, log: &mut Log) {
            state Alive {
                when *hp == 0 => Dead,
                state Poisoned {
                    when *hp > 0 do { *hp -= 1 }
                    when *hp < 2 do { log.note("cough") }
                }
            }
            final state Dead
        }
    }
    let (hp, log) = (&mut 2, &mut Log::default());
    let mut m = M::new(hp, log);
    assert_eq!((*hp, log.take().as_str()), (1, "cough"));
    m.update(ms(0), hp, log);
    assert_eq!((m.state(), log.take().as_str()), (MState::Dead, ""));
}

#[test]
fn a_transition_ends_the_turn_of_arms_that_stay_too() {
    state_machine! {
        machine M(on: bool, log: &mut Log) {
            state A {
                when log.pass("asked", on) => A,
                when on do { log.note("never") }
            }
        }
    }
    let log = &mut Log::default();
    let _ = M::new(true, log);
    assert_eq!(log.take(), "asked");
}

#[test]
fn a_choice_is_passed_on_every_visit() {
    state_machine! {
        machine Checkout(missing: &mut Vec<&'static str>, log: &mut Log) {
            events { Begin, Filled }
            state Cart { on Begin => Next }
            state Next {
                when !missing.is_empty() do { log.note("incomplete") }
                when let Some(field) = missing.pop() => Asking { field },
                when true => Placed,
            }
            state Asking { field: &'static str, enter { log.note(field) } raise Filled, on Filled => Next }
            final state Placed
        }
    }
    let (missing, log) = (&mut vec!["card"], &mut Log::default());
    let mut checkout = Checkout::new(missing, log);
    checkout.handle(CheckoutEvent::Begin, missing, log).unwrap();
    assert_eq!((log.take().as_str(), checkout.is_finished()), ("incomplete, card", true));
}

state_machine! {
    machine Counter(count: &mut u32, limit: u32) {
        state Counting { when *count < limit do { *count += 1 } => Counting, when true => Counted }
        final state Counted
    }
}

#[test]
fn a_loop_through_a_choice_runs_to_its_end() {
    for limit in [0, 1, 2, 999] {
        let count = &mut 0;
        assert!(Counter::new(count, limit).is_finished());
        assert_eq!(*count, limit);
    }
}

#[test]
fn after_a_thousand_transitions_the_rest_waits_for_the_next_settling() {
    let count = &mut 0;
    let mut counter = Counter::new(count, 2_500);
    assert_eq!((*count, counter.state()), (1_000, CounterState::Counting));
    counter.update(ms(0), count, 2_500);
    assert_eq!((*count, counter.state()), (2_000, CounterState::Counting));
    counter.update(ms(0), count, 2_500);
    assert_eq!((*count, counter.state()), (2_500, CounterState::Counted));
}

#[test]
fn choices_share_the_budget() {
    state_machine! {
        machine M(count: &mut u32) {
            state Ping { when *count < 5_000 do { *count += 1 } => Pong, when true => End }
            state Pong { when true do { *count += 1 } => Ping }
            final state End
        }
    }
    let count = &mut 0;
    let m = M::new(count);
    assert_eq!((*count, m.state()), (1_000, MState::Ping));
}

#[test]
fn a_when_true_that_may_stay_makes_no_choice() {
    state_machine! {
        machine M(count: &mut u32) {
            state A { when true do { *count += 1 } => match *count < 9 { true => B, false => stay } }
            state B { when *count < 100 => A }
        }
    }
    let count = &mut 0;
    let m = M::new(count);
    assert_eq!((*count, m.state()), (1, MState::A));
}

#[test]
fn an_unguarded_done_fires_on_every_visit() {
    state_machine! {
        machine Batch(items: &mut u32, log: &mut Log) {
            state Next { when *items > 0 do { *items -= 1 } => Item, when true => End }
            state Item {
                done if *items == 1 do { log.note("nearly") } => Next,
                done do { log.note(*items) } => Next,
                state Packing { when true => Packed }
                final state Packed
            }
            final state End
        }
    }
    let log = &mut Log::default();
    assert!(Batch::new(&mut 4, log).is_finished());
    assert_eq!(log.take(), "3, 2, nearly, 0");
}
