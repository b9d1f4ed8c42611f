//! Where a used machine's states, fields, hooks and arms go, and when they apply.

use crate::weapon::{Log, Weapon, WeaponEvent};
use fsm_core::state_machine;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Body {
    arrows: u8,
    bolts: u8,
    log: Log,
}

fn damage() -> u32 {
    100
}

state_machine! {
    #[derive(Debug, serde::Serialize, serde::Deserialize)]
    #[fsm(crowd)]
    machine Archer(me: &mut Body) {
        events { See, Lose }

        state Patrol { on See => Combat }
        state Combat {
            // The weapon's `after cool` is not this field.
            cool: Duration = Duration::ZERO,
            use Weapon(&mut me.arrows, SECOND, &mut me.log),
            enter { me.log.push(format!("combat in, {}", damage())) }
            on Lose => Patrol,
            done Empty { fired } => Fleeing { fired },
        }
        final state Fleeing { fired: crate::weapon::Shots }
    }

    machine Gunner(me: &mut Body) {
        parallel state Armed {
            state LeftHand {
                use crate::weapon::Weapon(&mut me.arrows, SECOND, &mut me.log) as Left { event Fire = FireLeft }
            }
            state RightHand {
                use Weapon(&mut me.bolts, 2 * SECOND, &mut me.log) as Right {
                    state Cooling { on Fire in LeftReady do { shots.0 += 10 } }
                }
            }
        }
    }
}

#[test]
fn the_used_machine_runs_its_own_code_on_the_hosts_data() {
    let me = &mut Body { arrows: 1, ..Body::default() };
    let mut archer = Archer::new(me);
    archer.handle(ArcherEvent::See, me).unwrap();
    archer.handle(WeaponEvent::Fire.into(), me).unwrap();
    assert_eq!(archer.next_deadline(), Some(SECOND));
    archer.update(SECOND, me);
    assert!(matches!(archer, Archer::Fleeing(fleeing) if fleeing.fired.0 == 1));
    assert_eq!(me.log, ["weapon in", "combat in, 100", "hit for 3", "cooled"]);
}

#[test]
fn typestate_methods_cross_the_border_and_exits_run() {
    let me = &mut Body { arrows: 2, ..Body::default() };
    let Archer::Ready(ready) = Archer::start(me).see(me) else { panic!("it has arrows") };
    let cooling: ArcherCooling = ready.fire(me);
    assert_eq!(cooling.shots.0, 1);
    let _: ArcherPatrol = cooling.lose(me);
    assert_eq!(me.log.last().unwrap(), "cooled");
}

#[test]
fn a_save_holds_the_used_timers_and_takes_the_used_defaults() {
    let me = &mut Body { arrows: 2, ..Body::default() };
    let mut archer = Archer::new(me);
    archer.handle(ArcherEvent::See, me).unwrap();
    archer.handle(ArcherEvent::Fire, me).unwrap();
    archer.update(SECOND / 4, me);
    let json = serde_json::to_string(&archer).unwrap();
    let older = json.replace(r#""shots":1,"#, "").replace(r#","shots":1"#, "");
    assert_ne!(json, older);
    for (save, shots) in [(json, 1), (older, 0)] {
        let loaded: Archer = serde_json::from_str(&save).unwrap();
        assert_eq!(loaded.next_deadline(), Some(SECOND * 3 / 4));
        assert!(matches!(loaded, Archer::Cooling(cooling) if cooling.shots.0 == shots));
    }
}

#[test]
fn two_copies_keep_their_own_states_events_and_arguments() {
    let me = &mut Body { arrows: 2, bolts: 2, ..Body::default() };
    let mut gunner = Gunner::new(me);
    gunner.handle(GunnerEvent::FireLeft, me).unwrap();
    assert!(gunner.is(GunnerState::LeftCooling) && gunner.is(GunnerState::RightReady));
    gunner.handle(GunnerEvent::Fire, me).unwrap();
    gunner.update(SECOND, me);
    assert!(gunner.is(GunnerState::LeftReady) && gunner.is(GunnerState::RightCooling));
    gunner.handle(GunnerEvent::Fire, me).unwrap();
    assert_eq!((me.arrows, me.bolts), (1, 1));
    assert_eq!([gunner.left_shots(), gunner.right_shots()].map(|it| it.unwrap().0), [1, 11]);
}

state_machine! {
    machine Candle(log: &mut Log) {
        events { Blow, Tilt, Later }

        update(_) { log.push("flame".into()) }
        every 1s do { log.push("drip".into()) }
        on Tilt do { log.push("tilt".into()) }
        defer Later,
        state Lit { on Blow => Out, on Later if log.is_empty(), exit { log.push("out".into()) } }
        final state Out
    }

    #[fsm(crowd)]
    machine Room(log: &mut Log) {
        events { Relight, Shut }

        state Evening {
            use Candle(log) { state Lit { exit { log.push("smoke".into()) } } }
            update(dt) { log.push(format!("{dt:?}")) }
            on Relight => Lit,
            on Shut => Night,
        }
        final state Night
    }

    machine House(log: &mut Log) {
        parallel state Home {
            state Upstairs { use Room(log) }
            state Cellar { use Echo }
        }
    }

    machine Echo {
        events { Shout, Whisper }
        state Quiet { on _ => Loud }
        state Loud { on Whisper => Quiet }
    }

    machine Lantern(log: &mut Log) {
        use Candle(log),
        enter { log.push("lantern".into()) }
    }
}

#[test]
fn the_arms_timers_and_update_hook_of_its_body_stop_when_it_ends() {
    let log = &mut Log::new();
    let mut room = Room::new(log);
    room.update(SECOND, log);
    room.handle(RoomEvent::Blow, log).unwrap();
    assert_eq!(std::mem::take(log), ["flame", "1s", "drip", "out", "smoke"]);

    assert_eq!(room.next_deadline(), None);
    assert!(!room.accepts(&RoomEvent::Tilt));
    assert!(room.handle(RoomEvent::Tilt, log).is_err());
    assert!(room.handle(RoomEvent::Later, log).is_err());
    room.update(5 * SECOND, log);
    assert_eq!(*log, ["5s"]);

    room.handle(RoomEvent::Relight, log).unwrap();
    assert!(room.handle(RoomEvent::Tilt, log).is_ok());
}

#[test]
fn that_holds_through_a_second_use_and_in_a_region() {
    let log = &mut Log::new();
    let mut house = House::new(log);
    house.handle(HouseEvent::Blow, log).unwrap();
    log.clear();
    assert!(!house.accepts(&HouseEvent::Tilt) && house.next_deadline().is_none());
    house.update(SECOND, log);
    assert_eq!(*log, ["1s"]);
}

#[test]
fn a_wildcard_takes_only_the_used_machines_events() {
    let log = &mut Log::new();
    let mut house = House::new(log);
    house.handle(HouseEvent::Tilt, log).unwrap();
    assert!(house.is(HouseState::Quiet));
    house.handle(HouseEvent::Shout, log).unwrap();
    assert!(house.is(HouseState::Loud));
}

#[test]
fn in_the_body_its_final_states_end_the_host() {
    let log = &mut Log::new();
    let mut lantern = Lantern::new(log);
    lantern.handle(LanternEvent::Blow, log).unwrap();
    assert!(lantern.is_finished());
    assert_eq!(*log, ["lantern", "out"]);
}
