//! The calls of the `trace` hook.

use super::body::{Body, Reply};
use crate::emit::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::program::{Fact, FactKind, FunctionId, HookKind, Local, Op, Operand, Reason};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Body<'_> {
    pub(super) fn trace(&mut self, fact: Fact) -> TokenStream {
        let emitter = self.emitter;
        let path = |kind: FactKind| {
            let name = format_ident!("{}", format!("{kind:?}"));
            quote!(__fsm::trace::#name)
        };
        match fact {
            Fact::Arm(kind, arm, reason) => {
                let (kind, cause, state) =
                    (path(kind), self.cause(reason), emitter.code[arm].state);
                let state =
                    if state == StateId::ROOT { none() } else { some(emitter.state_id(state)) };
                let index = number(emitter.outlines.partition_point(|it| it.arm < arm));
                self.tell(quote!(__fsm::trace::tried(#kind, #state, #cause, #index)))
            }
            Fact::State(kind, state) => {
                let (kind, state) = (path(kind), emitter.state_id(state));
                let cause = self.values(Local::Cause);
                self.tell(quote!(__fsm::trace::step(#kind, #state, #(#cause)*)))
            }
            Fact::Event(kind, event) => {
                self.tell_at_leaf(path(kind), self.cause(Reason::Event(event)))
            }
            Fact::Untaken(event) => {
                let tell = self.tell_at_leaf(quote!(fate), self.cause(Reason::Event(event)));
                quote!(if let __fsm::Some(fate) = __fsm::trace::fate(sender) { #tell })
            }
            Fact::Held => self.tell(quote!(__fsm::trace::step(
                __fsm::trace::Deferred,
                held.machine.state(),
                __fsm::Event(held_name)
            ))),
            Fact::Pending => {
                let cause = quote!(__fsm::Event(__fsm::Named::name(&pending)));
                let tell = self.tell_at_leaf(quote!(__fsm::trace::Dropped), cause);
                quote!(while let __fsm::Some(pending) = call.raised.pop() { #tell })
            }
        }
    }

    fn tell_at_leaf(&mut self, kind: TokenStream, cause: TokenStream) -> TokenStream {
        let leaf = self.state(&Operand::LeafOf(StateId::ROOT));
        self.tell(quote!(__fsm::trace::step(#kind, #leaf, #cause)))
    }

    fn tell(&self, step: TokenStream) -> TokenStream {
        let call = self.emitter.invoke(FunctionId::Hook(StateId::ROOT, HookKind::Trace), &[step]);
        quote!(#call;)
    }

    /// The value of a `Result`. Its error is returned after `failed`.
    pub(super) fn or_fail(&mut self, result: TokenStream, failed: &[Op]) -> TokenStream {
        let failed = self.failing(failed);
        quote!((match #result { __fsm::Ok(value) => value, __fsm::Err(error) => { #failed } }))
    }

    /// Runs the ops, and returns the local `error`.
    pub(super) fn failing(&mut self, ops: &[Op]) -> TokenStream {
        let failure = self.reply(Reply::Error, false);
        let code = self.scope(false, |this| {
            let code = this.ops(ops, false);
            this.say(code);
        });
        quote!(#code #failure)
    }

    pub(super) fn peek(&mut self, cases: &[(EventId, Vec<Op>)]) -> TokenStream {
        let case = |(event, ops): &(EventId, Vec<Op>)| {
            match_arm(&self.emitter.event_kind(*event), &self.ops(ops, false))
        };
        let cases: TokenStream = cases.iter().map(case).collect();
        quote!(match &event { #cases })
    }
}
