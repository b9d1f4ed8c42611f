//! The files in fixtures/ are saves as the first release wrote them. Never write them again: if
//! one of these tests fails, the format has been broken.

use crate::formats::postcard;
use crate::hero::*;
use std::time::Duration;

macro_rules! fixture {
    ($name:literal) => {
        Fixture {
            json: include_str!(concat!("fixtures/", $name, ".json")),
            postcard: include_bytes!(concat!("fixtures/", $name, ".postcard")),
        }
    };
}

pub struct Fixture {
    pub json: &'static str,
    pub postcard: &'static [u8],
}

/// Each with the steps that led to it.
pub fn all() -> [(Fixture, Vec<Step>); 5] {
    let stunned = [Step::millis(100), Step::Send(HeroEvent::Stun(Duration::ZERO))];
    let asleep = [&script()[..5], &[Step::Send(HeroEvent::Sleep)]].concat();
    [
        (fixture!("new"), Vec::new()),
        (fixture!("walking"), script()[..1].to_vec()),
        (fixture!("stunned"), stunned.to_vec()),
        (fixture!("asleep"), asleep),
        (fixture!("browsing"), script()),
    ]
}

#[test]
fn old_saves_load_as_the_machines_that_wrote_them() {
    for (fixture, steps) in all() {
        assert_eq!(serde_json::from_str::<Hero>(fixture.json).unwrap(), after(&steps));
        assert_eq!(postcard::from_bytes::<Hero>(fixture.postcard).unwrap(), after(&steps));
    }
}

#[test]
fn new_saves_are_written_as_the_old_ones_were() {
    for (fixture, steps) in all() {
        let hero = after(&steps);
        let text = serde_json::to_string_pretty(&hero).unwrap();
        assert!(text.lines().eq(fixture.json.lines()), "{text}");
        assert_eq!(postcard(&hero), fixture.postcard);
    }
}

fsm_core::state_machine! {
    #[derive(serde::Serialize)]
    machine Keys {
        events { Ping(count: u8) }
        on Ping,

        parallel state Both {
            state Left {
                state Busy {
                    name: String = String::new(),
                    wait: Duration = Duration::from_secs(9),
                    every wait,
                    every 1s in Idle if name.len() > 1 raise Ping(2),
                    after *wait * 2 if name.is_empty() => reenter Idle & Spare,
                    after 2s => match name.len() { 0 => stay, size if size > 3 => Named { name }, _ => reenter Busy },
                    after 3s if false => reenter deep history Left,
                    after 4s if false => push Held,
                    after 5s if false => move Named { name: name + "!" } else Spare,
                }
                state Named { name: String = String::new() }
                state Spare,
                state Held { after 1s => pop }
            }
            state Right { state Idle }
        }
    }
}

#[test]
fn each_form_of_arm_keeps_its_key() {
    let save = serde_json::to_string_pretty(&Keys::new()).unwrap();
    assert!(save.lines().eq(include_str!("fixtures/keys.json").lines()), "{save}");
}
