//! What every enemy does: patrol, stagger and die. Each kind fills in `Combat`.

use crate::body::Body;

/// The least damage that interrupts an enemy.
const STAGGERS: u32 = 10;

fsm_core::state_machine! {
    #[fsm(export)]
    pub machine Grunt(me: &mut Body) {
        events { Hit(damage: u32) }

        state Alive {
            on Hit(damage) if damage >= me.hp do { me.hp = 0 } => Dead,
            // A `match` takes the hit even if the enemy is staggered already.
            on Hit(damage) do { me.hp -= damage } => match damage {
                ..STAGGERS => stay,
                _ => push Staggered,
            }

            state Patrol { when me.sees_foe => Combat }
            state Combat { when !me.sees_foe => Patrol }
            state Staggered { after 300ms => pop }
        }
        final state Dead { enter { me.deeds.sounds.push("thud") } }
    }
}
