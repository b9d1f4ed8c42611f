//! The enemy of the examples, on which nothing was tuned. Its `when` arms keep every member awake.

use super::{Dice, LONE, contender, frames_in_round};
use crate::enemy::{Body, Enemy, EnemyCrowd, EnemyState, Vec2, World};
use crate::race::{Effort, race};
use crate::row::{OURS, Row, Target};
use fsm_core::Change;
use std::time::Duration;

#[derive(Default)]
struct Plain {
    player: Vec2,
    happenings: u64,
}

impl World for Plain {
    fn player(&self) -> Vec2 {
        self.player
    }

    /// Depends on the place alone, so that the order of updates does not matter.
    fn point_near(&mut self, pos: Vec2) -> Vec2 {
        let mut dice = Dice(pos.x.to_bits() ^ pos.y.to_bits().rotate_left(16));
        Vec2::new(pos.x + 4.0 * dice.unit() - 2.0, pos.y + 4.0 * dice.unit() - 2.0)
    }

    fn animate(&mut self, _: usize, _: Change<EnemyState>) {
        self.happenings += 1;
    }

    fn fire(&mut self, _: usize) {
        self.happenings += 1;
    }

    fn despawn(&mut self, _: usize) {}
}

impl Plain {
    fn digest(&self, body: &Body) -> u64 {
        u64::from(body.pos.x.to_bits()) ^ self.happenings
    }
}

/// Each is partway through its first rest.
fn enemies(count: usize) -> impl Iterator<Item = (Enemy, Body)> {
    let (mut rng, mut world) = (fastrand::Rng::with_seed(1), Plain::default());
    (0..count).map(move |id| {
        let mut body = Body::new(id, Vec2::new(40.0 * rng.f32() - 20.0, 40.0 * rng.f32() - 20.0));
        let mut enemy = Enemy::new(&mut body, &mut world);
        enemy.update(Duration::from_millis(rng.u64(..3000)), &mut body, &mut world);
        (enemy, body)
    })
}

pub fn speed(effort: Effort, work: &str, count: usize) -> Row {
    let (frames, mut crowd) = (frames_in_round(effort, count), EnemyCrowd::new());
    for (enemy, body) in enemies(count) {
        crowd.insert(enemy, body);
    }
    let crowd = contender(
        OURS,
        (Plain::default(), crowd),
        frames,
        |world, crowd, dt| crowd.update(dt, world),
        |world, crowd| crowd.iter().map(|(_, _, body)| world.digest(body)).sum(),
    );
    let lone = contender(
        LONE,
        (Plain::default(), enemies(count).collect::<Vec<_>>()),
        frames,
        |world, all, dt| all.iter_mut().for_each(|(enemy, body)| enemy.update(dt, body, world)),
        |world, all| all.iter().map(|(_, body)| world.digest(body)).sum(),
    );
    let figures = race(effort.pick(15, 2), frames * count, vec![crowd, lone]);
    Row::new(work, super::UNIT, figures, &[Target::Times(1.0, LONE)])
}
