//! Steps that answer whether they have fired, and the loops around them.

use super::body::{Body, Ending, Spoilt};
use super::running::answer;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Op, StepId};
use proc_macro2::TokenStream;
use quote::quote;

impl Body<'_> {
    /// Whether the step fires. One that is not a function is a row of tests, after its statements.
    pub(super) fn has_fired(&mut self, step: StepId) -> TokenStream {
        let blueprint = self.emitter.blueprint;
        if blueprint.functions.binary_search(&step).is_ok() {
            return self.call_step(step);
        }
        let (tests, statements): (Vec<_>, Vec<_>) =
            blueprint.program[step].ops.iter().cloned().partition(|op| blueprint.is_test(op));
        self.say_all(&statements, false);
        let tests: Vec<_> = tests.iter().map(|op| self.firing(op)).collect();
        quote!(#(#tests)||*)
    }

    /// Whether an op that is only a test fires.
    fn firing(&mut self, op: &Op) -> TokenStream {
        match op {
            Op::Run(step) => self.call_step(*step),
            Op::If(condition, ..) => self.test(condition),
            _ => unreachable(),
        }
    }

    /// The ops, and then whether they have fired, which `conclude` makes their last statement.
    fn deciding(
        &mut self,
        ops: &[Op],
        conclude: impl FnOnce(TokenStream, bool) -> TokenStream,
    ) -> TokenStream {
        let (last, before) = match ops {
            [before @ .., last] if self.emitter.blueprint.is_test(last) => (Some(last), before),
            _ => (None, ops),
        };
        self.scope(true, |this| {
            this.say_all(before, false);
            let has_fired = last.map(|op| this.firing(op)).unwrap_or_default();
            this.say(conclude(has_fired, before.is_empty()));
        })
    }

    /// The body of a step that answers whether it has fired.
    pub(super) fn fired(&mut self, ops: &[Op]) -> TokenStream {
        let can_fail = matches!(self.ending, Ending::Step { can_fail: true });
        self.deciding(ops, |has_fired, _| {
            answer(if has_fired.is_empty() { quote!(false) } else { has_fired }, can_fail)
        })
    }

    pub(super) fn fire(&self, is_tail: bool) -> TokenStream {
        if self.loops > 0 {
            return quote!(continue;);
        }
        if self.is_opening {
            return quote!(break 'opening true;);
        }
        let value =
            success(Some(quote!(true)), matches!(self.ending, Ending::Step { can_fail: true }));
        if is_tail { value } else { quote!(return #value;) }
    }

    pub(super) fn repeat(&mut self, ops: &[Op]) -> TokenStream {
        self.spoil(Spoilt::Leaves(StateId::ROOT));
        self.loops += 1;
        let mut is_bare = false;
        let round = self.deciding(ops, |has_fired, is_alone| {
            is_bare = is_alone && !has_fired.is_empty();
            match has_fired.is_empty() {
                true => quote!(break;),
                false if is_alone => has_fired,
                false => quote!(if !#has_fired { break; }),
            }
        });
        self.loops -= 1;
        if is_bare { quote!(while #round {}) } else { quote!(loop { #round }) }
    }
}
