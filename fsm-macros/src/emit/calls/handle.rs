//! `handle` and `take_deferred`.

use crate::emit::emitter::{Emitter, Helper};
use crate::emit::ops::{Body, Ending, Reply, Subject};
use crate::emit::tokens::*;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn handle(&self) -> TokenStream {
        let Self { vis, asyncness, event_lifetime, event_type, context_params, .. } = self;
        let can_fail = self.machine.error.is_some();
        let value = |subject: &Subject, reply| {
            let Subject::Dispatcher(machine) = subject else { return unreachable() };
            match reply {
                Reply::Taken => ok(quote!(())),
                Reply::Refused(event) => {
                    err(self.refusal(quote!(#machine.state()), event, can_fail))
                }
                Reply::Error => {
                    err(quote!(__fsm::Failed::Error { state: #machine.state(), error }))
                }
            }
        };
        let mut body = Body::of_self(self, can_fail);
        body.ending = Ending::Public(&value);
        let ops = &self.blueprint.calls.handle;
        let (begin, code) = (self.begin(ops), body.ops(ops, true));
        let output = result(quote!(()), self.failure_type(&self.state_enum, can_fail));
        let errors = can_fail.then(|| {
            quote! {
                /// If its code fails, it stays whole in the state that the error names.
            }
        });
        let inline = inline(self.blueprint.hints.handle);
        let take_deferred = (!self.layout.deferred_events.is_empty()).then(|| self.take_deferred());
        quote! {
            /// Gives the event to the first arm that takes it, from the active leaf outwards.
            ///
            /// # Errors
            /// An event that no arm takes is handed back, and the machine changes nothing.
            #errors
            #inline
            #vis #asyncness fn handle #event_lifetime(&mut self, event: #event_type, #context_params) -> #output {
                #begin
                #code
            }
            #take_deferred
        }
    }

    fn take_deferred(&self) -> TokenStream {
        let Self { machine, vis, event_lifetime, event_type, .. } = self;
        let (queue, to_event) = (self.helper(Helper::Queue), self.helper(Helper::ToEvent));
        let lifetime = (!event_lifetime.is_empty()).then(|| quote!('event));
        let captured =
            lifetime.into_iter().chain(machine.generics.params.iter().map(|it| it.name.clone()));
        quote! {
            /// Removes the events that are waiting, and yields them oldest first.
            #vis fn take_deferred #event_lifetime(
                &mut self,
            ) -> impl ::core::iter::Iterator<Item = #event_type> + use<#(#captured),*> {
                ::core::iter::Iterator::map(self.#queue().take_all(), Self::#to_event)
            }
        }
    }
}
