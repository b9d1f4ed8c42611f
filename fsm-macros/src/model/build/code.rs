//! The little that the model needs to know about the user's types, patterns and expressions.

use super::Builder;
use crate::model::{Pattern, plain};
use crate::parse::{Cursor, Token, stream, tokens};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};

pub fn span(code: &TokenStream) -> Span {
    code.clone().into_iter().last().map_or_else(Span::call_site, |tree| tree.span())
}

/// `name` with enough underscores after it to be free.
pub fn unused_name(name: &Ident, is_taken: impl Fn(&str) -> bool) -> Ident {
    let mut count = 1_usize;
    while is_taken(&format!("{}_{count}", plain(name))) {
        count = count * 2 + 1;
    }
    format_ident!("{}_{count}", name)
}

fn inside(token: &Token) -> Vec<Token> {
    token.any_group().map(|group| tokens(group.stream())).unwrap_or_default()
}

fn regroup(group: &Group, delimiter: Delimiter, inside: TokenStream) -> Group {
    let mut new = Group::new(delimiter, inside);
    new.set_span(group.span());
    new
}

pub fn is_reference(ty: &TokenStream) -> bool {
    match ty.clone().into_iter().next() {
        Some(TokenTree::Punct(punct)) => punct.as_char() == '&',
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::None => {
            is_reference(&group.stream())
        }
        _ => false,
    }
}

/// The type with `lifetime` for each elided one, of which `elided` is told the first.
pub fn name_lifetimes(ty: &[Token], lifetime: &str, elided: &mut Option<Span>) -> TokenStream {
    let mut named = TokenStream::new();
    let input = &mut Cursor::new(ty, Span::call_site());
    while let Some(token) = input.peek(0) {
        let start = input.position;
        input.advance();
        let is_function = token.word().is_some_and(|word| !matches!(word, "mut" | "dyn" | "const"))
            && !input.since(0).iter().rev().nth(1).is_some_and(|before| before.is("'"));
        if is_function && input.group(Delimiter::Parenthesis).is_some() {
            // A function's signature elides lifetimes of its own.
            if input.eat_pair("->") {
                input.ty();
            }
            named.extend(stream(input.since(start)));
        } else if (token.is("&") && !input.is("'")) || (token.is("'") && input.eat("_")) {
            named.extend(token.is("&").then(|| token.tree.clone()));
            syn::Lifetime::new(lifetime, token.span()).to_tokens(&mut named);
            elided.get_or_insert(token.span());
        } else if let Some(group) = token.any_group().filter(|g| g.delimiter() != Delimiter::Brace)
        {
            // What follows the `;` of an array is an expression.
            let inside = inside(token);
            let end = inside.iter().position(|token| token.is(";")).unwrap_or(inside.len());
            let mut contents = name_lifetimes(&inside[..end], lifetime, elided);
            contents.extend(stream(&inside[end..]));
            regroup(group, group.delimiter(), contents).to_tokens(&mut named);
        } else {
            named.extend([token.tree.clone()]);
        }
    }
    named
}

/// An expression, with parentheses where a `macro_rules!` fragment needs them: the compiler
/// forgets the grouping of a fragment that has passed through a procedural macro.
pub fn expression(code: &[Token]) -> TokenStream {
    let keep_together = |(position, token): (usize, &Token)| {
        let is_pattern = position > 0 && code[position - 1].is("let");
        match token.group(Delimiter::None) {
            Some(group) if code.len() > 1 && !is_pattern && has_operator(&inside(token)) => {
                regroup(group, Delimiter::Parenthesis, expression(&inside(token))).into()
            }
            _ => token.tree.clone(),
        }
    };
    code.iter().enumerate().map(keep_together).chain(missing_member(code)).collect()
}

/// A name for after the dot that half-typed code ends in. The compiler then has one error for it, and an editor still finds the value before the dot.
fn missing_member(code: &[Token]) -> Option<TokenTree> {
    match code {
        [.., before, dot] if dot.is(".") && !before.is(".") => {
            Some(Ident::new("name_expected_here", dot.span()).into())
        }
        _ => None,
    }
}

fn has_operator(code: &[Token]) -> bool {
    let input = &mut Cursor::new(code, Span::call_site());
    input.ty();
    !input.is_empty() || code.iter().any(|token| ["+", "*", "&", "!"].iter().any(|op| token.is(op)))
}

pub fn pattern(code: &[Token]) -> Pattern {
    let name = |token: &Token| token.ident().filter(|_| is_variable(token)).cloned();
    match code {
        [only] if only.is("_") => Pattern::Ignored,
        [only] if only.group(Delimiter::None).is_some() => pattern(&inside(only)),
        [only] if let Some(name) = name(only) => Pattern::Name { name, mutable: None },
        [first, second]
            if first.is("mut")
                && let Some(name) = name(second) =>
        {
            Pattern::Name { name, mutable: first.ident().cloned() }
        }
        _ => Pattern::Other { tokens: stream(code), can_refuse: can_refuse(code) },
    }
}

pub fn is_rest(code: &[Token]) -> bool {
    matches!(code, [first, second] if first.is(".") && second.is("."))
}

fn can_refuse(pattern: &[Token]) -> bool {
    pattern.split(|token| token.is(",")).filter(|part| !is_rest(part)).any(|part| {
        part.iter().enumerate().any(|(position, token)| match token.any_group() {
            Some(group) => {
                let follows_name = position > 0 && is_variable(&part[position - 1]);
                let is_tuple =
                    matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None);
                follows_name || !is_tuple || can_refuse(&inside(token))
            }
            None => {
                !is_variable(token) && !["_", "mut", "ref", "&", "@"].iter().any(|t| token.is(t))
            }
        })
    })
}

fn is_variable(token: &Token) -> bool {
    let is_keyword = |word| matches!(word, "_" | "mut" | "ref" | "true" | "false" | "if" | "self");
    token.word().is_some_and(|word| !is_keyword(word)) && !token.is_capitalised()
}

/// The variables that a pattern binds, or that an expression names.
pub fn variables(code: &[Token], is_pattern: bool, found: &mut Vec<Ident>) {
    let input = &mut Cursor::new(code, Span::call_site());
    while let Some(token) = input.peek(0) {
        if input.eat_pair("..") {
            continue;
        }
        if input.eat_pair("::") || input.eat(".") || input.eat("'") {
            input.ident();
            continue;
        }
        input.advance();
        let is_called = input.peek(0).is_some_and(|next| next.any_group().is_some());
        let is_other = input.is(":") || (input.is("!") && !input.is_pair("!="));
        if is_variable(token) && !is_other && !(is_pattern && is_called) {
            found.extend(token.ident().cloned());
        }
        variables(&inside(token), is_pattern, found);
    }
}

/// The variables that a guard binds with `let`.
pub fn let_bindings(guard: &[Token], found: &mut Vec<Ident>) {
    let input = &mut Cursor::new(guard, Span::call_site());
    while !input.is_empty() {
        if input.eat("let") {
            variables(input.pattern(), true, found);
        } else if input.eat("if") || input.eat("while") {
            // That `let` is the inner expression's own.
            input.eat("let");
        } else {
            input.advance();
        }
    }
}

/// The first `.await` and the first `?` that belong to the code itself.
#[derive(Default)]
struct Effects {
    waits: Option<Span>,
    fails: Option<Span>,
}

impl Effects {
    /// Gives up on whatever follows a closure, a function or `async`, and leaves it to the compiler.
    fn find(&mut self, code: &[Token], mut may_be_closure: bool) {
        for (position, token) in code.iter().enumerate() {
            let follows = |text| position > 0 && code[position - 1].is(text);
            may_be_closure |= token.is("|") || token.is("fn") || token.is("impl");
            if token.is("async") {
                return;
            } else if token.is("await") && follows(".") {
                self.waits.get_or_insert(token.span());
            } else if token.is("?") && !may_be_closure && !follows(":") && !follows("+") {
                self.fails.get_or_insert(token.span());
            } else if token.any_group().is_some() && !follows("!") {
                self.find(&inside(token), may_be_closure);
            }
        }
    }
}

/// Where a piece of code runs, which decides whether it can wait and fail.
#[derive(Clone, Copy)]
pub enum Site {
    /// An arm or an `update` hook.
    Step,
    /// Any other hook.
    Hook(&'static str),
    /// A field's default or a timer's length.
    Setup(&'static str),
}

impl Builder<'_> {
    /// The user's expression, or a stand-in if it waits or fails where it cannot.
    pub(super) fn code(&mut self, code: &[Token], site: Site) -> TokenStream {
        if self.is_allowed(code, site) { expression(code) } else { self.errors.stand_in() }
    }

    pub(super) fn block(&mut self, block: &Group, site: Site) -> Group {
        let code = tokens(block.stream());
        let inside = match self.is_allowed(&code, site) {
            true => block.stream().into_iter().chain(missing_member(&code)).collect(),
            false => self.errors.stand_in(),
        };
        regroup(block, Delimiter::Brace, inside)
    }

    pub(super) fn is_allowed(&mut self, code: &[Token], site: Site) -> bool {
        let mut effects = Effects::default();
        effects.find(code, false);
        let (span, message) = match (effects.waits, effects.fails, site) {
            (Some(span), _, Site::Setup(what)) => {
                (span, format!("{what} cannot `.await`; use a field that a target gives"))
            }
            (_, Some(span), Site::Setup(what)) => {
                (span, format!("{what} cannot fail with `?`; use a field that a target gives"))
            }
            (Some(span), _, _) if !self.machine.is_async => {
                (span, format!("`.await` needs an async machine: {}", self.async_advice()))
            }
            (_, Some(span), Site::Hook(keyword)) => (
                span,
                format!(
                    "`{keyword}` cannot fail with `?`; do what can fail in an arm's `do` block"
                ),
            ),
            (_, Some(span), Site::Step) if self.machine.error.is_none() => {
                (span, "`?` needs an error type: add `type Error = ..;` to the machine".into())
            }
            _ => return true,
        };
        self.errors.add(span, message);
        false
    }

    pub(super) fn async_advice(&self) -> String {
        format!("write `async machine {}`", self.machine.name)
    }

    /// A type that the machine holds, which can neither elide a lifetime nor be `impl Trait`.
    pub(super) fn stored_type(&mut self, ty: &[Token], what: &str) -> TokenStream {
        let mut elided = None;
        name_lifetimes(ty, "'static", &mut elided);
        if let Some(span) = elided {
            let message = format!(
                "{what} needs a named lifetime: write `'static`, or declare one, as in \
                 `machine {}<'a>`",
                self.machine.name
            );
            self.errors.add(span, message);
            return self.errors.stand_in_type();
        }
        if self.is_nameable(ty, what) { stream(ty) } else { self.errors.stand_in_type() }
    }

    pub(super) fn is_nameable(&mut self, ty: &[Token], what: &str) -> bool {
        let Some(keyword) = ty.iter().find(|token| token.is("impl")) else { return true };
        let message = format!(
            "{what} cannot be `impl Trait`; give the machine a type parameter, as in \
             `machine {}<T: Trait>`",
            self.machine.name
        );
        self.errors.add(keyword.span(), message);
        false
    }
}
