//! The files in fixtures/ are saves as the first release wrote them. Never write them again: if
//! one of these tests fails, the format has been broken.

use crate::formats::postcard;
use crate::hero::*;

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
    let stunned = [Step::millis(100), Step::Send(HeroEvent::Stun(std::time::Duration::ZERO))];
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
