//! The items between the braces of a machine or a state.

use super::header::visibility;
use super::keywords::{
    KEYWORDS, intended_keyword, is_field_without_colon, is_keyword_with_colon, needless_on,
    starts_item,
};
use super::tree::{Attributes, FieldDecl, Items, MachineParts, Referent, StateDecl, StateKind};
use super::{MAX_LEVELS, Parser, Part};
use crate::user_code::{Braces, Cursor, Token, tokens};
use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::format_ident;

/// Where the items of one pair of braces go.
pub(super) struct Destination<'b> {
    pub level: usize,
    pub items: Items,
    pub parts: &'b mut MachineParts,
}

impl Parser<'_> {
    /// Reads the body of a state `level` deep; the machine's own is level 0.
    pub(super) fn items(
        &mut self,
        braces: &Group,
        level: usize,
        parts: &mut MachineParts,
    ) -> Items {
        let tokens = tokens(braces.stream());
        let input = &mut Cursor::new(&tokens, braces.span_close());
        let mut body = Destination { level, items: Items::default(), parts };
        self.mark_group(Part::Body, braces);
        while !input.is_empty() {
            let start = input.position;
            let attrs = self.attributes(input);
            let read = if attrs.is_disabled {
                let parts = &mut MachineParts::default();
                let nowhere = &mut Destination { level, items: Items::default(), parts };
                self.unnoted(true, |parser| parser.item(input, attrs, nowhere))
            } else {
                self.item(input, attrs, &mut body)
            };
            self.mark(Part::Element, input.since(start));
            if !read.is_some_and(|comma_is_optional| self.comma(input, comma_is_optional)) {
                input.position = input.position.max(start + 1);
                self.skip_to_next_item(input);
            }
        }
        Items { initial_origin: self.origin, ..body.items }
    }

    fn skip_to_next_item(&mut self, input: &mut Cursor) {
        if input.follows(",") || input.follows(";") {
            return;
        }
        while !input.is_separator() {
            if starts_item(input) && !input.follows(".") {
                return;
            }
            self.skipped = true;
            input.advance();
        }
        input.advance();
    }

    /// Reads one item, and says whether the comma after it is optional.
    pub(super) fn item(
        &mut self,
        input: &mut Cursor,
        attrs: Attributes,
        body: &mut Destination,
    ) -> Option<bool> {
        let vis_span = input.span();
        let vis = visibility(input);
        if (input.is_label() && !is_keyword_with_colon(input)) || is_field_without_colon(input) {
            let reported = self.errors.count();
            body.items.fields.push(self.field(input, attrs, vis)?);
            // What a half-typed line lacks besides is no news.
            return Some(self.errors.count() > reported && starts_item(input));
        }
        let span = input.span();
        let keyword = self.keyword(input)?;
        if !vis.is_empty() {
            let message = "only a field has a visibility; everything else has the machine's";
            self.errors.add(vis_span, message);
        }
        if body.level > 0 && matches!(keyword, "events" | "type" | "require" | "trace") {
            let message = format!("`{keyword}` belongs in the machine's body, outside every state");
            self.errors.add(span, message);
        }
        match keyword {
            "state" | "final" | "parallel" => self.state(input, attrs, keyword, span, body)?,
            "on" | "when" | "after" | "every" | "done" | "defer" | "else" => {
                let (arm, is_whole) = self.arm(input, attrs, keyword, span)?;
                let ends_in_code = arm.ends_in_code();
                body.items.arms.push(arm);
                // The compiler reports a line that ends in a dot, and what it lacks is no news.
                self.skipped |= input.follows(".");
                return is_whole
                    .then(|| input.follows(".") || (input.follows_braces() && !ends_in_code));
            }
            "events" => {
                body.parts.events.extend(self.events(input)?);
                body.parts.event_attrs.rust.extend(attrs.rust);
                body.parts.event_attrs.options.extend(attrs.options);
            }
            _ => {
                self.no_attributes(&attrs, keyword);
                return self.plain_item(input, keyword, span, body);
            }
        }
        Some(input.follows_braces())
    }

    fn plain_item(
        &mut self,
        input: &mut Cursor,
        keyword: &'static str,
        span: Span,
        body: &mut Destination,
    ) -> Option<bool> {
        match keyword {
            "type" => {
                body.parts.errors.push(self.error_type(input)?);
                return Some(input.eat(";"));
            }
            "use" => {
                let written = self.usage(input, span, body);
                body.parts.lost_a_use |= written.is_none();
                body.items.uses.push(written?);
            }
            "require" => body.parts.requirements.push(self.requirement(input, span)?),
            "initial" if input.is("state") && input.ahead(1).word().is_some() => {
                let name = input.peek(1).and_then(Token::word)?;
                let message =
                    format!("`initial` is an item of its own: `initial {name}, state ..`");
                self.errors.add(span, message);
                let name = input.ahead(1).ident()?;
                body.items.initials.push((span, vec![super::target::bare_place(name)]));
                return Some(true);
            }
            "initial" if input.is("match") || input.is("if") => {
                let message = "`initial` cannot choose; start in a state that does, as in \
                               `state Choosing { when true => match .. { .. } }`";
                self.fail::<()>(input.span(), message);
                input.expression(Braces::Continue);
            }
            "initial" => {
                if input.is("=") {
                    self.errors.add(input.span(), "write `initial State`, with nothing between");
                    let _ = input.eat_pair("=>") || input.eat("=");
                }
                body.items.initials.push((span, self.places(input)?));
            }
            _ => body.items.hooks.push(self.hook(input, keyword, span)?),
        }
        Some(input.follows_braces())
    }

    /// Reads the keyword that starts an item, or works out which one was meant.
    fn keyword(&mut self, input: &mut Cursor) -> Option<&'static str> {
        if let Some(&keyword) = KEYWORDS.iter().find(|keyword| input.is(keyword)) {
            if keyword == "on"
                && let Some(advice) = needless_on(&input.ahead(1), &self.event_words)
            {
                self.errors.add(input.span(), advice);
                // It may as well be a half-typed line, before another.
                self.note(Referent::Event, None);
                input.advance();
                return self.keyword(input);
            }
            input.advance();
            if input.is_colon() {
                self.errors.add(input.span(), format!("`{keyword}` takes no `:`"));
                input.advance();
            }
            return Some(keyword);
        }
        let span = input.span();
        let Some((keyword, is_written, message)) = intended_keyword(input) else {
            let message = match input.peek(0) {
                Some(token) if token.is(",") => "this `,` has no item before it",
                _ => {
                    "expected a field (`name: Type`), a `state`, an arm (`on`, `when`, `after`, \
                     `every`, `done`) or a hook (`enter`, `exit`, `update`)"
                }
            };
            return self.fail(span, message);
        };
        self.errors.add(span, message);
        *input = input.ahead(usize::from(is_written));
        Some(keyword)
    }

    fn no_attributes(&mut self, attrs: &Attributes, keyword: &str) {
        let rust = attrs.rust.iter().map(|attribute| &attribute.name);
        let rust = rust.filter(|name| *name != "doc" && *name != "rustfmt");
        for name in rust.chain(attrs.options.iter().map(|(name, _)| name)) {
            let message = format!("`{name}` does not apply to `{keyword}`, which takes only `cfg`");
            self.errors.add(name.span(), message);
        }
    }

    fn field(
        &mut self,
        input: &mut Cursor,
        attrs: Attributes,
        vis: TokenStream,
    ) -> Option<FieldDecl> {
        let name = self.name(input, "a field's name")?;
        self.colon(input);
        let ty = self.ty(input);
        let has_default = !input.is_pair("=>") && input.eat("=");
        let default = has_default.then(|| self.code(input, Braces::Continue, "a default value"));
        Some(FieldDecl { attrs, vis, name, ty, default })
    }

    fn state(
        &mut self,
        input: &mut Cursor,
        attrs: Attributes,
        keyword: &str,
        mut keyword_span: Span,
        body: &mut Destination,
    ) -> Option<()> {
        let kind = match keyword {
            "final" => StateKind::Final,
            "parallel" => StateKind::Parallel,
            _ => StateKind::Plain,
        };
        if kind != StateKind::Plain {
            if input.is("final") || input.is("parallel") {
                self.errors.add(input.span(), "a state is `final` or `parallel`, but only one");
                input.advance();
            }
            match input.is("state") {
                true => keyword_span = input.span(),
                false => self.errors.add(keyword_span, format!("write `{keyword} state`")),
            }
            input.eat("state");
        }
        if input.is("state") && input.ahead(1).word().is_some() {
            self.fail::<()>(keyword_span, "expected a state's name after `state`");
            input.advance();
        }
        let name = match self.name(input, "a state's name") {
            // The states inside are still worth having.
            None if input.is_group(Delimiter::Brace) => {
                format_ident!("Unnamed{}", self.errors.count(), span = keyword_span)
            }
            name => name?,
        };
        if body.level == MAX_LEVELS {
            let message = format!("states nest more than {MAX_LEVELS} levels deep; flatten some");
            self.exceed(name.span(), message);
            return None;
        }
        let mut items = Items::default();
        if let Some(list) = input.group(Delimiter::Parenthesis) {
            let message =
                format!("a state's data goes in its body: `state {name} {{ name: Type }}`");
            self.errors.add(list.span(), message);
            let named = Cursor::new(&tokens(list.stream()), list.span()).is_label();
            self.skipped |= !named;
            if named {
                items = self.items(&list, body.level + 1, body.parts);
            }
        }
        let braces = input.group(Delimiter::Brace);
        if let Some(braces) = &braces {
            let fields = std::mem::take(&mut items.fields);
            items = self.items(braces, body.level + 1, body.parts);
            items.fields.splice(0..0, fields);
        }
        let body_span = braces.map_or(name.span(), |braces| braces.span());
        body.items.states.push(StateDecl { attrs, kind, keyword_span, name, body_span, items });
        Some(())
    }
}
