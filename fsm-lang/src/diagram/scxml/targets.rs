//! The values of `target` and `initial` attributes, and the states that they need added.

use super::document::{Added, Document};
use crate::model::{Arm, History, Place, Route, StateId};

const DEEP: History = History { deep: true, otherwise: None };

impl Document<'_> {
    pub fn initial(&mut self, state: StateId) -> String {
        match self.machine[state].initial.as_slice() {
            [] => self.usual_children(state),
            places => self.places(places),
        }
    }

    /// SCXML decides what to leave from the states that a target comes to, so a target that stands
    /// for states inside an active one is reached from a junction outside it.
    pub fn route(&mut self, arm: &Arm, route: &Route) -> String {
        let machine = self.machine;
        let ids = self.places(&route.places);
        let must_leave = |place: &Place| {
            (place.history.is_some() || self.has_own_start(place.state))
                && machine.can_be_active_together(place.state, arm.state)
        };
        if !route.places.iter().any(must_leave) {
            return ids;
        }
        let id = format!("{}-to-{}", machine.name_of(route.domain), ids.replace(' ', "-and-"));
        self.add_junction(route.domain, id, vec![(Vec::new(), ids)])
    }

    /// Where `pop` leads if `state` was paused.
    pub fn resumed(&mut self, state: StateId) -> String {
        let machine = self.machine;
        if machine.is_parallel(state) {
            return self.each_region(state, Self::resumed);
        } else if !machine.is_group(state) {
            return machine.name_of(state);
        }
        let id = format!("{}-paused", machine.name_of(state));
        let first = machine.name_of(machine[state].children[0]);
        self.added[state.0].insert(id.clone(), Added::History { deep: true, first });
        id
    }

    pub fn quoted(&self, state: StateId) -> String {
        format!("'{}'", self.machine.name_of(state))
    }

    pub fn warn_of_parallel(&mut self, state: StateId) {
        if self.has_own_start(state) && self.machine.is_region(state) {
            self.differs("A parallel has no `initial`. The machine's is lost if the target is in another region.");
        }
    }

    /// Whether SCXML would take the history of a parallel state to other states than the machine.
    pub fn is_inexact(&self, place: &Place) -> bool {
        self.machine.is_parallel(place.state)
            && place.history.is_some_and(|history| {
                self.has_own_start(place.state) || !history.deep && history.otherwise.is_some()
            })
    }

    fn places(&mut self, places: &[Place]) -> String {
        let ids = places.iter().map(|place| match place.history {
            Some(history) => self.history(place.state, history),
            None => self.afresh(place.state),
        });
        ids.collect::<Vec<_>>().join(" ")
    }

    /// `<parallel>` has no `initial`, so whatever enters it names the states.
    fn afresh(&mut self, state: StateId) -> String {
        if self.has_own_start(state) { self.initial(state) } else { self.machine.name_of(state) }
    }

    fn has_own_start(&self, state: StateId) -> bool {
        let regions = self.machine.regions(state);
        !regions.is_empty()
            && (!self.machine[state].initial.is_empty()
                || regions.iter().any(|&region| self.has_own_start(region)))
    }

    fn usual_children(&mut self, state: StateId) -> String {
        match self.machine.is_parallel(state) {
            true => self.each_region(state, Self::afresh),
            false => self.afresh(self.machine[state].children[0]),
        }
    }

    fn each_region(
        &mut self,
        state: StateId,
        mut id: impl FnMut(&mut Self, StateId) -> String,
    ) -> String {
        let regions = self.machine.regions(state).iter();
        regions.map(|&region| id(self, region)).collect::<Vec<_>>().join(" ")
    }

    fn history(&mut self, state: StateId, history: History) -> String {
        let machine = self.machine;
        // Some interpreters take a `<history>` in a `<parallel>` for a region, so each has its own.
        if machine.is_parallel(state) {
            return self.each_region(state, |this, region| {
                let otherwise = history.otherwise.filter(|&it| machine.encloses(region, it));
                match history.deep {
                    true => this.history(region, History { otherwise, ..history }),
                    false => this.afresh(region),
                }
            });
        } else if !machine.is_group(state) {
            return machine.name_of(state);
        }
        let otherwise = history.otherwise.map(|it| format!("-else-{}", machine.name_of(it)));
        let depth = if history.deep { "-deep" } else { "" };
        let id =
            format!("{}{depth}-history{}", machine.name_of(state), otherwise.unwrap_or_default());
        if self.added[state.0].contains_key(&id) {
            return id;
        }
        let first = self.without_history(state, history);
        if self.is_native(state, history, &first) {
            self.added[state.0].insert(id.clone(), Added::History { deep: history.deep, first });
            return id;
        }
        let last = self.lookup("last", &machine.name_of(state));
        let mut ways = Vec::new();
        for child in machine.memories(state) {
            self.remembered.insert(child);
            let target = if history.deep { self.history(child, DEEP) } else { self.afresh(child) };
            ways.push((vec![format!("{last} == {}", self.quoted(child))], target));
        }
        ways.push((Vec::new(), first));
        self.add_junction(state, id, ways)
    }

    /// Whether `<history>` will do. It remembers interrupts, and a shallow one names only a child.
    fn is_native(&self, group: StateId, history: History, first: &str) -> bool {
        let machine = self.machine;
        if history.deep {
            return machine.subtree(group).skip(1).all(|inner| !machine[inner].is_interrupt)
                && !first.contains('-');
        }
        let mut children = machine[group].children.iter();
        children.clone().all(|&child| !machine[child].is_interrupt && !self.has_own_start(child))
            && children.any(|&child| machine.name_of(child) == first)
    }

    /// Where a history leads before its group has been left.
    fn without_history(&mut self, group: StateId, history: History) -> String {
        let initial = &self.machine[group].initial;
        let own = initial.iter().find(|place| place.state == group);
        match history.otherwise.or(own.and_then(|place| place.history?.otherwise)) {
            Some(state) => self.afresh(state),
            None if own.is_some() => self.usual_children(group),
            None => self.initial(group),
        }
    }

    fn add_junction(
        &mut self,
        group: StateId,
        id: String,
        ways: Vec<(Vec<String>, String)>,
    ) -> String {
        self.with_junctions.insert(group);
        self.added[group.0].insert(id.clone(), Added::Junction(ways));
        id
    }
}
