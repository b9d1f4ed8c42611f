//! The names of a machine's states, or of its events.

use crate::spelling::nearest;
use crate::user_code::plain;
use proc_macro2::Ident;
use std::collections::HashMap;

/// A search reads every name, so a declaration full of unknown ones gets only this many.
const MAX_SEARCHES: usize = 32;
/// A message lists the names only if there are this few.
const MAX_LISTED: usize = 8;

#[derive(Default)]
pub struct Directory {
    declared: Vec<(String, usize)>,
    ids: HashMap<String, usize>,
    searches: HashMap<String, Vec<usize>>,
}

impl Directory {
    /// Adds a name, or gives the id that already has it.
    pub fn declare(&mut self, name: &Ident, id: usize) -> Option<usize> {
        let first = *self.ids.entry(plain(name)).or_insert(id);
        if first == id {
            self.declared.push((plain(name), id));
        }
        (first != id).then_some(first)
    }

    /// Adds a name that was only used, which no advice will offer.
    pub fn assume(&mut self, name: &Ident, id: usize) {
        self.ids.insert(plain(name), id);
    }

    pub fn declared_count(&self) -> usize {
        self.declared.len()
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.ids.get(name).copied()
    }

    /// The ids of the nearest names, and the end of a message that offers them.
    pub fn guess(&mut self, name: &str) -> (Vec<usize>, Option<String>) {
        let names = || self.declared.iter().map(|(name, _)| name.as_str());
        if self.searches.len() < MAX_SEARCHES && !self.searches.contains_key(name) {
            self.searches.insert(name.to_owned(), nearest(name, names()));
        }
        let found = self.searches.get(name).into_iter().flatten().take(3);
        let (near, ids): (Vec<_>, _) = found.map(|&at| self.declared[at].clone()).unzip();
        let advice = (!near.is_empty()).then(|| format!("did you mean {}?", listed(&near, "or")));
        (ids, advice)
    }

    pub fn choices(&self) -> Option<String> {
        let names = self.declared.iter().map(|(name, _)| name.clone());
        (1..=MAX_LISTED)
            .contains(&self.declared.len())
            .then(|| listed(&names.collect::<Vec<_>>(), "or"))
    }
}

/// "`a`, `b` and `c`".
pub fn listed(names: &[String], conjunction: &str) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [most @ .., last] => format!("`{}` {conjunction} `{last}`", most.join("`, `")),
    }
}
