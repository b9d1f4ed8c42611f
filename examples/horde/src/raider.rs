//! A raider's behaviour, written so that many can be updated at once.
//!
//! Threads share the player, so a raider only reads that. Whatever it changes, its dice and its
//! count of shots included, is in its own body.

use std::f32::consts::TAU;
use std::time::Duration;

use fastrand::Rng;
use fsm_core::state_machine;
use glam::Vec2;

const SIGHT: f32 = 5.0;
const REACH: f32 = 2.0;
const SPEED: f32 = 2.0;

state_machine! {
    /// Patrols, chases the player, attacks, reels from a blow, and dies.
    #[fsm(crowd)]
    pub machine Raider(me: &mut Body, player: &Player) {
        events { Hit(damage: u32) }

        state Alive {
            on Hit(damage) if damage >= me.hp => Dead,
            on Hit(damage) do { me.hp -= damage } => Reeling,

            state Patrol {
                when me.is_within(SIGHT, player.pos) => Chase,

                state Rest { after me.pause() => Walk { goal: me.point_nearby() } }
                state Walk {
                    goal: Vec2,
                    when me.is_within(0.1, *goal) => Rest,
                    update(dt) { me.step_toward(*goal, dt) }
                }
            }
            state Chase {
                when me.is_within(REACH, player.pos) => Attack,
                when !me.is_within(SIGHT, player.pos) => Patrol,
                update(dt) { me.step_toward(player.pos, dt) }
            }
            state Attack {
                when !me.is_within(REACH, player.pos) => Chase,
                every 1.2s do { me.shots += 1 }
            }
            state Reeling { after 300ms => Chase }
        }
        state Dead { after 1s => Gone }
        final state Gone
    }
}

pub struct Player {
    pub pos: Vec2,
}

#[derive(Debug, PartialEq)]
pub struct Body {
    pos: Vec2,
    hp: u32,
    /// Those fired since the battle last collected them.
    pub shots: u32,
    dice: Rng,
}

impl Body {
    pub fn new(pos: Vec2, dice: Rng) -> Self {
        Self { pos, hp: 50, shots: 0, dice }
    }

    pub fn is_within(&self, range: f32, of: Vec2) -> bool {
        self.pos.distance_squared(of) <= range * range
    }

    fn pause(&mut self) -> Duration {
        Duration::from_millis(self.dice.u64(1_000..3_000))
    }

    fn point_nearby(&mut self) -> Vec2 {
        self.pos + Vec2::from_angle(TAU * self.dice.f32()) * 4.0 * self.dice.f32()
    }

    fn step_toward(&mut self, goal: Vec2, dt: Duration) {
        self.pos = self.pos.move_towards(goal, SPEED * dt.as_secs_f32());
    }
}
