//! A round of attacks, at any pace and strength.

use std::time::Duration;

use crate::body::Deeds;

fsm_core::state_machine! {
    #[fsm(export)]
    pub machine Attacks(pace: Duration, damage: u32, deeds: &mut Deeds) {
        state Roar {
            enter { deeds.sounds.push("roar") }
            after pace => Swipe,
        }
        state Swipe { after pace do { deeds.strike("swipe", damage) } => Slam }
        state Slam { after pace * 2 do { deeds.strike("slam", damage * 2) } => Swipe }
    }
}
