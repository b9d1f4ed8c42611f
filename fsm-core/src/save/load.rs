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
    let only = Only(Loading { around: Around::NOTHING, loaded: PhantomData });
    if is_flattened::<D>() {
        // An enum takes its one entry out from among the others.
        return deserializer.deserialize_enum("of states", Key::NAMES, only);
    }
    AsMap(only).deserialize(deserializer)
}

/// The error for a state that exists, but not where the save has it.
pub fn misplaced<E: Error>(state: impl StateId, expected: &str) -> E {
    E::custom(format_args!("expected {expected}, found `{state}`"))
}

/// Something that is read from a name and the value after it.
pub(super) trait ReadEntry<'de> {
    type Key: SavedName;
    type Value;
    fn read<D: Deserializer<'de>>(self, key: Self::Key, value: D) -> Result<Self::Value, D::Error>;
}

pub(super) struct Loading<'a, Key, T> {
    pub around: Around<'a, Key>,
    pub loaded: PhantomData<T>,
}

impl<'de, Key: SavedName, T: Load<'de, Key>> ReadEntry<'de> for Loading<'_, Key, T> {
    type Key = Key;
    type Value = T;

    fn read<D: Deserializer<'de>>(self, key: Key, value: D) -> Result<T, D::Error> {
        T::load(key, value, self.around)
    }
}

/// A map with exactly one entry.
pub(super) struct Only<R>(pub R);

impl<'de, R: ReadEntry<'de>> ReadMap<'de> for Only<R> {
    type Value = R::Value;
    const EXPECTED: &'static str = "a map with one entry, named after a state or an event";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<R::Value, A::Error> {
        let Name(key) = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &Self::EXPECTED))?;
        let value = map.next_value_seed(ValueOf(key, self.0))?;
        match map.next_key::<IgnoredAny>()? {
            None => Ok(value),
            Some(_) => Err(Error::invalid_length(2, &Self::EXPECTED)),
        }
    }
}

impl<'de, R: ReadEntry<'de>> Visitor<'de> for Only<R> {
    type Value = R::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::EXPECTED)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, entry: A) -> Result<R::Value, A::Error> {
        let (Name(key), value) = entry.variant()?;
        value.newtype_variant_seed(ValueOf(key, self.0))
    }
}

struct ValueOf<Key, R>(Key, R);

impl<'de, R: ReadEntry<'de>> DeserializeSeed<'de> for ValueOf<R::Key, R> {
    type Value = R::Value;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<R::Value, D::Error> {
        self.1.read(self.0, value)
    }
}
