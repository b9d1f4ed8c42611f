//! Which states a target leaves and enters.

use super::{Entry, FieldId, History, Inside, Machine, Place, PresetId, StateId};

impl Machine {
    /// The group whose active descendants an arm of `source` leaves on its way to `places`.
    /// As in SCXML it is never a parallel state, so crossing regions leaves them all.
    pub(crate) fn domain(&self, source: StateId, places: &[Place], reenter: bool) -> StateId {
        self.outwards(source)
            .skip(usize::from(reenter))
            .filter(|&outer| self.is_group(outer))
            .find(|&outer| places.iter().all(|place| self.encloses(outer, place.state)))
            .unwrap_or(StateId::ROOT)
    }

    /// How `domain` enters the child that holds `places`, which can all be active together.
    pub(crate) fn entry_below(&self, domain: StateId, places: &[Place]) -> Entry {
        self.enter(self.child_towards(domain, places), places, &[])
    }

    /// How the machine starts.
    pub(crate) fn start(&self) -> Entry {
        self.enter(StateId::ROOT, &[], &[])
    }

    /// The entry from the machine's body to `leaf`, whose regions start as they would by default.
    pub(crate) fn entry_to(&self, leaf: StateId) -> Entry {
        let place = Place { state: leaf, span: self[leaf].name.span(), history: None };
        self.enter(StateId::ROOT, &[place], &[])
    }

    /// The fields of the entry's own state that need a value from whoever enters it.
    pub(crate) fn without_presets(&self, entry: &Entry) -> Vec<FieldId> {
        let fields = self[entry.state].fields.iter().zip(&entry.presets);
        fields.filter(|(_, preset)| preset.is_none()).map(|(&field, _)| field).collect()
    }

    fn child_towards(&self, group: StateId, places: &[Place]) -> StateId {
        let mut towards = places.iter().flat_map(|place| self.outwards(place.state));
        towards.find(|&state| self[state].parent == Some(group)).unwrap_or(self[group].children[0])
    }

    fn enter(&self, state: StateId, places: &[Place], given: &[PresetId]) -> Entry {
        let mut own = places.iter().filter(|place| place.state == state);
        let inside = match own.find_map(|place| place.history) {
            Some(history) => self.recall(state, history, given),
            None if places.iter().any(|place| self.encloses(state, place.state)) => {
                self.enter_children(state, places, given)
            }
            None => self.enter_initial(state, given),
        };
        self.entry(state, given, inside)
    }

    fn entry(&self, state: StateId, given: &[PresetId], inside: Inside) -> Entry {
        let preset = |&field| {
            let mut given = given.iter().copied();
            given.find(|&preset| self[preset].field == field).or(self[field].default)
        };
        Entry { state, presets: self[state].fields.iter().map(preset).collect(), inside }
    }

    fn enter_initial(&self, state: StateId, given: &[PresetId]) -> Inside {
        let initial = &self[state].initial;
        let given = [given, &self[state].initial_presets].concat();
        match initial.iter().find(|place| place.state == state).and_then(|place| place.history) {
            Some(history) => self.recall(state, history, &given),
            None => self.enter_children(state, initial, &given),
        }
    }

    fn enter_children(&self, state: StateId, places: &[Place], given: &[PresetId]) -> Inside {
        if self.is_parallel(state) {
            let regions = self[state].children.iter();
            Inside::Regions(regions.map(|&region| self.enter(region, places, given)).collect())
        } else if self.is_group(state) {
            Inside::Child(Box::new(self.enter(self.child_towards(state, places), places, given)))
        } else {
            Inside::Nothing
        }
    }

    fn recall(&self, state: StateId, history: History, given: &[PresetId]) -> Inside {
        let initial = &self[state].initial;
        let own_history = initial.iter().find(|place| place.state == state);
        let fallback = history.otherwise.or(own_history.and_then(|place| place.history?.otherwise));
        let places = match fallback {
            Some(state) => vec![Place { state, span: self[state].name.span(), history: None }],
            None => initial.iter().filter(|place| place.state != state).cloned().collect(),
        };
        let given = [given, &self[state].initial_presets].concat();
        let otherwise = self.enter_children(state, &places, &given);

        // Sharing the case that `otherwise` repeats keeps nested history from doubling each level.
        let repeated = match &otherwise {
            Inside::Child(child) if !history.deep || self[child.state].children.is_empty() => {
                let is_child =
                    |place: &Place| place.state == child.state && place.history.is_none();
                places.iter().all(is_child).then_some(child.state)
            }
            _ => None,
        };
        let memories = self.memories(state).into_iter().filter(|&memory| Some(memory) != repeated);
        let cases =
            memories.map(|memory| (memory, self.revisit(memory, state, history.deep, &given)));
        Inside::Recall { cases: cases.collect(), otherwise: Box::new(otherwise) }
    }

    /// What a state with history can remember. An interrupt is never among it, since only `push`
    /// enters one: history returns to what the interrupt had paused.
    pub fn memories(&self, state: StateId) -> Vec<StateId> {
        if self.is_parallel(state) {
            return vec![state];
        }
        self[state].children.iter().copied().filter(|&child| !self[child].is_interrupt).collect()
    }

    fn revisit(&self, memory: StateId, state: StateId, deep: bool, given: &[PresetId]) -> Inside {
        let enter = |child| match deep {
            true => self.entry(child, given, self.recall_deeply(child, given)),
            false => self.enter(child, &[], given),
        };
        if self.is_parallel(state) {
            Inside::Regions(self[state].children.iter().copied().map(enter).collect())
        } else {
            Inside::Child(Box::new(enter(memory)))
        }
    }

    fn recall_deeply(&self, state: StateId, given: &[PresetId]) -> Inside {
        let given = [given, &self[state].initial_presets].concat();
        let memories = self.memories(state).into_iter();
        let mut cases: Vec<_> =
            memories.map(|memory| (memory, self.revisit(memory, state, true, &given))).collect();
        if cases.is_empty() {
            return self.enter_children(state, &[], &given);
        }
        let (_, first) = cases.remove(0);
        if cases.is_empty() { first } else { Inside::Recall { cases, otherwise: Box::new(first) } }
    }
}
