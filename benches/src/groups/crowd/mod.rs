//! A crowd beside a `Vec` of statig machines and a `Vec` of lone machines.

mod bare;
mod enemy;
mod grunt;
pub mod threads;
mod turret;

use crate::race::{Contender, Effort, race};
use crate::row::{BY_HAND, Figure, OURS, Row, Target};
use anyhow::Result;
use bare::Bare;
use fsm_core::__private::Member;
use fsm_core::crowd::Crowd;
use grunt::Field;
use std::hint::black_box;
use std::ops::DerefMut;
use std::time::Duration;
use turret::Range;

const PEERS: &str = "Vec of statig";
const LONE: &str = "Vec of machines";
const UNIT: &str = "ns per member per frame";
const FRAME: Duration = Duration::from_nanos(16_666_667);

/// One kind of enemy, written for both libraries. A value is the context that all of them share.
trait Species: Copy {
    type Body: Copy;
    type Machine: Member;
    type Crowd: Default + DerefMut<Target = Crowd<Self::Machine, Self::Body>>;
    type Peer;

    fn born(&mut self, dice: Dice) -> (Self::Machine, Self::Body, Self::Peer);
    fn update_crowd(&mut self, crowd: &mut Self::Crowd, dt: Duration);
    fn update_lone(&mut self, machine: &mut Self::Machine, body: &mut Self::Body, dt: Duration);
    fn update_peer(&mut self, peer: &mut Self::Peer, dt: Duration);
    fn peer_body(peer: &Self::Peer) -> &Self::Body;
    /// Sums up what has happened to a body and to the context.
    fn digest(&self, body: &Self::Body) -> u64;
}

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    let (large, huge) = (effort.pick(100_000, 1_000), effort.pick(1_000_000, 2_000));
    let frames = |count: f32| count * FRAME.as_secs_f32();
    let field =
        |moving, waiting| Field { moving: frames(moving), waiting: frames(waiting), damage: 0 };
    let (calm, busy, asleep) = (field(100.0, 100.0), field(10.0, 10.0), field(100.0, 1567.0));
    let patrolling = field(1e12, 0.0);
    let times = |times| [Target::Times(times, PEERS)];
    let no_slower = [Target::Times(1.0, PEERS), Target::Times(1.0, LONE)];
    Ok(vec![
        speed(effort, "100,000, 1% change state each frame", calm, large, &times(4.0)),
        speed(effort, "1,000,000, 1%", calm, huge, &times(4.0)),
        beside_bare(effort, "100,000, 10%", busy, large, &times(3.0)),
        beside_bare(effort, "1,000,000, 10%", busy, huge, &times(3.5)),
        speed(effort, "100,000, 94% asleep", asleep, large, &times(20.0)),
        speed(effort, "1,000,000, 94% asleep", asleep, huge, &times(20.0)),
        speed(effort, "100, 1%", calm, 100, &no_slower),
        speed(effort, "100, 10%", busy, 100, &no_slower),
        speed(effort, "100,000, all in one state", patrolling, large, &no_slower),
        speed(effort, "Turrets: 100,000, 1.5%", Range::default(), large, &times(4.0)),
        speed(effort, "Turrets: 100", Range::default(), 100, &no_slower),
        enemy::speed(effort, "The examples' enemy: 100,000", large),
        enemy::speed(effort, "The examples' enemy: 100", 100),
        memory("Memory at 10,000", busy, effort.pick(10_000, 1_000)),
        memory("Memory at 100,000", busy, large),
        memory("Memory at 1,000,000", busy, huge),
        memory("Turrets: memory at 100,000", Range::default(), large),
    ])
}

pub fn unoptimised(effort: Effort) -> Row {
    let mean = 100.0 * FRAME.as_secs_f32();
    let (calm, count) =
        (Field { moving: mean, waiting: mean, damage: 0 }, effort.pick(10_000, 100));
    speed(effort, "A crowd of 10,000, 1% change state", calm, count, &[Target::Times(1.0, PEERS)])
}

fn births<S: Species>(
    mut context: S,
    count: usize,
) -> impl Iterator<Item = (S::Machine, S::Body, S::Peer)> {
    let mut seeds = fastrand::Rng::with_seed(1);
    (0..count).map(move |_| context.born(Dice(seeds.u32(..))))
}

fn crowd_of<S: Species>(context: S, count: usize) -> S::Crowd {
    let mut crowd = S::Crowd::default();
    for (machine, body, _) in births(context, count) {
        crowd.insert(machine, body);
    }
    crowd
}

fn speed<S: Species>(
    effort: Effort,
    work: &str,
    context: S,
    count: usize,
    targets: &[Target],
) -> Row {
    Row::new(work, UNIT, time(effort, count, contenders(effort, context, count)), targets)
}

fn beside_bare(effort: Effort, work: &str, field: Field, count: usize, targets: &[Target]) -> Row {
    let bare = Bare::new(births(field, count).map(|(grunt, body, _)| (grunt.state(), body)));
    let mut contenders = contenders(effort, field, count);
    contenders.push(contender(
        BY_HAND,
        (field, bare),
        frames_in_round(effort, count),
        |field, bare, _| bare.update(field),
        |field, bare| bare.bodies().map(|body| field.digest(body)).sum(),
    ));
    Row::new(work, UNIT, time(effort, count, contenders), targets)
}

fn time(effort: Effort, count: usize, contenders: Vec<Contender<u64>>) -> Vec<Figure> {
    let rounds = effort.pick(if count > 100_000 { 6 } else { 25 }, 2);
    race(rounds, frames_in_round(effort, count) * count, contenders)
}

fn contenders<'a, S: Species + 'a>(
    effort: Effort,
    context: S,
    count: usize,
) -> Vec<Contender<'a, u64>> {
    let frames = frames_in_round(effort, count);
    let crowd = contender(
        OURS,
        (context, crowd_of(context, count)),
        frames,
        |context, crowd, dt| context.update_crowd(crowd, dt),
        |context, crowd| crowd.iter().map(|(_, _, body)| context.digest(body)).sum(),
    );
    let lone: Vec<_> = births(context, count).map(|(machine, body, _)| (machine, body)).collect();
    let lone = contender(
        LONE,
        (context, lone),
        frames,
        |context, all, dt| all.iter_mut().for_each(|(it, body)| context.update_lone(it, body, dt)),
        |context, all| all.iter().map(|(_, body)| context.digest(body)).sum(),
    );
    let peers: Vec<_> = births(context, count).map(|(_, _, peer)| peer).collect();
    let peers = contender(
        PEERS,
        (context, peers),
        frames,
        |context, all, dt| all.iter_mut().for_each(|peer| context.update_peer(peer, dt)),
        |context, all| all.iter().map(|peer| context.digest(S::peer_body(peer))).sum(),
    );
    vec![crowd, peers, lone]
}

/// Enough to include the frames in which sleepers are sorted more finely.
fn frames_in_round(effort: Effort, count: usize) -> usize {
    effort.pick((3_200_000 / count).max(32), 16)
}

fn contender<'a, S: 'a, All: 'a>(
    name: &'static str,
    state: (S, All),
    frames: usize,
    frame: impl Fn(&mut S, &mut All, Duration) + 'a,
    digest: impl Fn(&S, &All) -> u64 + 'a,
) -> Contender<'a, u64> {
    let round = move |(context, all): &mut (S, All)| {
        (0..frames).for_each(|_| frame(context, all, black_box(FRAME)));
    };
    Contender::new(name, state, round, move |(context, all)| digest(context, all))
}

/// What the crowd holds beyond a machine and a body for each member, spare room included.
fn memory<S: Species>(work: &str, mut context: S, count: usize) -> Row {
    let mut crowd = S::Crowd::default();
    let built = allocation_counter::measure(|| crowd = crowd_of(context, count));
    let played = allocation_counter::measure(|| {
        (0..40).for_each(|_| context.update_crowd(&mut crowd, FRAME));
    });
    assert_eq!(played.count_total, 0, "an update allocated");
    let own = size_of::<S::Machine>() + size_of::<S::Body>();
    let value = built.bytes_current as f64 / count as f64 - own as f64;
    let figures = vec![Figure { name: OURS, value }];
    Row::new(work, "extra bytes per member", figures, &[Target::AtMost(24.0)])
}

/// Each body has its own, so that the order of updates does not matter.
#[derive(Clone, Copy)]
pub struct Dice(u32);

impl Dice {
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    /// From half of `mean` to one and a half times.
    fn around(&mut self, mean: f32) -> f32 {
        mean * (0.5 + self.unit())
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

/// A timer as a statig machine keeps one. Once it is due, returns the rest of the frame.
#[inline]
fn count_down(left: &mut u64, dt: Duration) -> Option<Duration> {
    let Some(rest) = nanos(dt).checked_sub(*left) else {
        *left -= nanos(dt);
        return None;
    };
    Some(Duration::from_nanos(rest))
}
