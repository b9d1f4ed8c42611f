use std::collections::BTreeSet;
use std::time::Duration;

use fsm_core::Change;
use fsm_core::trace::{Arm, Kind, Step};

use crate::machine::EnemyState::{Attack, Chase, Dead, Gone, Rest, Stunned, Walk};
use crate::machine::{Body, Enemy, EnemyEvent, EnemyState, Vec2, World};
use crate::options::Options;
use crate::play;

const FAR: f32 = 100.0;

/// Records what the enemy does, and at which millisecond.
#[derive(Default)]
struct Mock {
    now: u64,
    player: Vec2,
    clips: Vec<(u64, EnemyState)>,
    shots: Vec<u64>,
    despawns: Vec<u64>,
    taken: BTreeSet<&'static Arm>,
}

impl World for Mock {
    fn player(&self) -> Vec2 {
        self.player
    }

    fn point_near(&mut self, pos: Vec2) -> Vec2 {
        Vec2::new(pos.x, pos.y + 3.005)
    }

    fn animate(&mut self, _id: usize, change: Change<EnemyState>) {
        self.clips.push((self.now, change.to));
    }

    fn fire(&mut self, _id: usize) {
        self.shots.push(self.now);
    }

    fn despawn(&mut self, _id: usize) {
        self.despawns.push(self.now);
    }

    fn record(&mut self, _id: usize, step: Step<EnemyState>) {
        self.taken.extend(step.arm.filter(|_| step.kind == Kind::Taken));
    }
}

/// One enemy at the origin, and a player somewhere along the x axis.
struct Scene {
    enemy: Enemy,
    body: Body,
    world: Mock,
}

impl Scene {
    fn with_player_at(x: f32) -> Self {
        let mut body = Body::new(0, Vec2::default());
        let mut world = Mock { player: Vec2::new(x, 0.0), ..Mock::default() };
        Self { enemy: Enemy::new(&mut body, &mut world), body, world }
    }

    fn run_until(&mut self, millis: u64) {
        while self.world.now < millis {
            self.enemy.update(Duration::ZERO, &mut self.body, &mut self.world);
            self.world.now += 10;
            self.enemy.update(Duration::from_millis(10), &mut self.body, &mut self.world);
        }
    }

    fn takes(&mut self, event: EnemyEvent) -> bool {
        self.enemy.handle(event, &mut self.body, &mut self.world).is_ok()
    }
}

fn stun(millis: u64) -> EnemyEvent {
    EnemyEvent::Stun(Duration::from_millis(millis))
}

#[test]
fn patrols_by_resting_and_walking() {
    let mut scene = Scene::with_player_at(FAR);
    scene.run_until(6000);
    assert_eq!(scene.world.clips, [(0, Rest), (2000, Walk), (3460, Rest), (5460, Walk)]);
}

#[test]
fn chases_attacks_and_gives_up() {
    let mut scene = Scene::with_player_at(4.99);
    scene.run_until(4000);
    scene.world.player.x = 6.0;
    scene.run_until(4100);
    scene.world.player.x = FAR;
    scene.run_until(4200);
    let clips = [(0, Rest), (0, Chase), (1500, Attack), (4000, Chase), (4100, Rest)];
    assert_eq!(scene.world.clips, clips);
    assert_eq!(scene.world.shots, [2700, 3900]);
}

#[test]
fn a_stun_keeps_the_half_run_timer() {
    let mut scene = Scene::with_player_at(1.0);
    scene.run_until(700);
    assert!(scene.takes(stun(1000)));
    scene.run_until(1000);
    assert!(scene.takes(stun(500)));
    scene.run_until(3000);
    assert_eq!(scene.world.clips[2..], [(0, Attack), (700, Stunned), (2200, Attack)]);
    assert_eq!(scene.world.shots, [2700]);
}

#[test]
fn a_stun_keeps_the_goal() {
    let mut scene = Scene::with_player_at(FAR);
    scene.run_until(2500);
    assert!(scene.takes(stun(1000)));
    scene.run_until(5000);
    assert_eq!(scene.world.clips[2..], [(2500, Stunned), (3500, Walk), (4460, Rest)]);
    assert!(scene.body.distance(Vec2::new(0.0, 3.005)) < 0.1);
}

#[test]
fn dies_from_any_living_state_and_is_removed_a_second_later() {
    for (state, player, time) in [
        (Rest, FAR, 500),
        (Walk, FAR, 2500),
        (Chase, 4.0, 500),
        (Attack, 1.0, 500),
        (Stunned, FAR, 0),
    ] {
        let mut scene = Scene::with_player_at(player);
        scene.run_until(time);
        assert!(state != Stunned || scene.takes(stun(300)));
        assert!(scene.takes(EnemyEvent::Hit(49)));
        assert_eq!(scene.enemy.state(), state);

        scene.world.clips.clear();
        assert!(scene.takes(EnemyEvent::Hit(10)));
        assert!(!scene.takes(stun(300)));
        scene.run_until(10_000);
        assert_eq!(scene.world.clips, [(time, Dead), (time + 1000, Gone)]);
        assert_eq!(scene.world.despawns, [time + 1000]);
    }
}

fn parse(args: &str) -> clap::error::Result<Options> {
    Options::parse(["enemy"].into_iter().chain(args.split_whitespace()))
}

fn missed_arms(world: &Mock) -> Vec<String> {
    let missed = Enemy::ARMS.iter().filter(|arm| !world.taken.contains(arm));
    missed.map(Arm::to_string).collect()
}

#[test]
fn every_arm_is_taken() {
    let mut scene = Scene::with_player_at(FAR);
    scene.run_until(4000);
    assert!(missed_arms(&scene.world)[0].starts_with("`on Hit(damage) do { .. }` at "));

    for (distance, until) in [(1.0, 6000), (4.0, 6100), (FAR, 6200)] {
        scene.world.player = Vec2::new(scene.body.pos.x + distance, scene.body.pos.y);
        scene.run_until(until);
    }
    assert!(scene.takes(stun(100)) && scene.takes(stun(100)));
    scene.run_until(6500);
    assert!(scene.takes(EnemyEvent::Hit(50)));
    scene.run_until(8000);

    let missed = missed_arms(&scene.world);
    assert!(missed.is_empty(), "never taken:\n{}", missed.join("\n"));
}

fn output(args: &str) -> String {
    let mut out = Vec::new();
    play(&parse(args).unwrap(), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn the_default_run_passes_through_every_state() {
    let timeline = output("");
    for leaf in [Rest, Walk, Chase, Attack, Stunned, Dead, Gone] {
        assert!(timeline.contains(&format!("-> {leaf}")), "no {leaf} in:\n{timeline}");
    }
}

#[test]
fn the_seed_decides_the_run() {
    assert_eq!(output("--seed 7"), output("--seed 7"));
    assert_ne!(output("--seed 7"), output("--seed 8"));
}

#[test]
fn the_options_shape_the_run() {
    let timeline = output("--enemies=7 -d 0.25s");
    assert_eq!(timeline.matches(" start\n").count(), 7);
    assert!(timeline.contains("After 0.25s"));
}

#[test]
fn a_bad_value_is_told_what_is_expected() {
    for option in ["--seed", "--enemies", "--duration"] {
        for value in ["-1", "NaN", "-inf", "1e300", "99999999999999999999", "many", "5ms"] {
            let message = parse(&format!("{option} {value}")).unwrap_err().to_string();
            assert!(message.contains(option) && message.contains("expected"), "{message}");
        }
    }
}

/// The manual shows both. `UPDATE_EXPECT=1` rewrites them.
#[test]
fn the_diagram_and_the_opening_of_the_timeline_are_current() {
    expect_test::expect_file!["expected/diagram.mmd"].assert_eq(Enemy::MERMAID);
    let opening: String = output("").split_inclusive('\n').take(16).collect();
    expect_test::expect_file!["expected/timeline.txt"].assert_eq(&opening);
}

#[test]
fn a_trace_has_each_change_and_leaves_the_run_as_it_is() {
    let path = std::env::temp_dir().join(format!("enemy-{}.jsonl", std::process::id()));
    let [plain, traced] = [None, Some(path.clone())].map(|trace| {
        let mut out = Vec::new();
        play(&Options { trace, ..parse("-n 1 -d 2").unwrap() }, &mut out).unwrap();
        out
    });
    assert_eq!(plain, traced);

    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(path).unwrap();
    let steps = text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let entries = steps.filter(|step| step["kind"] == "Entered" && step["id"] == "grunt-0");
    let entries: Vec<_> = entries.map(|it| format!("{} {}", it["time"], it["state"])).collect();
    assert_eq!(entries[3..], [r#"0.0 "Rest""#, r#"2.0 "Walk""#]);
}
