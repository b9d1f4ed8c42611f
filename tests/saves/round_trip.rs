//! A restored machine is the one that was saved.

use crate::formats::{assert_refused, json, restored};
use crate::hero::*;
use fsm_core::state_machine;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::time::Duration;

/// Saves before each step, and plays the next twenty on both machines.
fn assert_same_from_every_step(steps: &[Step], seen: &mut BTreeSet<HeroState>) {
    let mut hero = after(&[]);
    for position in 0..steps.len() {
        let rest = &steps[position..steps.len().min(position + 20)];
        let expected = play(&mut hero.clone(), rest);
        for mut twin in restored::<Hero>(&hero) {
            assert_eq!(twin, hero);
            assert_eq!(play(&mut twin, rest), expected, "from {}", json(&hero));
        }
        play(&mut hero, &rest[..1]);
        seen.extend(HeroState::ALL.into_iter().filter(|&state| hero.is(state)));
    }
}

#[test]
fn a_script_goes_on_alike_from_every_step() {
    let mut steps = script();
    steps.extend([Step::Send(HeroEvent::Close), Step::millis(5_000), Step::Send(HeroEvent::Back)]);
    assert_same_from_every_step(&steps, &mut BTreeSet::new());
}

#[test]
fn random_runs_go_on_alike_from_every_step() {
    let mut seen = BTreeSet::new();
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let steps: Vec<_> = (0..100).map(|_| Step::random(&mut random)).collect();
        assert_same_from_every_step(&steps, &mut seen);
    }
    assert_eq!(seen, HeroState::ALL.into());
}

#[test]
fn a_struct_and_the_dispatcher_load_each_others_saves() {
    let rest: HeroRest = Hero::start(&mut Log::new());
    let hero = Hero::from(rest.clone());
    assert_eq!(json(&rest), json(&hero));
    assert!(restored::<HeroRest>(&hero).iter().all(|twin| *twin == rest));
    assert_refused::<HeroWalk>(&json(&rest), "expected `Walk`, found `Rest`");
}

#[test]
fn a_region_is_saved_alone() {
    let Hero::Combat(combat) = after(&script()[..6]) else { panic!("not in combat") };
    assert!(restored::<HeroWeaponRegion>(&combat.weapon).iter().all(|twin| *twin == combat.weapon));
}

#[test]
fn a_state_id_is_its_name() {
    assert_eq!(json(&HeroState::Patrol), "\"Patrol\"");
    for state in HeroState::ALL {
        assert_eq!(restored::<HeroState>(&state), [state; 3]);
    }
}

#[test]
fn saving_and_loading_allocate_nothing() {
    let hero = after(&script()[..6]);
    let allocations = allocation_counter::measure(|| {
        let mut buffer = [0; 512];
        let bytes = postcard::to_slice(&hero, &mut buffer).unwrap();
        assert!(postcard::from_bytes::<Hero>(bytes).unwrap() == hero);
    });
    assert_eq!(allocations.count_total, 0);
}

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Fragile(fails: bool) {
        type Error = &'static str;
        events { Open, Job(id: u8) }

        state Shut {
            defer Job,
            on Open => Busy,
            after 1s do { if fails { Err("timer")? } } => Busy,
        }
        state Busy {
            finished: Vec<u8> = Vec::new(),
            on Job(id) do { if fails && id == 1 { Err("job")? } finished.push(id) }
        }
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    async machine Link(wait: Duration) {
        events { Lost }
        state Up { on Lost => Down }
        state Down { after wait => Up }
    }
}

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Screens {
        events { Map, Help, Close }
        on Map => push Atlas,
        on Help => push Manual,
        state World,
        state Atlas { on Close => pop }
        state Manual { on Close => pop }
    }
}

#[test]
fn an_interrupt_that_paused_nothing_is_restored_and_cannot_be_pushed_over_itself() {
    let machine = Screens::from(Screens::in_atlas());
    for mut twin in restored::<Screens>(&machine) {
        twin.handle(ScreensEvent::Help).unwrap();
        assert!(twin.handle(ScreensEvent::Map).is_err());
        twin.handle(ScreensEvent::Close).unwrap();
        assert_eq!(twin, machine);
    }
}

#[test]
fn a_timer_whose_arm_failed_is_still_due() {
    let mut machine = Fragile::new(false);
    assert_eq!(machine.update(Duration::from_secs(1), true), Err("timer"));
    for mut twin in restored::<Fragile>(&machine) {
        assert_eq!(twin, machine);
        twin.update(Duration::ZERO, false).unwrap();
        assert_eq!(twin.state(), FragileState::Busy);
    }
}

#[test]
fn a_queue_that_a_failure_interrupted_is_restored() {
    let mut machine = Fragile::new(false);
    (1..=3).for_each(|id| machine.handle(FragileEvent::Job(id), false).unwrap());
    assert!(machine.handle(FragileEvent::Open, true).is_err());
    for mut twin in restored::<Fragile>(&machine) {
        assert_eq!(twin, machine);
        twin.handle(FragileEvent::Job(4), false).unwrap();
        assert_eq!(json(&twin), r#"{"Busy":{"data":{"finished":[2,3,4]}}}"#);
    }
}

#[tokio::test]
async fn any_length_of_timer_is_kept_exactly() {
    let nanos = [0, 1, 10, 999_999_999, 1_000_000_001, 1_020_000_000, u64::MAX];
    for wait in nanos.map(Duration::from_nanos).into_iter().chain([Duration::MAX]) {
        let mut link = Link::new(wait).await;
        link.handle(LinkEvent::Lost, wait).await.unwrap();
        assert!(restored::<Link>(&link).iter().all(|twin| *twin == link), "{wait:?}");
    }
}
