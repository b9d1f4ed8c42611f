//! Random targets.

use super::Generator;
use crate::chart::{Given, Kind, Manner, Place, ROOT, StateId, Target};

impl Generator {
    pub(super) fn branches(&mut self, source: StateId, may_move: bool) -> Vec<Target> {
        let count = if self.chance(self.odds.branch) { self.rng.usize(2..=3) } else { 1 };
        (0..count).map(|_| self.target(source, may_move)).collect()
    }

    fn target(&mut self, source: StateId, may_move: bool) -> Target {
        if self.chance(15) {
            return Target::Stay;
        }
        if self.chart.interrupt_around(source).is_some() && self.chance(35) {
            return Target::Pop;
        }
        if may_move
            && self.chance(self.odds.consume)
            && let Some(target) = self.try_move(source)
        {
            return target;
        }
        loop {
            if let Some(target) = self.try_target(source) {
                return target;
            }
        }
    }

    fn pick_nearby(&mut self, source: StateId) -> Option<StateId> {
        // Mostly nearby, or regions would seldom move on their own.
        let mut scope = source;
        while scope != ROOT && (!self.chart.is_group(scope) || self.chance(30)) {
            scope = self.chart[scope].parent?;
        }
        self.pick_state(|chart, state| chart.encloses(scope, state))
    }

    fn try_move(&mut self, source: StateId) -> Option<Target> {
        let manner = if self.chance(self.odds.abort) { Manner::MoveOrAbort } else { Manner::Move };
        let count = self.rng.choice([1, 1, 2, 3])? + usize::from(manner == Manner::Move);
        let mut places: Vec<_> = (0..count)
            .map(|_| self.pick_nearby(source).map(Place::plain))
            .collect::<Option<_>>()?;
        let domain = self.chart.domain(source, &Target::Go(manner, places.clone()))?;
        if places.iter().any(|place| self.chart.is_behind_interrupt(domain, place.state)) {
            return None;
        }
        let mut movable = self.chart.path(domain, source);
        let fallback = Vec::from_iter(places.pop_if(|_| manner == Manner::Move));
        let fallback = self.give_tokens(domain, fallback, &mut movable);
        let give = |place| self.give_tokens(domain, vec![place], &mut movable.clone());
        Some(Target::Go(manner, places.into_iter().flat_map(give).chain(fallback).collect()))
    }

    fn try_target(&mut self, source: StateId) -> Option<Target> {
        let state = self.pick_nearby(source)?;
        let places = self.places_around(state);
        let can_reenter = source != ROOT
            && self.chart.is_group(source)
            && places.iter().all(|place| self.chart.encloses(source, place.state));
        let mut manner =
            if can_reenter && self.chance(25) { Manner::Reenter } else { Manner::Plain };

        let domain = self.chart.domain(source, &Target::Go(manner, places.clone()))?;
        let outermost = self.chart.path(domain, state)[0];
        if places.iter().any(|place| self.chart.is_behind_interrupt(outermost, place.state)) {
            return None;
        }
        if self.chart[outermost].is_interrupt && !self.chart.contains(outermost, source) {
            manner = Manner::Push;
        } else if self.restarts_regions(source, domain, &places) {
            manner = Manner::Reenter;
        }
        let mut movable = match manner {
            Manner::Push => Vec::new(),
            _ => self.chart.path(domain, source),
        };
        Some(Target::Go(manner, self.give_tokens(domain, places, &mut movable)))
    }

    /// Whether the arm leaves a parallel state around it, for places inside that state.
    fn restarts_regions(&self, source: StateId, domain: StateId, places: &[Place]) -> bool {
        self.chart.path(domain, source).into_iter().any(|left| {
            self.chart[left].kind == Kind::Parallel
                && places.iter().any(|place| self.chart.encloses(left, place.state))
        })
    }

    /// The state, or sometimes, if it is parallel, a place in each of two of its regions.
    pub(super) fn places_around(&mut self, state: StateId) -> Vec<Place> {
        if self.chart[state].kind != Kind::Parallel || self.rng.bool() {
            return vec![self.place(state)];
        }
        let mut regions = self.chart[state].children.clone();
        self.rng.shuffle(&mut regions);
        let place_in = |&region| {
            let state = self.pick_inside(region).unwrap_or(region);
            self.place(state)
        };
        regions[..2].iter().map(place_in).collect()
    }

    pub(super) fn place(&mut self, state: StateId) -> Place {
        let remembers = !self.chart[state].children.is_empty() && self.chance(self.odds.history);
        Place { history: remembers.then(|| self.history(state)), ..Place::plain(state) }
    }

    fn give_tokens(
        &mut self,
        domain: StateId,
        mut places: Vec<Place>,
        movable: &mut Vec<StateId>,
    ) -> Vec<Place> {
        movable.retain(|&state| self.chart[state].has_token);
        self.rng.shuffle(movable);
        let mut considered = Vec::new();
        for place in places.iter_mut().filter(|place| place.history.is_none()) {
            for state in self.chart.path(domain, place.state) {
                if self.chart[state].has_token && !considered.contains(&state) && self.chance(60) {
                    let moved = if self.chance(70) { movable.pop() } else { None };
                    place.given.push((state, moved.map_or(Given::Fresh, Given::MovedFrom)));
                }
                considered.push(state);
            }
            self.rng.shuffle(&mut place.given);
        }
        places
    }
}
