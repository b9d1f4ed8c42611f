//! Reading from the buffer that serde fills for `flatten`, and for tagged and untagged enums.
//!
//! Serde has no way to ask a deserializer whether it is that buffer, so the name of its type says.

use super::read::nothing;
use core::{any::type_name, fmt, marker::PhantomData};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// Whether a map from `D` would also hold the keys of whatever is flattened beside it.
pub fn is_flattened<D>() -> bool {
    type_name::<D>().contains("::FlatMapDeserializer<")
}

fn is_buffered<D>() -> bool {
    let name = type_name::<D>();
    name.contains("::ContentDeserializer<") || name.contains("::ContentRefDeserializer<")
}

/// Reads a struct or a tuple. RON writes an empty one as `()`, which is buffered as a unit.
pub(super) struct MaybeEmpty<T>(pub PhantomData<T>);

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for MaybeEmpty<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        match is_buffered::<D>() {
            true => deserializer.deserialize_any(self),
            false => T::deserialize(deserializer),
        }
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for MaybeEmpty<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a state's data or an event's payload")
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        T::deserialize(nothing())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }
}
