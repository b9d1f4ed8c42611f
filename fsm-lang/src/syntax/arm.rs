//! Arms: a trigger, then `in`, `if`, `do`, `raise` and `=>`.

use super::keywords::{is_next_line, starts_item};
use super::tree::{ArmDecl, Attributes, Code, EventUse, Referent, TargetDecl, TriggerDecl};
use super::{Parser, Part};
use crate::user_code::{Braces, Cursor, Token, source_text, split, stream};
use proc_macro2::{Delimiter, Ident, Span, TokenStream};

/// The parts of an arm, in the order in which they are written.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Clause {
    Trigger,
    In,
    Guard,
    Action,
    Raise,
    Target,
}

impl ArmDecl {
    /// Whether a closing brace at its end would be Rust's, and so need a comma after it.
    pub(super) fn ends_in_code(&self) -> bool {
        self.action.is_none() && matches!(self.target, TargetDecl::Stay)
    }
}

impl Parser<'_> {
    /// Reads what follows an arm's keyword, and says whether all of it could be read.
    pub(super) fn arm(
        &mut self,
        input: &mut Cursor,
        attrs: Attributes,
        keyword: &str,
        span: Span,
    ) -> Option<(ArmDecl, bool)> {
        let start = input.position.saturating_sub(1);
        let mut guard = None;
        let binding = if keyword == "on" { self.event_binding(input)? } else { None };
        let trigger = match keyword {
            "on" if input.eat("_") => TriggerDecl::AnyEvent,
            "on" => TriggerDecl::On(self.alternatives(input)?),
            "defer" => TriggerDecl::Defer(self.alternatives(input)?),
            "after" => TriggerDecl::After(self.time(input)?),
            "every" => TriggerDecl::Every(self.time(input)?),
            "done" if is_next_line(input) => TriggerDecl::Done(None),
            "done" => TriggerDecl::Done(
                Some(self.pattern(input).to_vec()).filter(|code| !code.is_empty()),
            ),
            "when" if input.is_separator() || is_next_line(input) => {
                return self.expected(&input.cut(), "a condition");
            }
            "when" if input.is("in") => TriggerDecl::When,
            "when" => {
                guard = Some(self.code(input, Braces::End, "a condition"));
                TriggerDecl::When
            }
            // An `else` arm, which is read only to get past it.
            _ => TriggerDecl::AnyEvent,
        };
        let mut arm = ArmDecl {
            attrs,
            span,
            source: TokenStream::new(),
            trigger,
            binding,
            in_state: None,
            guard,
            action: None,
            raises: Vec::new(),
            target: TargetDecl::Stay,
        };
        let is_whole = self.clauses(input, &mut arm).is_some();
        arm.source = stream(input.since(start));
        if !is_whole && matches!(arm.target, TargetDecl::Stay) {
            arm.target = TargetDecl::Unknown;
        }
        if keyword == "else" {
            self.skipped = true;
            return None;
        }
        Some((arm, is_whole))
    }

    fn clauses(&mut self, input: &mut Cursor, arm: &mut ArmDecl) -> Option<()> {
        let mut latest = Clause::Trigger;
        while let Some(clause) = next_clause(input, latest) {
            let span = input.span();
            let is_second_guard = clause == Clause::Guard && arm.guard.is_some();
            if matches!(arm.trigger, TriggerDecl::Defer(_)) {
                let message = "`defer` takes only events; to defer some of them, put an `on` arm \
                               for the others in the same state";
                return self.fail(span, message);
            } else if is_second_guard {
                self.errors.add(span, "an arm has one condition; join the two with `&&`");
            } else if clause == Clause::In
                && matches!(arm.trigger, TriggerDecl::When)
                && arm.guard.is_some()
            {
                self.errors.add(span, "`in` comes first: write `when in State if condition`");
            } else if clause < latest || (clause == latest && clause != Clause::Raise) {
                let message = "out of place: an arm reads `on Event in State if guard do { .. } \
                               raise Event => Target`, with only `raise` repeated";
                self.errors.add(span, message);
            }
            latest = if clause > latest { clause } else { latest };
            self.clause(input, clause, arm)?;
        }
        if latest < Clause::Guard && input.is_group(Delimiter::Bracket) {
            return self.fail(input.span(), "a guard has no brackets: write `if condition`");
        }
        if !input.is_separator() && !input.follows_braces() && !starts_item(input) {
            let is_target = input.peek(0).is_some_and(Token::is_capitalised)
                || ["push", "pop", "stay", "reenter"].iter().any(|word| input.is(word));
            if latest == Clause::Target || !is_target {
                return self.expected(input, if latest == Clause::Target { "`,`" } else { "`=>`" });
            }
            self.errors.add(input.span(), "expected `=>` before the target");
            arm.target = self.target(input, 0)?;
        }
        Some(())
    }

    fn clause(&mut self, input: &mut Cursor, clause: Clause, arm: &mut ArmDecl) -> Option<()> {
        match clause {
            Clause::In => {
                input.advance();
                arm.in_state = Some(self.presence(input)?);
            }
            Clause::Guard => {
                if input.is("when") {
                    self.errors.add(input.span(), "a guard starts with `if`");
                }
                input.advance();
                let guard = self.code(input, Braces::End, "a condition");
                arm.guard.get_or_insert(guard);
            }
            Clause::Action => {
                if !input.eat("do") {
                    self.errors.add(input.span(), "an arm's block follows `do`: write `do { .. }`");
                    input.eat_pair("=>");
                }
                if !input.is_group(Delimiter::Brace) {
                    self.expected::<()>(input, "the braces of `do { .. }`");
                    input.expression(Braces::Continue);
                }
                arm.action = input.group(Delimiter::Brace);
            }
            Clause::Raise => arm.raises.push(self.raise(input)?),
            Clause::Trigger | Clause::Target => {
                self.arrow(input)?;
                arm.target = match input.is_braced_name() {
                    true => self.braced_target(&input.group(Delimiter::Brace)?, 0)?,
                    false => self.target(input, 0)?,
                };
            }
        }
        Some(())
    }

    pub(super) fn arrow(&mut self, input: &mut Cursor) -> Option<()> {
        let start = input.position;
        if input.eat_pair("=>") {
            return Some(());
        }
        let written = match () {
            () if input.eat_pair("->") => "->",
            () if input.eat("=") => "=",
            () if input.eat(":") => ":",
            () => return self.expected(input, "`=>`"),
        };
        self.errors
            .add_over(stream(input.since(start)), format!("write `=>` here, not `{written}`"));
        Some(())
    }

    fn alternatives(&mut self, input: &mut Cursor) -> Option<Vec<EventUse>> {
        let mut events = Vec::new();
        input.eat("|");
        loop {
            if input.is("_") {
                return self
                    .fail(input.span(), "`_` stands alone, in `on _`; name the events here");
            }
            events.push(self.event_use(input, |parser, input| match parser.pattern(input) {
                [] => parser.expected(input, "a pattern"),
                pattern => Some(pattern.to_vec()),
            })?);
            if input.is_pair("||") {
                self.errors.add(input.span(), "write `|` between events, not `||`");
                input.advance();
            }
            if !input.eat("|") {
                return Some(events);
            }
        }
    }

    pub(super) fn raise(&mut self, input: &mut Cursor) -> Option<EventUse> {
        input.advance();
        self.event_use(input, |parser, input| Some(parser.code(input, Braces::Continue, "a value")))
    }

    fn event_use(
        &mut self,
        input: &mut Cursor,
        argument: fn(&mut Self, &mut Cursor) -> Option<Code>,
    ) -> Option<EventUse> {
        let name = self.reference(input, "an event");
        let name = self.note(Referent::Event, name)?;
        if let Some(parts) = input.peek(0).and_then(braced_payload) {
            let message = format!(
                "a payload goes in parentheses, in the order of its declaration: `{name}({})`",
                parts.join(", ")
            );
            self.errors.add(input.span(), message);
            input.advance();
            return Some(EventUse { name, arguments: None, is_partial: true });
        }
        let arguments = input.group(Delimiter::Parenthesis).map(|list| self.list(&list, argument));
        Some(EventUse { name, arguments, is_partial: false })
    }

    /// Reads the name of a state or an event, which is never a path.
    pub(super) fn reference(&mut self, input: &mut Cursor, what: &str) -> Option<Ident> {
        if is_next_line(input) || input.is("do") || input.is("if") {
            return self.expected(&input.cut(), what);
        }
        let start = input.position;
        while input.word().is_some() && input.ahead(1).is_pair("::") {
            *input = input.ahead(3);
        }
        let is_path = input.position > start;
        let name = self.name(input, what)?;
        if is_path {
            self.errors
                .add_over(stream(input.since(start)), format!("write just `{name}`, with no path"));
        }
        Some(name)
    }

    /// Reads an expression.
    pub(super) fn code(&mut self, input: &mut Cursor, braces: Braces, what: &str) -> Code {
        let (code, ends_in_operand) = input.expression(braces);
        self.mark(Part::Expression, code);
        match code.last() {
            None => drop(self.expected::<()>(input, what)),
            // Left as it is, the operator would take whatever is generated next.
            Some(last) if !ends_in_operand && last.is_punct() && !last.is(".") => {
                self.errors.add(last.span(), "expected a value after this")
            }
            Some(_) => return self.duration(code).unwrap_or_else(|| code.to_vec()),
        }
        [code, &self.stand_in()].concat()
    }
}

/// The patterns or values in `{ x, y: 1, .. }`, if the token is that and so no useful block.
fn braced_payload(braces: &Token) -> Option<Vec<String>> {
    let argument = |part: &Vec<Token>| {
        let input = Cursor::new(part, braces.span());
        let is_shorthand = match part.as_slice() {
            [name] => name.word().is_some_and(|word| word != "return") && !name.is_capitalised(),
            [first, _] => first.is("mut") || first.is("ref") || input.is_pair(".."),
            _ => false,
        };
        let start = if input.is_label() { 2 } else { is_shorthand.then_some(0)? };
        Some(source_text(&stream(&part[start..])))
    };
    let parts = split(braces.group(Delimiter::Brace)?);
    parts.iter().map(argument).collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())
}

fn next_clause(input: &Cursor, latest: Clause) -> Option<Clause> {
    let is_open = latest < Clause::Guard;
    Some(match input.word() {
        Some(_) if input.is_label() => return None,
        Some("in") => Clause::In,
        Some("if") => Clause::Guard,
        Some("when") if is_open && !input.follows(".") => Clause::Guard,
        Some("do") => Clause::Action,
        Some("raise") => Clause::Raise,
        Some(_) => return None,
        None if input.is_pair("=>") && input.ahead(2).is_group(Delimiter::Brace) => {
            let is_target = input.ahead(2).is_struct_body() || input.ahead(2).is_braced_name();
            if is_target { Clause::Target } else { Clause::Action }
        }
        None if input.is_group(Delimiter::Brace) && latest < Clause::Action => Clause::Action,
        None if input.is("=") || input.is_pair("->") || input.is_colon() => Clause::Target,
        None => return None,
    })
}
