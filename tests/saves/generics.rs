//! Saves of generic machines ask no more of their parameters than serde's derive would.

use crate::formats::{json, postcard, restored};
use fsm_core::state_machine;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::marker::PhantomData;

trait Protocol {
    type Reply;
}

#[derive(Default)]
struct Unsaved;

impl Protocol for Unsaved {
    type Reply = u16;
}

state_machine! {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    machine Parser<'a, S: Clone, D, const N: usize = 2> where D: Copy {
        events { Word(text: &'a str), Value(value: D), Hold, Release }

        state Empty { on Word(text) => Full { text, seen: Vec::new() }, defer Value }
        state Full {
            text: &'a str,
            seen: Vec<(S, D)>,
            size: usize = N,
            on Value(_) do { *size += 1 }
            on Hold => push Held,
        }
        state Held { on Release => pop, defer Word | Value }
    }

    #[derive(Serialize, Deserialize)]
    machine Client<'a, P: Protocol, C> {
        events { Poll }
        state Ready {
            reply: P::Reply,
            name: Cow<'a, str>,
            #[serde(skip)]
            connection: C,
            protocol: PhantomData<P> = PhantomData,
            on Poll,
        }
    }

    #[derive(Serialize, Deserialize)]
    #[serde(bound(serialize = "P::Reply: Serialize", deserialize = "P::Reply: Deserialize<'de>"))]
    machine Batch<P: Protocol> {
        events { Poll }
        parallel state Busy {
            state Inbox { replies: Vec<P::Reply>, on Poll }
            state Nested { inner: Option<Box<Batch<P>>> = None }
        }
    }
}

#[test]
fn borrowed_data_is_borrowed_from_the_save() {
    let mut parser = Parser::<char, u8>::new();
    let events = [
        ParserEvent::Word("one"),
        ParserEvent::Hold,
        ParserEvent::Word("two"),
        ParserEvent::Value(3),
    ];
    events.into_iter().for_each(|event| parser.handle(event).unwrap());
    let (text, bytes) = (json(&parser), postcard(&parser));
    let expected = concat!(
        r#"{"Held":{"paused_by":{"Held":{"Full":{"data":{"text":"one","seen":[],"size":2}}}},"#,
        r#""deferred":[{"Word":["two"]},{"Value":[3]}]}}"#,
    );
    assert_eq!(text, expected);
    assert_eq!(serde_json::from_str::<Parser<char, u8>>(&text).unwrap(), parser);
    assert_eq!(postcard::from_bytes::<Parser<char, u8>>(&bytes).unwrap(), parser);
}

#[test]
fn parameters_that_are_not_saved_need_no_impl() {
    let client = Client::<Unsaved, Unsaved>::new(7, "ada".into(), Unsaved);
    for twin in restored::<Client<Unsaved, Unsaved>>(&client) {
        assert_eq!(json(&twin), r#"{"Ready":{"data":{"reply":7,"name":"ada","protocol":null}}}"#);
    }
}

#[test]
fn written_bounds_replace_the_inferred_ones() {
    let batch = Batch::<Unsaved>::new(vec![1, 2]);
    for twin in restored::<Batch<Unsaved>>(&batch) {
        assert_eq!(json(&twin), json(&batch));
    }
}
