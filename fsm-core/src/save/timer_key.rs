//! The key of a timer, and finding its arm after the declaration has changed.

use super::read::{AsText, ReadMap, ReadText};
use super::timer::ReadingText;
use super::{Name, StateId, TimerSlot, name};
use core::fmt;
use serde::de::{DeserializeOwned, Error, MapAccess, value};
use serde::{Serialize, Serializer};

/// Written as `{state}: {arm}`, or as the arm alone if it is the machine's own.
#[derive(Clone, Copy)]
pub struct TimerKey<Id> {
    pub state: Option<Id>,
    /// `after` or `every`, the length, then any ` #{hash of the code}` and any ` => {target}`.
    pub arm: &'static str,
    /// Keys that the arm had before.
    pub aliases: &'static [&'static str],
    /// Whether no other arm of the state has its keyword.
    pub is_sole: bool,
}

impl<Id: Serialize> Serialize for TimerKey<Id> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.state {
            Some(state) => serializer.collect_str(&format_args!("{}: {}", Name(state), self.arm)),
            None => serializer.serialize_str(self.arm),
        }
    }
}

impl<Id: StateId> fmt::Display for TimerKey<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.iter().try_for_each(|state| write!(f, "{state}: "))?;
        f.write_str(self.arm)
    }
}

/// How well a saved key fits an arm, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Sole,
    Moved,
    Edited,
    Tuned,
    Alias,
    Same,
}

impl<Id: StateId + DeserializeOwned> TimerKey<Id> {
    fn fit(&self, saved: &str) -> Option<Fit> {
        self.likeness(saved).max(self.aliases.contains(&saved).then_some(Fit::Alias))
    }

    fn likeness(&self, saved: &str) -> Option<Fit> {
        let colon = [": after ", ": every "].iter().filter_map(|it| saved.find(it)).min();
        let (state, arm) = match colon {
            Some(at) => {
                (Some(name::parse::<Id, value::Error>(&saved[..at]).ok()?), &saved[at + 2..])
            }
            None => (None, saved),
        };
        let (old, new) = (Parts::of(arm), Parts::of(self.arm));
        if old.keyword != new.keyword {
            return None;
        }
        if state != self.state {
            return (old == new).then_some(Fit::Moved);
        }
        match (old.length == new.length, old.code == new.code, old.target == new.target) {
            (true, true, true) => Some(Fit::Same),
            (false, true, true) => Some(Fit::Tuned),
            (true, false, true) | (true, true, false) => Some(Fit::Edited),
            _ => self.is_sole.then_some(Fit::Sole),
        }
    }
}

#[derive(PartialEq)]
struct Parts<'a> {
    keyword: &'a str,
    length: &'a str,
    code: &'a str,
    target: &'a str,
}

impl<'a> Parts<'a> {
    fn of(arm: &'a str) -> Self {
        let (rest, target) = arm.rsplit_once(" => ").unwrap_or((arm, ""));
        let (rest, code) = rest.rsplit_once(" #").unwrap_or((rest, ""));
        let (keyword, length) = rest.split_once(' ').unwrap_or((rest, ""));
        Self { keyword, length, code, target }
    }
}

pub(super) struct TimerMap<'a, Id>(pub &'a mut [TimerSlot<Id>]);

impl<'de, Id: StateId + DeserializeOwned> ReadMap<'de> for TimerMap<'_, Id> {
    type Value = ();
    const EXPECTED: &'static str = "a map of timers";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(position) = map.next_key_seed(AsText(Search(self.0)))? {
            self.0[position].reading = Some(map.next_value_seed(AsText(ReadingText))?);
        }
        Ok(())
    }
}

/// Reads a key, and finds the one arm that fits it best. No timer is dropped or guessed at.
struct Search<'a, Id>(&'a [TimerSlot<Id>]);

impl<Id: StateId + DeserializeOwned> ReadText for Search<'_, Id> {
    type Value = usize;
    const EXPECTED: &'static str = "the key of a timer";

    fn read<E: Error>(self, saved: &str) -> Result<usize, E> {
        const ADVICE: &str = "put its key in `#[serde(alias = \"..\")]` on the arm that it is for";
        let fits = || self.0.iter().map(|slot| slot.key.fit(saved));
        let best = fits().max().flatten();
        let mut found = fits().enumerate().filter(|&(_, fit)| fit.is_some() && fit == best);
        match (found.next(), found.next()) {
            (Some((position, _)), None) if self.0[position].reading.is_none() => Ok(position),
            (Some((position, _)), None) => Err(E::custom(format_args!(
                "the saved timer `{saved}` and an earlier one both fit `{}`; for one of them, \
                 {ADVICE}",
                self.0[position].key
            ))),
            (first, _) => {
                let arms = if first.is_some() { "several arms" } else { "no arm" };
                Err(E::custom(format_args!("the saved timer `{saved}` fits {arms}; {ADVICE}")))
            }
        }
    }
}
