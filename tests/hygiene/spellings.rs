//! What habits from Rust, and from the rest of the language, lead people to write.

use core::time::Duration;
use fsm_core::state_machine;

#[test]
fn a_time_as_a_value() {
    state_machine! {
        machine Fuse {
            events { Shorten, Set(time: Duration) }
            state Burning {
                left: Duration = 1.5s,
                after left => Gone,
                on Shorten raise Set(20ms) => Burning { left: 1min },
                on Set(time) do { *left += time }
            }
            final state Gone
        }
    }

    let mut fuse = Fuse::new();
    assert_eq!(fuse.next_deadline(), Some(Duration::from_millis(1_500)));
    fuse.handle(FuseEvent::Shorten).unwrap();
    assert_eq!(fuse.next_deadline(), Some(Duration::from_millis(60_020)));
}

#[test]
fn a_leading_bar_and_a_target_in_braces() {
    state_machine! {
        machine Door {
            events { Push, Pull }
            state Closed { on | Push | Pull => { Opened { gap: 2 } } }
            state Opened { gap: u8, on Push => { Closed } }
        }
    }

    let opened: DoorOpened = Door::start().pull();
    assert_eq!(opened.gap, 2);
    let _: DoorClosed = opened.push();
}
