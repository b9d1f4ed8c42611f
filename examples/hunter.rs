//! A hunter idles, finds a target, walks up to it and strikes.
//!
//! It shows state data handed from state to state: the target exists only during a hunt, so there
//! is no `Option` to unwrap.
//!
//! ```text
//! cargo run --example hunter
//! ```

use std::collections::BTreeMap;
use std::time::Duration;

use fsm_core::state_machine;

state_machine! {
    machine Hunter(me: Id, world: &mut World) {
        changed(change) { println!("{:.1}s  {me}: {}", world.now.as_secs_f32(), change.to) }

        state Idle { after 2s => Find }
        state Find {
            when true => match world.first_within(20.0, me) {
                Some(target) => Approach { target },
                None => Idle,
            }
        }
        state Approach {
            target: Id,
            when !world.contains(target) => Idle,
            when world.distance(me, target) <= 2.0 => Attack { target },
            update(dt) { world.move_toward(me, target, 2.0 * dt.as_secs_f32()) }
        }
        state Attack {
            target: Id,
            when true do { world.damage(target, 2) } => Idle,
        }
    }
}

type Id = &'static str;

/// Entities along a road.
struct World {
    now: Duration,
    entities: BTreeMap<Id, Entity>,
}

struct Entity {
    x: f32,
    hp: u32,
}

impl World {
    fn new(places: &[(Id, f32)]) -> Self {
        let entities = places.iter().map(|&(id, x)| (id, Entity { x, hp: 4 })).collect();
        Self { now: Duration::ZERO, entities }
    }

    fn contains(&self, id: Id) -> bool {
        self.entities.contains_key(id)
    }

    fn distance(&self, a: Id, b: Id) -> f32 {
        (self.entities[a].x - self.entities[b].x).abs()
    }

    fn first_within(&self, range: f32, me: Id) -> Option<Id> {
        self.entities.keys().copied().find(|&id| id != me && self.distance(me, id) <= range)
    }

    fn move_toward(&mut self, me: Id, target: Id, step: f32) {
        let goal = self.entities[target].x;
        self.entities.entry(me).and_modify(|me| me.x += (goal - me.x).clamp(-step, step));
    }

    fn damage(&mut self, target: Id, damage: u32) {
        self.entities.entry(target).and_modify(|it| it.hp = it.hp.saturating_sub(damage));
        self.entities.retain(|_, entity| entity.hp > 0);
    }
}

fn run_until(millis: u64, hunter: &mut Hunter, world: &mut World) {
    let step = Duration::from_millis(250);
    while world.now < Duration::from_millis(millis) {
        world.now += step;
        hunter.update(step, "wolf", world);
        // React to the step just taken now, and not at the start of the next one.
        hunter.update(Duration::ZERO, "wolf", world);
    }
}

fn main() {
    let mut world = World::new(&[("wolf", 0.0), ("deer", 6.0), ("hare", 40.0)]);
    let mut hunter = Hunter::new("wolf", &mut world);
    run_until(9000, &mut hunter, &mut world);
    println!("Still alive: {:?}", world.entities.keys());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hunt(prey: f32) -> (Hunter, World) {
        let mut world = World::new(&[("wolf", 0.0), ("deer", prey)]);
        (Hunter::new("wolf", &mut world), world)
    }

    #[test]
    fn idles_approaches_and_strikes() {
        use HunterState::{Approach, Idle};
        let (mut hunter, mut world) = hunt(6.0);
        for (time, state, hp) in
            [(1750, Idle, 4), (2000, Approach, 4), (3750, Approach, 4), (4000, Idle, 2)]
        {
            run_until(time, &mut hunter, &mut world);
            assert_eq!((hunter.state(), world.entities["deer"].hp), (state, hp), "at {time} ms");
        }
    }

    #[test]
    fn idles_again_when_nothing_is_in_range() {
        let (mut hunter, mut world) = hunt(20.5);
        run_until(2000, &mut hunter, &mut world);
        assert_eq!(hunter.state(), HunterState::Idle);
        assert_eq!(hunter.next_deadline(), Some(Duration::from_secs(2)));
    }

    #[test]
    fn a_target_that_vanishes_ends_the_hunt() {
        let (mut hunter, mut world) = hunt(20.0);
        run_until(3000, &mut hunter, &mut world);
        assert_eq!(hunter.state(), HunterState::Approach);
        world.entities.remove("deer");
        run_until(3250, &mut hunter, &mut world);
        assert_eq!((hunter.state(), world.entities["wolf"].x), (HunterState::Idle, 2.0));
    }
}
