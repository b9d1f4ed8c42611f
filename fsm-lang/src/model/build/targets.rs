//! Targets: which states they name, and whether those can be entered that way.

use super::arms::ArmScope;
use super::builder::Builder;
use super::code::Role;
use super::patterns;
use super::values::Fate;
use crate::model::{Case, History, Place, Route, StateId, Target};
use crate::syntax;
use crate::user_code::grouped_pattern;
use proc_macro2::Span;

impl Builder<'_> {
    /// The target, unless a mistake leaves it unknown.
    pub(super) fn target(
        &mut self,
        written: &syntax::TargetDecl,
        scope: &ArmScope,
    ) -> Option<Target> {
        match written {
            syntax::TargetDecl::Stay => Some(Target::Stay),
            syntax::TargetDecl::Go { reenter, places } => self.go(places, *reenter, scope),
            syntax::TargetDecl::Push(places) => self.push(places, scope),
            syntax::TargetDecl::Pop(span) => self.pop(*span, scope.state),
            syntax::TargetDecl::Move { span, to, otherwise } => {
                self.consume(*span, to, otherwise.as_deref(), scope)
            }
            syntax::TargetDecl::Match { scrutinee, cases } => {
                let scrutinee = self.arm_code(scrutinee, scope);
                let cases: Vec<_> =
                    cases.iter().map(|case| self.case(case, scope.clone())).collect();
                Some(Target::Match { scrutinee, cases: cases.into_iter().collect::<Option<_>>()? })
            }
            syntax::TargetDecl::Unknown => None,
        }
    }

    fn case(&mut self, case: &syntax::CaseDecl, mut scope: ArmScope) -> Option<Case> {
        patterns::variables(&case.pattern, true, &mut scope.locals);
        let guard = case.guard.as_ref().map(|guard| {
            patterns::let_bindings(guard, &mut scope.locals);
            self.guard(guard, &mut scope)
        });
        let action = case.action.as_ref().filter(|_| !scope.is_blind);
        Some(Case {
            pattern: grouped_pattern(&case.pattern),
            guard,
            action: action.map(|block| self.block(block, Role::Step)),
            raises: self.raises(&case.raises, Role::Step, scope.is_blind),
            target: self.target(&case.target, &scope)?,
        })
    }

    fn go(
        &mut self,
        written: &[syntax::PlaceDecl],
        reenter: Option<Span>,
        scope: &ArmScope,
    ) -> Option<Target> {
        if let Some(span) = reenter.filter(|_| scope.state == StateId::ROOT) {
            self.errors.add(span, "the machine's body is never left; remove `reenter`");
        }
        let reported = self.errors.count();
        let places = self.places(written)?;
        let domain = self.machine.domain(scope.state, &places, reenter.is_some());
        // A misspelt place is only a guess.
        if reenter.is_none() && self.errors.count() == reported {
            self.check_restart(scope.state, &places, domain);
        }
        self.route(written, places, domain, Fate::Exit, scope).map(Target::Go)
    }

    fn push(&mut self, written: &[syntax::PlaceDecl], scope: &ArmScope) -> Option<Target> {
        let places = self.places(written)?;
        let interrupt = self.interrupt_of(&places, scope.state);
        if self.machine.contains(interrupt, scope.state) {
            let message = format!(
                "this would pause `{0}` in order to enter `{0}`; push a state that lies beside the \
                 arm's own, or remove `push`",
                self.machine[interrupt].name
            );
            return self.reject(places[0].span, message);
        }
        if !self.machine[interrupt].is_interrupt {
            return None;
        }
        let domain = self.machine.domain(scope.state, &places, false);
        self.route(written, places, domain, Fate::Pause, scope).map(Target::Push)
    }

    fn pop(&mut self, span: Span, source: StateId) -> Option<Target> {
        let outwards = || self.machine.outwards(source);
        if let Some(interrupt) = outwards().find(|&state| self.machine[state].is_interrupt) {
            return Some(Target::Pop { interrupt });
        }
        if self.source.is_partial || outwards().any(|state| self.failed_interrupts.contains(&state))
        {
            return None;
        }
        let name = &self.machine[source].name;
        let message =
            match self.machine.subtree(source).find(|&state| self.machine[state].is_interrupt) {
                Some(inner) => format!(
                    "`pop` belongs inside the state that is pushed; move this arm into `{}`",
                    self.machine[inner].name
                ),
                None if source == StateId::ROOT => {
                    "`pop` belongs inside a state that `push` enters".into()
                }
                None => format!(
                    "`pop` has nothing to return to, as no `push` enters `{name}`; enter it with \
                 `=> push {name}`, or name a state here"
                ),
            };
        self.reject(span, message)
    }

    pub(super) fn route(
        &mut self,
        written: &[syntax::PlaceDecl],
        places: Vec<Place>,
        domain: StateId,
        fate: Fate,
        scope: &ArmScope,
    ) -> Option<Route> {
        for place in &places {
            self.check_interrupts(place, domain, matches!(fate, Fate::Pause), scope.state)?;
        }
        let entry = self.default_recalled_fields(places[0].span, |machine| {
            machine.entry_below(domain, &places)
        });
        let mut route = Route { places, domain, entry, values: Vec::new() };
        route.values = self.values(written, &route, fate, scope);
        Some(route)
    }

    /// An interrupt is entered only by its own `push`, or anew from inside.
    fn check_interrupts(
        &mut self,
        place: &Place,
        domain: StateId,
        is_push: bool,
        source: StateId,
    ) -> Option<()> {
        let machine = &self.machine;
        let innermost = place.history.and_then(|history| history.otherwise).unwrap_or(place.state);
        let is_allowed = |state: StateId| {
            machine[state].parent == Some(domain) && (is_push || machine.contains(state, source))
        };
        let barred = (machine.outwards(innermost).take_while(|&state| state != domain))
            .find(|&state| machine[state].is_interrupt && !is_allowed(state));
        let Some(interrupt) = barred else { return Some(()) };
        let name = &machine[interrupt].name;
        let parent = machine[interrupt].parent?;
        let advice = match parent == domain {
            true => format!("write `push {}`", machine[place.state].name),
            false => format!("push it from inside `{}`", machine[parent].name),
        };
        let message = format!(
            "`{name}` is pushed elsewhere, so entering it here would leave `pop` nothing to return \
             to; {advice}"
        );
        self.reject(place.span, message)
    }

    /// Places that can all be active together.
    pub(super) fn places(&mut self, written: &[syntax::PlaceDecl]) -> Option<Vec<Place>> {
        let places: Vec<_> = written.iter().map(|place| self.place(place)).collect();
        let places: Vec<_> = places.into_iter().collect::<Option<_>>()?;
        // In document order, if any two conflict then two neighbours do.
        let mut sorted: Vec<_> = places.iter().collect();
        sorted.sort_by_key(|place| place.state);
        for pair in sorted.windows(2) {
            let first = pair[0];
            let second = pair[1];
            let one = &self.machine[first.state].name;
            let other = &self.machine[second.state].name;
            let message = if first.state == second.state {
                format!("`{one}` is named twice")
            } else if self.machine.contains(first.state, second.state) {
                format!("`{other}` is inside `{one}`; `&` joins states of different regions")
            } else if !self.machine.can_be_active_together(first.state, second.state) {
                format!(
                    "`{one}` and `{other}` are never active together; `&` joins states of \
                     different regions of a parallel state"
                )
            } else {
                continue;
            };
            return self.reject(second.span, message);
        }
        Some(places)
    }

    fn place(&mut self, written: &syntax::PlaceDecl) -> Option<Place> {
        let state = self.state_named(&written.state)?;
        let span = written.state.span();
        let Some(history) = &written.history else {
            return Some(Place { state, span, history: None });
        };
        let name = self.machine[state].name.clone();
        if self.machine[state].children.is_empty() {
            let message = format!("`{name}` has no states inside to remember; name its group");
            return self.reject(span, message);
        }
        let otherwise = history.otherwise.as_ref().and_then(|written| {
            let fallback = self.state_named(written)?;
            if self.machine.encloses(state, fallback) {
                return Some(fallback);
            }
            let message = format!("the `else` of `history {name}` must be a state inside `{name}`");
            self.reject(written.span(), message)
        });
        Some(Place { state, span, history: Some(History { deep: history.deep, otherwise }) })
    }
}
