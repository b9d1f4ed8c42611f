//! The states after an arm's `in`, and the name that it gives to the whole event.

use super::arms::ArmScope;
use super::builder::Builder;
use super::patterns;
use crate::model::{Pattern, Presence, StateId, Term};
use crate::user_code::{Token, stream};
use proc_macro2::Ident;

impl Builder<'_> {
    pub(super) fn presence(
        &mut self,
        written: &Presence<Ident>,
        source: StateId,
    ) -> Option<Presence<StateId>> {
        let mut alternative =
            |terms: &Vec<Term<Ident>>| terms.iter().map(|term| self.term(term, source)).collect();
        written.iter().map(&mut alternative).collect()
    }

    fn term(&mut self, written: &Term<Ident>, source: StateId) -> Option<Term<StateId>> {
        let (name, is_active) = (&written.state, written.is_active);
        let state = self.state_named(name)?;
        let own = &self.machine[source].name;
        let is_sure = self.machine.contains(state, source);
        let problem = match (self.machine.can_be_active_together(state, source), is_active) {
            (false, true) => format!(
                "`{name}` is never active together with `{own}`, so this arm would never be taken"
            ),
            (false, false) => {
                format!("`{name}` is never active together with `{own}`, so `!{name}` always holds")
            }
            (true, false) if is_sure => {
                format!("`{name}` is active whenever this arm is tried, so `!{name}` never holds")
            }
            _ => return Some(Term { state, is_active }),
        };
        let advice =
            "`in` asks about another region of a parallel state, or a state inside the arm's own";
        self.reject(name.span(), format!("{problem}; {advice}"))
    }

    pub(super) fn event_binding(
        &mut self,
        code: &[Token],
        scope: &mut ArmScope,
    ) -> Option<(Ident, Option<Ident>)> {
        let Pattern::Name { name, mutable } = patterns::pattern(code) else {
            self.errors.add_over(stream(code), "expected a variable's name, as in `on event @ _`");
            scope.is_blind = true;
            return None;
        };
        scope.payload.push(name.clone());
        Some((name, mutable))
    }
}
