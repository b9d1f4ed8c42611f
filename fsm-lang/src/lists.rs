//! Lists that stand for sets, and names that differ.

use std::collections::HashMap;

pub fn sorted_set<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

/// Hands out names that differ from one another, by numbering repeats.
#[derive(Default)]
pub struct Namer(HashMap<String, usize>);

impl Namer {
    pub fn reserving(names: impl Iterator<Item = String>) -> Self {
        Self(names.map(|name| (name, 1)).collect())
    }

    pub fn fresh(&mut self, name: String) -> String {
        let uses = self.0.entry(name.clone()).or_default();
        *uses += 1;
        match *uses {
            1 => name,
            number => self.fresh(format!("{name}_{number}")),
        }
    }
}
