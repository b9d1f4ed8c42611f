//! `#[serde(..)]` inside a machine, and the ways to ask for saves.

use crate::formats::{assert_refused, json, restored};
use fsm_core::state_machine;
use serde::{Deserialize, Serialize};
use std::cell::Cell;
use std::collections::BTreeMap;

mod hex {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    /// Generic, with no impl for references, so it compiles only if it is given `&u32`.
    pub fn serialize<T: Copy + Into<u32>, S: Serializer>(
        value: &T,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{:x}", (*value).into()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
        u32::from_str_radix(&String::deserialize(from)?, 16).map_err(Error::custom)
    }
}

#[derive(Debug, PartialEq)]
struct Unsaved(u8);

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case", rename_all_fields = "camelCase", deny_unknown_fields)]
    machine Safe {
        #[serde(rename_all = "lowercase")]
        events { Hold, Release, Knock, #[serde(rename = "bell")] Ring(times: u8) }

        state LockedUp {
            #[serde(with = "hex")]
            pass_code: u32,
            #[serde(skip)]
            cache: Unsaved = Unsaved(4),
            #[serde(rename = "tries", default, skip_serializing_if = "Vec::is_empty")]
            attempts: Vec<u32> = Vec::new(),
            on Hold => push Held { r#type: 1 },
            on Knock | Ring do { attempts.push(0) }
        }
        #[serde(rename = "on hold", rename_all = "UPPERCASE")]
        state Held { r#type: u8, after 1s => pop, on Release => pop, defer Knock | Ring }
    }
}

#[test]
fn attributes_apply_to_active_and_paused_states() {
    let mut safe = Safe::new(255);
    assert_eq!(json(&safe), r#"{"locked_up":{"data":{"passCode":"ff"}}}"#);
    for event in [SafeEvent::Knock, SafeEvent::Hold, SafeEvent::Knock, SafeEvent::Ring(2)] {
        safe.handle(event).unwrap();
    }
    let expected = concat!(
        r#"{"on hold":{"data":{"TYPE":1},"timers":{"on hold: after 1s => pop":"1s"},"#,
        r#""paused_by":{"on hold":{"locked_up":{"data":{"passCode":"ff","tries":[0]}}}},"#,
        r#""deferred":[{"knock":[]},{"bell":[2]}]}}"#,
    );
    assert_eq!(json(&safe), expected);
    assert!(restored::<Safe>(&safe).iter().all(|twin| *twin == safe));
    assert_eq!(json(&SafeState::Held), "\"on hold\"");
    assert_refused::<Safe>(&expected.replace("tries", "trials"), "unknown field `trials`");
}

state_machine! {
    #[cfg_attr(test, derive(::serde::Serialize, serde::Deserialize))]
    #[cfg_attr(test, serde(crate = "::serde"))]
    machine Notes {
        #[derive(Serialize)]
        events { #[serde(rename = "add")] Add(key: String) }
        state Open {
            #[cfg_attr(test, serde(flatten))]
            extra: BTreeMap<String, u8> = BTreeMap::new(),
            /// Names that the format uses are free for fields.
            timers: u8 = 1,
            data: u8 = 2,
            on Add(key) do { extra.insert(key, *timers + *data); }
        }
    }

    #[derive(Serialize)]
    machine Report { events { Tick } state Only { count: u8 = 1, on Tick, every 1s => Only } }

    #[derive(Deserialize)]
    machine Import { events { Tick } state Only { count: u8, on Tick, every 1s } }

    #[derive(Serialize, Deserialize)]
    machine Counted(hooks: &Cell<u32>) {
        state Only { after 1s => Only, enter { hooks.set(hooks.get() + 1) } }
    }
}

#[test]
fn derives_work_by_path_and_under_cfg_attr() {
    let mut notes = Notes::new();
    assert_eq!(json(&NotesEvent::Add("a".into())), r#"{"add":"a"}"#);
    notes.handle(NotesEvent::Add("a".into())).unwrap();
    let save = json(&notes);
    assert_eq!(save, r#"{"Open":{"data":{"a":3,"timers":1,"data":2}}}"#);
    assert_eq!(json(&serde_json::from_str::<Notes>(&save).unwrap()), save);
}

#[test]
fn either_derive_works_alone() {
    for import in restored::<Import>(&Report::new()) {
        assert!(matches!(import, Import::Only(ImportOnly { count: 1, .. })));
    }
}

#[test]
fn a_save_goes_inside_other_types() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Thing {
        Nested { machines: Vec<Counted> },
        Flat(Counted),
    }

    let hooks = Cell::new(0);
    for thing in
        [Thing::Nested { machines: vec![Counted::new(&hooks)] }, Thing::Flat(Counted::new(&hooks))]
    {
        let save = json(&thing);
        assert_eq!(json(&serde_json::from_str::<Thing>(&save).unwrap()), save);
    }
    assert_eq!(hooks.get(), 2);
}
