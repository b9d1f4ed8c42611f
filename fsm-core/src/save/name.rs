//! Names, as text in every format.

use super::read::{AsText, ReadText};
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The id of a state, or of an event that can be deferred.
pub trait SavedName: Copy + 'static {
    /// Every name that loads, aliases included.
    const NAMES: &'static [&'static str];
    /// What each of those stands for.
    const NAMED: &'static [Self];

    fn saved_name(self) -> &'static str;

    fn named(text: &str) -> Option<Self> {
        Self::NAMES.iter().position(|&name| name == text).map(|position| Self::NAMED[position])
    }
}

/// An id as its name, where a binary format would write its position.
pub struct Name<T>(pub T);

impl<T: SavedName> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.saved_name())
    }
}

impl<'de, T: SavedName> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AsText(NameText(PhantomData)).deserialize(deserializer).map(Name)
    }
}

struct NameText<T>(PhantomData<T>);

impl<T: SavedName> ReadText for NameText<T> {
    type Value = T;
    const EXPECTED: &'static str = "a name";

    fn read<E: Error>(self, text: &str) -> Result<T, E> {
        T::named(text).ok_or_else(|| E::unknown_variant(text, T::NAMES))
    }
}
