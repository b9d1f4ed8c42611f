//! A large field is held once, and an unoptimised build does not pile copies of it on the stack.

use crate::support::ms;
use fsm_core::state_machine;

macro_rules! ring {
    ($($state:ident $next:ident),*) => {
        state_machine! {
            machine Ring(limit: u32) {
                events { Next, Guarded, Back, Hold }
                buffer: [u8; 16_384] = [7; 16_384],
                state Running {
                    on Back => history Running,
                    on Hold => push Held,
                    when limit == 1 => A0,
                    $(state $state {
                        count: u32 = 0,
                        on Next => $next,
                        on Guarded if *count < limit => $next,
                        after 1s => $next,
                    })*
                }
                state Held { on Hold if buffer[0] == 7 => pop }
            }
        }
    };
}

ring!(
    A0 A1, A1 A2, A2 A3, A3 A4, A4 A5, A5 A6, A6 A7, A7 A8, A8 A9, A9 B0,
    B0 B1, B1 B2, B2 B3, B3 B4, B4 B5, B5 B6, B6 B7, B7 B8, B8 B9, B9 C0,
    C0 C1, C1 C2, C2 C3, C3 C4, C4 C5, C5 C6, C6 C7, C7 C8, C8 C9, C9 A0
);

#[test]
fn thirty_states_and_sixteen_kilobytes_run_in_a_megabyte_of_stack() {
    let drive = || {
        use RingEvent::*;
        let mut ring = Ring::new(2);
        for event in [Next, Guarded, Back, Hold, Hold] {
            ring.handle(event, 2).unwrap();
        }
        ring.update(ms(2_000), 2);
        ring.state()
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(drive);
    assert_eq!(thread.unwrap().join().unwrap(), RingState::A4);
}

macro_rules! screens {
    ($($screen:ident)*) => {
        state_machine! {
            machine Screens {
                events { Back, $($screen),* }
                $(on $screen => push $screen,)*
                state Play { world: [u8; 1024] = [0; 1024], on Back do { world[0] += 1 } }
                $(state $screen { on Back => pop })*
            }
        }
    };
}

screens!(Map Bag Log Help Shop Chat Quests Skills Options Credits);

static_assertions::const_assert!(size_of::<Screens>() <= 1_100);

#[test]
fn a_method_that_stays_among_regions_ignores_an_outer_arm_that_it_hides() {
    macro_rules! panel {
        ($($state:ident $next:ident),*) => {
            state_machine! {
                #[fsm(allow(shadowed))]
                machine Panel {
                    events { Reset, Next }
                    buffer: [u8; 1024] = [0; 1024],
                    on Reset => Both,
                    on Next => A0,
                    parallel state Both {
                        label: String = String::new(),
                        on Reset do { label.push('r') }
                        state Left { state On { on Reset => Off } state Off }
                        state Right { state Up { on Reset => Down } state Down }
                    }
                    $(state $state { on Next => $next })*
                }
            }
        };
    }
    panel!(
        A0 A1, A1 A2, A2 A3, A3 A4, A4 A5, A5 A6, A6 A7, A7 A8, A8 A9, A9 B0,
        B0 B1, B1 B2, B2 B3, B3 B4, B4 B5, B5 B6, B6 B7, B7 B8, B8 B9, B9 A0
    );
    let mut both = Panel::start();
    both.reset();
    both.reset();
    assert_eq!((both.label.as_str(), both.buffer[0]), ("r", 0));
}
