//! A machine with every kind of hidden state derives `Reflect`.

use bevy_reflect::{FromReflect, GetPath, PartialReflect, Reflect};
use std::time::Duration;

fsm_core::state_machine! {
    #[derive(Clone, Debug, PartialEq, Reflect)]
    machine Radio(period: Duration) {
        type Error = u8;
        events { Tune(to: u8), Mute, Alarm, Back }

        pub volume: u8 = 3,
        state On {
            left: Duration = 9s,
            #[reflect(ignore, clone)]
            cache: Option<u8> = None,
            defer Tune,
            on Mute => push Muted,
            after left => Off,
            state Seeking {
                after 2s => Playing,
                update(_) {}
            }
            parallel state Playing {
                state Sound { every period do {} }
                state Display
            }
        }
        state Muted {
            on Alarm => push Ringing,
            on Back => pop,
        }
        state Ringing { on Back => pop }
        state Off { on Tune => history On }
    }

    #[derive(Reflect)]
    machine Holder<T> {
        events { Put(item: T), Pause }
        state Empty { on Put(item) => Full { item } }
        state Full {
            item: T,
            defer Put,
            after 1s => Empty,
            on Pause => push Paused,
        }
        state Paused { on Pause => pop }
    }
}

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn fields_are_read_and_written_through_reflection() {
    let mut radio = Radio::new(SECOND);
    radio.update(SECOND, SECOND).unwrap();
    assert_eq!(radio.path::<Duration>(".0.left"), Ok(&(8 * SECOND)));
    *radio.path_mut::<u8>(".0.volume").unwrap() = 7;
    assert!(matches!(radio, Radio::Seeking(RadioSeeking { volume: 7, .. })));

    let holder = Holder::from(Holder::start().put(5_u32));
    assert_eq!(holder.path::<u32>(".0.item"), Ok(&5));
}

#[test]
fn a_reflected_clone_is_whole() {
    let mut radio = Radio::new(SECOND);
    radio.update(SECOND, SECOND).unwrap();
    for event in [RadioEvent::Tune(1), RadioEvent::Mute, RadioEvent::Alarm] {
        radio.handle(event, SECOND).unwrap();
    }
    assert_eq!(radio.reflect_clone().unwrap().downcast_ref(), Some(&radio));
}

#[test]
fn a_rebuilt_machine_starts_its_literal_timers_over() {
    let mut radio = Radio::new(SECOND);
    radio.update(SECOND, SECOND).unwrap();
    let rebuilt = Radio::from_reflect(&radio).unwrap();
    assert_eq!((rebuilt.state(), rebuilt.next_deadline()), (RadioState::Seeking, Some(2 * SECOND)));
}
