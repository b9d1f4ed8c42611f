//! The enemy of the examples, frame by frame, while a player passes by and now and then stuns it.

use super::enemy_by_hand::ByHand;
use crate::enemy::{Body, Enemy, EnemyEvent, EnemyState, Vec2, World};
use crate::race::{Contender, Effort, race};
use crate::row::{BY_HAND, OURS, Row, Target};
use fastrand::Rng;
use fsm_core::Change;
use std::hint::black_box;
use std::time::Duration;

const FRAME: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone, Debug, PartialEq)]
struct Field {
    player: Vec2,
    rng: Rng,
    /// Depends on every change and its cause, and on their order.
    changes: u64,
    shots: u64,
    despawned: u64,
}

impl World for Field {
    fn player(&self) -> Vec2 {
        self.player
    }

    fn point_near(&mut self, _: Vec2) -> Vec2 {
        Vec2::default().nearby(|| self.rng.f32())
    }

    fn animate(&mut self, _: usize, change: Change<EnemyState>) {
        let from = change.from.map_or(0, |state| state as u64);
        let is_timed = u64::from(change.cause == fsm_core::Cause::After);
        self.changes =
            self.changes.rotate_left(7) ^ (from << 8 | (change.to as u64) << 1 | is_timed);
    }

    fn fire(&mut self, _: usize) {
        self.shots += 1;
    }

    fn despawn(&mut self, _: usize) {
        self.despawned += 1;
    }
}

/// Both machines behind one face, so that one loop drives them.
pub trait Behaviour {
    fn new(me: &mut Body, world: &mut impl World) -> Self;
    fn update(&mut self, dt: Duration, me: &mut Body, world: &mut impl World);
    fn handle(&mut self, event: EnemyEvent, me: &mut Body, world: &mut impl World);
    fn is_finished(&self) -> bool;
}

impl Behaviour for Enemy {
    fn new(me: &mut Body, world: &mut impl World) -> Self {
        Self::new(me, world)
    }

    fn update(&mut self, dt: Duration, me: &mut Body, world: &mut impl World) {
        self.update(dt, me, world);
    }

    fn handle(&mut self, event: EnemyEvent, me: &mut Body, world: &mut impl World) {
        let _ = self.handle(event, me, world);
    }

    fn is_finished(&self) -> bool {
        self.is_finished()
    }
}

struct Scene<B> {
    enemies: Vec<(B, Body)>,
    field: Field,
}

impl<B: Behaviour> Scene<B> {
    fn new(count: usize) -> Self {
        let (player, rng) = (Vec2::default(), Rng::with_seed(1));
        let mut field = Field { player, rng, changes: 0, shots: 0, despawned: 0 };
        Self { enemies: (0..count).map(|id| Self::spawn(id, &mut field)).collect(), field }
    }

    fn spawn(id: usize, field: &mut Field) -> (B, Body) {
        let mut body = Body::new(id, field.point_near(Vec2::default()));
        (B::new(&mut body, field), body)
    }

    /// Every four seconds the player moves, and some enemies are hit or stunned.
    fn play(&mut self, frames: usize) {
        let Self { enemies, field } = self;
        for _ in 0..frames / 240 {
            field.player = Vec2::new(field.rng.f32() * 20.0 - 10.0, field.rng.f32() * 8.0 - 4.0);
            for (enemy, body) in &mut *enemies {
                match field.rng.u8(..8) {
                    _ if enemy.is_finished() => (*enemy, *body) = Self::spawn(body.id, field),
                    0 => enemy.handle(EnemyEvent::Hit(10), body, field),
                    1 | 2 => enemy.handle(EnemyEvent::Stun(Duration::from_secs(1)), body, field),
                    _ => {}
                }
            }
            (0..240).for_each(|_| Self::frame(enemies, black_box(FRAME), field));
        }
    }

    #[inline(never)]
    fn frame(enemies: &mut [(B, Body)], dt: Duration, field: &mut Field) {
        enemies.iter_mut().for_each(|(enemy, body)| enemy.update(dt, body, field));
    }
}

fn contender<B: Behaviour + 'static>(
    name: &'static str,
    count: usize,
    frames: usize,
) -> Contender<'static, (Field, Vec<Body>)> {
    let outcome = |scene: &Scene<B>| {
        (scene.field.clone(), scene.enemies.iter().map(|(_, body)| body.clone()).collect())
    };
    Contender::new(name, Scene::new(count), move |scene| scene.play(frames), outcome)
}

pub fn rows(effort: Effort) -> [Row; 2] {
    let works = [("One enemy's `update`", 1), ("The same, 50 enemies in a Vec", 50)];
    works.map(|(work, count)| {
        let frames = effort.pick(240_000, 12_000) / count;
        let contenders = vec![
            contender::<Enemy>(OURS, count, frames),
            contender::<ByHand>(BY_HAND, count, frames),
        ];
        let figures = race(effort.rounds(), frames * count, contenders);
        Row::new(work, "ns per update", figures, &[Target::WithinPercent(5.0)])
    })
}
