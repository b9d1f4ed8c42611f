//! `name: Type`, in the context, a payload or a field.

use super::keywords::is_next_line;
use super::tree::{Code, ParamDecl};
use super::{Parser, Part};
use crate::user_code::{
    Cursor, MAX_TYPE_LEVELS, Unparsed, grouped_type, is_primitive, stream, tokens,
};
use proc_macro2::{Group, Ident, Span};
use quote::format_ident;

impl Parser<'_> {
    /// Reads `(name: Type, ..)`. A parameter that lacks a name gets one made from `stem`.
    pub(super) fn params(&mut self, list: &Group, stem: &str) -> Vec<ParamDecl> {
        let mut count = 0_usize;
        let params = self.list(list, |parser, input| {
            count += 1;
            let attrs = parser.attributes(input);
            let made_up = format_ident!("_{stem}{count}", span = Span::mixed_site());
            if stem == "context"
                && input.is("mut")
                && input.ahead(1).is_label()
                && !input.ahead(3).is("&")
            {
                let message = "each block gets its own copy of this; to change it, take `&mut`";
                parser.errors.add(input.span(), message);
            }
            let (name, ty) = parser.param(input, made_up)?;
            Some((!attrs.is_disabled).then_some(ParamDecl { attrs, name, ty }))
        });
        params.into_iter().flatten().collect()
    }

    fn param(&mut self, input: &mut Cursor, made_up: Ident) -> Option<(Ident, Code)> {
        input.eat_before_name("mut");
        let start = input.position;
        let span = input.span();
        if input.is_label() || input.is_label_without_colon() {
            let name = if input.eat("_") { made_up } else { self.name(input, "a name")? };
            self.colon(input);
            return Some((name, self.ty(input)));
        }
        input.pattern();
        if input.eat(":") {
            self.errors.add(span, "a parameter is `name: Type`; take it apart where it is used");
            return Some((made_up, self.ty(input)));
        }
        input.position = start;
        let is_type = input.ty().is_ok() && input.is_separator();
        skip_type(input);
        match input.since(start) {
            [] => self.expected(input, "a parameter, as in `name: Type`,"),
            [.., last] if last.is("self") => {
                self.fail(last.span(), "a machine has no `self`; write `name: &mut Type`")
            }
            [only]
                if only
                    .word()
                    .is_some_and(|word| !only.is_capitalised() && !is_primitive(word)) =>
            {
                let name = self.name(&mut Cursor::new(input.since(start), span), "a name")?;
                self.errors.add(span, format!("{only} needs a type: `{}: Type`", only.tree));
                Some((name, self.stand_in_type()))
            }
            written => {
                self.errors.add(span, "this needs a name: write `name: Type`");
                Some((made_up, if is_type { written.to_vec() } else { self.stand_in_type() }))
            }
        }
    }

    pub(super) fn colon(&mut self, input: &mut Cursor) {
        if let Some(name) = input.previous().filter(|_| !input.eat(":")) {
            self.errors.add(name.span(), format!("expected `:` between {name} and its type"));
        }
    }

    /// Reads a type. A broken one is replaced, or the compiler would give up on the whole item.
    pub(super) fn ty(&mut self, input: &mut Cursor) -> Code {
        let start = *input;
        let outcome = input.ty();
        // Before a colon, the last word was the name of the next field.
        if outcome.is_ok() && !input.is("+") && !input.is_colon() {
            self.mark(Part::Type, input.since(start.position));
            return tokens(grouped_type(input.since(start.position)));
        }
        let plus = input.is("+").then(|| input.span());
        *input = start;
        let unclosed = skip_type(input);
        let written = input.since(start.position);
        if matches!(outcome, Err(Unparsed::TooDeep)) {
            let message = format!(
                "this type nests more than {MAX_TYPE_LEVELS} deep; give a part of it an alias"
            );
            self.exceed(start.span(), message);
        } else if let Some(plus) = plus {
            let message =
                "this `+` needs brackets around it, as in `&(impl A + B)` or `Box<dyn A + B>`";
            self.errors.add(plus, message);
        } else if let Some(angle) = unclosed {
            self.errors.add(angle, "this `<` has no `>`");
        } else if written.is_empty() {
            self.expected::<()>(&input.cut(), "a type");
        } else {
            let message = if start.is("mut") { "write `&mut`" } else { "this is not a whole type" };
            self.errors.add_over(stream(written), message);
        }
        self.stand_in_type()
    }

    fn stand_in_type(&self) -> Code {
        tokens(self.errors.stand_in_type())
    }
}

/// Skips what was meant to be a type, and gives the first `<` in it that has no `>`.
fn skip_type(input: &mut Cursor) -> Option<Span> {
    let mut unclosed = None;
    while !(input.is_separator() || input.is("=") || input.is_label() || is_next_line(input)) {
        if input.is("<") && unclosed.is_none() {
            if input.angle_brackets() {
                continue;
            }
            unclosed = Some(input.span());
        }
        input.advance();
    }
    unclosed
}
