//! `can` and `accepted`.

use crate::emit::emitter::Emitter;
use crate::emit::ops::{Body, Ending, Reply, Subject};
use crate::emit::tokens::*;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn can(&self) -> TokenStream {
        let Self { machine, vis, asyncness, event_lifetime, event_type, context_params, .. } = self;
        let Some(ops) = &self.blueprint.calls.can else { return TokenStream::new() };
        let can_fail = machine.error.is_some();
        let value = |_: &Subject, reply| match reply {
            Reply::Taken => success(Some(quote!(true)), can_fail),
            Reply::Refused(event) => {
                let no = success(Some(quote!(false)), can_fail);
                quote!({ let _: #event_type = #event; #no })
            }
            Reply::Error => err(quote!(error)),
        };
        let mut body = Body::of_self(self, can_fail);
        body.ending = Ending::Public(&value);
        let (begin, code) = (self.begin(ops), body.ops(ops, true));
        let sender = (!self.layout.deferred_events.is_empty())
            .then(|| quote!(let sender = __fsm::Sender::Caller;));
        let output = self.or_error(Some(quote!(__fsm::bool)), can_fail);
        let errors = can_fail.then(|| [doc(""), doc("# Errors"), doc("A guard has failed.")]);
        let (errors, accepted) = (errors.into_iter().flatten(), self.accepted());
        quote! {
            /// Whether an arm would take the event, or the queue has room to defer it. It runs
            /// patterns and guards, and nothing else.
            #(#errors)*
            #[inline]
            #vis #asyncness fn can #event_lifetime(&mut self, event: #event_type, #context_params) -> #output {
                #begin #sender #code
            }
            #accepted
        }
    }

    fn accepted(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let mut rows = Vec::new();
        for (events, states) in &self.blueprint.acceptance {
            let holds = self.is_any(states);
            rows.extend(events.iter().map(|&event| (event, holds.clone())));
        }
        rows.sort_by_key(|(event, _)| *event);
        let rows = rows.into_iter().map(|(event, holds)| {
            let name = machine.event_name(event);
            quote!((#name, #holds))
        });
        let captured = machine.generics.params.iter().map(|param| &param.name);
        quote! {
            /// The names of the events that the active states have arms for, in the order of their
            /// declaration. Like [`accepts`](Self::accepts), it tries no guard or pattern.
            #vis fn accepted(
                &self,
            ) -> impl ::core::iter::Iterator<Item = &'static __fsm::str> + use<#(#captured),*> {
                __fsm::names_where([#(#rows),*])
            }
        }
    }
}
