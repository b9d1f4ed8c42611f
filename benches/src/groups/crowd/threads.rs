//! `par_update` on two threads beside `update`. The members steer, and now and then rest.

use super::{Dice, UNIT, contender, frames_in_round};
use crate::race::{Effort, race};
use crate::row::{OURS, Row, Target};
use anyhow::Result;
use std::time::Duration;

const ALONE: &str = "one thread";

struct Bird {
    place: [f32; 2],
    dice: Dice,
}

impl Bird {
    fn fly(&mut self, [x, y]: [f32; 2], dt: Duration) {
        let way = [x - self.place[0], y - self.place[1]];
        let step = dt.as_secs_f32() / (way[0] * way[0] + way[1] * way[1]).sqrt().max(1.0);
        self.place = [self.place[0] + way[0] * step, self.place[1] + way[1] * step];
    }

    fn time(&mut self, mean: f32) -> Duration {
        Duration::from_secs_f32(self.dice.around(mean))
    }
}

fsm_core::state_machine! {
    #[fsm(crowd)]
    machine Flock(me: &mut Bird, roost: &[f32; 2]) {
        state Flying { update(dt) { me.fly(*roost, dt) } after me.time(4.0) => Resting }
        state Resting { after me.time(1.0) => Flying }
    }
}

fn row(effort: Effort, work: &str, count: usize, times: f64) -> Row {
    let (frames, roost) = (frames_in_round(effort, count), [500.0, 500.0]);
    let entrant = |name, update: fn(&mut FlockCrowd, Duration, &[f32; 2])| {
        let (mut flock, mut seeds) = (FlockCrowd::new(), fastrand::Rng::with_seed(1));
        for _ in 0..count {
            flock.spawn(
                Bird { place: [seeds.f32(), seeds.f32()], dice: Dice(seeds.u32(..)) },
                &roost,
            );
        }
        (0..300).for_each(|_| flock.update(super::FRAME, &roost));
        let digest = |_: &_, flock: &FlockCrowd| {
            flock
                .iter()
                .fold(0_u64, |sum, it| sum.rotate_left(1) ^ u64::from(it.2.place[0].to_bits()))
        };
        contender(
            name,
            (roost, flock),
            frames,
            move |roost, flock, dt| update(flock, dt, roost),
            digest,
        )
    };
    let contenders =
        vec![entrant(OURS, FlockCrowd::par_update), entrant(ALONE, FlockCrowd::update)];
    let figures = race(effort.pick(15, 2), frames * count, contenders);
    Row::new(work, UNIT, figures, &[Target::Times(times, ALONE)])
}

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    let rows = || {
        vec![
            row(effort, "1,000", 1_000, 0.95),
            row(effort, "20,000", effort.pick(20_000, 1_000), 0.95),
            row(effort, "200,000", effort.pick(200_000, 2_000), 1.7),
            row(effort, "1,000,000", effort.pick(1_000_000, 25_000), 1.7),
        ]
    };
    Ok(rayon::ThreadPoolBuilder::new().num_threads(2).build()?.install(rows))
}
