//! What the storage asks of a member, and `update` for one whose leaf is known.

use crate::emit::emitter::Emitter;
use crate::emit::ops::{Body, Subject};
use crate::emit::tokens::*;
use fsm_lang::blueprint::CrowdCalls;
use fsm_lang::model::StateId;
use fsm_lang::program::Op;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Emitter<'_> {
    pub(super) fn opening_name(&self, leaf: StateId) -> Ident {
        private(&format!("update_{}", self.machine.builder(leaf)))
    }

    /// `update` for a member whose leaf is known. It answers whether the member may have left the
    /// leaf, or now only waits.
    fn opening(&self, leaf: StateId, ops: &[Op], calls: &CrowdCalls) -> TokenStream {
        let Self { context_lifetime, context_params, context_args, .. } = self;
        let can_fail = self.machine.error.is_some();
        let (name, variant) = (self.opening_name(leaf), self.variant(leaf));
        let output = self.or_error(Some(quote!(__fsm::bool)), can_fail);
        let (finished, moves) =
            (can_fail.then(|| quote!(?)), success(Some(quote!(true)), can_fail));
        let begin = self.begin(&[ops, &calls.rest].concat());
        let code = self.in_frame_with(
            &[ops, &calls.rest].concat(),
            quote!(self),
            quote!(__fsm::Frame::new(dt)),
            |machine| {
                Body::new(self, Subject::Dispatcher(machine), can_fail).opening(
                    leaf,
                    ops,
                    &calls.rest,
                )
            },
        );
        let answer = success(Some(quote!(has_fired || __fsm::Member::only_waits(self))), can_fail);
        quote! {
            #[inline(always)]
            fn #name #context_lifetime(&mut self, dt: __fsm::Duration, #context_params) -> #output {
                // A panic can leave a member among those of another leaf.
                let #variant(_) = self else {
                    __fsm::cold_path();
                    self.__update_anywhere(dt, #context_args) #finished;
                    return #moves;
                };
                #begin #code #answer
            }
        }
    }

    fn openings(&self, calls: &CrowdCalls) -> TokenStream {
        let Self { context_lifetime, context_params, .. } = self;
        let can_fail = self.machine.error.is_some();
        let openings = calls.openings.iter().map(|(leaf, ops)| self.opening(*leaf, ops, calls));
        let (output, done) = (returns(self.or_error(None, can_fail)), success(None, can_fail));
        let begin = self.begin(&calls.anywhere);
        let code = self.in_frame(&calls.anywhere, quote!(self), quote!(__fsm::Frame::new(dt)));
        self.impl_block(&self.dispatcher_type, quote! {
            #(#openings)*
            // More callers would keep `update` from being inlined.
            #[inline(never)]
            fn __update_anywhere #context_lifetime(&mut self, dt: __fsm::Duration, #context_params) #output {
                #begin #code #done
            }
        })
    }

    pub(super) fn member(&self, calls: &CrowdCalls) -> TokenStream {
        let Self { state_enum, dispatcher_type, .. } = self;
        let (count, positions) = (number(self.leaves.len()), (0..self.leaves.len()).map(number));
        let variants = self.leaves.iter().map(|&leaf| self.variant(leaf));
        let is_busy = self.query(&calls.is_busy);
        let idle = (!self.blueprint.finishes(&calls.is_busy)).then(|| quote!(false));
        let timers = (!self.layout.timers.is_empty()).then(|| self.member_timers(calls));
        let members = quote! {
            type State = #state_enum;
            const LEAVES: __fsm::usize = #count;

            #[inline]
            fn state(&self) -> #state_enum { self.state() }
            #[inline]
            fn is(&self, state: #state_enum) -> __fsm::bool { self.is(state) }
            #[inline]
            fn leaf(&self) -> __fsm::usize { match self { #(#variants(_) => #positions,)* } }
            #[inline]
            fn only_waits(&self) -> __fsm::bool { !__fsm::block(|| { #is_busy #idle }) }
            #timers
        };
        let openings = (!calls.openings.is_empty()).then(|| self.openings(calls));
        let member = self.impl_block(&quote!(__fsm::Member for #dispatcher_type), members);
        quote!(#openings #member)
    }

    fn member_timers(&self, calls: &CrowdCalls) -> TokenStream {
        let deadlines = self.query(&self.blueprint.calls.deadlines);
        let [postpone, elapse] =
            [&calls.postpone, &calls.elapse].map(|ops| Body::of_self(self, false).ops(ops, false));
        quote! {
            #[inline]
            fn deadlines(&self, mut report: impl ::core::ops::FnMut(__fsm::Wait)) { #deadlines }
            #[inline]
            fn postpone(&mut self, delay: __fsm::Duration) { let passed = __fsm::Wait::new(delay); #postpone }
            #[inline]
            fn elapse(&mut self, passed: __fsm::Wait) { #elapse }
        }
    }
}
