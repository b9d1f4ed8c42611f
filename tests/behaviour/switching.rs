//! The switch runs no user code, and a `move` leaves no trace of its fallback.

use fsm_core::state_machine;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Panics when it is coerced to `&str`.
struct Unreadable;

impl Deref for Unreadable {
    type Target = str;

    fn deref(&self) -> &str {
        resume_unwind(Box::new(()))
    }
}

#[test]
fn a_panic_in_the_coercion_of_a_field_unwinds() {
    state_machine! {
        machine M {
            events { Field, Payload(name: &'static Unreadable) }
            state A {
                name: &'static Unreadable = &Unreadable,
                on Field => B { name },
                on Payload(name) => B { name },
            }
            state B { name: &'static str, on Field if name.is_empty() => A }
        }
    }
    for event in [MEvent::Field, MEvent::Payload(&Unreadable)] {
        let mut m = M::new();
        assert!(catch_unwind(AssertUnwindSafe(|| m.handle(event).is_ok())).is_err());
        assert_eq!(m.state(), MState::A);
    }
}

state_machine! {
    machine Import(works: bool) {
        type Error = ();
        events { Parse, Next, Shallow, Deep, Leave }
        on Leave => Raw,
        on Shallow => history Trouble,
        on Deep => deep history Trouble,

        state Raw {
            text: String = String::new(),
            on Parse => move Parsed { text: works.then_some(text).ok_or(())? } else Garbled,
        }
        state Parsed { text: String, on Next if text.is_empty() => Raw }
        state Trouble {
            state Help { on Next => Report }
            state Report,
            state Broken { state Unknown, state Garbled }
        }
    }
}

fn state_after(works: bool, events: impl IntoIterator<Item = ImportEvent>) -> ImportState {
    let mut import = Import::from(Import::in_raw(works));
    for event in events {
        let may_fail = !works && matches!(event, ImportEvent::Parse);
        assert_eq!(import.handle(event, works).is_err(), may_fail);
    }
    import.state()
}

#[test]
fn history_does_not_see_the_fallback_of_a_move_that_succeeds() {
    use ImportEvent::{Deep, Leave, Next, Parse, Shallow};
    assert_eq!(state_after(true, [Parse, Shallow]), ImportState::Help);
    assert_eq!(state_after(true, [Parse, Deep]), ImportState::Help);
    assert_eq!(state_after(true, [Shallow, Next, Leave, Parse, Deep]), ImportState::Report);
}

#[test]
fn history_sees_the_fallback_of_a_move_that_fails() {
    use ImportEvent::{Deep, Leave, Parse, Shallow};
    assert_eq!(state_after(false, [Parse, Leave, Shallow]), ImportState::Unknown);
    assert_eq!(state_after(false, [Parse, Leave, Deep]), ImportState::Garbled);
}
