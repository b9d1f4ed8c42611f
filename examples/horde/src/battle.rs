//! The crowd, and the player who runs through it.

use std::mem;
use std::time::Duration;

use fastrand::Rng;
use glam::Vec2;

use crate::raider::{Body, Player, RaiderCrowd, RaiderEvent, RaiderState};

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// The side of the square that the raiders start in.
const SIDE: f32 = 60.0;
/// The player swings at all within this distance, once in so many frames.
const SWING_REACH: f32 = 1.5;
const SWING_FRAMES: u32 = 30;

pub struct Battle {
    pub raiders: RaiderCrowd,
    pub shots: u64,
    pub slain: u64,
    player: Player,
    dice: Rng,
    frames: u32,
}

impl Battle {
    pub fn new(count: usize, seed: u64) -> Self {
        let (raiders, player) = (RaiderCrowd::new(), Player { pos: Vec2::ZERO });
        let dice = Rng::with_seed(seed);
        let mut battle = Self { raiders, shots: 0, slain: 0, player, dice, frames: 0 };
        battle.recruit(count);
        battle
    }

    pub fn frame(&mut self) {
        self.frames += 1;
        let angle = self.frames as f32 / 600.0;
        self.player.pos = Vec2::new(20.0 * angle.sin(), 10.0 * (2.0 * angle).sin());

        self.raiders.par_update(FRAME, &self.player);

        if self.frames.is_multiple_of(SWING_FRAMES) {
            self.swing();
            self.take_stock();
        }
    }

    fn swing(&mut self) {
        let is_near = |body: &Body| body.is_within(SWING_REACH, self.player.pos);
        let near = self.raiders.iter().filter(|(_, _, body)| is_near(body));
        for id in near.map(|(id, ..)| id).collect::<Vec<_>>() {
            // The dead refuse it.
            let _ = self.raiders.handle(id, RaiderEvent::Hit(20), &self.player);
        }
    }

    /// Collects what the raiders have noted in their bodies, and replaces those that are gone.
    fn take_stock(&mut self) {
        let before = self.raiders.len();
        self.raiders.retain(|_, state, body| {
            self.shots += u64::from(mem::take(&mut body.shots));
            state != RaiderState::Gone
        });
        let gone = before - self.raiders.len();
        self.slain += gone as u64;
        self.recruit(gone);
    }

    fn recruit(&mut self, count: usize) {
        for _ in 0..count {
            let pos = (Vec2::new(self.dice.f32(), self.dice.f32()) - 0.5) * SIDE;
            self.raiders.spawn(Body::new(pos, self.dice.fork()), &self.player);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNT: usize = 5_000;

    fn fought(seed: u64, threads: usize) -> Battle {
        let mut battle = Battle::new(COUNT, seed);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..400).for_each(|_| battle.frame()));
        battle
    }

    #[test]
    fn the_slain_are_replaced() {
        let battle = fought(1, 2);
        assert!(battle.slain > 0 && battle.shots > 0);
        assert_eq!(battle.raiders.len(), COUNT);
    }

    #[test]
    fn a_seed_gives_one_battle_on_any_number_of_threads() {
        let [alone, shared, other] = [fought(2, 1), fought(2, 3), fought(3, 1)];
        assert!(alone.raiders.iter().eq(shared.raiders.iter()));
        assert_eq!((alone.shots, alone.slain), (shared.shots, shared.slain));
        assert!(!alone.raiders.iter().eq(other.raiders.iter()));
    }
}
