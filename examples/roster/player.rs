//! The player shoots on command, and refills an empty quiver.

use std::time::Duration;

use crate::body::Body;
use crate::weapon::Weapon;

const QUIVER: u8 = 5;

fsm_core::state_machine! {
    pub machine Player(me: &mut Body) {
        state Armed {
            use Weapon(&mut me.ammo, Duration::from_millis(500), &mut me.deeds),
            done Empty => Refilling,
        }
        state Refilling { after 1s do { me.ammo = QUIVER } => Armed }
    }
}
