//! The enemy in a headless Bevy app.
//!
//! The machine is itself a `Component`, with no wrapper. Bevy's `Time` drives it, a `SystemParam`
//! is its context, and its changes go out as messages.
//!
//! ```text
//! cd examples/bevy && cargo run
//! ```

#[path = "../../enemy/machine.rs"]
mod machine;
mod plugin;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy_app::ScheduleRunnerPlugin;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::common_conditions::{on_timer, once_after_delay};
use bevy_time::{Time, TimePlugin};

use machine::{Body, Enemy, EnemyEvent, Vec2};
use plugin::{Blow, EnemyPlugin, EnemySystems, Shot, Stage, StateChanged};

fn main() -> AppExit {
    App::new()
        .add_plugins((TimePlugin, ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))))
        .add_plugins(EnemyPlugin)
        .add_systems(Startup, spawn_enemies)
        .add_systems(
            Update,
            (
                stun_all.run_if(once_after_delay(Duration::from_millis(500))),
                hit_all.run_if(on_timer(Duration::from_millis(1500))),
            )
                .before(EnemySystems),
        )
        .add_systems(Update, (report, exit_when_all_are_gone).after(EnemySystems))
        .run()
}

fn spawn_enemies(mut stage: Stage) {
    for x in [1.5, 4.0, 12.0] {
        stage.spawn(Vec2::new(x, 0.0));
    }
}

fn stun_all(enemies: Query<Entity, With<Enemy>>, mut blows: MessageWriter<Blow>) {
    for target in &enemies {
        blows.write(Blow { target, event: EnemyEvent::Stun(Duration::from_millis(500)) });
    }
}

fn hit_all(enemies: Query<Entity, With<Enemy>>, mut blows: MessageWriter<Blow>) {
    for target in &enemies {
        blows.write(Blow { target, event: EnemyEvent::Hit(25) });
    }
}

fn report(
    time: Res<Time>,
    mut changes: MessageReader<StateChanged>,
    mut shots: MessageReader<Shot>,
) {
    let now = time.elapsed_secs();
    for StateChanged { enemy, change } in changes.read() {
        println!("{now:.2}s  {enemy} -> {} ({})", change.to, change.cause);
    }
    for Shot { enemy } in shots.read() {
        println!("{now:.2}s  {enemy} fires");
    }
}

fn exit_when_all_are_gone(enemies: Query<&Body>, mut exit: MessageWriter<AppExit>) {
    if enemies.is_empty() {
        exit.write(AppExit::Success);
    }
}
