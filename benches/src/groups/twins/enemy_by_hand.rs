//! The enemy without the macro, keeping its rules: conditions settle first, timers are exact, time
//! left over goes to the next state, and a stun resumes what it interrupted.

use super::enemy::Behaviour;
use crate::enemy::{Body, EnemyEvent, EnemyState, Vec2, World};
use fsm_core::{Cause, Change};
use std::time::Duration;

const REST: Activity = Activity::Rest { left: Duration::from_secs(2) };
const RELOAD: Duration = Duration::from_millis(1200);

#[derive(Clone, Copy)]
pub enum Activity {
    Rest { left: Duration },
    Walk { goal: Vec2 },
    Chase,
    Attack { left: Duration },
}

#[derive(Clone, Copy)]
pub enum ByHand {
    Active(Activity),
    Stunned { left: Duration, paused: Activity },
    Dead { left: Duration },
    Gone,
}

impl ByHand {
    fn state(&self) -> EnemyState {
        match self {
            Self::Active(Activity::Rest { .. }) => EnemyState::Rest,
            Self::Active(Activity::Walk { .. }) => EnemyState::Walk,
            Self::Active(Activity::Chase) => EnemyState::Chase,
            Self::Active(Activity::Attack { .. }) => EnemyState::Attack,
            Self::Stunned { .. } => EnemyState::Stunned,
            Self::Dead { .. } => EnemyState::Dead,
            Self::Gone => EnemyState::Gone,
        }
    }

    fn go(&mut self, next: Self, cause: Cause, me: &Body, world: &mut impl World) {
        let from = Some(self.state());
        *self = next;
        if let Self::Gone = self {
            world.despawn(me.id);
        }
        world.animate(me.id, Change { from, to: self.state(), cause });
    }

    #[inline(always)]
    fn settle(&mut self, me: &Body, world: &mut impl World) {
        use Activity::{Attack, Chase, Rest, Walk};
        loop {
            let range = || me.distance(world.player());
            let next = match *self {
                Self::Active(_) | Self::Stunned { .. } if me.hp == 0 => {
                    Self::Dead { left: Duration::from_secs(1) }
                }
                Self::Active(Rest { .. } | Walk { .. }) if range() <= me.sight => {
                    Self::Active(Chase)
                }
                Self::Active(Walk { goal }) if me.distance(goal) < 0.1 => Self::Active(REST),
                Self::Active(Chase) if range() <= me.reach => Self::Active(Attack { left: RELOAD }),
                Self::Active(Chase) if range() > me.sight => Self::Active(REST),
                Self::Active(Attack { .. }) if range() > me.reach => Self::Active(Chase),
                _ => return,
            };
            self.go(next, Cause::When, me, world);
        }
    }

    fn expire(&mut self, me: &Body, world: &mut impl World) {
        let next = match self {
            Self::Active(Activity::Attack { left }) => {
                *left = RELOAD;
                return world.fire(me.id);
            }
            Self::Active(_) => Self::Active(Activity::Walk { goal: world.point_near(me.pos) }),
            Self::Stunned { paused, .. } => Self::Active(*paused),
            Self::Dead { .. } | Self::Gone => Self::Gone,
        };
        self.go(next, Cause::After, me, world);
    }
}

impl Behaviour for ByHand {
    fn new(me: &mut Body, world: &mut impl World) -> Self {
        let mut enemy = Self::Active(REST);
        world.animate(me.id, Change { from: None, to: enemy.state(), cause: Cause::Start });
        enemy.settle(me, world);
        enemy
    }

    fn update(&mut self, mut dt: Duration, me: &mut Body, world: &mut impl World) {
        loop {
            self.settle(me, world);
            let left = match self {
                Self::Active(Activity::Walk { goal }) => return me.step_toward(*goal, dt),
                Self::Active(Activity::Chase) => return me.step_toward(world.player(), dt),
                Self::Active(Activity::Rest { left } | Activity::Attack { left })
                | Self::Stunned { left, .. }
                | Self::Dead { left } => left,
                Self::Gone => return,
            };
            if *left > dt {
                *left -= dt;
                return;
            }
            dt -= *left;
            self.expire(me, world);
        }
    }

    fn handle(&mut self, event: EnemyEvent, me: &mut Body, world: &mut impl World) {
        match (&mut *self, event) {
            (Self::Dead { .. } | Self::Gone, _) => return,
            (_, EnemyEvent::Hit(damage)) => me.hp = me.hp.saturating_sub(damage),
            (Self::Stunned { left, .. }, EnemyEvent::Stun(time)) => {
                *left = left.saturating_add(time)
            }
            (&mut Self::Active(paused), EnemyEvent::Stun(left)) => {
                self.go(Self::Stunned { left, paused }, Cause::Event("Stun"), me, world);
            }
        }
        self.settle(me, world);
    }

    fn is_finished(&self) -> bool {
        matches!(self, Self::Gone)
    }
}
