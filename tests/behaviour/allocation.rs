//! Nothing allocates, whatever features a machine uses.

use crate::support::{block_on, ms, yield_now};
use fsm_core::state_machine;
use std::hint::black_box;

macro_rules! everything {
    ($name:ident, [$($asyncness:tt)?], $wait:block) => {
        state_machine! {
            $($asyncness)? machine $name(ticks: &mut u32) {
                events { Next, Later, Echo, Pause }
                state Group {
                    on Pause => push Paused,
                    on Echo => history Group,
                    state Busy { defer Later, on Next => Both }
                    parallel state Both {
                        on Later raise Echo,
                        state Left { every 10ms do { $wait; *ticks += 1 } }
                        state Right { when *ticks == 1 do { *ticks += 100 } }
                    }
                }
                state Paused { after 5ms => pop }
            }
        }
    };
}

everything!(Plain, [], {});
everything!(Waiting, [async], { yield_now().await });

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

#[test]
fn the_counter_sees_allocations() {
    assert_eq!(allocations(|| drop(black_box(Box::new(1)))), 1);
}

#[test]
fn a_machine_allocates_nothing() {
    let ticks = &mut 0;
    let count = allocations(|| {
        let mut m = Plain::new(ticks);
        for event in [PlainEvent::Later, PlainEvent::Next, PlainEvent::Pause] {
            m.handle(event, ticks).unwrap();
        }
        m.handle(PlainEvent::Next, ticks).unwrap_err();
        m.update(ms(25), ticks);
    });
    assert_eq!((count, *ticks), (0, 102));
}

#[test]
fn an_async_machine_allocates_nothing() {
    let ticks = &mut 0;
    let script = async {
        let mut m = Waiting::new(ticks).await;
        for event in [WaitingEvent::Later, WaitingEvent::Next, WaitingEvent::Pause] {
            m.handle(event, ticks).await.unwrap();
        }
        m.update(ms(25), ticks).await;
    };
    let count = allocations(|| block_on(script));
    assert_eq!((count, *ticks), (0, 102));
}
