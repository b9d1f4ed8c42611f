//! What decides how a state is entered by default: `initial`, and which states are interrupts.

use super::builder::Builder;
use super::code::Role;
use crate::model::{Place, StateId};
use crate::syntax;

const MAX_NESTED_RECALLS: usize = 8;

impl<'b> Builder<'b> {
    fn written_initial(&self, state: StateId) -> &'b [syntax::PlaceDecl] {
        let first = self.items(state).and_then(|items| items.initials.first());
        first.map_or(&[], |(_, places)| places)
    }

    /// Gives `None` if the machine is past a limit.
    pub(super) fn initial_places(&mut self) -> Option<()> {
        for state in self.machine.state_ids() {
            let Some([(first, written), others @ ..]) =
                self.items(state).map(|items| &*items.initials)
            else {
                continue;
            };
            self.origin = self.items(state).and_then(|items| items.initial_origin);
            for (span, _) in others {
                let message =
                    format!("`{}` has two `initial` items; keep one", self.machine[state].name);
                self.conflict(*span, message, *first, "the first is here");
                self.lost_a_path = true;
            }
            let places = self.places(written).filter(|places| self.lie_in(places, state));
            self.machine.states[state.0].initial = places.unwrap_or_default();
            let outwards = self.machine.outwards(state);
            if outwards.filter(|&outer| self.has_two_starts(outer)).count() > MAX_NESTED_RECALLS {
                let message = format!(
                    "more than {MAX_NESTED_RECALLS} nested states start in their history; put one `deep history` on the outermost"
                );
                self.errors.add(*first, message);
                return None;
            }
        }
        Some(())
    }

    /// Whether the state's `initial` has history and a fallback that share no entry, which doubles
    /// the ways to enter everything below.
    fn has_two_starts(&self, state: StateId) -> bool {
        self.machine[state].initial.iter().any(|place| {
            place.history.is_some_and(|history| {
                let is_remote =
                    |fallback: StateId| self.machine[fallback].parent != Some(place.state);
                let has_own_initial =
                    place.state != state && !self.machine[place.state].initial.is_empty();
                self.machine.is_parallel(place.state)
                    || history.otherwise.map_or(has_own_initial, is_remote)
            })
        })
    }

    fn lie_in(&mut self, places: &[Place], group: StateId) -> bool {
        let machine = &self.machine;
        let is_own_history = |place: &Place| place.state == group && place.history.is_some();
        let mut outside = places.iter().filter(|place| !is_own_history(place));
        let Some(place) = outside.find(|place| !machine.encloses(group, place.state)) else {
            return true;
        };
        let message = format!(
            "`{}` is not inside `{}`; `initial` names the state in which its own group starts",
            machine[place.state].name, machine[group].name
        );
        self.reject(place.span, message).unwrap_or(false)
    }

    pub(super) fn initial_values(&mut self) {
        for group in self.machine.state_ids() {
            self.origin = self.items(group).and_then(|items| items.initial_origin);
            let places = self.machine[group].initial.clone();
            for (written, place) in self.written_initial(group).iter().zip(&places) {
                if written.values.is_empty() {
                    continue;
                }
                let mut entered = Vec::new();
                self.machine.entry_to(place.state).walk(&mut |entry, recalled| {
                    let is_left_to_history = recalled
                        || (place.history.is_some()
                            && self.machine.encloses(place.state, entry.state));
                    if self.machine.encloses(group, entry.state) && !is_left_to_history {
                        entered.push(entry.state);
                    }
                });
                let presets = &self.machine[group].initial_presets;
                let mut given = presets.iter().map(|&preset| self.machine[preset].field).collect();
                for (name, code) in &written.values {
                    if let Some(field) = self.field_given(name, place, &entered, &mut given) {
                        let expr = self.code(code, Role::Setup("a value of `initial`"));
                        let preset = self.preset(field, group, expr);
                        self.machine.states[group.0].initial_presets.push(preset);
                    }
                }
            }
        }
    }

    /// History can bring states back at the start too, and nothing there gives their fields.
    pub(super) fn check_start(&mut self) {
        let span = self.machine.name.span();
        self.default_recalled_fields(span, |machine| machine.start());
        for leaf in self.machine.leaves(StateId::ROOT) {
            if self.machine.is_parallel(leaf) {
                let span = self.machine[leaf].name.span();
                self.default_recalled_fields(span, |machine| machine.entry_to(leaf));
            }
        }
    }

    pub(super) fn find_interrupts(&mut self) {
        // The arms report their own mistakes later.
        let reported = std::mem::take(self.errors);
        for state in self.machine.state_ids() {
            for arm in self.items(state).into_iter().flat_map(|items| &items.arms) {
                self.origin = arm.attrs.origin;
                self.mark_pushed(&arm.target, state);
            }
        }
        *self.errors = reported;
        self.machine.state_ids().for_each(|group| self.check_default_entry(group));
    }

    fn mark_pushed(&mut self, target: &syntax::TargetDecl, source: StateId) {
        match target {
            syntax::TargetDecl::Match { cases, .. } => {
                cases.iter().for_each(|case| self.mark_pushed(&case.target, source));
            }
            syntax::TargetDecl::Push(written) => match self.places(written) {
                Some(places) => {
                    let interrupt = self.interrupt_of(&places, source);
                    if self.machine.contains(interrupt, source) {
                        self.failed_interrupts.insert(interrupt);
                    } else {
                        self.machine.states[interrupt.0].is_interrupt = true;
                    }
                }
                None => drop(self.failed_interrupts.insert(StateId::ROOT)),
            },
            _ => {}
        }
    }

    /// The outermost state that a `push` enters.
    pub(super) fn interrupt_of(&self, places: &[Place], source: StateId) -> StateId {
        let domain = self.machine.domain(source, places, false);
        self.machine.child_holding(domain, places[0].state)
    }

    fn check_default_entry(&mut self, group: StateId) {
        let machine = &self.machine;
        let mut starts = Vec::new();
        for place in &machine[group].initial {
            let state = place.history.and_then(|history| history.otherwise).unwrap_or(place.state);
            starts.extend((state != group).then_some((state, place.span)));
        }
        if starts.is_empty() && machine.is_group(group) {
            let first = machine[group].children[0];
            starts.push((first, machine[first].name.span()));
        }
        for (start, span) in starts {
            let path = self.machine.outwards(start).take_while(|&state| state != group);
            for state in path.filter(|&state| self.machine[state].is_interrupt).collect::<Vec<_>>()
            {
                let message = format!(
                    "`{}` cannot start in `{}`, which only `push` can enter; declare another state \
                     first, or name one with `initial`",
                    self.machine[group].name, self.machine[state].name
                );
                self.reject::<()>(span, message);
                self.machine.states[state.0].is_interrupt = false;
                self.failed_interrupts.insert(state);
            }
        }
    }
}
