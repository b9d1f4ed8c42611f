//! A damaged save is an error, or else a machine like any other.

use crate::fixtures;
use crate::formats::{assert_refused, restored};
use crate::hero::*;
use fastrand::Rng;
use serde_json::{Value, json};
use std::time::Duration;

#[test]
fn a_save_cut_at_any_byte_is_an_error() {
    for (fixture, _) in fixtures::all() {
        let text = fixture.json.trim_end().as_bytes();
        assert!((0..text.len()).all(|end| serde_json::from_slice::<Hero>(&text[..end]).is_err()));
        let bytes = fixture.postcard;
        assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Hero>(&bytes[..end]).is_err()));
    }
}

/// Plays a machine that has loaded. It must work, and be saved again at each step.
fn drive(mut hero: Hero, random: &mut Rng) {
    for _ in 0..12 {
        assert!(restored::<Hero>(&hero).iter().all(|twin| *twin == hero), "{hero:?}");
        play(&mut hero, &[Step::random(random)]);
    }
    // A timer that is due fires, so a loop that sleeps until the deadline gets somewhere.
    let mut is_idle = || {
        hero.update(Duration::ZERO, &mut Log::new());
        hero.next_deadline() != Some(Duration::ZERO) || hero.is(HeroState::Walk)
    };
    assert!((0..10).any(|_| is_idle()), "{hero:?}");
}

fn assert_both_outcomes(mut load: impl FnMut(&mut Rng) -> Option<Hero>) {
    const TRIES: usize = 6_000;
    let mut random = Rng::with_seed(5);
    let loaded = (0..TRIES).filter_map(|_| load(&mut random).map(|hero| drive(hero, &mut random)));
    let loaded = loaded.count();
    assert!((100..TRIES - 100).contains(&loaded), "{loaded} of {TRIES} loaded");
}

#[test]
fn changed_bytes_are_refused_or_make_a_working_machine() {
    let fixtures = fixtures::all();
    assert_both_outcomes(|random| {
        let mut bytes = random.choice(&fixtures).unwrap().0.postcard.to_vec();
        let at = random.usize(..bytes.len());
        match random.u8(..5) {
            0 => bytes[at] = random.u8(..),
            1 => bytes[at] ^= 1 << random.u8(..8),
            2 => bytes[at] = random.u8(..4),
            3 => bytes.insert(at, random.u8(..)),
            _ => drop(bytes.remove(at)),
        }
        postcard::from_bytes(&bytes).ok()
    });
}

/// The JSON pointer of each value in the tree.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let entries = value.as_object().into_iter().flatten();
    let inner = entries.flat_map(|(key, value)| pointers(value, &format!("{at}/{key}")));
    inner.chain([at.to_owned()]).collect()
}

#[test]
fn parts_of_other_saves_are_refused_or_make_a_working_machine() {
    let mut random = Rng::with_seed(1);
    let mut save = |_| {
        let steps: Vec<_> = (0..30).map(|_| Step::random(&mut random)).collect();
        serde_json::to_value(after(&steps)).unwrap()
    };
    let mut saves: Vec<Value> = (0..60).map(&mut save).collect();
    saves.extend(fixtures::all().map(|(fixture, _)| serde_json::from_str(fixture.json).unwrap()));
    let odd = json!([0, -1, null, [], {}, "off", "0s", "next update", "0s of 0s", "field set"]);

    assert_both_outcomes(|random| {
        let mut save = random.choice(&saves).unwrap().clone();
        for _ in 0..random.u8(1..3) {
            let donor = random.choice(&saves).unwrap();
            let part = donor.pointer(&random.choice(pointers(donor, ""))?)?.clone();
            let place = save.pointer_mut(&random.choice(pointers(&save.clone(), ""))?)?;
            let state = random.choice(HeroState::ALL)?.name().to_owned();
            match (random.u8(..6), place, part) {
                (0, Value::Object(map), Value::Object(more)) => map.extend(more),
                (1, Value::Object(map), _) => drop(map.remove(&random.choice(map.keys())?.clone())),
                (2, Value::Object(map), _) => {
                    let value = map.remove(&random.choice(map.keys())?.clone())?;
                    map.insert(state, value);
                }
                (3, place, _) => *place = random.choice(odd.as_array()?)?.clone(),
                (4, place, _) => *place = state.into(),
                (_, place, part) => *place = part,
            }
        }
        serde_json::from_value(save).ok()
    });
}

#[track_caller]
fn refuses(save: Value, cause: &str) {
    assert_refused::<Hero>(&save.to_string(), cause);
}

#[test]
fn the_state_must_be_one_leaf_of_the_machine() {
    refuses(json!({"Nap": {}}), "unknown variant `Nap`");
    refuses(json!({"Patrol": {}}), "expected a leaf state of `Hero`, found `Patrol`");
    refuses(json!({"Air": {}}), "expected a leaf state of `Hero`, found `Air`");
    refuses(json!({}), "expected a map with one entry");
    refuses(json!({"Asleep": {}, "Rest": {}}), "expected a map with one entry");
    refuses(json!({"Asleep": {"timer": {}}}), "unknown field `timer`");
    refuses(json!({"Stunned": {}}), "missing field `left`");
    assert_refused::<Hero>(r#"{"Asleep":{"data":{},"data":{}}}"#, "duplicate field `data`");
}

#[test]
fn a_region_holds_one_of_its_own_leaves() {
    let regions = |regions: Value| json!({"Combat": {"regions": regions}});
    refuses(regions(json!({"Legs": {"Ready": {}}})), "a leaf state of `Legs`, found `Ready`");
    refuses(
        regions(json!({"Patrol": {"Rest": {}}})),
        "does not belong in the `regions` of `Combat`",
    );
    let twice = r#"{"Combat":{"regions":{"Legs":{"Air":{}},"Legs":{"Ground":{}}}}}"#;
    assert_refused::<Hero>(twice, "`Legs` is repeated");
}

#[test]
fn history_names_a_state_that_the_group_can_return_to() {
    for (group, state) in [("Patrol", "Combat"), ("Patrol", "Patrol"), ("Weapon", "Jammed")] {
        let cause = format!("`{group}` cannot remember `{state}`");
        refuses(json!({"Asleep": {"history": {group: state}}}), &cause);
    }
}

#[test]
fn history_cannot_contradict_the_active_state() {
    let save = json!({"Rest": {"history": {"Patrol": "Walk"}}});
    let mut hero: Hero = serde_json::from_value(save).unwrap();
    play(&mut hero, &[Step::Send(HeroEvent::Fight), Step::Send(HeroEvent::Back)]);
    assert_eq!(hero.state(), HeroState::Rest);
}

#[test]
fn paused_states_form_one_stack() {
    let stunned = json!({"Stunned": {"data": {"left": Duration::from_secs(1)}}});
    let browsing = |paused: Value| json!({"Browsing": {"paused_by": paused}});
    refuses(browsing(json!({"Browsing": stunned, "Stunned": {"Browsing": {}}})), "form a loop");
    refuses(
        browsing(json!({"Browsing": {"Browsing": {}}})),
        "`Browsing` can pause, found `Browsing`",
    );
    refuses(browsing(json!({"Browsing": {"Asleep": {}}})), "`Browsing` can pause, found `Asleep`");
    refuses(
        browsing(json!({"Browsing": {"Rest": {}}, "Stunned": {"Rest": {}}})),
        "`Stunned` has paused a state, but is neither active nor paused itself",
    );
    refuses(json!({"Rest": {"paused_by": {"Stunned": {"Rest": {}}}}}), "does not belong");
}

#[test]
fn deferred_events_fit_the_queue() {
    let deferred = |events: Value| json!({"Combat": {"deferred": events}});
    let blessings = |count| deferred(vec![json!({"Bless": []}); count].into());
    assert!(serde_json::from_value::<Hero>(blessings(3)).is_ok());
    refuses(blessings(4), "more deferred events than the 3 that the queue holds");
    refuses(deferred(json!([{"Jump": []}])), "unknown variant `Jump`");
    refuses(deferred(json!([{"Gift": ["gem"]}])), "invalid length 1");
}

#[test]
fn a_timer_is_a_time_that_its_arm_can_have() {
    let rest = |time: &str| json!({"Rest": {"timers": {"Rest: after 2s #31ebf0e2 => Walk": time}}});
    let malformed = ["", "s", "1", "-1s", "+1s", "1.s", ".5s", "1e3s", "1.+5s", "0.0000000001s"];
    let impossible = ["17179869184s", "99999999999999999999s", "1s of 0s"];
    for time in malformed.into_iter().chain(impossible) {
        refuses(rest(time), "expected a timer such as");
    }
    refuses(rest("1s of 2s"), "cannot be \"1s of 2s\"");
    refuses(rest("field running"), "cannot be \"field running\"");
    refuses(json!({"Asleep": {"timers": {"every 10s": "off"}}}), "cannot be \"off\"");
    refuses(json!({"Asleep": {"timers": {"Air: after 700ms => Ground": "1s"}}}), "has no arm");
}
