//! The generated code assumes nothing about the names around it.

use core::time::Duration;

/// A machine with every feature, so that every kind of generated code is there.
macro_rules! declare_everything {
    ($($asynchronous:tt)?) => {
        ::fsm_core::state_machine! {
            #[derive(Debug, Clone, PartialEq)]
            #[fsm(diagram)]
            pub $($asynchronous)? machine All(count: &mut i32) {
                type Error = ();
                events { Go(by: i32), Stop, Hold, Back, Later }
                changed(_) { *count += 1 }
                state Idle {
                    defer Later,
                    on Go(by) if by > 0 => match by { 1 => Low & Calm, _ => deep history Busy },
                    on Stop => move Over { total: *count } else Idle,
                }
                parallel state Busy {
                    on Hold => push Held { left: ::core::time::Duration::from_secs(1) },
                    on Later => Idle,
                    done => Idle,
                    state Level {
                        state Low { after 1s raise Stop, on Stop in Calm => High }
                        final state High
                    }
                    state Mood {
                        state Calm { every 2s => stay, update(_) {} when *count > 9 => Cross, on Stop => stay }
                        final state Cross
                    }
                }
                state Held { left: ::core::time::Duration, after left => pop, on Back => pop }
                final state Over { total: i32 }
            }
        }
    };
}

#[allow(dead_code, unused_macros)]
mod shadowed {
    macro_rules! shadow_types {
        ($($name:ident)*) => { $(pub struct $name;)* };
    }
    shadow_types!(Result Option Ok Err Some None From Into TryFrom Default Clone Copy Debug);
    shadow_types!(Duration Refused Failed Change Cause Future Sized Send Error Box Vec);
    mod str {}
    mod core {}
    mod std {}
    mod fsm_core {}
    fn drop() {}
    macro_rules! matches {
        () => {};
    }
    macro_rules! unreachable {
        (never) => {};
    }
    macro_rules! write {
        () => {};
    }

    declare_everything!();
}

#[allow(dead_code, non_camel_case_types)]
mod shadowed_primitives {
    struct bool;
    struct str;
    struct u8;
    struct u16;
    struct u32;
    struct u64;
    struct usize;

    declare_everything!();

    ::fsm_core::state_machine! {
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        #[fsm(crowd)]
        pub machine Kept(body: &mut i32) {
            events { Next }
            state A { after 1s => B, on Next => B }
            state B { update(_) { *body += 1 } on Next => A }
        }

        pub machine Table {
            events { Next, Skip }
            state A { on Next => B, on Skip => C }
            state B { on Next => C, on Skip => D }
            state C { on Next => D, on Skip => A }
            state D { on Next => A, on Skip => B }
        }
    }
}

mod without_prelude {
    #![no_implicit_prelude]
    declare_everything!();
}

mod asynchronous_without_prelude {
    #![no_implicit_prelude]
    declare_everything!(async);
}

macro_rules! assert_runs {
    ($module:ident) => {
        use $module::{All, AllEvent, AllState};
        let count = &mut 0;
        let mut all = All::new(count);
        all.handle(AllEvent::Go(1), count).unwrap();
        all.update(Duration::from_secs(1), count).unwrap();
        assert!(all.is(AllState::High));
    };
}

#[test]
fn beside_items_named_like_the_standard_ones() {
    assert_runs!(shadowed);
}

#[test]
fn beside_types_named_like_the_primitive_ones() {
    assert_runs!(shadowed_primitives);
}

#[test]
fn beside_methods_named_after_its_hooks_and_steps() {
    ::fsm_core::state_machine! {
        machine M(count: &mut i32) {
            events { Go }
            state Idle { enter { *count += 1 } on Go if *count > 0 => Idle, when *count > 9 => stay }
        }
    }
    macro_rules! methods {
        ($($name:ident)*) => {{
            impl M { $(fn $name() -> i32 { 10 })* }
            0 $(+ M::$name())*
        }};
    }
    let count = &mut methods!(idle_enter idle_on_go idle_when settle dispatch);
    M::new(count).handle(MEvent::Go, count).unwrap();
    assert_eq!(*count, 52);
}

#[test]
fn without_the_prelude() {
    assert_runs!(without_prelude);
    assert_eq!(asynchronous_without_prelude::AllState::Low.name(), "Low");
}
