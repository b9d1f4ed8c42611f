//! The local names that an expression takes from the scope around it.

mod format;
#[cfg(test)]
mod tests;

use super::{Cursor, Token, inside, is_among, plain, split, string, tokens};
use format::{argument_name, captures};
use proc_macro2::{Delimiter, Span, TokenStream};
use std::collections::BTreeSet;

/// After these comes an operand, not an operator.
const KEYWORDS: &str = "async break const continue dyn else in loop move mut ref return static \
                        unsafe yield";

/// Members, paths, types, labels, the names of macros and the words of strings are not uses. Nor
/// is a name that the expression binds itself. One that a format string captures is.
pub fn uses(expr: &TokenStream) -> BTreeSet<String> {
    let mut scope = Scope::default();
    scope.statements(&tokens(expr.clone()));
    scope.used
}

#[derive(Default)]
struct Scope {
    bound: Vec<String>,
    used: BTreeSet<String>,
}

/// Where an expression ends, besides at `,`, `;` and `=>`.
#[derive(Clone, Copy, Default)]
struct End {
    /// It stands after `if`, `while`, `for` or `match`.
    at_block: bool,
    /// It is the value of a condition's `let`, whose names the rest of the condition sees.
    at_and: bool,
}

impl End {
    const AT_BLOCK: Self = Self { at_block: true, at_and: false };
}

fn cursor(tokens: &[Token]) -> Cursor<'_> {
    Cursor::new(tokens, Span::call_site())
}

impl Scope {
    fn mention(&mut self, name: String) {
        if !self.bound.contains(&name) {
            self.used.insert(name);
        }
    }

    /// Forgets afterwards what `read` binds.
    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = self.bound.len();
        read(self);
        self.bound.truncate(outer);
    }

    /// What lies in any brackets: statements, arguments, or the fields of a struct.
    fn statements(&mut self, list: &[Token]) {
        self.nested(|scope| {
            let functions = list.windows(2).filter(|pair| pair[0].is("fn"));
            scope.bound.extend(functions.filter_map(|pair| pair[1].ident()).map(plain));
            let input = &mut cursor(list);
            while !input.is_empty() {
                scope.expression(input, End::default());
                input.advance();
            }
        });
    }

    fn expression(&mut self, input: &mut Cursor, end: End) {
        let mut after_operand = false;
        while let Some(token) = input.peek(0) {
            let ends_early = (end.at_block && input.is_group(Delimiter::Brace))
                || (end.at_and && input.is_pair("&&"));
            if input.is_separator() || input.is_pair("=>") || (after_operand && ends_early) {
                return;
            }
            if token.is_punct() {
                after_operand = self.punctuation(input, after_operand, end);
                continue;
            }
            input.advance();
            after_operand = match token.ident() {
                Some(word) => self.word(word.to_string(), input, end),
                None => {
                    self.statements(&inside(token));
                    true
                }
            };
        }
    }

    /// Reads what belongs to a word, and says whether that completes an operand.
    fn word(&mut self, word: String, input: &mut Cursor, end: End) -> bool {
        match word.as_str() {
            "if" | "while" => self.nested(|scope| {
                scope.expression(input, End::AT_BLOCK);
                scope.block(input);
            }),
            "for" => self.nested(|scope| {
                scope.binding(input, End::AT_BLOCK);
                scope.block(input);
            }),
            "let" => {
                let is_statement = !end.at_block && !end.at_and;
                self.binding(input, End { at_and: !is_statement, ..end });
            }
            "match" => {
                self.expression(input, End::AT_BLOCK);
                let cases = input.group(Delimiter::Brace).map(|cases| tokens(cases.stream()));
                self.cases(&cases.unwrap_or_default());
            }
            "as" => _ = input.ty(),
            // An item sees no locals.
            "fn" | "struct" | "enum" | "impl" | "trait" | "mod" | "type" | "use" => {
                while !input.is_empty() && !input.is(";") && !input.follows_braces() {
                    input.advance();
                }
            }
            "raw" if input.is("const") || input.is("mut") => return false,
            _ if is_among(KEYWORDS, &word) => return false,
            _ if is_macro_call(input) => self.macro_call(&word, input),
            _ if input.is(":") => {}
            _ => self.mention(word.trim_start_matches("r#").to_owned()),
        }
        true
    }

    /// Reads a mark and what belongs to it, and says whether that completes an operand.
    fn punctuation(&mut self, input: &mut Cursor, after_operand: bool, end: End) -> bool {
        if input.eat("#") {
            input.eat("!");
            input.advance();
            return after_operand;
        }
        if input.eat_pair("..") || input.eat_pair("<<") || input.eat_pair("&&") {
            return false;
        }
        if input.eat("'") {
            input.advance();
            return false;
        }
        if input.eat(".") || input.eat_pair("::") {
            match input.ident() {
                Some(name) if is_macro_call(input) => self.macro_call(&plain(&name), input),
                None if input.is("<") => _ = input.angle_brackets(),
                _ => {}
            }
            return true;
        }
        if input.eat("?") || (!after_operand && input.is("<") && input.angle_brackets()) {
            return true;
        }
        if !after_operand && input.eat("|") {
            self.nested(|scope| scope.closure(input, end));
            return true;
        }
        if !input.eat_pair("||") {
            input.advance();
        }
        false
    }

    fn block(&mut self, input: &mut Cursor) {
        if let Some(block) = input.group(Delimiter::Brace) {
            self.statements(&tokens(block.stream()));
        }
    }

    /// `pattern = value` or `pattern in value`. The value does not see the pattern's names.
    fn binding(&mut self, input: &mut Cursor, end: End) {
        let names =
            pattern(input, |input| input.is("in") || (input.is("=") && !input.follows(".")));
        if input.eat("in") || input.eat("=") {
            self.expression(input, end);
        }
        self.bound.extend(names);
    }

    /// From after the first `|`.
    fn closure(&mut self, input: &mut Cursor, end: End) {
        self.bound.extend(pattern(input, |input| input.is("|")));
        input.advance();
        if input.eat_pair("->") {
            _ = input.ty();
        }
        self.expression(input, End { at_and: false, ..end });
    }

    fn cases(&mut self, cases: &[Token]) {
        let input = &mut cursor(cases);
        while !input.is_empty() {
            self.nested(|scope| {
                scope.guarded_pattern(input);
                input.eat_pair("=>");
                if is_block_like(input) {
                    // It needs no comma, so the next pattern follows its last braces.
                    let body = block_like(input);
                    scope.statements(body);
                } else {
                    scope.expression(input, End::default());
                }
            });
            _ = input.eat(",") || input.eat(";");
        }
    }

    fn guarded_pattern(&mut self, input: &mut Cursor) {
        self.bound.extend(pattern(input, |input| input.is("if") || input.is_pair("=>")));
        if input.eat("if") {
            self.expression(input, End::default());
        }
    }

    /// From the `!`. A macro that is not known is taken to read expressions, as `format!` does.
    fn macro_call(&mut self, name: &str, input: &mut Cursor) {
        input.advance();
        let Some(list) = input.peek(0).and_then(Token::any_group) else { return };
        input.advance();
        let all = tokens(list.stream());
        let before_format = match name {
            "cfg" | "concat" | "offset_of" | "stringify" => return,
            "dbg" | "vec" => return self.statements(&all),
            "matches" => {
                let input = &mut cursor(&all);
                self.expression(input, End::default());
                input.advance();
                return self.nested(|scope| scope.guarded_pattern(input));
            }
            "assert_eq" | "assert_ne" | "debug_assert_eq" | "debug_assert_ne" => 2,
            _ => 0,
        };
        let arguments = split(list);
        let named: Vec<_> = arguments.iter().filter_map(|it| argument_name(it)).collect();
        let format = arguments.iter().skip(before_format).find_map(|it| string(it));
        let captured = captures(&format.unwrap_or_default());
        captured.into_iter().filter(|it| !named.contains(it)).for_each(|it| self.mention(it));

        let input = &mut cursor(&all);
        self.nested(|scope| {
            while !input.is_empty() {
                if argument_name(&all[input.position..]).is_some() {
                    input.advance();
                }
                scope.expression(input, End::default());
                input.advance();
            }
        });
    }
}

fn is_macro_call(input: &Cursor) -> bool {
    input.is("!") && input.peek(1).is_some_and(|list| list.any_group().is_some())
}

fn is_block_like(input: &Cursor) -> bool {
    input.is_group(Delimiter::Brace)
        || input.word().is_some_and(|word| is_among("if match for while loop unsafe", word))
}

fn block_like<'t>(input: &mut Cursor<'t>) -> &'t [Token] {
    let start = input.position;
    input.advance();
    let goes_on = |input: &Cursor| {
        !input.is_pair("=>") && ["else", "in", "=", ".", "?"].iter().any(|next| input.is(next))
    };
    while !input.is_empty() && (!input.follows_braces() || goes_on(input)) {
        input.advance();
    }
    input.since(start)
}

/// Reads patterns, each with any type, and returns the names that they bind.
fn pattern(input: &mut Cursor, ends: fn(&Cursor) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    while let Some(token) = input.peek(0).filter(|_| !ends(input) && !input.is(";")) {
        if input.eat_pair("::") {
            input.ident();
        } else if input.eat(":") {
            _ = input.ty();
        } else {
            input.advance();
            names.extend(bound_by(token, input));
        }
    }
    names
}

/// The names that one token of a pattern binds, given what follows it.
fn bound_by(token: &Token, rest: &Cursor) -> Vec<String> {
    let Some(group) = token.any_group() else {
        let is_path = rest.is_pair("::") || rest.is("!") || rest.is_group(Delimiter::Parenthesis);
        return token.ident().filter(|_| !is_path).map(plain).into_iter().collect();
    };
    let field = |field: Vec<Token>| {
        let skipped = if cursor(&field).ahead(1).is_colon() { 2 } else { 0 };
        pattern(&mut cursor(&field).ahead(skipped), |_| false)
    };
    split(group).into_iter().flat_map(field).collect()
}
