//! What an arm asks besides its guard: the states after `in`, and a name for the whole event.

use super::Parser;
use super::tree::{Code, Presence, Term};
use crate::user_code::Cursor;
use proc_macro2::{Delimiter, Ident};

impl Parser<'_> {
    /// Reads `A | !B & C`.
    pub(super) fn presence(&mut self, input: &mut Cursor) -> Option<Presence<Ident>> {
        let (mut alternatives, mut terms) = (Vec::new(), Vec::new());
        loop {
            let is_active = !input.eat("!");
            if input.is_group(Delimiter::Parenthesis) {
                let message = "`in` takes no parentheses: write `in A | B` for either state, and \
                               `in !A & !B` for neither";
                return self.fail(input.span(), message);
            }
            terms.push(Term { state: self.state_reference(input)?, is_active });
            if let Some(double) = ["||", "&&"].into_iter().find(|it| input.is_pair(it)) {
                let message = format!(
                    "write `{}` between states, not `{double}`; a condition follows `if`",
                    &double[1..]
                );
                self.errors.add(input.span(), message);
                input.advance();
            }
            if !input.eat("&") {
                alternatives.push(std::mem::take(&mut terms));
                if !input.eat("|") {
                    return Some(alternatives);
                }
            }
        }
    }

    /// Reads the `name @` of `on name @ _`, if there is one.
    pub(super) fn event_binding(&mut self, input: &mut Cursor) -> Option<Option<Code>> {
        let (start, at) = (input.position, input.ahead(1 + usize::from(input.is("mut"))));
        if !at.is("@") {
            return Some(None);
        }
        let (binding, is_whole) = (at.since(start).to_vec(), at.ahead(1).is("_"));
        *input = at.ahead(1);
        if !is_whole {
            let message = "`@` binds any event, as in `on event @ _`; for one kind of event, bind \
                           its payload: `on Event(value)`";
            return self.fail(at.span(), message);
        }
        Some(Some(binding))
    }
}
