//! Reading the value that a state's or an event's name stands before.

use super::buffered::is_flattened;
use super::read::{AsMap, ReadMap};
use super::{Around, Name, SavedName, StateId};
use core::{fmt, marker::PhantomData};
use serde::Deserializer;
use serde::de::{
    DeserializeSeed, EnumAccess, Error, IgnoredAny, MapAccess, VariantAccess, Visitor,
};

/// What is saved as `{ key: value }`: a state with its sections, or an event with its payload.
pub trait Load<'de, Key>: Sized {
    fn load<D: Deserializer<'de>>(
        key: Key,
        value: D,
        around: Around<'_, Key>,
    ) -> Result<Self, D::Error>;
}

pub fn deserialize<'de, Key: SavedName, T: Load<'de, Key>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let only = Only { around: Around::NOTHING, loaded: PhantomData };
    if is_flattened::<D>() {
        // An enum takes its one entry out from among the others.
        return deserializer.deserialize_enum("of states", Key::NAMES, only);
    }
    AsMap(only).deserialize(deserializer).map(|(_, value)| value)
}

/// The error for a state that exists, but not where the save has it.
pub fn misplaced<E: Error>(state: impl StateId, expected: &str) -> E {
    E::custom(format_args!("expected {expected}, found `{state}`"))
}

/// A map with exactly one entry.
pub(super) struct Only<'a, Key, T> {
    pub around: Around<'a, Key>,
    pub loaded: PhantomData<T>,
}

impl<'de, Key: SavedName, T: Load<'de, Key>> ReadMap<'de> for Only<'_, Key, T> {
    type Value = (Key, T);
    const EXPECTED: &'static str = "a map with one entry, named after a state or an event";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(Key, T), A::Error> {
        let Name(key) = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &Self::EXPECTED))?;
        let value = map.next_value_seed(ValueOf(key, self))?;
        match map.next_key::<IgnoredAny>()? {
            None => Ok((key, value)),
            Some(_) => Err(Error::invalid_length(2, &Self::EXPECTED)),
        }
    }
}

impl<'de, Key: SavedName, T: Load<'de, Key>> Visitor<'de> for Only<'_, Key, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::EXPECTED)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, entry: A) -> Result<T, A::Error> {
        let (Name(key), value) = entry.variant()?;
        value.newtype_variant_seed(ValueOf(key, self))
    }
}

struct ValueOf<'a, Key, T>(Key, Only<'a, Key, T>);

impl<'de, Key, T: Load<'de, Key>> DeserializeSeed<'de> for ValueOf<'_, Key, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<T, D::Error> {
        T::load(self.0, value, self.1.around)
    }
}
