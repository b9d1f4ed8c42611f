//! Makes the compiler's error point to `move` where an ordinary target tries to consume a field.
//!
//! Only the compiler knows whether code consumes. So the uses that may are written in a way that
//! means the same, and that brings the advice with it if it fails.

use crate::emit::emitter::Emitter;
use fsm_lang::model::StateId;
use fsm_lang::program::{ArmCode, Decision, Function, Output, name_among};
use fsm_lang::user_code::{Token, inside, is_among, is_plain_data, plain, regroup, tokens, words};
use proc_macro2::{Delimiter, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// Methods that are common in targets, and that borrow.
const BORROWING: &str = "as_ref as_str clone is_empty iter len take to_owned to_string to_vec";

impl Emitter<'_> {
    /// What the branches of an arm compute. `rebinding` is whatever binds names around them.
    pub(super) fn advised_outputs(
        &self,
        arm: &ArmCode,
        function: &Function,
        rebinding: &[TokenStream],
    ) -> Vec<Vec<Output>> {
        let machine = self.machine;
        // A name in these may be hidden by a binding, or borrowed by one.
        let around = tests(&arm.decision);
        let around = words(&quote!(#(#rebinding)* #around));
        let fields = function
            .fields
            .iter()
            .filter(|&&it| machine[it].state != StateId::ROOT && !is_plain_data(&machine[it].ty));
        let mut names: Vec<_> =
            fields.map(|&it| plain(name_among(&function.aliases, machine, it))).collect();
        names.retain(|name| !around.contains(name));
        let advise = |output: &Output| {
            let expr = names.iter().fold(output.expr.clone(), |expr, name| advised(expr, name));
            Output { expr, ..output.clone() }
        };
        arm.branches.iter().map(|outputs| outputs.iter().map(advise).collect()).collect()
    }
}

fn tests(decision: &Decision) -> TokenStream {
    let Decision::Match { scrutinee, cases } = decision else { return TokenStream::new() };
    let cases = cases.iter().map(|case| {
        let (pattern, guard, inner) = (&case.pattern, &case.guard, tests(&case.decision));
        quote!(#pattern #guard #inner)
    });
    quote!(#scrutinee #(#cases)*)
}

fn advised(expr: TokenStream, name: &str) -> TokenStream {
    let code = tokens(expr.clone());
    let is_part = |path: &[Token]| {
        let is_step = |step: &[Token]| match step {
            [dot, part] => dot.is(".") && !part.is("await") && !part.is_punct(),
            _ => false,
        };
        !path.is_empty() && path.chunks(2).all(is_step)
    };
    match &code[..] {
        [star, field] if star.is("*") && field.is(name) => copied(&expr, field),
        [field, path @ ..] if field.is(name) && is_part(path) => copied(&expr, field),
        // A second use could not share the unique borrow.
        _ if expr
            .to_string()
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| *it == name)
            .count()
            == 1 =>
        {
            lent(&code, name, false)
        }
        _ => expr,
    }
}

fn copied(place: &TokenStream, field: &Token) -> TokenStream {
    let span = field.span().resolved_at(Span::mixed_site());
    quote_spanned!(span=> __fsm::copied(#place))
}

/// The code, with the field lent through a macro where it is a receiver or a whole argument.
fn lent(code: &[Token], name: &str, is_list: bool) -> TokenStream {
    let lend = |(position, token): (usize, &Token)| {
        let before = position.checked_sub(1).map(|it| &code[it]);
        let may_consume = match &code[position + 1..] {
            [dot, method, list, ..]
                if dot.is(".") && list.group(Delimiter::Parenthesis).is_some() =>
            {
                method.word().is_some_and(|it| !is_among(BORROWING, it))
            }
            rest => is_list && rest.first().is_none_or(|it| it.is(",")),
        };
        match token.group(Delimiter::Parenthesis) {
            Some(list) if !before.is_some_and(|it| it.is("!")) => {
                regroup(list, Delimiter::Parenthesis, lent(&inside(token), name, before.is_some()))
                    .into_token_stream()
            }
            None if token.is(name) && may_consume && before.is_none_or(|it| it.is(",")) => {
                let field = &token.tree;
                quote_spanned!(token.span()=> __fsm::to_consume_a_field_write_move_before_the_target!(#field))
            }
            _ => token.tree.to_token_stream(),
        }
    };
    code.iter().enumerate().map(lend).collect()
}
