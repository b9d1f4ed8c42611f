//! All that ties the enemy's machine to Bevy.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use fastrand::Rng;
use fsm_core::Change;

use crate::machine::{self, Body, Enemy, EnemyEvent, EnemyState, Vec2};

pub struct EnemyPlugin;

impl Plugin for EnemyPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Player>()
            .init_resource::<Roster>()
            .insert_resource(Dice(Rng::with_seed(1)))
            .add_message::<Blow>()
            .add_message::<StateChanged>()
            .add_message::<Shot>()
            .add_systems(Update, (update_enemies, land_blows).chain().in_set(EnemySystems));
    }
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct EnemySystems;

/// An event for one enemy.
#[derive(Message)]
pub struct Blow {
    pub target: Entity,
    pub event: EnemyEvent,
}

#[derive(Message)]
pub struct StateChanged {
    pub enemy: Entity,
    pub change: Change<EnemyState>,
}

#[derive(Message)]
pub struct Shot {
    pub enemy: Entity,
}

/// Where the player stands.
#[derive(Resource, Default)]
pub struct Player(pub Vec2);

/// The entity behind each `Body::id`.
#[derive(Resource, Default)]
struct Roster(Vec<Entity>);

#[derive(Resource)]
struct Dice(Rng);

fn update_enemies(time: Res<Time>, enemies: Query<(&mut Enemy, &mut Body)>, mut stage: Stage) {
    for (enemy, mut body) in enemies {
        step(enemy, |enemy| enemy.update(time.delta(), &mut body, &mut stage));
    }
}

fn land_blows(
    mut blows: ResMut<Messages<Blow>>,
    mut enemies: Query<(&mut Enemy, &mut Body)>,
    mut stage: Stage,
) {
    for Blow { target, event } in blows.drain() {
        if let Ok((enemy, mut body)) = enemies.get_mut(target) {
            // The dead refuse blows, and that is all there is to it.
            let _ = step(enemy, |enemy| enemy.handle(event, &mut body, &mut stage));
        }
    }
}

/// Makes a call so that `Changed<Enemy>` matches only if it ends in another state. Bevy would count
/// any mutable borrow as a change, and timers need one in every frame.
fn step<T>(mut enemy: Mut<Enemy>, call: impl FnOnce(&mut Enemy) -> T) -> T {
    let before = enemy.state();
    let outcome = call(enemy.bypass_change_detection());
    if enemy.state() != before {
        enemy.set_changed();
    }
    outcome
}

/// The machine's context, borrowed from the ECS for the length of a system.
#[derive(SystemParam)]
pub struct Stage<'w, 's> {
    commands: Commands<'w, 's>,
    player: Res<'w, Player>,
    roster: ResMut<'w, Roster>,
    dice: ResMut<'w, Dice>,
    changes: MessageWriter<'w, StateChanged>,
    shots: MessageWriter<'w, Shot>,
}

impl Stage<'_, '_> {
    pub fn spawn(&mut self, pos: Vec2) -> Entity {
        let entity = self.commands.spawn_empty().id();
        let mut body = Body::new(self.roster.0.len(), pos);
        self.roster.0.push(entity);
        let enemy = Enemy::new(&mut body, self);
        self.commands.entity(entity).insert((enemy, body)).id()
    }
}

impl machine::World for Stage<'_, '_> {
    fn player(&self) -> Vec2 {
        self.player.0
    }

    fn point_near(&mut self, pos: Vec2) -> Vec2 {
        pos.nearby(|| self.dice.0.f32())
    }

    fn animate(&mut self, id: usize, change: Change<EnemyState>) {
        self.changes.write(StateChanged { enemy: self.roster.0[id], change });
    }

    fn fire(&mut self, id: usize) {
        self.shots.write(Shot { enemy: self.roster.0[id] });
    }

    fn despawn(&mut self, id: usize) {
        self.commands.entity(self.roster.0[id]).despawn();
    }
}
