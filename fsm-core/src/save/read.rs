//! Reading: maps, text, and the value that a state's or an event's name stands before.

use super::{Memory, StateId};
use core::{fmt, iter, marker::PhantomData};
use serde::Deserializer;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};

/// What is saved as `{ key: value }`: a state with its sections, or an event with its payload.
pub trait Load<'de, Key>: Sized {
    /// `history` is that of the machine, which hears of every state that is loaded.
    fn load<D: Deserializer<'de>>(
        key: Key,
        value: D,
        history: &mut [Memory<Key>],
    ) -> Result<Self, D::Error>;
}

pub fn deserialize<'de, Key: DeserializeOwned + Copy, T: Load<'de, Key>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let only = Only { history: &mut [], loaded: PhantomData };
    AsMap(only).deserialize(deserializer).map(|(_, value)| value)
}

/// The error for a state that exists, but not where the save has it.
pub fn misplaced<E: Error>(state: impl StateId, expected: &str) -> E {
    E::custom(format_args!("expected {expected}, found `{state}`"))
}

/// Something that is read from a map. Serde wants that said twice, as a seed and as a visitor.
pub(super) trait ReadMap<'de> {
    type Value;
    const EXPECTED: &'static str;
    fn read<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error>;
}

pub(super) struct AsMap<R>(pub R);

impl<'de, R: ReadMap<'de>> DeserializeSeed<'de> for AsMap<R> {
    type Value = R::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R::Value, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, R: ReadMap<'de>> Visitor<'de> for AsMap<R> {
    type Value = R::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(R::EXPECTED)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<R::Value, A::Error> {
        self.0.read(map)
    }
}

/// Something that is read from a string, as [`ReadMap`] is from a map.
pub(super) trait ReadText {
    type Value;
    const EXPECTED: &'static str;
    fn read<E: Error>(self, text: &str) -> Result<Self::Value, E>;
}

pub(super) struct AsText<R>(pub R);

impl<'de, R: ReadText> DeserializeSeed<'de> for AsText<R> {
    type Value = R::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<R::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<R: ReadText> Visitor<'_> for AsText<R> {
    type Value = R::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(R::EXPECTED)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<R::Value, E> {
        self.0.read(text)
    }
}

/// A map with exactly one entry.
pub(super) struct Only<'h, Key, T> {
    pub history: &'h mut [Memory<Key>],
    pub loaded: PhantomData<T>,
}

impl<'de, Key: DeserializeOwned + Copy, T: Load<'de, Key>> ReadMap<'de> for Only<'_, Key, T> {
    type Value = (Key, T);
    const EXPECTED: &'static str = "a map with one entry, named after a state or an event";

    fn read<A: MapAccess<'de>>(self, mut map: A) -> Result<(Key, T), A::Error> {
        let key = map.next_key()?.ok_or_else(|| Error::invalid_length(0, &Self::EXPECTED))?;
        let value = map.next_value_seed(ValueOf(key, self))?;
        match map.next_key::<IgnoredAny>()? {
            None => Ok((key, value)),
            Some(_) => Err(Error::invalid_length(2, &Self::EXPECTED)),
        }
    }
}

struct ValueOf<'h, Key, T>(Key, Only<'h, Key, T>);

impl<'de, Key, T: Load<'de, Key>> DeserializeSeed<'de> for ValueOf<'_, Key, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<T, D::Error> {
        T::load(self.0, value, self.1.history)
    }
}

/// An empty map, for what a save leaves out.
pub(super) fn nothing<'de, E: Error>() -> impl Deserializer<'de, Error = E> {
    MapDeserializer::new(iter::empty::<(&str, ())>())
}
