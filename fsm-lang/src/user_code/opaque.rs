//! Finds where an expression or a pattern ends, without parsing it.
//!
//! The compiler reads these tokens later. So any syntax that it knows works here, and a
//! half-typed expression still reaches the editor.

use super::{Cursor, Token, tokens};
use proc_macro2::Delimiter;

/// What braces after an operand mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    /// A struct literal.
    Continue,
    /// The end of the expression, as after `if` or `match`.
    End,
}

impl<'t> Cursor<'t> {
    /// Reads an expression, and says whether it ends in an operand.
    pub fn expression(&mut self, braces: Braces) -> (&'t [Token], bool) {
        let start = self.position;
        let mut after_operand = false;
        let mut blocks_due = 0_usize;
        while let Some(token) = self.peek(0).filter(|_| !self.ends_code()) {
            if token.is_punct() {
                if after_operand && (self.is_pair("->") || token.is("#")) {
                    break;
                }
                after_operand = self.operator(after_operand);
                continue;
            }
            if let Some(word) = token.word() {
                let continues = matches!(word, "as" | "else") || (word == "in" && blocks_due > 0);
                if (after_operand && !continues) || self.follows_half_typed_line() {
                    break;
                }
                let is_loop = word == "while" || (word == "for" && !self.ahead(1).is_binder());
                blocks_due += usize::from(is_loop || word == "if" || word == "match");
                after_operand = self.word_in_expression(word);
                continue;
            }
            // As in Rust, a range before a block may be open.
            let can_end = after_operand || self.follows_pair("..");
            if can_end && self.is_group(Delimiter::Brace) && !self.is_struct_body() {
                if blocks_due == 0 && braces == Braces::End {
                    break;
                }
                blocks_due = blocks_due.saturating_sub(1);
            }
            self.advance();
            after_operand = true;
        }
        (self.since(start), after_operand)
    }

    /// Whether the code so far ends in a dot, and the next word starts an item.
    fn follows_half_typed_line(&self) -> bool {
        let next = self.ahead(1);
        let has_operand = next.is_name() || next.peek(0).is_some_and(Token::is_literal);
        self.follows(".")
            && has_operand
            && ["on", "when", "after", "every", "state", "final", "parallel"]
                .iter()
                .any(|word| self.is(word))
    }

    /// Reads a word and what belongs to it, and says whether that completes an operand.
    fn word_in_expression(&mut self, word: &str) -> bool {
        self.advance();
        match word {
            // A cast's type takes no `+`, so `x as u8 + 1` is a sum.
            "as" => return self.parse(syn::Type::without_plus).is_ok(),
            "continue" if self.eat("'") => self.advance(),
            "let" => _ = self.pattern(),
            "for" if self.is_binder() => return !self.angle_brackets(),
            "for" => _ = self.pattern(),
            "raw" if self.is("const") || self.is("mut") => return false,
            "if" | "else" | "match" | "while" | "in" | "loop" | "unsafe" | "async" | "const"
            | "move" | "mut" | "return" | "break" => return false,
            _ => {}
        }
        true
    }

    /// Reads punctuation and what belongs to it, and says whether that completes an operand.
    fn operator(&mut self, after_operand: bool) -> bool {
        if self.eat("?") {
            return true;
        }
        // These may follow an operand that looks unfinished, such as `a..`.
        if self.is_pair("<<") && self.ahead(1).is_pair("<=") {
            self.advance();
        }
        if self.eat_pair("<=") || self.eat_pair("|=") {
            return false;
        }
        if !after_operand && self.is("<") && self.angle_brackets() {
            return true;
        }
        if !after_operand && self.eat("|") {
            while !self.ends_arm_head() && !self.eat("|") {
                self.advance();
            }
            if self.eat_pair("->") {
                _ = self.parse(syn::Type::without_plus);
            }
        } else if self.eat("#") {
            self.group(Delimiter::Bracket);
        } else if self.eat("'") || !(self.eat_pair("||") || self.eat_pair("<<")) {
            self.advance();
        }
        false
    }

    pub fn pattern(&mut self) -> &'t [Token] {
        let start = self.position;
        while !(self.ends_code() || self.is("if") || self.is("in") || self.is_pair("->")) {
            let follows_name = self.since(start).last().is_some_and(|token| {
                token.word().is_some_and(|word| word != "_")
                    || token.is(">")
                    || token.group(Delimiter::None).is_some()
            });
            if self.eat_pair("::") {
                continue;
            }
            let ends_range = self.previous().is_some_and(|dot| dot.is(".") && dot.is_joint());
            if self.is(":") || (self.is("=") && !ends_range) {
                break;
            }
            if self.is_group(Delimiter::Brace) && !follows_name && !self.follows("!") {
                break;
            }
            if !(self.is("<") && self.angle_brackets()) {
                self.advance();
            }
        }
        self.since(start)
    }

    fn ends_code(&self) -> bool {
        self.ends_arm_head() || self.is(",") || self.is_raise()
    }

    /// Whether the `<'a>` of a closure's `for<'a>` comes next, rather than a loop's pattern.
    fn is_binder(&self) -> bool {
        self.is("<") && (self.ahead(1).is("'") || self.ahead(1).is(">"))
    }

    /// Whether `raise Event` comes next, rather than a variable called `raise`.
    pub fn is_raise(&self) -> bool {
        self.is("raise") && self.ahead(1).is_name()
    }

    /// Whether a word comes next that can continue neither an expression nor an arm.
    pub fn is_name(&self) -> bool {
        self.word()
            .is_some_and(|word| !matches!(word, "as" | "do" | "if" | "in" | "else" | "raise"))
    }

    /// Whether the next braces hold only `State` or `State { .. }`, as no block does.
    pub fn is_braced_name(&self) -> bool {
        let group = self.peek(0).and_then(|token| token.group(Delimiter::Brace));
        group.is_some_and(|group| match tokens(group.stream()).as_slice() {
            [name] => name.is_capitalised(),
            [name, fields] => name.is_capitalised() && fields.group(Delimiter::Brace).is_some(),
            _ => false,
        })
    }

    /// Whether the next braces start with `name:`, as no block does.
    pub fn is_struct_body(&self) -> bool {
        let group = self.peek(0).and_then(Token::any_group);
        let first = group.map(|group| tokens(group.stream().into_iter().take(3).collect()));
        first.is_some_and(|first| Cursor::new(&first, self.span()).is_label())
    }
}
