//! A machine with every kind of hidden state derives `Reflect`.

use bevy_reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy_reflect::{FromReflect, GetPath, PartialReflect, Reflect, TypeRegistry};
use bevy_reflect::{ReflectDeserialize, ReflectSerialize};
use serde::de::DeserializeSeed;
use serde::{Deserialize, Serialize};
use std::time::Duration;

fsm_core::state_machine! {
    #[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
    #[reflect(Serialize, Deserialize)]
    machine Radio(period: Duration) {
        type Error = u8;
        events { Tune(to: u8), Mute, Alarm, Back }

        pub volume: u8 = 3,
        presets: Vec<u8> = vec![1],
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

/// It has timers that have run, two paused states and a deferred event.
fn ringing() -> Radio {
    let mut radio = Radio::new(SECOND);
    radio.update(SECOND, SECOND).unwrap();
    for event in [RadioEvent::Tune(1), RadioEvent::Mute, RadioEvent::Alarm] {
        radio.handle(event, SECOND).unwrap();
    }
    radio
}

#[test]
fn every_kind_of_copy_is_whole() {
    let mut playing = Radio::new(SECOND);
    playing.update(SECOND * 5 / 2, SECOND).unwrap();
    for radio in [ringing(), playing] {
        assert_eq!(radio.reflect_clone().unwrap().downcast_ref(), Some(&radio));
        assert_eq!(Radio::from_reflect(&radio).as_ref(), Some(&radio));
        let dynamic = radio.to_dynamic().unwrap();
        assert_eq!(Radio::from_reflect(&*dynamic).as_ref(), Some(&radio));
        let mut other = Radio::new(SECOND);
        other.apply(&*dynamic);
        assert_eq!(other, radio);
    }
}

#[test]
fn a_machine_that_is_not_clone_is_rebuilt_whole() {
    let mut holder = Holder::new();
    holder.handle(HolderEvent::Put(5_u32)).unwrap();
    holder.update(SECOND / 4);
    holder.handle(HolderEvent::Put(6)).unwrap();
    holder.handle(HolderEvent::Pause).unwrap();

    let mut rebuilt = Holder::<u32>::from_reflect(&holder).unwrap();
    rebuilt.handle(HolderEvent::Pause).unwrap();
    assert_eq!(rebuilt.next_deadline(), Some(SECOND * 3 / 4));
    rebuilt.update(SECOND);
    assert_eq!(rebuilt.path::<u32>(".0.item"), Ok(&6));
}

#[test]
fn bevy_serializes_a_machine_as_its_save_or_not_at_all() {
    let mut registry = TypeRegistry::new();
    registry.register::<Radio>();
    registry.register::<Holder<u32>>();
    let text = |value| serde_json::to_string(&TypedReflectSerializer::new(value, &registry));
    let (radio, holder) = (ringing(), Holder::<u32>::new());
    let saved = text(&radio).unwrap();
    let loaded = TypedReflectDeserializer::of::<Radio>(&registry)
        .deserialize(&mut serde_json::Deserializer::from_str(&saved));
    assert_eq!(Radio::from_reflect(&*loaded.unwrap()), Some(ringing()));
    assert!(text(&holder).is_err());
}
