//! Names, as text in every format.

use core::fmt::{self, Display};
use serde::de::{DeserializeOwned, Error, IntoDeserializer, Visitor};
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
        struct Text<T>(core::marker::PhantomData<T>);

        impl<T: DeserializeOwned> Visitor<'_> for Text<T> {
            type Value = T;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
                parse(text)
            }
        }

        deserializer.deserialize_str(Text(core::marker::PhantomData)).map(Name)
    }
}

pub(super) fn parse<T: DeserializeOwned, E: Error>(text: &str) -> Result<T, E> {
    T::deserialize(text.into_deserializer())
}
