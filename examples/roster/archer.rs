//! An archer shoots the player's kind of bow, more slowly, and cowers when it has no arrows.

use std::time::Duration;

use crate::body::Body;
use crate::grunt::Grunt;
use crate::weapon::Weapon;

fsm_core::state_machine! {
    pub machine Archer(me: &mut Body) {
        use Grunt(me) {
            state Combat {
                state Shooting {
                    use Weapon(&mut me.ammo, Duration::from_secs(1), &mut me.deeds) {
                        state Ready { after 200ms raise Fire }
                    }
                    done Empty { fired } => Cowering { fired },
                }
                state Cowering { pub fired: u32 }
            }
        }
    }
}
