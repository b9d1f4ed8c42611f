//! Saving a machine and loading it again.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reload {
    Json,
    Postcard,
    /// As if saved before the declaration had `history`.
    WithoutHistory,
    /// As if saved before the declaration had `push` or `history`.
    WithoutPauses,
}

/// Drops the machine before it loads the save, so that each token exists once.
pub fn reload<M: Serialize + DeserializeOwned>(machine: M, how: Reload) -> M {
    if how == Reload::Postcard {
        let bytes = postcard::to_allocvec(&machine).unwrap();
        drop(machine);
        return postcard::from_bytes(&bytes).unwrap();
    }
    let text = serde_json::to_string(&machine).unwrap();
    drop(machine);
    match how {
        Reload::WithoutHistory => load(&without(&text, "history")),
        Reload::WithoutPauses => load(&without(&without(&text, "history"), "paused_by")),
        _ => load(&text),
    }
}

pub fn load<M: DeserializeOwned>(save: &str) -> M {
    serde_json::from_str(save).unwrap_or_else(|error| panic!("{error}: {save}"))
}

fn without(save: &str, section: &str) -> String {
    fn remove(value: &mut Value, section: &str) {
        if let Value::Object(map) = value {
            map.remove(section);
            map.values_mut().for_each(|inner| remove(inner, section));
        }
    }
    let mut save = serde_json::from_str(save).unwrap();
    remove(&mut save, section);
    save.to_string()
}
