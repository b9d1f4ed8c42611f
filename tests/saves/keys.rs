//! A timer's key says nothing of how its arm is laid out.

use crate::formats::json;
use serde::{Deserialize, Serialize};
use std::time::Duration;

fsm_core::state_machine! {
    #[derive(Serialize, Deserialize)]
    machine Terse(log: &mut Vec<&'static str>) {
        state On {
            after Duration::new(3,0) do { let word="one two"; log.push(word) }
            after 4s do { let word="ring"; log.push(word) }
            after 4s do { let word="ring"; log.push(word) }
        }
    }

    #[derive(Serialize, Deserialize)]
    #[allow(unused_doc_comments)]
    machine Airy(log: &mut Vec<&'static str>) {
        state On {
            /// The first.
            after Duration::new(
                3, // seconds
                0,
            ) do {
                /** Two words. */
                let word = "one \
                            two";
                log.push(word);
            }
            after 4s do {
                /// One word.
                let word = "ring";
                log.push(word);
            }
            after 4s do { let word = "ring"; log.push(word) }
        }
    }
}

#[test]
fn comments_and_spacing_are_no_part_of_a_key() {
    let (terse, airy) = (Terse::new(&mut Vec::new()), Airy::new(&mut Vec::new()));
    assert_eq!(serde_json::to_value(terse).unwrap(), serde_json::to_value(airy).unwrap());
}

#[test]
fn the_keys_of_the_first_release_still_load() {
    let mut airy: Airy = serde_json::from_str(include_str!("fixtures/commented.json")).unwrap();
    let mut fresh = Airy::new(&mut Vec::new());
    fresh.update(Duration::from_secs(1), &mut Vec::new());
    assert_eq!(json(&airy), json(&fresh));

    let mut log = Vec::new();
    airy.update(Duration::from_secs(3), &mut log);
    assert_eq!(log, ["one two", "ring", "ring"]);
}
