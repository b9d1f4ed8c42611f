//! Which generated types get which derives and attributes.

use fsm_core::{Cause, Change, Failed, UnknownState, state_machine};
use static_assertions::assert_impl_all;
use std::collections::BTreeMap;
use std::time::Duration;
// Stand-ins for Bevy's derives, which are known by their names. If a state got one too, it would
// have two impls.
use std::{fmt::Debug as Component, hash::Hash as Resource};

state_machine! {
    #[derive(Component, Clone)]
    #[fsm(ids(derive(Debug, serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"), repr(u16)))]
    machine Door {
        events { Push }
        #[derive(Debug)] state Shut { on Push => WideOpen }
        #[derive(Debug)] final state WideOpen
    }

    #[derive(Resource)]
    machine Score { #[derive(Hash)] final state Counting }
}

assert_impl_all!(Door: std::fmt::Debug, Clone);
assert_impl_all!(DoorShut: Clone);

assert_impl_all!(Score: std::hash::Hash);

#[test]
fn the_ids_take_their_own_attributes() {
    let counts = BTreeMap::from([(DoorState::WideOpen, 1)]);
    assert_eq!(serde_json::to_string(&counts).unwrap(), r#"{"wide_open":1}"#);
    assert_eq!(serde_json::from_str::<DoorState>(r#""shut""#).unwrap(), DoorState::Shut);
    assert_eq!(size_of::<DoorState>(), 2);
}

state_machine! {
    #[derive(defmt::Format)]
    machine Radio<T>(period: Duration) {
        type Error = u8;
        events { Tune(to: T), Mute, Alarm, Back }

        state On {
            left: Duration = 1s,
            defer Tune,
            on Mute => push Muted,
            after left => Off,
            state Seeking { after 2s => Playing, update(_) {} }
            parallel state Playing { state Sound { every period do {} } state Display }
        }
        state Muted { on Alarm => push Ringing, on Back => pop }
        state Ringing { on Back => pop }
        state Off { on Tune => history On }
    }

    #[derive(defmt::Format)]
    machine Blink { state Lit { after 1s => Lit } }
}

assert_impl_all!(Radio<u8>: defmt::Format);
assert_impl_all!(Blink: defmt::Format);
assert_impl_all!((Change<RadioState>, Cause, UnknownState, fsm_core::crowd::Id): defmt::Format);
assert_impl_all!(Failed<RadioState, RadioEvent<String>, u8>: defmt::Format);
