//! The crowd, the player who runs through it, and the world that they share.

use std::time::Duration;

use fastrand::Rng;
use fsm_core::Change;
use fsm_core::crowd::Id;

use crate::machine::{Body, EnemyCrowd, EnemyEvent, EnemyState, Vec2, World};

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// The side of the square that the enemies start in.
const SIDE: f32 = 60.0;
/// The player swings at all within this distance, once in so many frames.
const SWING_REACH: f32 = 1.5;
const SWING_FRAMES: u32 = 30;

pub struct Battle {
    pub enemies: EnemyCrowd,
    pub world: Field,
    /// By `Body::id`.
    ids: Vec<Id>,
    frames: u32,
}

pub struct Field {
    player: Vec2,
    rng: Rng,
    /// A member cannot be removed while the crowd is being updated, so it is noted here.
    despawned: Vec<usize>,
    pub tally: Tally,
}

#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub changes: u64,
    pub shots: u64,
    pub slain: u64,
}

impl Battle {
    pub fn new(count: usize, seed: u64) -> Self {
        let (rng, tally) = (Rng::with_seed(seed), Tally::default());
        let mut world = Field { player: Vec2::default(), rng, despawned: Vec::new(), tally };
        let mut enemies = EnemyCrowd::new();
        let ids = (0..count).map(|id| enemies.spawn(world.recruit(id), &mut world)).collect();
        Self { enemies, world, ids, frames: 0 }
    }

    pub fn frame(&mut self) {
        self.frames += 1;
        let angle = self.frames as f32 / 600.0;
        self.world.player = Vec2::new(20.0 * angle.sin(), 10.0 * (2.0 * angle).sin());
        if self.frames.is_multiple_of(SWING_FRAMES) {
            self.swing();
        }

        self.enemies.update(FRAME, &mut self.world);

        while let Some(gone) = self.world.despawned.pop() {
            self.enemies.remove(self.ids[gone]).expect("an enemy despawns once");
            self.ids[gone] = self.enemies.spawn(self.world.recruit(gone), &mut self.world);
        }
    }

    fn swing(&mut self) {
        let is_near = |body: &Body| body.distance(self.world.player) <= SWING_REACH;
        let near = self.enemies.iter().filter(|(_, _, body)| is_near(body));
        for id in near.map(|(id, ..)| id).collect::<Vec<_>>() {
            for event in [EnemyEvent::Hit(20), EnemyEvent::Stun(Duration::from_millis(300))] {
                // The dead refuse both.
                let _ = self.enemies.handle(id, event, &mut self.world);
            }
        }
    }
}

impl Field {
    fn recruit(&mut self, id: usize) -> Body {
        let mut anywhere = || (self.rng.f32() - 0.5) * SIDE;
        Body::new(id, Vec2::new(anywhere(), anywhere()))
    }
}

impl World for Field {
    fn player(&self) -> Vec2 {
        self.player
    }

    fn point_near(&mut self, pos: Vec2) -> Vec2 {
        pos.nearby(|| self.rng.f32())
    }

    fn animate(&mut self, _: usize, _: Change<EnemyState>) {
        self.tally.changes += 1;
    }

    fn fire(&mut self, _: usize) {
        self.tally.shots += 1;
    }

    fn despawn(&mut self, id: usize) {
        self.tally.slain += 1;
        self.despawned.push(id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fought(seed: u64) -> Battle {
        let mut battle = Battle::new(2_000, seed);
        (0..600).for_each(|_| battle.frame());
        battle
    }

    #[test]
    fn the_slain_are_replaced_and_every_id_stays_true() {
        let Battle { enemies, world, ids, .. } = fought(1);
        assert!(world.tally.slain > 0 && world.tally.shots > 0);
        assert_eq!(enemies.len(), ids.len());
        assert!(ids.iter().enumerate().all(|(at, &id)| enemies.get(id).unwrap().id == at));
    }

    #[test]
    fn a_seed_gives_one_battle() {
        assert_eq!(fought(2).world.tally, fought(2).world.tally);
        assert_ne!(fought(2).world.tally, fought(3).world.tally);
    }
}
