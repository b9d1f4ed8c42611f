//! The queue of deferred events, as a list.

use super::Entry;
use super::buffered::MaybeEmpty;
use crate::queue::Deferred;
use core::{fmt, marker::PhantomData};
use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The section of deferred events, unless there are none.
pub fn queue<T, const N: usize>(events: &Deferred<T, N>) -> Option<Entry<&str, &Deferred<T, N>>> {
    (!events.is_empty()).then_some(Entry("deferred", events))
}

impl<T: Serialize, const N: usize> Serialize for Deferred<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.len()))?;
        self.iter().try_for_each(|event| list.serialize_element(event))?;
        list.end()
    }
}

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Deferred<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct List<T, const N: usize>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>, const N: usize> Visitor<'de> for List<T, N> {
            type Value = Deferred<T, N>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a list of at most {N} deferred events")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
                let mut queue = Deferred::empty();
                while let Some(event) = list.next_element()? {
                    if !queue.has_room() {
                        return Err(Error::custom(format_args!(
                            "the save has more deferred events than the {N} that the queue holds"
                        )));
                    }
                    queue.push(event);
                }
                Ok(queue)
            }
        }

        deserializer.deserialize_seq(List(PhantomData))
    }
}

/// Reads the list of an event's payload: a tuple, or [`NoPayload`].
pub fn payload<'de, T: Deserialize<'de>, D: Deserializer<'de>>(list: D) -> Result<T, D::Error> {
    MaybeEmpty(PhantomData).deserialize(list)
}

/// An empty list. RON writes it as `()`, which `ron::Value` takes for a unit.
pub struct NoPayload;

impl<'de> Deserialize<'de> for NoPayload {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(0, Self)
    }
}

impl<'de> Visitor<'de> for NoPayload {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an empty list")
    }

    fn visit_unit<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        match list.next_element::<IgnoredAny>()? {
            None => Ok(self),
            Some(_) => Err(Error::invalid_length(1, &self)),
        }
    }
}

/// The queue of a state that has none.
pub struct NoQueue;

impl<'de> Deserialize<'de> for NoQueue {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(Error::custom("the save has deferred events, but nothing here defers any"))
    }
}
