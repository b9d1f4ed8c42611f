//! The game's rules, with no drawing and no input.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use fastrand::Rng;
use fsm_core::Change;
use fsm_core::trace::{Arm, Kind, Step};

use crate::machine::{Body, Enemy, EnemyEvent, EnemyState, Vec2, World};

/// The field runs this far from its centre, each way.
pub const EDGE: Vec2 = Vec2::new(14.0, 9.0);
pub const PLAYER_REACH: f32 = 3.0;

const POSTS: [Vec2; 5] = [
    Vec2::new(7.0, 2.0),
    Vec2::new(-8.0, 5.0),
    Vec2::new(-10.0, -5.0),
    Vec2::new(1.0, -7.0),
    Vec2::new(11.0, -5.0),
];
const CHANGES_KEPT: usize = 50;

pub struct Game {
    pub enemies: Vec<(Enemy, Body)>,
    pub field: Field,
    pub selected: usize,
    pub paused: bool,
}

/// The part of the game that is lent to the enemies.
pub struct Field {
    pub now: Duration,
    pub player: Vec2,
    pub shots: u32,
    /// Indexed by `Body::id`.
    pub records: [Record; POSTS.len()],
    rng: Rng,
}

/// What one enemy has done lately.
#[derive(Default)]
pub struct Record {
    /// Newest first.
    pub changes: VecDeque<(Duration, Change<EnemyState>)>,
    /// The arms that have been passed since its states last changed.
    pub passed: BTreeSet<&'static Arm>,
    pub last_shot: Option<Duration>,
    pub despawned: bool,
}

impl Game {
    pub fn new() -> Self {
        let mut field = Field {
            now: Duration::ZERO,
            player: Vec2::default(),
            shots: 0,
            records: Default::default(),
            rng: Rng::with_seed(1),
        };
        let spawn = |(id, post)| {
            let mut body = Body::new(id, post);
            (Enemy::new(&mut body, &mut field), body)
        };
        let enemies = POSTS.into_iter().enumerate().map(spawn).collect();
        Self { enemies, field, selected: 0, paused: false }
    }

    pub fn update(&mut self, dt: Duration) {
        self.field.now += dt;
        for (enemy, body) in &mut self.enemies {
            enemy.update(dt, body, &mut self.field);
        }
    }

    pub fn move_player(&mut self, dx: f32, dy: f32) {
        let Vec2 { x, y } = self.field.player;
        self.field.player = fenced(Vec2::new(x + dx, y + dy));
    }

    /// Lands a blow on every enemy within the player's reach.
    pub fn strike(&mut self, blow: impl Fn() -> EnemyEvent) {
        for (enemy, body) in &mut self.enemies {
            if body.distance(self.field.player) <= PLAYER_REACH {
                // The dead refuse it.
                let _ = enemy.handle(blow(), body, &mut self.field);
            }
        }
    }

    pub fn select_next(&mut self) {
        self.selected = (self.selected + 1) % self.enemies.len();
    }
}

fn fenced(point: Vec2) -> Vec2 {
    Vec2::new(point.x.clamp(-EDGE.x, EDGE.x), point.y.clamp(-EDGE.y, EDGE.y))
}

impl World for Field {
    fn player(&self) -> Vec2 {
        self.player
    }

    fn point_near(&mut self, pos: Vec2) -> Vec2 {
        fenced(pos.nearby(|| self.rng.f32()))
    }

    fn animate(&mut self, id: usize, change: Change<EnemyState>) {
        let changes = &mut self.records[id].changes;
        changes.push_front((self.now, change));
        changes.truncate(CHANGES_KEPT);
    }

    fn fire(&mut self, id: usize) {
        self.shots += 1;
        self.records[id].last_shot = Some(self.now);
    }

    fn despawn(&mut self, id: usize) {
        self.records[id].despawned = true;
    }

    fn record(&mut self, id: usize, step: Step<EnemyState>) {
        let passed = &mut self.records[id].passed;
        match step.kind {
            Kind::Passed => passed.extend(step.arm),
            Kind::Left | Kind::Paused => passed.clear(),
            _ => {}
        }
    }
}
