//! State data: its scope, its defaults, and how it moves between states.

use crate::support::{Ledger, Log, Token};
use fsm_core::state_machine;

state_machine! {
    machine Hunt(ledger: &Ledger, log: &mut Log) {
        events { Spot(target: Token), Reach, Rename, Again, Swap(target: Token), Lose }

        state Idle { on Spot(target) => Chase { target } }
        state Chase {
            target: Token,
            exit { target.id += 100; log.note(target.id) }
            on Reach => Attack { target },
            on Rename => Eat { victim: target, plate: ledger.token(0) },
            on Again => Chase { target },
            on Swap(target) => Attack { target },
            on Lose => Idle,
        }
        state Attack { target: Token, enter { log.note(target.id) } on Lose => Idle }
        state Eat { victim: Token, plate: Token, on Lose do { log.note(plate.id) } => Idle }
    }
}

fn chase(ledger: &Ledger, log: &mut Log) -> HuntChase {
    Hunt::start(ledger, log).spot(ledger.token(1), ledger, log)
}

#[test]
fn a_bare_name_moves_the_field_after_exit_has_seen_it() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let attack = chase(ledger, log).reach(ledger, log);
    assert_eq!((attack.target.id, ledger.alive(), log.take().as_str()), (101, 1, "101, 101"));
}

#[test]
fn a_field_moves_under_a_new_name_or_into_its_own_state() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let eat = chase(ledger, log).again(ledger, log).rename(ledger, log);
    assert_eq!((eat.victim.id, ledger.alive()), (201, 2));
}

#[test]
fn a_payload_binding_shadows_the_field() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let attack = chase(ledger, log).swap(ledger.token(7), ledger, log);
    assert_eq!((attack.target.id, ledger.alive()), (7, 1));
}

#[test]
fn data_is_dropped_with_its_state() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    let mut hunt = Hunt::from(chase(ledger, log));
    assert_eq!(ledger.alive(), 1);
    hunt.handle(HuntEvent::Lose, ledger, log).unwrap();
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn dropping_a_machine_drops_its_data_and_runs_no_hook() {
    let (ledger, log) = (&Ledger::default(), &mut Log::default());
    drop(Hunt::from(chase(ledger, log)));
    assert_eq!((ledger.alive(), log.take().as_str()), (0, ""));
}

#[test]
fn ancestors_fields_last_as_long_as_the_ancestor() {
    state_machine! {
        machine M {
            events { Next, Restart }
            total: u32,
            state Round {
                name: String,
                steps: u32 = *total * 10,
                on Restart => Round { name: format!("{name}+") },
                state A { on Next do { *steps += 1; *total += 1 } => B { mark: *steps } }
                state B { mark: u32, on Next => A }
            }
        }
    }
    let b = M::start(2, "first".into()).next();
    assert_eq!((b.total, b.name.as_str(), b.steps, b.mark), (3, "first", 21, 21));
    let a = b.next().next().restart();
    assert_eq!((a.total, a.name.as_str(), a.steps), (4, "first+", 40));
}

#[test]
fn a_target_gives_the_fields_of_every_state_that_it_enters() {
    const LEVEL: u8 = 3;
    state_machine! {
        machine M(given: u8) {
            events { Group, Leaf, Back }
            state Idle {
                on Group => Outer { outer: LEVEL, inner: given },
                on Leaf => Inner { outer: 1, inner: 2, optional: 3 },
            }
            state Outer {
                outer: u8,
                on Back => Idle,
                state Inner { inner: u8, optional: u8 = given + *inner }
            }
        }
    }
    let inner = M::start(0).group(5);
    assert_eq!((inner.outer, inner.inner, inner.optional), (3, 5, 10));
    let inner = inner.back(0).leaf(5);
    assert_eq!((inner.outer, inner.inner, inner.optional), (1, 2, 3));
}

#[test]
fn a_default_sees_a_field_that_was_moved_in() {
    state_machine! {
        machine M {
            events { Go }
            state A { text: String, on Go => B { text } }
            state B { text: String, length: usize = text.len(), on Go => A { text } }
        }
    }
    assert_eq!(M::start("four".into()).go().length, 4);
}

#[test]
fn keywords_of_the_language_can_name_fields() {
    state_machine! {
        machine M {
            events { Go }
            state A {
                state: u8 = 1,
                update: u8 = 2,
                on: u8 = 3,
                enter: u8 = 4,
                on Go do { *state += *update + *on + *enter }
            }
        }
    }
    let mut a = M::start();
    a.go();
    assert_eq!(a.state, 10);
}
