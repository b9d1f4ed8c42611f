//! Reading maps and text.

use core::{fmt, iter};
use serde::Deserializer;
use serde::de::value::MapDeserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, Unexpected, Visitor};

/// Something that is read from a map. Serde wants that said twice, as a seed and as a visitor.
pub trait ReadMap<'de> {
    type Value;
    const EXPECTED: &'static str;
    fn read<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error>;
}

pub struct AsMap<R>(pub R);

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
pub trait ReadText {
    type Value;
    const EXPECTED: &'static str;
    fn read<E: Error>(self, text: &str) -> Result<Self::Value, E>;
}

pub struct AsText<R>(pub R);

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

    /// Some writers of MessagePack give every string as bytes.
    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<R::Value, E> {
        let not_text = |_| E::invalid_value(Unexpected::Bytes(bytes), &R::EXPECTED);
        self.0.read(str::from_utf8(bytes).map_err(not_text)?)
    }
}

/// Reads the name of a section, as its position among these.
pub struct OneOf(pub &'static [&'static str]);

impl ReadText for OneOf {
    type Value = usize;
    const EXPECTED: &'static str = "the name of a section";

    fn read<E: Error>(self, text: &str) -> Result<usize, E> {
        self.0.iter().position(|&name| name == text).ok_or_else(|| E::unknown_field(text, self.0))
    }
}

/// An empty map, for what a save leaves out.
pub(super) fn nothing<'de, E: Error>() -> impl Deserializer<'de, Error = E> {
    MapDeserializer::new(iter::empty::<(&str, ())>())
}
