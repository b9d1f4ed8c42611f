//! A panic in user code leaves a whole machine, and each field is dropped once.

use crate::support::{Ledger, Token, ms};
use fsm_core::state_machine;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Panics at the one step that it names.
#[derive(Clone, Copy)]
struct PanicAt(&'static str);

impl PanicAt {
    fn step<T>(self, name: &str, value: T) -> T {
        if self.0 == name {
            // Unlike `panic!`, this prints nothing.
            resume_unwind(Box::new(()));
        }
        value
    }
}

const NEVER: PanicAt = PanicAt("");

fn assert_panics<T>(call: impl FnOnce() -> T) {
    assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
}

state_machine! {
    machine M(at: PanicAt, ledger: &Ledger) {
        events { Go(gift: Token), Push, Pop, Consume }
        kept: Token = ledger.token(0),
        changed(_) { at.step("changed", ()) }

        state Source {
            moved: Token = ledger.token(1),
            dropped: Token = ledger.token(2),
            exit { at.step("exit", ()) }
            pause { at.step("pause", ()) }
            resume { at.step("resume", ()) }
            on Go(gift) if at.step("guard", true) do { at.step("block", ()) }
                => Target { moved, gift, fresh: at.step("target", ledger.token(3)) },
            on Push => push Interrupt,
            on Consume => move Wrapped { inner: at.step("move", Box::new(moved)) } else Broken,
        }
        state Target {
            moved: Token,
            gift: Token,
            fresh: Token,
            default: Token = at.step("default", ledger.token(4)),
            enter { at.step("enter", ()) }
            when at.step("when", false) => Source,
            after at.step("timer", ms(10)) do { at.step("fired", ()) } => Source,
        }
        state Interrupt { own: Token = ledger.token(5), exit { at.step("leave", ()) } on Pop => pop }
        state Wrapped { inner: Box<Token>, on Pop => Source }
        state Broken { on Pop => Source }
    }
}

#[test]
fn up_to_the_switch_the_machine_is_in_the_source_state() {
    for step in ["guard", "block", "target", "default", "exit"] {
        let ledger = &Ledger::default();
        let mut m = M::new(NEVER, ledger);
        assert_panics(|| m.handle(MEvent::Go(ledger.token(9)), PanicAt(step), ledger));
        assert_eq!((m.state(), ledger.alive()), (MState::Source, 3), "{step}");

        m.handle(MEvent::Go(ledger.token(9)), NEVER, ledger).unwrap();
        assert!(matches!(&m, M::Target(target) if target.moved.id == 1), "{step}");
        drop(m);
        assert_eq!(ledger.alive(), 0, "{step}");
    }
}

#[test]
fn after_the_switch_it_is_in_the_target_state() {
    for step in ["timer", "enter", "changed", "when"] {
        let ledger = &Ledger::default();
        let mut m = M::new(NEVER, ledger);
        assert_panics(|| m.handle(MEvent::Go(ledger.token(9)), PanicAt(step), ledger));
        assert_eq!((m.state(), ledger.alive()), (MState::Target, 5), "{step}");
        drop(m);
        assert_eq!(ledger.alive(), 0, "{step}");
    }
}

#[test]
fn a_timer_whose_arm_panics_stays_due() {
    let ledger = &Ledger::default();
    let mut m = M::new(NEVER, ledger);
    m.handle(MEvent::Go(ledger.token(9)), NEVER, ledger).unwrap();
    assert_panics(|| m.update(ms(10), PanicAt("fired"), ledger));
    m.update(ms(0), NEVER, ledger);
    assert_eq!((m.state(), ledger.alive()), (MState::Source, 3));
}

#[test]
fn paused_data_survives() {
    let ledger = &Ledger::default();
    let mut m = M::new(NEVER, ledger);
    assert_panics(|| m.handle(MEvent::Push, PanicAt("pause"), ledger));
    assert_eq!((m.state(), ledger.alive()), (MState::Source, 3));
    m.handle(MEvent::Push, NEVER, ledger).unwrap();
    assert_panics(|| m.handle(MEvent::Pop, PanicAt("leave"), ledger));
    assert_eq!((m.state(), ledger.alive()), (MState::Interrupt, 4));
    assert_panics(|| m.handle(MEvent::Pop, PanicAt("resume"), ledger));
    assert_eq!((m.state(), ledger.alive()), (MState::Source, 3));
}

#[test]
fn a_panic_in_a_move_leaves_the_else_state() {
    let ledger = &Ledger::default();
    let mut m = M::new(NEVER, ledger);
    assert_panics(|| m.handle(MEvent::Consume, PanicAt("move"), ledger));
    assert_eq!((m.state(), ledger.alive()), (MState::Broken, 1));
}

#[test]
fn a_typestate_method_drops_the_state_that_it_took() {
    for step in ["guard", "target", "exit", "enter"] {
        let ledger = &Ledger::default();
        assert_panics(|| M::start(NEVER, ledger).go(ledger.token(9), PanicAt(step), ledger));
        assert_eq!(ledger.alive(), 0, "{step}");
    }
}

#[test]
fn a_field_that_panics_when_dropped_poisons_nothing() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            resume_unwind(Box::new(()));
        }
    }
    state_machine! {
        machine N(ledger: &Ledger) {
            events { Go }
            kept: Token = ledger.token(0),
            state A { bomb: Bomb = Bomb, other: Token = ledger.token(1), on Go => B }
            final state B
        }
    }
    let ledger = &Ledger::default();
    let mut n = N::new(ledger);
    assert_panics(|| n.handle(NEvent::Go, ledger));
    assert_eq!((n.state(), ledger.alive()), (NState::B, 1));
}

#[test]
fn history_remembers_the_state_that_a_panicking_move_left_active() {
    state_machine! {
        machine N(at: PanicAt) {
            events { Go, Own }
            state Group {
                on Own => history Group,
                state Plain { on Go => move Secure { key: at.step("move", 1) } else Closed }
                state Secure { key: u8 = 0 }
                state Closed
            }
        }
    }
    let mut n = N::new(NEVER);
    assert_panics(|| n.handle(NEvent::Go, PanicAt("move")));
    n.handle(NEvent::Own, NEVER).unwrap();
    assert_eq!(n.state(), NState::Closed);
}

#[test]
fn a_regions_timer_stays_due_if_pausing_the_regions_panics() {
    state_machine! {
        machine N(at: PanicAt) {
            parallel state Both {
                state Left { after 10ms => push Paused }
                state Right { pause { at.step("pause", ()) } }
            }
            state Paused { after 1s => Both }
        }
    }
    let mut n = N::new(NEVER);
    assert_panics(|| n.update(ms(10), PanicAt("pause")));
    n.update(ms(0), NEVER);
    assert_eq!(n.state(), NState::Paused);
}
