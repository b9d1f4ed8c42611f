//! The tree of states that a target enters.

use super::{PresetId, StateId};

/// How a state is entered, and everything below it.
pub(crate) struct Entry {
    pub state: StateId,
    /// For each of the state's fields, the value that it takes if the target gives none.
    pub presets: Vec<Option<PresetId>>,
    pub inside: Inside,
}

pub(crate) enum Inside {
    Nothing,
    Child(Box<Entry>),
    Regions(Vec<Entry>),
    /// Decided by what the state remembers: the child that a group last entered, or the parallel
    /// state itself once it has been entered.
    Recall {
        cases: Vec<(StateId, Inside)>,
        otherwise: Box<Inside>,
    },
}

impl Entry {
    /// Calls `visit` for this entry and each below it, with whether history decides on it.
    pub fn walk<'e>(&'e self, visit: &mut dyn FnMut(&'e Entry, bool)) {
        visit(self, false);
        self.inside.walk(false, visit);
    }
}

impl Inside {
    /// The children that are entered whatever the history.
    pub fn entries(&self) -> &[Entry] {
        match self {
            Self::Child(child) => std::slice::from_ref(child),
            Self::Regions(regions) => regions,
            Self::Nothing | Self::Recall { .. } => &[],
        }
    }

    fn walk<'e>(&'e self, recalled: bool, visit: &mut dyn FnMut(&'e Entry, bool)) {
        if let Self::Recall { cases, otherwise } = self {
            cases.iter().for_each(|(_, case)| case.walk(true, visit));
            otherwise.walk(true, visit);
        }
        for entry in self.entries() {
            visit(entry, recalled);
            entry.inside.walk(recalled, visit);
        }
    }
}
