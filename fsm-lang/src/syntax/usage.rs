//! `use Weapon(arguments) as Prefix { event Old = New, state Filled { .. } }`.

use super::Parser;
use super::item::Destination;
use super::tree::{Items, UseDecl};
use crate::user_code::{Braces, Cursor, flattened, stream};
use proc_macro2::{Delimiter, Span};

const IMPORT: &str = "in a machine, `use` brings in another machine, as in `use Weapon(me)`; put \
                      Rust's imports before `state_machine!`";

impl Parser<'_> {
    pub(super) fn usage(
        &mut self,
        input: &mut Cursor,
        span: Span,
        body: &mut Destination,
    ) -> Option<UseDecl> {
        let start = input.position;
        input.eat_pair("::");
        while input.ident().is_some() || input.group(Delimiter::None).is_some() {
            if !input.eat_pair("::") {
                break;
            }
        }
        let path = flattened(&stream(input.since(start)));
        if input.follows_pair("::") && !input.is("<") || path.len() > 1 && input.is(";") {
            while !input.is_separator() {
                input.advance();
            }
            return self.fail(span, IMPORT);
        }
        if input.is("<") {
            let angle = input.span();
            input.angle_brackets();
            input.group(Delimiter::Parenthesis);
            return self.fail(angle, "a generic machine cannot be used; name its types in it");
        }
        let Some(name) = path.last().and_then(|last| last.ident()).cloned() else {
            return self.expected(input, "a machine's name");
        };
        let arguments = input.group(Delimiter::Parenthesis).map(|list| {
            self.list(&list, |parser, input| Some(parser.code(input, Braces::Continue, "a value")))
        });
        let prefix = if input.eat("as") { Some(self.name(input, "a prefix")?) } else { None };
        let mut written = UseDecl {
            span: name.span().resolved_at(span),
            name,
            path: stream(&path),
            arguments: arguments.unwrap_or_default(),
            prefix,
            renames: Vec::new(),
            fillings: Vec::new(),
        };
        if let Some(braces) = input.group(Delimiter::Brace) {
            self.list(&braces, |parser, input| parser.adjustment(input, body, &mut written));
        }
        Some(written)
    }

    fn adjustment(
        &mut self,
        input: &mut Cursor,
        body: &mut Destination,
        into: &mut UseDecl,
    ) -> Option<()> {
        let attrs = self.attributes(input);
        let is_enabled = !attrs.is_disabled;
        if input.eat("event") {
            let old = self.name(input, "an event")?;
            if !input.eat("=") || input.is(">") {
                return self.fail(old.span(), format!("write `event {old} = NewName`"));
            }
            let new = self.name(input, "the event's new name")?;
            into.renames.extend(is_enabled.then_some((old, new)));
        } else if ["state", "final", "parallel"].iter().any(|keyword| input.is(keyword)) {
            let inner =
                &mut Destination { level: body.level, items: Items::default(), parts: body.parts };
            self.item(input, attrs, inner)?;
            into.fillings.extend(inner.items.states.pop().filter(|_| is_enabled));
        } else {
            let message = "the braces of `use` hold `event Old = New` and `state Name { .. }`; \
                           put any other item after them";
            return self.fail(input.span(), message);
        }
        Some(())
    }
}
