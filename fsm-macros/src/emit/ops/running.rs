//! The call of one step from another.

use super::body::{Body, Ending, Reply, Spoilt, Subject};
use crate::emit::emitter::Helper;
use crate::emit::tokens::*;
use fsm_lang::blueprint::Answer;
use fsm_lang::model::StateId;
use fsm_lang::program::{Local, Op, Outcome, StepId, StepRole};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

impl Body<'_> {
    /// The value of a step, for which it is given the locals that it needs.
    pub fn call_step(&mut self, step: StepId) -> TokenStream {
        let result = self.step_result(step);
        self.finished(result, false, self.emitter.blueprint.step_signature(step).can_fail)
    }

    /// The same, still in its `Result` if it can fail.
    pub(super) fn step_result(&mut self, step: StepId) -> TokenStream {
        let emitter = self.emitter;
        let signature = emitter.blueprint.step_signature(step);
        self.spoil(if signature.switches {
            Spoilt::Leaves(StateId::ROOT)
        } else {
            Spoilt::Leases(StateId::ROOT)
        });
        let (Subject::Dispatcher(subject) | Subject::Struct(subject, _)) = &self.spot.subject
        else {
            return unreachable();
        };
        let args = self.arguments(step);
        let name = emitter.step_name(step);
        self.finished(quote!(#subject.#name(#args)), signature.is_async, false)
    }

    fn arguments(&self, step: StepId) -> TokenStream {
        let (emitter, signature) = (self.emitter, self.emitter.blueprint.step_signature(step));
        // Lending these themselves would keep them in memory on the way that never needs that.
        let gets_copies =
            emitter.blueprint.program[step].role == StepRole::Cold && !emitter.layout.owes;
        let args = signature.inputs.iter().map(|&local| match local {
            Local::Frame if gets_copies => quote!(&mut frame.take(),),
            Local::Call if gets_copies => quote!(&mut call.take(),),
            _ => self.values(local).iter().map(|value| quote!(#value,)).collect(),
        });
        args.collect()
    }

    pub(super) fn run(&mut self, step: StepId, is_tail: bool) -> TokenStream {
        let signature = self.emitter.blueprint.step_signature(step);
        let is_cold = self.emitter.blueprint.program[step].role == StepRole::Cold;
        let cold = is_cold.then(|| quote!(__fsm::cold_path();));
        let leaves = self.spot.known.clone();
        let call = self.call_step(step);
        match (signature.answer, self.ending) {
            (Answer::Nothing, _) => quote!(#cold #call;),
            (Answer::Fired, _) if signature.always_finishes => {
                let fire = self.fire(is_tail);
                quote!(#call; #fire)
            }
            (Answer::Fired, _) => {
                // A step that does not fire makes no transition.
                self.spot.known = leaves;
                if_else(call, self.fire(false), quote!())
            }
            (Answer::Taken, Ending::Step { can_fail }) => {
                let value = answer(call, can_fail);
                if is_tail { value } else { quote!(return #value;) }
            }
            (Answer::Taken, Ending::Public(_)) => {
                self.taken_or_refused(call, &[Op::Finish(Outcome::Taken)], is_tail)
            }
        }
    }

    /// Runs the ops if `answer` says that the event was taken, and else hands it back.
    pub(super) fn taken_or_refused(
        &mut self,
        answer: TokenStream,
        taken: &[Op],
        is_tail: bool,
    ) -> TokenStream {
        let refused = self.reply(Reply::Refused(quote!(event)), is_tail);
        let taken = self.ops(taken, is_tail);
        let (taken, refused) =
            (match_arm(&ok(quote!(())), &taken), match_arm(&err(quote!(event)), &refused));
        quote!(match #answer { #taken #refused })
    }

    pub(super) fn through(&mut self, step: StepId, leaf: StateId, is_last: bool) -> TokenStream {
        let emitter = self.emitter;
        let Subject::Struct(old, from) = self.spot.subject.clone() else { return unreachable() };
        let (from, by_value) = (emitter.variant(from), emitter.helper(Helper::ByValue(step, leaf)));
        let args = self.arguments(step);
        let next = self.finished(
            quote!(#from(#old).#by_value(#args)),
            emitter.blueprint.step_signature(step).is_async,
            false,
        );
        self.spot.subject =
            Subject::Struct(if is_last { next.clone() } else { quote!(next) }, leaf);
        if is_last { TokenStream::new() } else { quote!(let next = #next;) }
    }
}

/// A step's value, from a test or the call of another step. That one's `Result` is handed on whole.
pub(super) fn answer(value: TokenStream, can_fail: bool) -> TokenStream {
    match &Vec::from_iter(value.clone())[..] {
        [call @ .., TokenTree::Punct(last)] if last.as_char() == '?' => quote!(#(#call)*),
        _ => success(Some(value), can_fail),
    }
}
