//! The user's expressions and blocks: what is mended in them, and where they can wait or fail.

use super::builder::Builder;
use crate::user_code::{
    Cursor, MISSING_NAME, Token, grouped_expression, inside, is_among, plain, regroup, tokens,
};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident};

pub fn span(code: &TokenStream) -> Span {
    code.clone().into_iter().last().map_or_else(Span::call_site, |tree| tree.span())
}

/// `name` with a number after it that makes it free.
pub fn unused_name(name: &Ident, is_taken: impl Fn(&str) -> bool) -> Ident {
    let mut count = 1_usize;
    while is_taken(&format!("{}_{count}", plain(name))) {
        count += 1;
    }
    format_ident!("{}_{count}", name)
}

/// An expression, or the statements of a block, with its fragments grouped.
///
/// A half-typed `me.` gets a name, so that the compiler has one error for it and an editor still
/// finds the value before the dot.
pub fn expression(code: &[Token]) -> TokenStream {
    let mut mended = Vec::new();
    for (position, token) in code.iter().enumerate() {
        mended.push(token.clone());
        if is_half_typed(code, position) {
            mended.extend(tokens(Ident::new(MISSING_NAME, token.span()).into_token_stream()));
        }
    }
    grouped_expression(&mended)
}

/// Whether the token is a dot with no field or method after it.
fn is_half_typed(code: &[Token], position: usize) -> bool {
    let is_dot = |position: usize| code.get(position).is_some_and(|token| token.is("."));
    let is_range = is_dot(position + 1) || position.checked_sub(1).is_some_and(is_dot);
    is_dot(position) && !is_range && code.get(position + 1).is_none_or(Token::is_punct)
}

/// The first `.await` and the first `?` that belong to the code itself.
#[derive(Default)]
struct Escapes {
    waits: Option<Span>,
    fails: Option<Span>,
    /// A `return` with no value.
    returns: Option<Span>,
    /// `raise Event`, which is never Rust.
    raises: Option<Span>,
}

impl Escapes {
    /// Gives up on whatever follows a closure, a function or `async`, and leaves it to the compiler.
    fn find(&mut self, code: &[Token], mut may_be_closure: bool) {
        let is_last =
            |position: usize| code.get(position + 1).is_none_or(|it| it.is(";") || it.is(","));
        for (position, token) in code.iter().enumerate() {
            let follows = |text| position > 0 && code[position - 1].is(text);
            may_be_closure |= token.is("|") || token.is("fn") || token.is("impl");
            if token.is("async") {
                return;
            } else if token.is("await") && follows(".") {
                self.waits.get_or_insert(token.span());
            } else if token.is("?") && !may_be_closure && !follows(":") && !follows("+") {
                self.fails.get_or_insert(token.span());
            } else if token.is("return") && !may_be_closure && is_last(position) {
                self.returns.get_or_insert(token.span());
            } else if follows("raise") && token.is_capitalised() {
                self.raises.get_or_insert(code[position - 1].span());
            } else if token.any_group().is_some() && !follows("!") {
                self.find(&inside(token), may_be_closure);
            }
        }
    }
}

/// A `self` that is used as a value, and the name after its dot.
///
/// Gives up on whatever follows an item, and skips unknown macros: there the word may be right.
fn find_self(code: &[Token]) -> Option<(Span, Option<Ident>)> {
    /// The words before a `!` after which brackets hold ordinary code.
    const PLAIN: &str = "if while assert assert_eq assert_ne dbg eprintln format matches panic \
        print println vec write writeln";
    let input = &mut Cursor::new(code, Span::call_site());
    while let Some(token) = input.peek(0) {
        if ["fn", "use", "pub"].iter().any(|word| token.is(word)) {
            return None;
        }
        let is_quoted = match input.since(0) {
            [.., name, bang] if bang.is("!") => name.word().is_some_and(|it| !is_among(PLAIN, it)),
            [.., rules, _, _] => rules.is("macro_rules"),
            _ => false,
        };
        input.advance();
        if token.is("self") && !input.is_pair("::") {
            return Some((token.span(), input.eat(".").then(|| input.ident()).flatten()));
        }
        if !is_quoted && let Some(found) = find_self(&inside(token)) {
            return Some(found);
        }
    }
    None
}

/// What a piece of code is for, which decides whether it can wait and fail.
#[derive(Clone, Copy)]
pub enum Role {
    /// An arm or an `update` hook.
    Step,
    /// Any other hook.
    Hook(&'static str),
    /// A field's default or a timer's length.
    Setup(&'static str),
    /// The expressions of a `move` with no fallback.
    Abort,
}

impl Builder<'_> {
    /// The user's expression, or a stand-in if it waits or fails where it cannot.
    pub(super) fn code(&mut self, code: &[Token], role: Role) -> TokenStream {
        if self.is_allowed(code, role) { expression(code) } else { self.errors.stand_in() }
    }

    pub(super) fn block(&mut self, block: &Group, role: Role) -> Group {
        let code = tokens(block.stream());
        let inside = match self.is_allowed(&code, role) {
            true if (0..code.len()).any(|position| is_half_typed(&code, position)) => {
                expression(&code)
            }
            // Left unopened, a block keeps its fragments exactly.
            true => return block.clone(),
            false => self.errors.stand_in(),
        };
        regroup(block, Delimiter::Brace, inside)
    }

    pub(super) fn is_allowed(&mut self, code: &[Token], role: Role) -> bool {
        let mut escapes = Escapes::default();
        escapes.find(code, false);
        if let Some(span) = escapes.raises {
            let message = "`raise` goes after the block, as in `do { .. } raise Event`; to raise \
                           only at times, write an arm with a guard";
            self.reject::<()>(span, message);
            return false;
        }
        if let Some((span, member)) = find_self(code) {
            let message = format!("a machine's code has no `self`; {}", self.self_advice(member));
            self.errors.add(span, message);
            return false;
        }
        if let (Role::Hook("task"), Some(last)) = (role, code.last())
            && (last.is(";") || last.is("await"))
        {
            let message = "a `task` block ends with the future to run, with no `.await` or `;` after \
                           it; several steps go in `task { async move { .. } }`";
            self.errors.add(last.span(), message);
            return false;
        }
        if let (Role::Hook("task"), Some(span)) = (role, escapes.returns) {
            let message = "a `task` block must give a future; `return` inside its `async move { .. }`, or \
                           leave the state with a `when` arm";
            self.errors.add(span, message);
            return false;
        }
        let (span, message) = match (escapes.waits, escapes.fails, role) {
            (Some(span), _, Role::Abort) | (_, Some(span), Role::Abort) => {
                let message = "with `else abort` there is no state to be in meanwhile, so this can use \
                               neither `?` nor `.await`; name a state after `else`, or hand the \
                               fields back in a case of `move match`";
                (span, message.into())
            }
            (Some(span), _, Role::Setup(what)) => {
                (span, format!("{what} cannot `.await`; use a field that a target gives"))
            }
            (_, Some(span), Role::Setup(what)) => {
                (span, format!("{what} cannot fail with `?`; use a field that a target gives"))
            }
            (Some(span), _, Role::Hook("trace")) => (
                span,
                "`trace` cannot `.await`; keep the step in the context, or `try_send` it".into(),
            ),
            (_, Some(span), Role::Hook("trace")) => {
                (span, "`trace` cannot fail with `?`; keep the error in the context".into())
            }
            (Some(span), _, _) if !self.machine.is_async => {
                (span, format!("`.await` needs an async machine: {}", self.async_advice()))
            }
            (_, Some(span), Role::Hook(keyword)) => (
                span,
                format!(
                    "`{keyword}` cannot fail with `?`; do what can fail in an arm's `do` block"
                ),
            ),
            (_, Some(span), Role::Step) if self.machine.error.is_none() => {
                (span, "`?` needs an error type: add `type Error = ..;` to the machine".into())
            }
            _ => return true,
        };
        self.errors.add(span, message);
        false
    }

    fn self_advice(&self, member: Option<Ident>) -> String {
        match member {
            Some(name) if self.field_names.contains(&plain(&name)) => {
                format!("write `*{name}`, as each field is in scope as a `&mut`")
            }
            Some(name) if self.context_named(&plain(&name)).is_some() => {
                format!("write just `{name}`")
            }
            _ => format!(
                "it sees fields by their names, and whatever else the context lends it, as in \
                 `machine {}(me: &mut Body)`",
                self.machine.name
            ),
        }
    }

    pub(super) fn async_advice(&self) -> String {
        format!("write `async machine {}`", self.machine.name)
    }
}
