//! The structs, and the exact types of their methods.

use crate::support::Log;
use fsm_core::{Refused, state_machine};

state_machine! {
    #[derive(Debug, PartialEq)]
    machine Door {
        #[derive(Debug, PartialEq)]
        events {
            Open,
            Close,
            Lock(code: u32),
            Unlock(attempt: u32),
            Knock,
            Oil(drops: u8),
            Kick(force: u8),
            Pick(pins: Option<u8>),
            Move(to: (i8, i8), speed: u8),
            #[fsm(name = ring)]
            RingTheBell,
            SlamShut,
        }

        on Knock,
        on RingTheBell,
        state Closed {
            on Open => Opened,
            on Lock(code) => Locked { code },
            on Oil(drops) if drops > 0,
            on Move((_x, _), ..) => Opened,
        }
        #[fsm(name = Doorway)]
        state Opened { on Close | SlamShut => Closed, on Open => Opened }
        state Locked {
            code: u32,
            on Unlock(attempt) if attempt == *code => Closed,
            on Kick(force) if force > 9 => Opened,
            on Kick,
            on Pick(Some(5)) => Closed,
            on Pick(None) => Opened,
        }
    }
}

#[test]
fn an_event_that_leads_to_one_state_returns_it() {
    let start: fn() -> DoorClosed = Door::start;
    let open: fn(DoorClosed) -> Doorway = DoorClosed::open;
    let reopen: fn(Doorway) -> Doorway = Doorway::open;
    let slam: fn(Doorway) -> DoorClosed = Doorway::slam_shut;
    let lock: fn(DoorClosed, u32) -> DoorLocked = DoorClosed::lock;
    assert_eq!(lock(slam(reopen(open(start()))), 7).code, 7);
}

#[test]
fn names_and_tuples_cannot_refuse() {
    let r#move: fn(DoorClosed, (i8, i8), u8) -> Doorway = DoorClosed::r#move;
    assert_eq!(Door::from(r#move(Door::start(), (1, 2), 3)).state(), DoorState::Opened);
}

#[test]
fn an_event_that_always_stays_borrows_the_state() {
    let inherited: [fn(&mut DoorLocked); 2] = [DoorLocked::knock, DoorLocked::ring];
    let mut locked = Door::in_locked(7);
    inherited.iter().for_each(|method| method(&mut locked));
    assert_eq!(locked, Door::in_locked(7));

    let mut closed = Door::start();
    let refused: Result<(), Refused<DoorState, DoorEvent>> = closed.oil(0);
    let Refused { state, event } = refused.unwrap_err();
    assert_eq!((state, event), (DoorState::Closed, DoorEvent::Oil(0)));
    closed.oil(1).unwrap();
}

#[test]
fn a_guard_hands_back_the_state_and_the_event() {
    let wrong: Result<DoorClosed, Refused<DoorLocked, DoorEvent>> = Door::in_locked(7).unlock(1);
    let refused = wrong.unwrap_err();
    assert_eq!(refused.event, DoorEvent::Unlock(1));
    assert_eq!(refused.state.unlock(7).unwrap(), Door::start());
}

#[test]
fn several_outcomes_are_an_enum_of_exactly_those() {
    let kick = |force| match Door::in_locked(7).kick(force) {
        DoorLockedOnKick::Opened(opened) => Door::from(opened),
        DoorLockedOnKick::Locked(locked) => Door::from(locked),
    };
    assert_eq!(kick(10).state(), DoorState::Opened);
    assert_eq!(kick(9), Door::in_locked(7).into());

    let pick = |pins| match Door::in_locked(7).pick(pins) {
        Ok(DoorLockedOnPick::Closed(_)) => "closed",
        Ok(DoorLockedOnPick::Opened(_)) => "opened",
        Err(Refused { state: DoorLocked { .. }, .. }) => "refused",
    };
    assert_eq!([Some(5), None, Some(4)].map(pick), ["closed", "opened", "refused"]);
}

#[test]
fn a_method_takes_the_payload_and_then_the_whole_context() {
    state_machine! {
        machine M(log: &mut Log, scale: u8) {
            events { Go(a: u8, b: &str) }
            state A { on Go(a, b) do { log.note(b.repeat((a * scale).into())) } => B }
            state B { on Go => A }
        }
    }
    let there: fn(MA, u8, &str, &mut Log, u8) -> MB = MA::go;
    let back: fn(MB, u8, &str, &mut Log, u8) -> MA = MB::go;
    let log = &mut Log::default();
    let b = there(M::start(log, 0), 2, "x", log, 3);
    let _ = back(b, 0, "", log, 0);
    assert_eq!(log.take(), "xxxxxx");
}

#[test]
fn an_event_that_may_set_off_more_returns_the_dispatcher() {
    state_machine! {
        machine M(ready: bool) {
            events { When, Raise, Defer, Done, History, Push, Pop, Plain, Back }
            state Hub {
                on When => Waiting,
                on Raise raise Plain,
                on Defer => Deferring,
                on Done => Worked,
                on History => history Group,
                on Push => push Interrupt,
                on Plain => Second,
            }
            state Waiting { when ready => Hub }
            state Deferring { defer Plain, on Back => Hub }
            state Job { done => Hub, initial Worked, final state Worked }
            state Group { on Back => Hub, state First, state Second }
            state Interrupt { on Pop => pop }
        }
    }
    let hub = || M::in_hub(false);
    let when: M = hub().when(true);
    let raise: M = hub().raise(false);
    let done: M = hub().done(false);
    let history: M = hub().history(false);
    let mut deferring = M::from(hub());
    deferring.handle(MEvent::Defer, false).unwrap();
    deferring.handle(MEvent::Plain, false).unwrap();
    let replayed: M = MDeferring::try_from(deferring).ok().unwrap().back(false);
    let pop: M = MInterrupt::try_from(M::from(hub().push(false))).ok().unwrap().pop(false);

    let states = [when, raise, done, history, replayed, pop].map(|m| m.state().name());
    assert_eq!(states, ["Hub", "Second", "Hub", "First", "Second", "Hub"]);
}

#[test]
fn a_when_elsewhere_leaves_other_methods_exact() {
    state_machine! {
        machine M(ready: bool) {
            events { Go, Push, Pop }
            state A { on Go => B, on Push => push Interrupt }
            state B { on Go => C }
            state C { when ready => A }
            state Interrupt { on Pop => pop }
        }
    }
    let a: MA = M::start(true);
    let interrupt: MInterrupt = a.push(true);
    let b: MB = MA::try_from(interrupt.pop(true)).ok().unwrap().go(true);
    assert_eq!(b.go(true).state(), MState::A);
}

#[test]
fn start_returns_the_dispatcher_if_settling_could_move_on() {
    state_machine! {
        machine M(ready: bool) {
            state Waiting { when ready => End }
            final state End
        }
    }
    let start: fn(bool) -> M = M::start;
    assert_eq!([false, true].map(|ready| start(ready).state()), [MState::Waiting, MState::End]);
}
