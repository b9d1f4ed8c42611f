//! A machine loads wherever an enum with serde's own derive does.

use crate::fixtures;
use crate::formats::json;
use crate::hero::{Hero, after};
use fsm_core::state_machine;
use serde::de::value::{Error, MapDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Debug;

state_machine! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    machine Inbox {
        events { Open, Ping, Note(size: u8), Pair(left: u8, right: ()) }
        state Shut { #[serde(skip)] knocks: u8 = 0, defer Ping | Note | Pair, on Open => Reading }
        state Reading { on Ping | Note | Pair, after 2s => Shut }
    }
}

fn full_inbox() -> Inbox {
    let mut inbox = Inbox::new();
    for event in [InboxEvent::Ping, InboxEvent::Note(7), InboxEvent::Pair(1, ())] {
        inbox.handle(event).unwrap();
    }
    inbox
}

fn heroes() -> [Hero; 5] {
    fixtures::all().map(|(_, steps)| after(&steps))
}

#[track_caller]
fn survives_json<T: Serialize + DeserializeOwned + Debug + PartialEq>(value: &T) {
    assert_eq!(&serde_json::from_str::<T>(&json(value)).unwrap(), value);
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Beside<A, B> {
    version: u8,
    #[serde(flatten)]
    first: A,
    #[serde(flatten)]
    second: B,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Strict {
    version: u8,
    #[serde(flatten)]
    inbox: Inbox,
}

#[test]
fn a_flattened_machine_takes_its_own_key_and_no_other() {
    let rest = || BTreeMap::from([("owner".to_owned(), 7)]);
    for hero in heroes() {
        survives_json(&Beside { version: 1, first: hero, second: full_inbox() });
    }
    survives_json(&Beside { version: 1, first: full_inbox(), second: rest() });
    survives_json(&Beside { version: 1, first: Some(full_inbox()), second: rest() });
    survives_json(&Beside { version: 1, first: None::<Inbox>, second: rest() });
    survives_json(&Strict { version: 1, inbox: full_inbox() });
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "version")]
enum Internal<T> {
    First { machine: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "version", content = "save")]
enum Adjacent<T> {
    First(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Count(u8),
    Machine(T),
}

#[track_caller]
fn survives<T: Serialize + DeserializeOwned + Debug + PartialEq>(value: T) {
    survives_json(&value);
    let text = ron::to_string(&value).unwrap();
    assert_eq!(ron::from_str::<T>(&text).unwrap_or_else(|error| panic!("{error}: {text}")), value);
}

fn survives_wrappers<T: Serialize + DeserializeOwned + Debug + PartialEq>(make: impl Fn() -> T) {
    survives(make());
    survives(Internal::First { machine: make() });
    survives(Adjacent::First(make()));
    survives(Untagged::Machine(make()));
}

#[test]
fn a_machine_loads_inside_tagged_and_untagged_enums() {
    survives_wrappers(full_inbox);
    for (_, steps) in fixtures::all() {
        survives_wrappers(|| after(&steps));
    }
}

#[test]
fn an_event_with_no_payload_loads_from_a_tree_of_ron() {
    let tree: ron::Value = ron::from_str(r#"{"Shut":{"deferred":[{"Ping":()}]}}"#).unwrap();
    let inbox: Inbox = tree.into_rust().unwrap();
    assert_eq!(json(&inbox), r#"{"Shut":{"data":{},"deferred":[{"Ping":[]}]}}"#);
}

#[test]
fn names_may_come_as_bytes() {
    let bytes = |text: &'static str| text.as_bytes();
    let timers = BTreeMap::from([(bytes("Reading: after 2s => Shut"), bytes("1s"))]);
    let save = BTreeMap::from([(bytes("Reading"), BTreeMap::from([(bytes("timers"), timers)]))]);
    let save: MapDeserializer<_, Error> = save.into_deserializer();
    let inbox = Inbox::deserialize(save).unwrap();
    assert_eq!(json(&inbox), r#"{"Reading":{"timers":{"Reading: after 2s => Shut":"1s"}}}"#);
}

#[test]
fn saving_allocates_nothing_in_a_format_that_cannot_collect_text() {
    for hero in heroes() {
        let mut buffer = [0; 1024];
        let saving = allocation_counter::measure(|| {
            hero.serialize(&mut minicbor_serde::Serializer::new(&mut buffer[..])).unwrap();
        });
        assert_eq!(saving.count_total, 0);
        assert_eq!(minicbor_serde::from_slice::<Hero>(&buffer).unwrap(), hero);
    }
}
