//! Names, as text in every format.

use super::read::{AsText, ReadText};
use core::fmt::{self, Display};
use core::marker::PhantomData;
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A unit variant as its name, where a binary format would write its position.
#[derive(Clone, Copy)]
pub struct Name<T>(pub T);

impl<T: Serialize> Display for Name<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.serialize(f)
    }
}

impl<T: Serialize> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(AsText(NameText(PhantomData))).map(Name)
    }
}

struct NameText<T>(PhantomData<T>);

impl<T: DeserializeOwned> ReadText for NameText<T> {
    type Value = T;
    const EXPECTED: &'static str = "a name";

    fn read<E: Error>(self, text: &str) -> Result<T, E> {
        parse(text)
    }
}

pub(super) fn parse<T: DeserializeOwned, E: Error>(text: &str) -> Result<T, E> {
    T::deserialize(text.into_deserializer())
}
