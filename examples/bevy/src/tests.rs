use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::RunSystemOnce;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};

use crate::machine::EnemyState::{Attack, Chase, Dead, Gone, Rest, Stunned};
use crate::machine::{Enemy, EnemyEvent, EnemyRest, EnemyState, Vec2};
use crate::plugin::{Blow, EnemyPlugin, Shot, Stage, StateChanged};

// Entities hold an `Enemy`, so `Query<&EnemyRest>` would match none. It does not compile.
static_assertions::assert_not_impl_any!(&EnemyRest: QueryData);
static_assertions::assert_impl_all!(&Enemy: QueryData);

/// The messages that were sent, each with its millisecond.
#[derive(Resource, Default)]
struct Log {
    states: Vec<(u128, EnemyState)>,
    shots: Vec<u128>,
    /// The frames in which `Changed<Enemy>` matched.
    matches: Vec<u128>,
}

fn record(
    time: Res<Time>,
    mut changes: MessageReader<StateChanged>,
    mut shots: MessageReader<Shot>,
    changed: Query<(), Changed<Enemy>>,
    mut log: ResMut<Log>,
) {
    let now = time.elapsed().as_millis();
    log.states.extend(changes.read().map(|message| (now, message.change.to)));
    log.shots.extend(shots.read().map(|_| now));
    log.matches.extend(changed.iter().map(|()| now));
}

/// An app of 100 ms frames, at time zero, with one enemy beside the player.
fn start() -> (App, Entity) {
    let mut app = App::new();
    app.add_plugins((TimePlugin, EnemyPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
        .init_resource::<Log>()
        .add_systems(PostUpdate, record);
    let spawn = |mut stage: Stage| stage.spawn(Vec2::new(1.0, 0.0));
    let enemy = app.world_mut().run_system_once(spawn).unwrap();
    app.update();
    (app, enemy)
}

fn play(app: &mut App, frames: u32) {
    for _ in 0..frames {
        app.update();
    }
}

#[test]
fn blows_go_in_and_changes_come_out_as_messages() {
    let (mut app, target) = start();
    app.world_mut().write_message(Blow { target, event: EnemyEvent::Stun(Duration::from_secs(1)) });
    play(&mut app, 29);
    app.world_mut().write_message(Blow { target, event: EnemyEvent::Hit(50) });
    play(&mut app, 11);

    let log = app.world().resource::<Log>();
    assert_eq!(log.states[..3], [(0, Rest), (0, Chase), (0, Attack)]);
    assert_eq!(log.states[3..], [(100, Stunned), (1100, Attack), (3000, Dead), (4000, Gone)]);
    assert_eq!(log.shots, [2200]);
    assert!(app.world().get_entity(target).is_err());
}

#[test]
fn changed_matches_only_when_the_state_has_changed() {
    let (mut app, target) = start();
    app.world_mut().write_message(Blow { target, event: EnemyEvent::Stun(Duration::from_secs(1)) });
    play(&mut app, 15);
    app.world_mut().write_message(Blow { target, event: EnemyEvent::Hit(1) });
    play(&mut app, 15);

    // Neither the hit at 1.6 s nor the shot at 2.2 s changes the state.
    assert_eq!(app.world().resource::<Log>().matches, [0, 100, 1100]);
}

#[test]
fn pausing_bevys_time_pauses_the_machine() {
    let (mut app, enemy) = start();
    play(&mut app, 5);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    play(&mut app, 50);
    let enemy = app.world().get::<Enemy>(enemy).unwrap();
    assert_eq!(enemy.next_deadline(), Some(Duration::from_millis(700)));
}
