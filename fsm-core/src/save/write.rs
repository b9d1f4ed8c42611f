//! Writing: maps whose entries differ in type, built without an allocator.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// Any number of a map's entries: one, an option of some, an array of them, or a pair of those.
pub trait Entries {
    fn count(&self) -> usize;
    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error>;
}

pub struct Entry<K, V>(pub K, pub V);

impl<K: Serialize, V: Serialize> Entries for Entry<K, V> {
    fn count(&self) -> usize {
        1
    }

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry(&self.0, &self.1)
    }
}

impl<E: Entries> Entries for [E] {
    fn count(&self) -> usize {
        self.iter().map(E::count).sum()
    }

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.iter().try_for_each(|entries| entries.write(map))
    }
}

impl<E: Entries, const N: usize> Entries for [E; N] {
    fn count(&self) -> usize {
        self.as_slice().count()
    }

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.as_slice().write(map)
    }
}

impl<E: Entries> Entries for Option<E> {
    fn count(&self) -> usize {
        self.as_slice().count()
    }

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.as_slice().write(map)
    }
}

impl<A: Entries, B: Entries> Entries for (A, B) {
    fn count(&self) -> usize {
        self.0.count() + self.1.count()
    }

    fn write<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        self.0.write(map)?;
        self.1.write(map)
    }
}

impl Entries for () {
    fn count(&self) -> usize {
        0
    }

    fn write<M: SerializeMap>(&self, _: &mut M) -> Result<(), M::Error> {
        Ok(())
    }
}

pub struct Map<E>(pub E);

impl<E: Entries> Serialize for Map<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.count()))?;
        self.0.write(&mut map)?;
        map.end()
    }
}

/// An entry for a value that may be absent. Not every format has a null.
pub fn entry<K, V>(key: K, value: &Option<V>) -> Option<Entry<K, &V>> {
    value.as_ref().map(|value| Entry(key, value))
}

/// One of a state's sections, unless it would be empty.
pub fn section<E: Entries>(name: &str, entries: E) -> Option<Entry<&str, Map<E>>> {
    (entries.count() > 0).then_some(Entry(name, Map(entries)))
}

/// The section for what each of `groups` remembers.
pub fn history<Id: Copy + Serialize, const N: usize>(
    groups: &[Id; N],
    remembered: &[Option<Id>; N],
) -> impl Entries + use<Id, N> {
    let entry = |index: usize| remembered[index].map(|child| Entry(groups[index], child));
    section("history", core::array::from_fn::<_, N, _>(entry))
}
