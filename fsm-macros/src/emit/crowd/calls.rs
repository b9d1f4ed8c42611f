//! The methods that lend the context to members.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{self, Holding};
use proc_macro2::TokenStream;
use quote::quote;

/// The context, as a crowd's methods have it.
pub(super) struct Lending {
    /// The local for a member's body, and its type.
    pub body: TokenStream,
    pub body_type: TokenStream,
    /// The rest of the context. Each parameter ends in a comma.
    pub params: TokenStream,
    /// The whole context, given a `&mut` to the body in its local.
    pub args: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn lending(
        &self,
        model::Body { ty, holding, is_mutable, .. }: &model::Body,
    ) -> Lending {
        let (runtime, context) = (&self.runtime, &self.machine.context);
        let body = local(&context[0].name);
        let (body_type, lent) = match (holding, is_mutable) {
            (Holding::Value, _) => (ty.clone(), quote!(#body)),
            (Holding::Boxed, true) => (quote!(#runtime::Box<#ty>), quote!(&mut **#body)),
            (Holding::Boxed, false) => (quote!(#runtime::Box<#ty>), quote!(&**#body)),
            (Holding::Reference, _) => (ty.clone(), quote!(*#body)),
        };
        // `impl Trait` is not inferred from a `&mut` where a `&` is wanted.
        let lent = if *holding == Holding::Value && !is_mutable { quote!(&*#lent) } else { lent };
        let names: Vec<_> = context[1..].iter().map(|param| local(&param.name)).collect();
        let types = &self.context_types[1..];
        let (params, args) = (quote!(#(#names: #types,)*), quote!(#lent, #(#names,)*));
        Lending { body: quote!(#body), body_type, params, args }
    }

    pub(super) fn spawn(&self, Lending { body, body_type, params, args }: &Lending) -> TokenStream {
        let Self { krate, vis, dispatcher_type, context_lifetime, .. } = self;
        let fields = self.required_fields(&self.blueprint.calls.start);
        let (names, types) = (self.names(fields.clone()), self.types(fields));
        let (id, insert) = (quote!(#krate::crowd::Id), quote!(self.members.insert(machine, body)));
        let can_fail = self.blueprint.start.can_fail;
        let (output, started, inserted, errors) = if can_fail {
            let errors = quote! {
                ///
                /// # Errors
                /// If the machine fails to start. Nothing is added then.
            };
            (self.or_error(Some(id), true), quote!(?), ok(insert), errors)
        } else {
            (Some(id), quote!(), insert, quote!())
        };
        let error = self.machine.error.clone().filter(|_| can_fail);
        let error = error.unwrap_or_else(|| quote!(::core::convert::Infallible));
        let answer = if can_fail {
            quote!(id)
        } else {
            quote!(match id {
                __fsm::Ok(id) => id,
            })
        };
        quote! {
            /// Starts a machine, running its hooks, and adds it.
            #errors
            #vis fn spawn #context_lifetime(&mut self, #(#names: #types,)* #body: #body_type, #params) -> #output {
                let mut body = #body;
                let #body = &mut body;
                let machine = <#dispatcher_type>::new(#(#names,)* #args) #started;
                #inserted
            }

            /// As [`spawn`](Self::spawn), with a body that is made from its own id.
            #errors
            #vis fn spawn_with #context_lifetime(
                &mut self, #(#names: #types,)* #body: impl ::core::ops::FnOnce(#krate::crowd::Id) -> #body_type, #params
            ) -> #output {
                let id = self.members.insert_with::<#error>(|id| {
                    let mut body = #body(id);
                    let #body = &mut body;
                    __fsm::Ok((<#dispatcher_type>::new(#(#names,)* #args) #started, body))
                });
                #answer
            }
        }
    }

    pub(super) fn handle_one(&self, Lending { body, params, args, .. }: &Lending) -> TokenStream {
        let Self { krate, vis, state_enum, event_type, event_lifetime, .. } = self;
        let error = self.machine.error.iter();
        let failure = quote!(#krate::crowd::Undelivered<#state_enum, #event_type #(, #error)*>);
        let output = result(quote!(()), failure);
        quote! {
            /// Gives the event to one member.
            ///
            /// # Errors
            /// Those of a lone machine, or that the id is stale. An event not taken is handed back.
            #[inline]
            #vis fn handle #event_lifetime(&mut self, id: #krate::crowd::Id, event: #event_type, #params) -> #output {
                self.members.deliver(id, event, |machine, event, #body| machine.handle(event, #args))
            }
        }
    }
}
