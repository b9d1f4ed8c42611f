//! A machine whose transitions are looked up behaves as the same machine dispatched by `match`.

use fsm_core::state_machine;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

type Log = Vec<&'static str>;

/// Declares the machine twice and plays both the same random events. A `changed` hook, even an
/// empty one, makes every transition run code, which keeps `Matched` from having a table.
macro_rules! agree {
    ($test:ident, $log:ident, $($update:ident,)? { $($body:tt)* }) => {
        #[test]
        fn $test() {
            state_machine! {
                machine Tabled($log: &mut Log) {
                    #[derive(Debug)]
                    events { A, B, C, Text(text: String) }
                    $($body)*
                }
                machine Matched($log: &mut Log) {
                    #[derive(Debug)]
                    events { A, B, C, Text(text: String) }
                    changed(_) {}
                    $($body)*
                }
            }
            let (mut tabled_log, mut matched_log) = (Log::new(), Log::new());
            let mut tabled = Tabled::new(&mut tabled_log);
            let mut matched = Matched::new(&mut matched_log);
            // Only a machine with a table has this method.
            let _ = tabled.__look_up(&TabledEvent::A);
            let mut rng = fastrand::Rng::with_seed(1);
            for step in 0..2000 {
                let (ours, theirs) = match rng.u8(..4) {
                    0 => (TabledEvent::A, MatchedEvent::A),
                    1 => (TabledEvent::B, MatchedEvent::B),
                    2 => (TabledEvent::C, MatchedEvent::C),
                    _ => (TabledEvent::Text(step.to_string()), MatchedEvent::Text(step.to_string())),
                };
                assert_eq!(tabled.accepts(&ours), matched.accepts(&theirs), "step {step}");
                let ours = tabled.handle(ours, &mut tabled_log);
                let theirs = matched.handle(theirs, &mut matched_log);
                assert_eq!(
                    ours.map_err(|refused| (refused.state.name(), format!("{:?}", refused.event))),
                    theirs.map_err(|refused| (refused.state.name(), format!("{:?}", refused.event))),
                );
                $(
                    let dt = Duration::from_millis(rng.u64(..40));
                    tabled.$update(dt, &mut tabled_log);
                    matched.$update(dt, &mut matched_log);
                )?
                assert_eq!(tabled.state().name(), matched.state().name(), "step {step}");
            }
            assert_eq!(tabled_log, matched_log);
        }
    };
}

agree!(with_no_code, log, {
    state One { on A => Two, on B, on Text => Inner }
    state Two { on A => Two, on C => One }
    state Outer {
        on C => One,
        state Inner { on A => Other }
        state Other { on B => Inner, on C => Two, on Text => Outer }
    }
});

agree!(with_guards_blocks_and_hooks, log, {
    state One { on A => Two, on B => Three, on C => One, on Text(text) if text.ends_with('7') => Four }
    state Two { on A => Three, on B => One, on C do { log.push("do") } => Two, on Text => Five }
    state Three { on A => One, on B => Two, on C => Five, on Text => Six }
    state Four { enter { log.push("enter") } exit { log.push("exit") } on A => One }
    state Five { on _ => Six }
    state Six { on A | B | C => One }
});

agree!(beside_states_with_data, log, {
    state One { on A => Two, on B => Three, on C => One, on Text(text) => Holding { text } }
    state Holding { text: String, on A if text.len() > 2 => One, on B => Two }
    state Two { on A => Three, on B | C => One }
    state Three { on _ => One }
});

agree!(with_raised_events_and_time, log, update, {
    state One { on A => Two, on B => Three, on C raise A => Three, on Text => Four }
    state Two { update(_) { log.push("update") } on _ => Three }
    state Three { on A | Text => Four, on B => Timed, on C => One }
    state Four { when log.len().is_multiple_of(3) => One, on _ => Three }
    state Timed { after 30ms raise A => One }
});

agree!(past_sixteen_leaves, log, {
    on Text => S0,
    state S0 { on A => S1 } state S1 { on A => S2 } state S2 { on A | B => S3, on C => S9 }
    state S3 { on _ => S4 } state S4 { on _ => S5 } state S5 { on _ => S6 } state S6 { on _ => S7 }
    state S7 { on _ => S8 } state S8 { on _ => S9 } state S9 { on _ => S10 }
    state S10 { on _ => S11 } state S11 { on _ => S12 } state S12 { on _ => S13 }
    state S13 { on _ => S14 } state S14 { on _ => S15 } state S15 { on _ => S16 }
    state S16 { on B => S15, on C => S2 }
});

state_machine! {
    machine Light {
        events { Next, Fault }
        on Fault => Red,
        state Red { on Next => Green }
        state Green { on Next => Amber }
        state Amber { on Next => Red }
    }

    #[repr(u16)]
    machine Wide<T> {
        events { Next(value: T), Fault }
        type Error = ();
        on Fault => First,
        state First { on Next => Second }
        state Second { on Next => First }
    }
}

static_assertions::assert_eq_size!(Light, Option<Light>, u8);
static_assertions::assert_eq_size!(Wide<String>, u16);

#[test]
fn keeps_the_users_repr_generics_and_error() {
    let mut wide = Wide::new();
    assert!(wide.__look_up(&WideEvent::Fault).has_arm());
    assert!(wide.handle(WideEvent::Next("text")).is_ok());
    assert_eq!(wide.state(), WideState::Second);
}

#[test]
fn converts_to_and_from_the_typestate() {
    let mut light = Light::from(Light::start().next());
    assert!(light.handle(LightEvent::Next).is_ok());
    assert!(LightAmber::try_from(light).is_ok());
}

#[test]
fn a_table_allows_any_layout_of_a_leaf() {
    state_machine! {
        machine Aligned {
            #[derive(Clone, Copy)]
            events { Next, Back }
            state A { on Next => B }
            #[repr(align(8))]
            state B { on Next => C, on Back => A }
            state C { on Back => B }
        }
    }
    let mut machine = Aligned::new();
    let events = [AlignedEvent::Next, AlignedEvent::Next, AlignedEvent::Next, AlignedEvent::Back];
    assert_eq!(events.map(|event| machine.handle(event).is_ok()), [true, true, false, true]);
    assert_eq!((machine.state(), align_of::<Aligned>()), (AlignedState::B, 8));
    assert!(machine.__look_up(&AlignedEvent::Back).has_arm());
}

#[test]
fn a_state_with_a_destructor_is_dropped_only_when_it_is_left() {
    static DROPS: AtomicU32 = AtomicU32::new(0);
    state_machine! {
        machine Guarded {
            events { Stay, Act, Next, Back }
            state A { on Stay, on Act do {} on Next => B }
            state B { on Back => A, on Stay }
        }
    }
    impl Drop for GuardedA {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Relaxed);
        }
    }
    let mut machine = Guarded::new();
    assert!(machine.__look_up(&GuardedEvent::Act).runs_code());
    let events = [GuardedEvent::Stay, GuardedEvent::Act, GuardedEvent::Back, GuardedEvent::Next];
    let after = |event| (machine.handle(event).is_ok(), DROPS.load(Relaxed));
    assert_eq!(events.map(after), [(true, 0), (true, 0), (false, 0), (true, 1)]);
}
