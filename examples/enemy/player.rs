//! The scripted player: tours the arena, lashing out at a steady beat.

use std::time::Duration;

use fsm_core::state_machine;

use crate::machine::{EnemyEvent, Vec2};

const SPEED: f32 = 4.0;
const TOUR: [Vec2; 4] =
    [Vec2::new(0.0, 6.0), Vec2::new(-6.0, 0.0), Vec2::new(0.0, -6.0), Vec2::new(6.0, 0.0)];

state_machine! {
    pub machine Player(pos: &mut Vec2, blows: &mut Vec<EnemyEvent>) {
        stop: usize = 0,

        every 1s do { blows.push(EnemyEvent::Hit(10)) }
        every 4.5s do { blows.push(EnemyEvent::Stun(Duration::from_millis(1500))) }

        state Stand { after 4s => Travel }
        state Travel {
            when *pos == TOUR[*stop] do { *stop = (*stop + 1) % TOUR.len() } => Stand,
            update(dt) { *pos = pos.toward(TOUR[*stop], SPEED * dt.as_secs_f32()) }
        }
    }
}
