//! Ways through a save and back.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

pub fn postcard(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

/// The value through JSON text, a JSON tree (which sorts the keys), and postcard.
pub fn restored<T: DeserializeOwned>(value: &impl Serialize) -> [T; 3] {
    let text = json(value);
    [
        serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error} in {text}")),
        serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap(),
        postcard::from_bytes(&postcard(value)).unwrap(),
    ]
}

#[track_caller]
pub fn assert_refused<T: DeserializeOwned>(text: &str, cause: &str) {
    let Err(error) = serde_json::from_str::<T>(text) else { panic!("this loaded: {text}") };
    assert!(error.to_string().contains(cause), "expected \"{cause}\", found \"{error}\"");
}
