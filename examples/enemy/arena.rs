//! The game around the machines: who stands where, and whom the player's blows land on.

use std::f32::consts::TAU;
use std::time::Duration;

use fastrand::Rng;
use fsm_core::Change;
use fsm_core::trace::Step;

use crate::machine::{Body, Enemy, EnemyEvent, EnemyState, Vec2, World};
use crate::player::Player;

const PLAYER_REACH: f32 = 2.5;

pub struct Arena {
    pub enemies: Vec<Actor>,
    player: Player,
    ground: Ground,
    now: Duration,
}

pub struct Actor {
    pub name: String,
    pub body: Body,
    pub machine: Enemy,
}

/// The part of the arena that is lent to the enemies.
struct Ground {
    player: Vec2,
    rng: Rng,
    changes: Vec<(usize, Change<EnemyState>)>,
    /// `None` unless the run is traced.
    steps: Option<Vec<(usize, Step<EnemyState>)>>,
    shots: Vec<u32>,
    enemies_left: usize,
}

impl Arena {
    pub fn new(seed: u64, enemies: usize, is_traced: bool) -> Self {
        let mut ground = Ground {
            player: Vec2::default(),
            rng: Rng::with_seed(seed),
            changes: Vec::new(),
            steps: is_traced.then(Vec::new),
            shots: vec![0; enemies],
            enemies_left: enemies,
        };
        let player = Player::new(&mut ground.player, &mut Vec::new());
        let enemies = (0..enemies).map(|id| Actor::spawn(id, &mut ground)).collect();
        Self { enemies, player, ground, now: Duration::ZERO }
    }

    pub fn step(&mut self, dt: Duration) {
        self.now += dt;
        self.update_enemies(dt);

        let mut blows = Vec::new();
        self.player.update(dt, &mut self.ground.player, &mut blows);
        for blow in blows {
            self.strike_nearest(blow);
        }
        // Enemies react to the new positions now, not a step later, so the timeline is exact.
        self.update_enemies(Duration::ZERO);
    }

    fn update_enemies(&mut self, dt: Duration) {
        for Actor { body, machine, .. } in &mut self.enemies {
            machine.update(dt, body, &mut self.ground);
        }
    }

    fn strike_nearest(&mut self, blow: EnemyEvent) {
        let player = self.ground.player;
        let nearest = self
            .enemies
            .iter_mut()
            .filter(|enemy| enemy.machine.accepts(&blow))
            .map(|enemy| (enemy.body.distance(player), enemy))
            .min_by(|(a, _), (b, _)| a.total_cmp(b));
        if let Some((..=PLAYER_REACH, Actor { body, machine, .. })) = nearest {
            machine.handle(blow, body, &mut self.ground).expect("the living take every blow");
        }
    }

    /// The changes since the last call, each with its enemy's id.
    pub fn take_changes(&mut self) -> Vec<(usize, Change<EnemyState>)> {
        std::mem::take(&mut self.ground.changes)
    }

    /// The same for the steps of the trace.
    pub fn take_steps(&mut self) -> Vec<(usize, Step<EnemyState>)> {
        self.ground.steps.as_mut().map(std::mem::take).unwrap_or_default()
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn has_enemies(&self) -> bool {
        self.ground.enemies_left > 0
    }

    pub fn shots(&self, id: usize) -> u32 {
        self.ground.shots[id]
    }
}

impl Actor {
    /// Puts an enemy on a ring around the player. The kinds differ only in their bodies.
    fn spawn(id: usize, ground: &mut Ground) -> Self {
        let (sin, cos) = (TAU * ground.rng.f32()).sin_cos();
        let grunt = Body::new(id, Vec2::new(7.5 * cos, 7.5 * sin));
        let (kind, mut body) = match id % 3 {
            0 => ("grunt", grunt),
            1 => ("scout", Body { hp: 30, speed: 3.5, sight: 7.0, ..grunt }),
            _ => ("brute", Body { hp: 90, speed: 1.2, reach: 2.5, ..grunt }),
        };
        let machine = Enemy::new(&mut body, ground);
        Self { name: format!("{kind}-{id}"), body, machine }
    }
}

impl World for Ground {
    fn player(&self) -> Vec2 {
        self.player
    }

    fn point_near(&mut self, pos: Vec2) -> Vec2 {
        pos.nearby(|| self.rng.f32())
    }

    fn animate(&mut self, id: usize, change: Change<EnemyState>) {
        self.changes.push((id, change));
    }

    fn fire(&mut self, id: usize) {
        self.shots[id] += 1;
    }

    fn despawn(&mut self, _id: usize) {
        self.enemies_left -= 1;
    }

    #[cfg(feature = "trace")]
    fn record(&mut self, id: usize, step: Step<EnemyState>) {
        if let Some(steps) = &mut self.steps {
            steps.push((id, step));
        }
    }
}
