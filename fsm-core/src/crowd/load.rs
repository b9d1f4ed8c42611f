//! Reading a crowd.
//!
//! The members and their ids are checked. The rest only orders them: whatever it says, a member
//! sleeps only if it may, and its list is searched in time.

use super::ids::Ids;
use super::lists::Cursor;
use super::sleep::outlasts_clock;
use super::wheel::{DORMANT, Wheel};
use super::{Crowd, Id, Member};
use crate::save::is_flattened;
use crate::save::read::{AsMap, AsText, OneOf, ReadMap, ReadText};
use crate::save::text::Seconds;
use alloc::vec::Vec;
use core::{fmt, iter, marker::PhantomData};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

const SECTIONS: &[&str] = &["members", "removed", "awake", "asleep", "dormant", "clock"];

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AsText(IdText).deserialize(deserializer)
    }
}

struct IdText;

impl ReadText for IdText {
    type Value = Id;
    const EXPECTED: &'static str = "the id of a crowd's member, such as \"3v1\"";

    fn read<E: Error>(self, text: &str) -> Result<Id, E> {
        Id::parse(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &Self::EXPECTED))
    }
}

impl<'de, M: Member + Deserialize<'de>, B: Deserialize<'de>> Deserialize<'de> for Crowd<M, B> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let sections = AsMap(Sections(PhantomData));
        let saved = match is_flattened::<D>() {
            true => deserializer.deserialize_struct("crowd", SECTIONS, sections)?,
            false => deserializer.deserialize_map(sections)?,
        };
        Self::restore(saved)
    }
}

struct Saved<M, B> {
    members: Vec<(Id, M, B)>,
    removed: Vec<Id>,
    awake: Vec<(usize, usize)>,
    asleep: Vec<(usize, usize, Seconds)>,
    dormant: usize,
    clock: (Seconds, u64, Seconds),
}

struct Sections<M, B>(PhantomData<(M, B)>);

impl<'de, M: Deserialize<'de>, B: Deserialize<'de>> ReadMap<'de> for Sections<M, B> {
    type Value = Saved<M, B>;
    const EXPECTED: &'static str = "a map of a crowd's sections";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<Saved<M, B>, A::Error> {
        let (mut members, mut removed, mut awake) = (None, None, None);
        let (mut asleep, mut dormant, mut clock) = (None, None, None);
        while let Some(position) = map.next_key_seed(AsText(OneOf(SECTIONS)))? {
            let is_repeated = match SECTIONS[position] {
                "members" => members.replace(map.next_value_seed(Items(Vec::new()))?).is_some(),
                "removed" => removed.replace(map.next_value_seed(Items(Vec::new()))?).is_some(),
                "awake" => awake.replace(map.next_value_seed(Items(Vec::new()))?).is_some(),
                "asleep" => asleep.replace(map.next_value_seed(Items(Vec::new()))?).is_some(),
                "dormant" => dormant.replace(map.next_value()?).is_some(),
                _ => clock.replace(map.next_value()?).is_some(),
            };
            if is_repeated {
                return Err(Error::duplicate_field(SECTIONS[position]));
            }
        }
        let missing = A::Error::missing_field;
        Ok(Saved {
            members: members.ok_or_else(|| missing("members"))?,
            removed: removed.ok_or_else(|| missing("removed"))?,
            awake: awake.ok_or_else(|| missing("awake"))?,
            asleep: asleep.ok_or_else(|| missing("asleep"))?,
            dormant: dormant.ok_or_else(|| missing("dormant"))?,
            clock: clock.ok_or_else(|| missing("clock"))?,
        })
    }
}

/// Reads a list, trusting no length that the save claims for it.
struct Items<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Items<T> {
    type Value = Vec<T>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<T>, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Items<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Vec<T>, A::Error> {
        while let Some(item) = list.next_element()? {
            self.0.push(item);
        }
        Ok(self.0)
    }
}

/// The list in which a save has a member.
#[derive(Clone, Copy)]
enum SavedList {
    Awake(usize),
    Asleep(usize),
}

impl<M: Member, B> Crowd<M, B> {
    fn restore<E: Error>(saved: Saved<M, B>) -> Result<Self, E> {
        let Saved { members, removed, awake, asleep, dormant, clock } = saved;
        let ids = Ids::restore(members.iter().map(|&(id, ..)| id), &removed).map_err(|id| {
            E::custom(format_args!("the id \"{}\" is repeated, or others are missing", id.text()))
        })?;
        let (Seconds(now), updates, Seconds(usual_dt)) = clock;
        let mut wheel = Wheel::with_pace(now, updates, usual_dt)
            .ok_or_else(|| E::custom("the crowd's `clock` is impossible"))?;
        for &(list, _, Seconds(wait)) in &asleep {
            if list >= DORMANT {
                return Err(E::custom(format_args!("a crowd has no list {list} of sleepers")));
            }
            wheel.search_within(list, wait);
        }
        let runs = (awake.iter().map(|&(list, count)| (SavedList::Awake(list), count)))
            .chain(asleep.iter().map(|&(list, count, _)| (SavedList::Asleep(list), count)))
            .chain([(SavedList::Asleep(DORMANT), dormant)]);
        let counted = runs.clone().try_fold(0, |sum: usize, (_, count)| sum.checked_add(count));
        if counted != Some(members.len()) {
            return Err(E::custom(format_args!(
                "`awake`, `asleep` and `dormant` do not add up to the crowd's {} members",
                members.len()
            )));
        }

        let waiting = alloc::vec![Cursor::END; M::AWAKE_LISTS];
        let mut crowd = Self { ids, wheel, waiting, ..Self::empty() };
        crowd.members.open_slots(members.len() + removed.len());
        // A list is saved from the top down.
        let lists = runs.flat_map(|(list, count)| iter::repeat_n(list, count)).rev();
        for ((id, mut machine, body), list) in members.into_iter().rev().zip(lists) {
            let list = crowd.admit(&mut machine, list).unwrap_or_else(|| machine.leaf());
            crowd.members.insert(list, id.slot(), (machine, body));
        }
        Ok(crowd)
    }

    /// Makes a member ready for its saved list, unless the declaration has since ruled that out.
    fn admit(&mut self, machine: &mut M, saved: SavedList) -> Option<usize> {
        let list = match saved {
            SavedList::Awake(list) => return (list < M::AWAKE_LISTS).then_some(list),
            SavedList::Asleep(list) => list,
        };
        if !machine.only_waits() || outlasts_clock(machine) {
            return None;
        }
        match machine.soonest().deadline() {
            None if list == DORMANT => {}
            Some(wait) if list != DORMANT && !wait.is_zero() => {
                self.wheel.search_within(list, wait);
                machine.postpone(self.wheel.now());
            }
            _ => return None,
        }
        Some(M::AWAKE_LISTS + list)
    }
}
