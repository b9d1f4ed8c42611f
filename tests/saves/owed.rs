//! A save holds the time that an error kept from passing.

use crate::formats::{assert_refused, json, postcard, restored};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq)]
struct Desk {
    /// How many more arms succeed before one fails.
    fails_in: Option<u8>,
    log: Vec<String>,
}

impl Desk {
    fn note(&mut self, what: &str) -> Result<(), ()> {
        let fails = self.fails_in == Some(0);
        self.fails_in = self.fails_in.and_then(|count| count.checked_sub(1));
        if fails {
            return Err(());
        }
        self.log.push(what.to_owned());
        Ok(())
    }
}

fsm_core::state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Order(desk: &mut Desk) {
        type Error = ();
        #[derive(Clone)]
        events { Extend(time: Option<Duration>), Retry(period: Option<Duration>), Hold, Release }

        update(dt) { desk.note(&format!("{dt:?}"))? }
        every 7s => match desk.note("audit") { _ => stay }

        state Open {
            left: Option<Duration> = Some(Duration::from_secs(3)),
            period: Option<Duration> = None,
            on Extend(time) do { *left = time }
            on Retry(time) do { *period = time }
            on Hold => push Held,
            update(dt) { desk.note(&format!("open {dt:?}"))? }
            every 2s do { desk.note("remind")? }
            after left do { desk.note("warn")? }
            after left do { desk.note("expire")? }
            every period do { desk.note("retry")? }
            after 5s do { desk.note("hold")? } => push Held,
        }
        state Held { on Release => pop, after 4s => Open }
    }
}

/// Ten seconds in, with the reminder of the second failed.
fn failed() -> Order {
    let mut desk = Desk { fails_in: Some(2), log: Vec::new() };
    let mut order = Order::new(&mut desk);
    order.update(Duration::from_secs(10), &mut desk).unwrap_err();
    order
}

/// Never write these files again: if a test of them fails, the format has been broken.
const JSON: &str = include_str!("fixtures/owed.json");
const POSTCARD: &[u8] = include_bytes!("fixtures/owed.postcard");

#[test]
fn the_fixtures_load_and_are_written_as_they_were() {
    assert_eq!(serde_json::from_str::<Order>(JSON).unwrap(), failed());
    assert_eq!(postcard::from_bytes::<Order>(POSTCARD).unwrap(), failed());
    assert!(serde_json::to_string_pretty(&failed()).unwrap().lines().eq(JSON.lines()));
    assert_eq!(postcard(&failed()), POSTCARD);
}

#[test]
fn a_machine_loaded_at_every_step_does_what_one_in_memory_does() {
    let (mut random, mut saves) = (Rng::with_seed(4), String::new());
    let mut desk = Desk::default();
    let mut order = Order::new(&mut desk);
    for step in 0..3_000 {
        let time = Duration::from_millis(500 * random.u64(..12));
        let some_time = (random.u8(..4) > 0).then_some(time);
        let events = [
            OrderEvent::Extend(some_time),
            OrderEvent::Retry(some_time),
            OrderEvent::Hold,
            OrderEvent::Release,
        ];
        let event = random.bool().then(|| random.choice(events).unwrap());
        let play = |order: &mut Order, desk: &mut Desk| match event.clone() {
            Some(event) => order.handle(event, desk).is_ok(),
            None => order.update(time, desk).is_ok(),
        };
        desk = Desk { fails_in: Some(random.u8(..9)), log: Vec::new() };
        let (twins, before) = (restored::<Order>(&order), desk.clone());
        saves += &json(&order);
        let outcome = play(&mut order, &mut desk);
        for mut twin in twins {
            let mut twin_desk = before.clone();
            assert_eq!((play(&mut twin, &mut twin_desk), &twin_desk), (outcome, &desk), "{step}");
            assert_eq!((twin.next_deadline(), &twin), (order.next_deadline(), &order), "{step}");
        }
    }
    for form in [" from ", "Open: update", r#""update""#] {
        assert!(saves.contains(form), "no save had {form}");
    }
}

fsm_core::state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Alarm(panics_in: &str, log: &mut Vec<&'static str>) {
        state Set {
            left: Option<Duration> = Some(Duration::from_secs(1)),
            after left do { assert_ne!(panics_in, "bell"); log.push("bell") }
            after left do { log.push("light") }
        }
    }
}

#[test]
fn arms_that_a_panic_kept_from_their_field_fire_after_a_load() {
    let mut alarm = Alarm::new("", &mut Vec::new());
    let update = || alarm.update(Duration::from_secs(1), "bell", &mut Vec::new());
    catch_unwind(AssertUnwindSafe(update)).unwrap_err();
    let save = json(&alarm);
    for part in [r#""left":null"#, r#""field ringing""#, r#""field due""#] {
        assert!(save.contains(part), "{save}");
    }
    for mut twin in restored::<Alarm>(&alarm) {
        assert_eq!((&twin, twin.next_deadline()), (&alarm, Some(Duration::ZERO)));
        let mut log = Vec::new();
        twin.update(Duration::ZERO, "", &mut log);
        assert_eq!((log, twin.next_deadline()), (vec!["bell", "light"], None));
    }
}

fsm_core::state_machine! {
    #[derive(Deserialize)]
    machine Steady {
        state Open { after 5s => Closed }
        final state Closed
    }
}

#[test]
fn a_machine_that_cannot_fail_takes_owed_time_off_its_timers() {
    let save = |owed: &str| {
        let key = "Open: after 9s => Closed";
        format!(
            r#"{{"Open":{{"owed":{{"{key}":"{owed}","update":"1s"}},"timers":{{"{key}":"4s"}}}}}}"#
        )
    };
    for (owed, left) in [("3s", 1), ("8s", 0)] {
        let steady: Steady = serde_json::from_str(&save(owed)).unwrap();
        assert_eq!(steady.next_deadline(), Some(Duration::from_secs(left)));
    }
    for damaged in ["", "-1s", "1s from", "99999999999s", "1s of 2s"] {
        assert_refused::<Steady>(&save(damaged), "expected owed time such as");
    }
}
