//! The dispatcher, the state ids, and refusals.

use crate::support::{Log, ms};
use fsm_core::{Refused, UnknownState, state_machine};
use static_assertions::{assert_impl_all, assert_not_impl_any};
use std::{error::Error, fmt::Debug, hash::Hash, time::Duration};

/// Has no `Debug`.
struct Secret;

state_machine! {
    machine Lamp(log: &mut Log) {
        events { Toggle, Dim(secret: Secret), Break }
        watts: u32,

        state Working {
            maker: &'static str,
            on Break => Broken,

            state Off { enter { log.note("off") } on Toggle => On { level: 9 } }
            state On {
                level: u8,
                since: u32 = *watts,
                enter { log.note("on") }
                on Toggle => Off,
                on Dim if log.pass("guard", *level > 0) do { *level -= 1 }
                after 3min => Off,
            }
        }
        final state Broken
    }
}

fn lamp() -> Lamp {
    Lamp::new(60, "acme", &mut Log::default())
}

#[test]
fn methods_have_the_documented_types() {
    type Answer = Result<(), Refused<LampState, LampEvent>>;
    let start: fn(u32, &'static str, &mut Log) -> LampOff = Lamp::start;
    let new: fn(u32, &'static str, &mut Log) -> Lamp = Lamp::new;
    let handle: fn(&mut Lamp, LampEvent, &mut Log) -> Answer = Lamp::handle;
    let update: fn(&mut Lamp, Duration, &mut Log) = Lamp::update;
    let next_deadline: fn(&Lamp) -> Option<Duration> = Lamp::next_deadline;
    let state: fn(&Lamp) -> LampState = Lamp::state;

    let log = &mut Log::default();
    assert_eq!(start(60, "acme", log).maker, "acme");
    let mut lamp = new(60, "acme", log);
    handle(&mut lamp, LampEvent::Toggle, log).unwrap();
    update(&mut lamp, ms(1_000), log);
    assert_eq!((state(&lamp), next_deadline(&lamp)), (LampState::On, Some(ms(179_000))));
}

#[test]
fn update_and_next_deadline_exist_only_where_needed() {
    state_machine! {
        machine Plain { events { Go } state A { on Go => A } }
        machine Polled(ready: bool) { state A { when ready => A } }
    }
    // An inherent method would win over these.
    trait Absent: Sized {
        fn update(self) -> &'static str {
            "absent"
        }
        fn next_deadline(&self) -> &'static str {
            "absent"
        }
    }
    impl Absent for &mut Plain {}
    impl Absent for Polled {}
    assert_eq!((&mut Plain::new()).update(), "absent");
    assert_eq!(Polled::new(false).next_deadline(), "absent");
    let _: fn(&mut Polled, Duration, bool) = Polled::update;
}

#[test]
fn the_dispatcher_is_a_plain_enum_of_the_leaves() {
    let watts = match lamp() {
        Lamp::Off(LampOff { watts, .. }) => watts,
        Lamp::On(LampOn { .. }) | Lamp::Broken(LampBroken { .. }) => 0,
    };
    assert_eq!(watts, 60);
}

#[test]
fn a_failed_conversion_gives_the_machine_back() {
    let mismatch: Result<LampOn, Lamp> = LampOn::try_from(lamp());
    let off = LampOff::try_from(mismatch.err().unwrap()).ok().unwrap();
    assert_eq!((off.watts, off.maker), (60, "acme"));
}

#[test]
fn a_built_state_has_its_timers_armed_and_ran_no_hook() {
    let log = &mut Log::default();
    let on: LampOn = Lamp::in_on(40, "acme", 3, log);
    assert_eq!((on.level, on.since, log.take().as_str()), (3, 40, ""));
    assert_eq!(Lamp::from(on).next_deadline(), Some(Duration::from_secs(180)));
}

#[test]
fn is_holds_for_the_leaf_and_its_groups() {
    let mut lamp = lamp();
    let active =
        |lamp: &Lamp| Vec::from_iter(LampState::ALL.iter().copied().filter(|&s| lamp.is(s)));
    assert_eq!(
        (active(&lamp), lamp.is_finished()),
        (vec![LampState::Working, LampState::Off], false)
    );
    lamp.handle(LampEvent::Break, &mut Log::default()).unwrap();
    assert_eq!((active(&lamp), lamp.is_finished()), (vec![LampState::Broken], true));
}

#[test]
fn accepts_runs_no_guard() {
    let log = &mut Log::default();
    let events = [LampEvent::Toggle, LampEvent::Dim(Secret), LampEvent::Break];
    let dark = Lamp::from(Lamp::in_on(40, "acme", 0, log));
    assert_eq!(events.each_ref().map(|event| dark.accepts(event)), [true, true, true]);
    assert_eq!(events.each_ref().map(|event| lamp().accepts(event)), [true, false, true]);
    assert_eq!(events.each_ref().map(LampEvent::name), ["Toggle", "Dim", "Break"]);
}

#[test]
fn state_ids_know_their_names_and_parents() {
    assert_impl_all!(LampState: Copy, Eq, Hash, Debug);
    let describe = |state: &LampState| (state.name(), state.parent());
    let working = Some(LampState::Working);
    assert_eq!(
        Vec::from_iter(LampState::ALL.iter().map(describe)),
        [("Working", None), ("Off", working), ("On", working), ("Broken", None)],
    );
    for state in LampState::ALL.iter() {
        assert_eq!(state.to_string().parse::<LampState>().unwrap(), *state);
    }
    assert_eq!(format!("{:>4}|{:?}", LampState::On, LampState::On), "  On|On");
    let _: UnknownState = "on".parse::<LampState>().unwrap_err();
}

#[test]
fn a_refusal_is_an_error_that_prints_names() {
    let log = &mut Log::default();
    let by_id = lamp().handle(LampEvent::Dim(Secret), log).unwrap_err();
    state_machine! {
        machine Safe {
            events { Try(secret: Secret, fits: bool) }
            state Shut { secret: Secret, on Try(_, true) => Ajar }
            final state Ajar
        }
    }
    let by_struct = Safe::start(Secret).r#try(Secret, false).err().unwrap();
    let errors: [(Box<dyn Error>, _); 2] =
        [(by_id.into(), ["Off", "Dim"]), (by_struct.into(), ["Shut", "Try"])];
    for (error, names) in errors {
        for text in [format!("{error}"), format!("{error:?}")] {
            assert!(names.iter().all(|name| text.contains(name)), "{text}");
        }
    }
}

#[test]
fn derives_reach_whatever_the_machine_holds_but_not_the_events() {
    state_machine! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        machine M {
            events { Go, Push }
            state Group {
                on Push => push Interrupt,
                on Go => history Group,
                state A { after 1s => Both }
                parallel state Both {
                    state Left { n: u8 = 0, every 1s do { *n += 1 } }
                    state Right
                }
            }
            state Interrupt { on Go => pop }
        }
    }
    assert_impl_all!(MInterrupt: Debug, Copy, Eq, Hash);
    assert_not_impl_any!(MEvent: Debug, Clone);
    let mut m = M::new();
    let before = m;
    m.update(ms(1));
    assert_ne!(m, before);
}

#[test]
fn a_machine_fits_in_a_static() {
    static LAMP: std::sync::Mutex<Option<Lamp>> = std::sync::Mutex::new(None);
    std::thread::spawn(|| *LAMP.lock().unwrap() = Some(lamp())).join().unwrap();
    assert_eq!(LAMP.lock().unwrap().as_ref().map(Lamp::state), Some(LampState::Off));
}
