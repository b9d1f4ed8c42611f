//! Finds where a piece of ordinary Rust ends, without parsing it.
//!
//! The compiler reads these tokens later. So any syntax that it knows works here, and a
//! half-typed expression still reaches the editor.

use super::{Cursor, Token, tokens};
use proc_macro2::{Delimiter, Span};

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
                blocks_due += usize::from(matches!(word, "if" | "match" | "while" | "for"));
                after_operand = self.word_in_expression(word);
                continue;
            }
            if after_operand && self.is_group(Delimiter::Brace) {
                if blocks_due == 0 && braces == Braces::End && !self.is_struct_body() {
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
            "as" => self.cast_type(),
            "let" => _ = self.pattern(),
            "raw" if self.is("const") || self.is("mut") => return false,
            "if" | "else" | "match" | "while" | "for" | "in" | "loop" | "unsafe" | "async"
            | "const" | "move" | "mut" | "return" | "break" => return false,
            _ => {}
        }
        true
    }

    /// Reads punctuation and what belongs to it, and says whether that completes an operand.
    fn operator(&mut self, after_operand: bool) -> bool {
        if self.eat("?") {
            return true;
        }
        if !after_operand && self.is("<") && self.angle_brackets() {
            return true;
        }
        if !after_operand && self.eat("|") {
            while !self.ends_arm_head() && !self.eat("|") {
                self.advance();
            }
            if self.eat_pair("->") {
                self.ty();
            }
        } else if self.eat("'") || !(self.eat_pair("||") || self.eat_pair("<<")) {
            self.advance();
        }
        false
    }

    /// A cast's type takes no `+`, so `x as u8 + 1` is a sum.
    fn cast_type(&mut self) {
        while self.eat("&") || self.eat("*") || self.eat("mut") || self.eat("const") {}
        self.eat("dyn");
        self.eat_pair("::");
        while !self.ends_code() && self.peek(0).is_some_and(|token| !token.is_punct()) {
            self.advance();
            if self.is("<") && !self.is_pair("<=") {
                self.angle_brackets();
            }
            if !self.eat_pair("::") {
                break;
            }
        }
    }

    /// Reads from `<` to its `>`, or nothing if there is none.
    pub fn angle_brackets(&mut self) -> bool {
        let mut inside = *self;
        let mut depth = 0_usize;
        while !inside.ends_arm_head() {
            if inside.eat_pair("->") {
                continue;
            }
            depth += usize::from(inside.is("<"));
            depth = depth.saturating_sub(usize::from(inside.is(">")));
            inside.advance();
            if depth == 0 {
                *self = inside;
                return true;
            }
        }
        false
    }

    /// Reads a type, or bounds. It stops short of anything that cannot continue them.
    pub fn ty(&mut self) -> &'t [Token] {
        let start = self.position;
        let mut complete = false;
        while let Some(token) = self.peek(0) {
            if let Some(word) = token.word() {
                if complete || (self.is_label() && self.position > start) || word == "where" {
                    break;
                }
                self.advance();
                if word == "for" && self.is("<") {
                    self.angle_brackets();
                }
                complete =
                    !matches!(word, "dyn" | "impl" | "mut" | "const" | "for" | "unsafe" | "extern");
            } else if token.is("<") {
                if !self.angle_brackets() {
                    break;
                }
                complete = true;
            } else if self.eat("'") {
                complete = !self.since(start).iter().rev().nth(1).is_some_and(|last| last.is("&"));
                self.advance();
            } else if self.eat_pair("::") || self.eat_pair("->") {
                complete = false;
            } else if token.is("+")
                || token.is("!")
                || (!complete && ["&", "*", "?"].iter().any(|mark| token.is(mark)))
            {
                complete = token.is("!") && !complete;
                self.advance();
            } else if token.is_punct() || (complete && self.is_group(Delimiter::Brace)) {
                break;
            } else {
                // The string of `extern "C"` is the only literal that a type goes on after.
                complete = !self.follows("extern");
                self.advance();
            }
        }
        self.since(start)
    }

    pub fn pattern(&mut self) -> &'t [Token] {
        let start = self.position;
        while !(self.ends_code() || self.is("if") || self.is("in") || self.is_pair("->")) {
            let follows_name = self.since(start).last().is_some_and(|token| {
                token.word().is_some_and(|word| word != "_")
                    || token.is(">")
                    || token.group(Delimiter::None).is_some()
            });
            if self.is("=") && !self.follows(".") {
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

    fn ends_arm_head(&self) -> bool {
        self.is_empty() || self.is(";") || self.is("do") || self.is_pair("=>")
    }

    fn ends_code(&self) -> bool {
        self.ends_arm_head() || self.is(",") || self.is_raise()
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

/// Where there is a `+` outside any brackets, which only a whole `impl A + B` can have.
pub fn loose_plus(ty: &[Token]) -> Option<usize> {
    let input = &mut Cursor::new(ty, Span::call_site());
    if input.is("impl") {
        return None;
    }
    while !input.is_empty() && !input.is("+") {
        if !(input.is("<") && input.angle_brackets()) {
            input.advance();
        }
    }
    input.peek(0).map(|_| input.position)
}
