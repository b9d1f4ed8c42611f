//! The items that only a machine's body can have: `events`, `type Error` and `require`.

use super::Parser;
use super::tree::{Attributes, EventDecl, ParamDecl, RequirementDecl};
use crate::user_code::Cursor;
use proc_macro2::{Delimiter, Span};

impl Parser<'_> {
    pub(super) fn events(&mut self, input: &mut Cursor) -> Option<Vec<EventDecl>> {
        let list = self.block(input, "events")?;
        let mut events = self.list(&list, Self::event);
        events.retain(|event| !event.attrs.is_disabled);
        Some(events)
    }

    fn event(&mut self, input: &mut Cursor) -> Option<EventDecl> {
        let attrs = self.attributes(input);
        let name = self.name(input, "an event's name")?;
        let list = input.group(Delimiter::Parenthesis).or_else(|| {
            let braces = input.group(Delimiter::Brace)?;
            let message = format!("a payload goes in parentheses: `{name}(name: Type)`");
            self.errors.add(braces.span(), message);
            Some(braces)
        });
        let payload = list.map_or_else(Vec::new, |list| self.params(&list, "value"));
        Some(EventDecl { attrs, name, payload })
    }

    pub(super) fn error_type(&mut self, input: &mut Cursor) -> Option<ParamDecl> {
        const FORM: &str = "the one type that a machine declares is `type Error = ..;`";
        let name = self.name(input, "`Error`")?;
        if !input.eat("=") {
            return self.fail(name.span(), FORM);
        }
        let ty = self.ty(input);
        if name != "Error" {
            self.errors.add(name.span(), FORM);
        }
        Some(ParamDecl { attrs: Attributes::default(), name, ty })
    }

    pub(super) fn requirement(
        &mut self,
        input: &mut Cursor,
        span: Span,
    ) -> Option<RequirementDecl> {
        let state = self.state_reference(input)?;
        let only_after = if input.eat("only") && input.eat("after") {
            Some(self.state_reference(input)?)
        } else if input.eat("always") && input.eat("reachable") {
            None
        } else {
            let message = format!(
                "write `require {state} only after Other` or `require {state} always reachable`"
            );
            self.errors
                .add(if input.is_separator() { state.span() } else { input.span() }, message);
            while !input.is_separator() && !input.is("state") {
                input.advance();
            }
            return None;
        };
        Some(RequirementDecl { span, state, only_after })
    }
}
