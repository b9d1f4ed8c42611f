//! Gives `macro_rules!` fragments the brackets that they need.
//!
//! The compiler forgets the grouping of a fragment that has passed through a procedural macro,
//! unless it lies in brackets that were left unopened. A timer's key in a save quotes its code with
//! these brackets, so code that compiles must keep the ones that it gets.

use super::{Cursor, Token, inside, regroup, stream, whole_type};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

/// An expression, or the statements of a block.
pub fn grouped_expression(code: &[Token]) -> TokenStream {
    let input = &mut Cursor::new(code, Span::call_site());
    let mut grouped = TokenStream::new();
    let mut pattern_end = 0;
    while let Some(token) = input.peek(0) {
        let fragment = if input.is_group(Delimiter::None) { inside(token) } else { Vec::new() };
        // In a pattern, the bounds of a range cannot have brackets.
        let is_bound = input.position < pattern_end
            && (input.follows(".") || input.follows_pair(".=") || input.ahead(1).is("."));
        grouped.extend([
            match !fragment.is_empty() && !is_bound && is_torn_apart(input, &fragment) {
                true => bracketed(token, Delimiter::Parenthesis, grouped_expression(&fragment)),
                false => token.tree.clone(),
            },
        ]);
        input.advance();
        if token.is("let") && input.position > pattern_end {
            pattern_end = input.position + input.ahead(0).pattern().len();
        }
    }
    grouped
}

/// Whether the neighbours of the fragment at the cursor could take a part of it for their own.
fn is_torn_apart(input: &Cursor, fragment: &[Token]) -> bool {
    let next = input.ahead(1);
    let is_beside_operator = input.previous().into_iter().chain(next.peek(0)).any(is_operator);
    let is_applied = next.is_group(Delimiter::Parenthesis) || next.is_group(Delimiter::Bracket);
    let is_field = matches!(fragment, [.., dot, _] if dot.is("."));
    let is_prefix = |token: &&Token| ["*", "&", "-", "!"].iter().any(|mark| token.is(mark));
    let prefixes = fragment.iter().take_while(is_prefix).count();
    (is_beside_operator && !is_path_or_call(fragment))
        || (is_applied && has_loose_operator(fragment))
        || (follows_pointer(input) && has_loose_operator(&fragment[prefixes..]))
        || (is_field && next.is_group(Delimiter::Parenthesis))
        || (input.follows("as") && next.is("<"))
}

fn is_operator(token: &Token) -> bool {
    token.is("as") || (token.is_punct() && ![";", ",", ":"].iter().any(|mark| token.is(mark)))
}

fn is_path_or_call(code: &[Token]) -> bool {
    let is_block = code.first().is_some_and(|first| first.is("unsafe") || first.is("const"));
    let is_arguments = |token: &Token| {
        token.any_group().is_some_and(|group| is_block || group.delimiter() != Delimiter::Brace)
    };
    let callee = &code[..code.iter().rposition(|it| !is_arguments(it)).map_or(0, |last| last + 1)];
    !has_any(code, &["+", "*", "&", "!"]) && (callee.len() <= 1 || whole_type(callee).is_some())
}

/// Whether the code has an operator that binds less tightly than `.` does.
fn has_loose_operator(code: &[Token]) -> bool {
    let input = &mut Cursor::new(code, Span::call_site());
    while let Some(token) = input.peek(0) {
        if input.is("<") && (input.position == 0 || input.follows(":")) && input.angle_brackets() {
            continue;
        }
        let is_macro = token.is("!") && input.previous().is_some_and(|it| it.word().is_some());
        let is_tight = token.is("?") || (token.is(".") && !input.is_pair("..")) || is_macro;
        if is_operator(token) && !is_tight {
            return true;
        }
        input.advance();
    }
    false
}

/// Whether `&`, `&'a`, `&mut` or `*const` comes before the cursor.
fn follows_pointer(input: &Cursor) -> bool {
    let follows_lifetime = matches!(input.since(0), [.., quote, _] if quote.is("'"));
    follows_lifetime || ["&", "mut", "const"].iter().any(|text| input.follows(text))
}

pub fn grouped_pattern(pattern: &[Token]) -> TokenStream {
    let grouped = pattern.iter().enumerate().map(|(position, token)| {
        let input = &Cursor::new(pattern, token.span()).ahead(position);
        let fragment = if input.is_group(Delimiter::None) { inside(token) } else { Vec::new() };
        let is_torn_apart = (input.follows("@") && has_any(&fragment, &["|"]))
            || (follows_pointer(input) && has_any(&fragment, &["|", ".", "@", "mut"]));
        match is_torn_apart {
            true => bracketed(token, Delimiter::Parenthesis, grouped_pattern(&fragment)),
            false => token.tree.clone(),
        }
    });
    stream(&super::tokens(grouped.collect()))
}

/// A type or bounds. Later stages open a type's brackets, so this goes into them too.
pub fn grouped_type(ty: &[Token]) -> TokenStream {
    let input = &mut Cursor::new(ty, Span::call_site());
    let mut grouped = TokenStream::new();
    while let Some(token) = input.peek(0) {
        if token.is(";") {
            grouped.extend(grouped_expression(&ty[input.position..]));
            break;
        }
        let group = token.any_group().filter(|it| it.delimiter() != Delimiter::Brace);
        grouped.extend([match group.filter(|_| !input.follows("!") && !input.follows("#")) {
            Some(_) if input.is_group(Delimiter::None) => type_fragment(input, token),
            Some(group) => regroup(group, group.delimiter(), grouped_type(&inside(token))).into(),
            None => token.tree.clone(),
        }]);
        input.advance();
    }
    grouped
}

fn type_fragment(input: &Cursor, token: &Token) -> TokenTree {
    let fragment = inside(token);
    let next = input.ahead(1);
    let is_bounds = fragment.first().is_some_and(|first| first.is("dyn") || first.is("impl"));
    let is_argument = ["<", ",", "="].iter().any(|mark| input.follows(mark))
        && (next.is(">") || next.is(",") || input.follows("="));
    let is_constant = || match whole_type(&fragment) {
        Some(ty) => matches!(ty, syn::Type::TraitObject(_)) && !is_bounds,
        None => true,
    };
    if is_argument && is_constant() {
        bracketed(token, Delimiter::Brace, grouped_expression(&fragment))
    } else if is_bounds && has_any(&fragment, &["+"]) && input.position > 0 && !is_argument {
        bracketed(token, Delimiter::Parenthesis, grouped_type(&fragment))
    } else {
        let mut opened = Group::new(Delimiter::None, grouped_type(&fragment));
        opened.set_span(token.span());
        opened.into()
    }
}

fn has_any(code: &[Token], texts: &[&str]) -> bool {
    code.iter().any(|token| texts.iter().any(|text| token.is(text)))
}

/// The brackets count as the macro's own, so that no lint calls them needless.
fn bracketed(fragment: &Token, delimiter: Delimiter, contents: TokenStream) -> TokenTree {
    let mut brackets = Group::new(delimiter, contents);
    brackets.set_span(fragment.span().resolved_at(Span::mixed_site()));
    brackets.into()
}
