//! Hooks and tasks: a keyword, perhaps a parameter, and a block.

use super::Parser;
use super::tree::HookDecl;
use crate::user_code::{Cursor, grouped_pattern, tokens};
use proc_macro2::{Delimiter, Ident, Span, TokenStream};
use quote::quote;

impl Parser<'_> {
    pub(super) fn hook(
        &mut self,
        input: &mut Cursor,
        keyword: &'static str,
        span: Span,
    ) -> Option<HookDecl> {
        let parameter = self.hook_parameter(input, keyword, span);
        if input.is("do") || input.is_pair("=>") {
            self.errors
                .add(input.span(), format!("a hook's block comes straight after `{keyword}`"));
            let _ = input.eat("do") || input.eat_pair("=>");
        }
        let can_raise = matches!(keyword, "enter" | "exit");
        let block = match can_raise && input.is("raise") {
            true => None,
            false => Some(self.block(input, keyword)?),
        };
        let mut raises = Vec::new();
        while input.is("raise") && !input.is_label() {
            if !can_raise {
                self.errors.add(input.span(), "only arms, `enter` and `exit` can raise an event");
            }
            raises.extend(self.raise(input).filter(|_| can_raise));
        }
        if input.is_pair("=>") {
            let message = "a hook has no target; to move on, add an arm such as `when .. => State`";
            self.fail::<()>(input.span(), message);
            input.eat_pair("=>");
            self.target(input, 0);
        }
        (block.is_some() || !raises.is_empty()).then_some(HookDecl {
            keyword,
            origin: self.origin,
            span,
            parameter,
            block,
            raises,
        })
    }

    fn hook_parameter(
        &mut self,
        input: &mut Cursor,
        keyword: &str,
        span: Span,
    ) -> Option<TokenStream> {
        let list = input.group(Delimiter::Parenthesis);
        let usual = match keyword {
            "update" => "dt",
            "changed" => "change",
            "trace" => "step",
            _ => {
                let message = format!("`{keyword}` has no parameters: write `{keyword} {{ .. }}`");
                self.errors.add(list?.span(), message);
                return None;
            }
        };
        let inside = list.map(|list| tokens(list.stream())).unwrap_or_default();
        let inside = &mut Cursor::new(&inside, span);
        let pattern = self.pattern(inside);
        inside.eat(",");
        let form = format!("write `{keyword}({usual}) {{ .. }}`");
        if pattern.is_empty() {
            self.errors.add(span, format!("`{keyword}` has one parameter: {form}"));
            let usual = Ident::new(usual, span);
            return Some(quote!(#usual));
        }
        if inside.is_colon() {
            self.errors.add(inside.span(), format!("the parameter's type is implied: {form}"));
        } else if !inside.is_empty() {
            self.errors.add(inside.span(), format!("`{keyword}` has one parameter: {form}"));
        }
        Some(grouped_pattern(pattern))
    }
}
