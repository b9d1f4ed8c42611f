//! `move`: a target whose expressions get the fields of the states that it leaves.

use super::arms::ArmScope;
use super::builder::Builder;
use super::code::Role;
use super::patterns;
use super::values::Fate;
use crate::model::{Case, Place, Route, StateId, Target};
use crate::syntax::{PlaceDecl, TargetDecl};
use crate::user_code::{Token, grouped_pattern};
use proc_macro2::{Group, Ident, Span, TokenStream};
use std::slice;

/// A state that a `move` can end in.
struct Landing {
    places: Vec<Place>,
    /// The domain that it would have as an ordinary target.
    domain: StateId,
    says_reenter: bool,
}

/// What the cases of one `move` share.
struct Consuming<'c> {
    scope: ArmScope,
    domain: StateId,
    otherwise: Option<&'c Route>,
    /// Those that are still to be routed, in written order.
    destinations: std::vec::IntoIter<Landing>,
}

impl Builder<'_> {
    /// `move to else otherwise`.
    pub(super) fn consume(
        &mut self,
        span: Span,
        to: &TargetDecl,
        otherwise: Option<&PlaceDecl>,
        scope: &ArmScope,
    ) -> Option<Target> {
        let mut destinations = Vec::new();
        let is_known = self.destinations(span, to, scope, &mut destinations);
        let fallback = match otherwise.map(slice::from_ref) {
            Some(written) => Some((written, self.destination(written, false, scope)?)),
            None => None,
        };
        is_known?;
        let widest = destinations.iter().map(|it| it.domain).min()?;
        self.check_same_exits(&destinations, widest, scope.state)?;
        let domain = fallback.as_ref().map_or(widest, |(_, it)| it.domain.min(widest));
        let otherwise = match fallback {
            Some((written, it)) => {
                Some(self.route(written, it.places, domain, Fate::Exit, scope)?)
            }
            None => None,
        };
        let role = if otherwise.is_some() { Role::Step } else { Role::Abort };
        let mut consuming = Consuming {
            scope: ArmScope { role, ..scope.clone() },
            domain,
            otherwise: otherwise.as_ref(),
            destinations: destinations.into_iter(),
        };
        let to = Box::new(self.consuming_target(to, &mut consuming, &[])?);
        let target = Target::Move { to, otherwise };
        self.check_same_interrupt(&target.routes())?;
        Some(target)
    }

    fn destinations(
        &mut self,
        span: Span,
        written: &TargetDecl,
        scope: &ArmScope,
        found: &mut Vec<Landing>,
    ) -> Option<()> {
        match written {
            TargetDecl::Go { reenter, places } => {
                found.push(self.destination(places, reenter.is_some(), scope)?)
            }
            TargetDecl::Match { cases, .. } => {
                for case in cases {
                    let raises = case.raises.iter().map(|raise| raise.name.span());
                    if let Some(span) = case.action.iter().map(Group::span).chain(raises).next() {
                        let message = "a case of `move match` runs between two states, so it can neither \
                                       act nor raise; use the `enter` hook of its state";
                        return self.reject(span, message);
                    }
                    self.destinations(span, &case.target, scope, found)?;
                }
            }
            TargetDecl::Unknown => return None,
            _ => {
                let message = "each case of a `move match` names a state, since the old one is gone \
                               by then; to remain, name that state again and give it its fields";
                return self.reject(span, message);
            }
        }
        Some(())
    }

    fn destination(
        &mut self,
        written: &[PlaceDecl],
        says_reenter: bool,
        scope: &ArmScope,
    ) -> Option<Landing> {
        if let Some(place) = written.iter().find(|place| place.history.is_some()) {
            return self.reject(place.state.span(), "`move` cannot lead to history; name a state");
        }
        let places = self.places(written)?;
        let domain = self.machine.domain(scope.state, &places, says_reenter);
        Some(Landing { places, domain, says_reenter })
    }

    /// The states are left before the case is known.
    fn check_same_exits(
        &mut self,
        cases: &[Landing],
        widest: StateId,
        source: StateId,
    ) -> Option<()> {
        let Some(case) = cases.iter().find(|it| it.domain != widest && !it.says_reenter) else {
            return Some(());
        };
        let message = format!(
            "every case of a `move match` must leave the same states, but this one stays in `{0}` \
             and another leaves it; write `reenter {1}` to leave `{0}` here too",
            self.machine[self.machine.child_holding(widest, source)].name,
            self.machine[case.places[0].state].name
        );
        self.reject(case.places[0].span, message)
    }

    fn check_same_interrupt(&mut self, routes: &[&Route]) -> Option<()> {
        let mut entered = routes.iter().map(|route| route.entry.state);
        let other = routes.iter().find(|it| it.entry.state != routes[0].entry.state);
        let Some((interrupt, other)) = entered.find(|&it| self.machine[it].is_interrupt).zip(other)
        else {
            return Some(());
        };
        let message = format!(
            "the states of this `move` must all be inside `{}`, or all outside, because only one \
             of those keeps what it paused",
            self.machine[interrupt].name
        );
        self.reject(other.places[0].span, message)
    }

    /// `bound` are the names that the cases around it bind.
    fn consuming_target(
        &mut self,
        written: &TargetDecl,
        consuming: &mut Consuming,
        bound: &[Ident],
    ) -> Option<Target> {
        match written {
            TargetDecl::Go { places, .. } => {
                let resolved = consuming.destinations.next()?.places;
                let fate = Fate::Consume { otherwise: consuming.otherwise, bound };
                self.route(places, resolved, consuming.domain, fate, &consuming.scope)
                    .map(Target::Go)
            }
            TargetDecl::Match { scrutinee, cases: written } => {
                let scrutinee = self.consuming_code(scrutinee, consuming, bound);
                let mut cases = Vec::new();
                for case in written {
                    let mut bound = bound.to_vec();
                    patterns::variables(&case.pattern, true, &mut bound);
                    let guard = case.guard.as_ref().map(|guard| {
                        patterns::let_bindings(guard, &mut bound);
                        self.consuming_code(guard, consuming, &bound)
                    });
                    let target = self.consuming_target(&case.target, consuming, &bound)?;
                    let pattern = grouped_pattern(&case.pattern);
                    cases.push(Case { pattern, guard, action: None, raises: Vec::new(), target });
                }
                Some(Target::Match { scrutinee, cases })
            }
            _ => None,
        }
    }

    fn consuming_code(
        &mut self,
        code: &[Token],
        consuming: &Consuming,
        bound: &[Ident],
    ) -> TokenStream {
        match self.check_consumed(code, consuming.otherwise, bound, &consuming.scope) {
            Ok(()) => self.arm_code(code, &consuming.scope),
            Err((span, message)) => {
                self.errors.add(span, message);
                self.errors.stand_in()
            }
        }
    }
}
