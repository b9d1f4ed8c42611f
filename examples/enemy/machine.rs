//! An enemy's behaviour, with the body and the world that it acts on.
//!
//! Other examples include this file, so there is one declaration for all of them.

use std::f32::consts::TAU;
use std::time::Duration;

use fsm_core::{Change, state_machine};

state_machine! {
    /// Patrols, chases the player, attacks, can be stunned, and dies.
    #[derive(Debug, Clone)]
    #[fsm(diagram)]
    #[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
    #[cfg_attr(feature = "crowd", fsm(crowd))]
    pub machine Enemy(me: &mut Body, world: &mut impl World) {
        events { Hit(damage: u32), Stun(time: Duration) }

        changed(change) { world.animate(me.id, change) }
        #[cfg(feature = "trace")]
        trace(step) { world.record(me.id, step) }

        state Alive {
            on Hit(damage) do { me.hp = me.hp.saturating_sub(damage) }
            when me.hp == 0 => Dead,

            state Active {
                on Stun(time) => push Stunned { left: time },

                state Patrol {
                    when me.distance(world.player()) <= me.sight => Chase,

                    state Rest { after 2s => Walk { goal: world.point_near(me.pos) } }
                    state Walk {
                        goal: Vec2,
                        when me.distance(*goal) < 0.1 => Rest,
                        update(dt) { me.step_toward(*goal, dt) }
                    }
                }
                state Chase {
                    when me.distance(world.player()) <= me.reach => Attack,
                    when me.distance(world.player()) > me.sight => Patrol,
                    update(dt) { me.step_toward(world.player(), dt) }
                }
                state Attack {
                    when me.distance(world.player()) > me.reach => Chase,
                    every 1.2s do { world.fire(me.id) }
                }
            }
            state Stunned {
                left: Duration,
                after left => pop,
                on Stun(time) do { *left = left.saturating_add(time) }
            }
        }
        state Dead { after 1s => Gone }
        final state Gone { enter { world.despawn(me.id) } }
    }
}

/// What an enemy needs from the game around it.
pub trait World {
    /// Where the player stands.
    fn player(&self) -> Vec2;
    /// Picks the next place to patrol to.
    fn point_near(&mut self, pos: Vec2) -> Vec2;
    /// Blends from the clip of `change.from` into the clip of `change.to`.
    fn animate(&mut self, id: usize, change: Change<EnemyState>);
    /// Shoots at the player.
    fn fire(&mut self, id: usize);
    /// Takes a dead enemy out of the game.
    fn despawn(&mut self, id: usize);
    /// Keeps a step for `cargo fsm replay`.
    #[cfg(feature = "trace")]
    fn record(&mut self, _id: usize, _step: fsm_core::trace::Step<EnemyState>) {}
}

/// One enemy's place, health and tuning.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "bevy", derive(bevy_ecs::component::Component))]
pub struct Body {
    pub id: usize,
    pub pos: Vec2,
    pub hp: u32,
    /// Distance covered in a second.
    pub speed: f32,
    /// It chases a player who is this near.
    pub sight: f32,
    /// It attacks a player who is this near.
    pub reach: f32,
}

impl Body {
    /// A body with the default tuning.
    pub fn new(id: usize, pos: Vec2) -> Self {
        Self { id, pos, hp: 50, speed: 2.0, sight: 5.0, reach: 2.0 }
    }

    pub fn distance(&self, to: Vec2) -> f32 {
        self.pos.distance(to)
    }

    pub fn step_toward(&mut self, goal: Vec2, dt: Duration) {
        self.pos = self.pos.toward(goal, self.speed * dt.as_secs_f32());
    }
}

/// A point on the ground.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

impl Vec2 {
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub fn distance(self, to: Self) -> f32 {
        let (dx, dy) = (to.x - self.x, to.y - self.y);
        (dx * dx + dy * dy).sqrt()
    }

    /// The point `step` nearer to `goal`, but never past it.
    pub fn toward(self, goal: Self, step: f32) -> Self {
        let distance = self.distance(goal);
        if distance <= step {
            return goal;
        }
        let share = step / distance;
        Self::new(self.x + (goal.x - self.x) * share, self.y + (goal.y - self.y) * share)
    }

    /// A point within 4 of this one, given a source of random numbers from 0 to 1.
    pub fn nearby(self, mut random: impl FnMut() -> f32) -> Self {
        let (sin, cos) = (TAU * random()).sin_cos();
        // The root spreads the points evenly over the disc.
        let radius = 4.0 * random().sqrt();
        Self::new(self.x + radius * cos, self.y + radius * sin)
    }
}
