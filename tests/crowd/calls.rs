//! What each call of a crowd takes and gives back.

use fsm_core::crowd::{Stale, Undelivered};
use fsm_core::{Refused, state_machine};
use std::rc::Rc;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

state_machine! {
    #[fsm(crowd)]
    machine Oven(heat: &mut u32) {
        type Error = String;
        #[derive(Debug, PartialEq)]
        events { Bake(dish: Rc<str>, time: Duration) }

        limit: u32,
        when *heat > *limit do { Err(format!("{heat} is too hot"))? }

        state Cold { on Bake(dish, time) => Baking { dish, left: time } }
        state Baking { pub dish: Rc<str>, pub left: Duration, after left => Broken }
        final state Broken
    }

    #[fsm(crowd)]
    machine Latch(_me: &()) {
        events { Set }
        state Low { on Set => High }
        final state High
    }
}

fn bake(dish: &Rc<str>) -> OvenEvent {
    OvenEvent::Bake(Rc::clone(dish), 10 * SECOND)
}

#[test]
fn a_stale_id_is_an_error_even_once_its_slot_is_used_again() {
    let (mut ovens, pie) = (OvenCrowd::new(), "pie".into());
    let id = ovens.spawn(200, 20).unwrap();
    ovens.remove(id).unwrap();
    let next = ovens.spawn(200, 30).unwrap();

    let stale = Some(Stale { id });
    assert!(ovens.contains(next) && !ovens.contains(id));
    assert_eq!(ovens.state(id).err(), stale);
    assert_eq!(ovens.is(id, OvenState::Cold).err(), stale);
    assert_eq!(ovens.get_mut(id).err(), stale);
    assert_eq!(ovens.machine(id).err(), stale);
    assert_eq!(ovens.next_deadline(id).err(), stale);
    assert_eq!(ovens.remove(id).err(), stale);
    let error = ovens.handle(id, bake(&pie)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "event `Bake` was not delivered: the crowd has no member Id(0v1)"
    );
    assert_eq!(error, Undelivered::Stale { id, event: bake(&pie) });
    assert_eq!(OvenCrowd::new().get(next), Err(Stale { id: next }));
}

#[test]
fn a_refused_event_is_handed_back() {
    let (mut ovens, pie) = (OvenCrowd::new(), "pie".into());
    let id = ovens.spawn(200, 20).unwrap();
    ovens.handle(id, bake(&pie)).unwrap();
    let refused = Refused { state: OvenState::Baking, event: bake(&pie) };
    assert_eq!(ovens.handle(id, bake(&pie)), Err(Undelivered::Refused(refused)));
}

#[test]
fn a_member_that_fails_to_start_is_not_added() {
    let mut ovens = OvenCrowd::new();
    assert_eq!(ovens.spawn(200, 300), Err("300 is too hot".to_owned()));
    assert!(ovens.is_empty());
}

#[test]
fn an_update_reports_every_failure_and_goes_on() {
    let (mut ovens, pie) = (OvenCrowd::new(), "pie".into());
    let ids = [0; 3].map(|heat| ovens.spawn(200, heat).unwrap());
    ovens.handle(ids[1], bake(&pie)).unwrap();
    ovens.iter_mut().filter(|&(id, ..)| id != ids[1]).for_each(|(.., heat)| *heat = 250);

    let failures = ovens.update(SECOND).unwrap_err();
    assert_eq!(failures.to_string(), "2 members failed, first Id(2v1): 250 is too hot");
    assert_eq!(failures.iter().map(|(id, _)| *id).collect::<Vec<_>>(), [ids[2], ids[0]]);
    let Ok(Oven::Baking(baking)) = ovens.machine(ids[1]) else { panic!("it stopped baking") };
    assert_eq!((&*baking.dish, baking.left), ("pie", 9 * SECOND));
}

#[test]
fn finished_members_stay_until_they_are_removed() {
    let mut latches = LatchCrowd::default();
    let (low, high) = (latches.spawn(()), latches.spawn(()));
    latches.handle(high, LatchEvent::Set).unwrap();
    assert_eq!(latches.state(high), Ok(LatchState::High));
    latches.retain(|_, state, ()| state != LatchState::High);
    assert_eq!((latches.contains(low), latches.contains(high)), (true, false));
    assert_eq!(format!("{latches:?}"), "{Id(0v1): (Low, ())}");
}

#[test]
fn a_member_can_change_crowds_and_its_data_is_dropped_once() {
    let (mut old, mut new, pie) = (OvenCrowd::new(), OvenCrowd::new(), "pie".into());
    let id = old.spawn(200, 20).unwrap();
    old.handle(id, bake(&pie)).unwrap();
    old.update(3 * SECOND).unwrap();

    let (oven, heat) = old.remove(id).unwrap();
    let id = new.insert(oven, heat);
    new.update(SECOND).unwrap();
    assert_eq!((new.next_deadline(id), Rc::strong_count(&pie)), (Ok(Some(6 * SECOND)), 2));
    drop((old, new));
    assert_eq!(Rc::strong_count(&pie), 1);
}

state_machine! {
    #[fsm(crowd)]
    machine Recruit(me: &mut (fsm_core::crowd::Id, u8), roll: &mut Vec<fsm_core::crowd::Id>) {
        type Error = u8;
        enter { roll.push(me.0) }
        state Called { when me.1 < 18 do { Err(me.1)? } }
    }
}

#[test]
fn a_body_knows_its_id_as_the_machine_starts() {
    let (mut recruits, roll) = (RecruitCrowd::new(), &mut Vec::new());
    assert_eq!(recruits.spawn_with(|id| (id, 12), roll), Err(12));
    let id = recruits.spawn_with(|id| (id, 20), roll).unwrap();
    assert_eq!((roll[1], recruits.len()), (id, 1));
    assert_eq!(recruits.get(id), Ok(&(id, 20)));
    assert!(recruits.get(roll[0]).is_err(), "the id of a failed start names no one");

    let mut latches = LatchCrowd::new();
    let mut told = None;
    assert_eq!(Some(latches.spawn_with(|id| told = Some(id))), told);
}
