//! Writing a crowd. docs/crowds.md gives the format.

use super::wheel::DORMANT;
use super::{Crowd, Id, Member};
use crate::save::text::{Seconds, serialize_text};
use crate::save::{Lag, SaveLagging};
use core::time::Duration;
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

/// As text, such as `3v1`, so that it can be the key of a map in any format.
impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_text(self.text(), serializer)
    }
}

impl<M: Member + SaveLagging<M::State>, B: Serialize> Serialize for Crowd<M, B> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { ids, members, wheel, .. } = self;
        let saved_members = || {
            members.iter().map(|(slot, (machine, body))| {
                (ids.id(slot), SavedMachine { machine, lag: self.lag(slot) }, body)
            })
        };
        let awake = || {
            let lists = (0..M::AWAKE_LISTS).map(|list| (list, members.len_of(list)));
            lists.filter(|&(_, count)| count > 0)
        };
        let asleep = || {
            let count = |list| members.len_of(M::AWAKE_LISTS + list);
            wheel.searches().map(move |(list, wait)| (list, count(list), Seconds(wait)))
        };
        let (now, updates, usual_dt) = wheel.pace();

        let mut map = serializer.serialize_map(Some(6))?;
        map.serialize_entry("members", &List(saved_members))?;
        map.serialize_entry("removed", &List(|| ids.removed()))?;
        map.serialize_entry("awake", &List(awake))?;
        map.serialize_entry("asleep", &List(asleep))?;
        map.serialize_entry("dormant", &members.len_of(M::AWAKE_LISTS + DORMANT))?;
        map.serialize_entry("clock", &(Seconds(now), updates, Seconds(usual_dt)))?;
        map.end()
    }
}

struct SavedMachine<'a, M> {
    machine: &'a M,
    lag: Duration,
}

impl<M: Member + SaveLagging<M::State>> Serialize for SavedMachine<'_, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let lag = Lag { time: self.lag, is_active: &|state| self.machine.is(state) };
        self.machine.save(lag, serializer)
    }
}

/// The items of an iterator, which is made twice since some formats want the length first.
struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}
