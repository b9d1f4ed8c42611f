//! A bow, whoever holds it.

use std::time::Duration;

use crate::body::Deeds;

const DAMAGE: u32 = 10;

fsm_core::state_machine! {
    #[fsm(export)]
    pub machine Weapon(ammo: &mut u8, draw_time: Duration, deeds: &mut Deeds) {
        events { Fire }

        shots: u32 = 0,

        state Ready {
            when *ammo == 0 => Empty { fired: *shots },
            on Fire => Drawing,
        }
        state Drawing {
            enter { deeds.sounds.push("creak starts") }
            exit { deeds.sounds.push("creak stops") }
            after draw_time do {
                *ammo -= 1;
                *shots += 1;
                deeds.strike("twang", DAMAGE);
            } => Ready,
        }
        final state Empty { fired: u32 }
    }
}
