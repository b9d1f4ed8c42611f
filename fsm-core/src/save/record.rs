//! Reading a state's sections, in any order, into places that generated code then empties.

use super::buffered::MaybeEmpty;
use super::history::{self, HistoryMap};
use super::owed::{HookSlot, OwedMap};
use super::pairing::TimerMap;
use super::read::{AsMap, AsText, OneOf, ReadMap, nothing};
use super::slot::{SlotMap, Slots};
use super::{Around, StateId};
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess};
use serde::{Deserialize, Deserializer};

pub struct Record<'a, Id, Regions, Paused, Queue> {
    pub state: Id,
    /// With the state's own timers.
    pub around: Around<'a, Id>,
    pub hooks: &'a mut [HookSlot<Id>],
    pub regions: Regions,
    pub paused_by: Paused,
    pub deferred: &'a mut Option<Queue>,
}

impl<'de, Id, Regions, Paused, Queue> Record<'_, Id, Regions, Paused, Queue>
where
    Id: StateId,
    Regions: Slots<'de, Id>,
    Paused: Slots<'de, Id>,
    Queue: Deserialize<'de>,
{
    /// Fills the places, and returns the state's data.
    pub fn read<Data: Deserialize<'de>, D: Deserializer<'de>>(
        self,
        sections: D,
    ) -> Result<Data, D::Error> {
        history::occupy(self.around.history, self.state);
        let mut data = None;
        AsMap((self, &mut data)).deserialize(sections)?;
        data.map_or_else(|| Data::deserialize(nothing()), Ok)
    }
}

impl<'de, Id, Regions, Paused, Queue, Data> ReadMap<'de>
    for (Record<'_, Id, Regions, Paused, Queue>, &mut Option<Data>)
where
    Id: StateId,
    Regions: Slots<'de, Id>,
    Paused: Slots<'de, Id>,
    Queue: Deserialize<'de>,
    Data: Deserialize<'de>,
{
    type Value = ();
    const EXPECTED: &'static str = "a map of a state's sections";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (Record { state, around, hooks, mut regions, mut paused_by, deferred }, data) = self;
        let mut seen = [false; Section::ALL.len()];
        while let Some(position) = map.next_key_seed(AsText(OneOf(Section::NAMES)))? {
            let section = Section::NAMES[position];
            if core::mem::replace(&mut seen[position], true) {
                return Err(Error::duplicate_field(section));
            }
            match Section::ALL[position] {
                Section::Data => *data = Some(map.next_value_seed(MaybeEmpty(PhantomData))?),
                Section::Timers => map.next_value_seed(AsMap(TimerMap { leaf: state, around }))?,
                Section::Owed => {
                    map.next_value_seed(AsMap(OwedMap { leaf: state, around, hooks }))?
                }
                Section::Regions => {
                    let slots = &mut regions;
                    map.next_value_seed(AsMap(SlotMap { state, section, slots, around }))?;
                }
                Section::PausedBy => {
                    let slots = &mut paused_by;
                    map.next_value_seed(AsMap(SlotMap { state, section, slots, around }))?;
                }
                Section::History => map.next_value_seed(AsMap(HistoryMap(around.history)))?,
                Section::Deferred => *deferred = Some(map.next_value()?),
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Section {
    Data,
    Timers,
    Owed,
    Regions,
    PausedBy,
    History,
    Deferred,
}

impl Section {
    const ALL: [Self; 7] = [
        Self::Data,
        Self::Timers,
        Self::Owed,
        Self::Regions,
        Self::PausedBy,
        Self::History,
        Self::Deferred,
    ];
    const NAMES: &[&str] =
        &["data", "timers", "owed", "regions", "paused_by", "history", "deferred"];
}

/// The data of a state with no fields. As with any struct, fields that a save has are passed over.
pub struct NoData;

impl<'de> Deserialize<'de> for NoData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self)
    }
}
