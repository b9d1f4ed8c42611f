//! The impls of `Machine` and `Drive`, which only forward to the dispatcher's own methods.

use crate::emit::emitter::{Emitter, unique_referent};
use crate::emit::generics::SplitGenerics;
use crate::emit::tokens::*;
use fsm_lang::model::GenericParam;
use fsm_lang::user_code::tokens;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn drive(&self) -> TokenStream {
        let Self { machine, krate, dispatcher_type, state_enum, .. } = self;
        if !machine.options.drive {
            return TokenStream::new();
        }
        let error = machine.error.clone().unwrap_or_else(|| quote!(::core::convert::Infallible));
        let deadline =
            if self.layout.timers.is_empty() { none() } else { quote!(Self::next_deadline(self)) };
        let queries = quote! {
            type State = #state_enum;
            type Error = #error;

            #[inline]
            fn state(&self) -> #state_enum { Self::state(self) }
            #[inline]
            fn is(&self, state: #state_enum) -> __fsm::bool { Self::is(self, state) }
            #[inline]
            fn is_finished(&self) -> __fsm::bool { Self::is_finished(self) }
            #[inline]
            fn next_deadline(&self) -> __fsm::Option<__fsm::Duration> { #deadline }
        };
        let queries = self.impl_block(&quote!(#krate::Machine for #dispatcher_type), queries);
        let calls = (!machine.is_async).then(|| self.drive_calls(&error));
        quote!(#queries #calls)
    }

    fn drive_calls(&self, error: &TokenStream) -> TokenStream {
        let Self { machine, krate, dispatcher_type, state_enum, event_type, .. } = self;
        let mut generics = machine.generics.clone();
        if !self.event_lifetime.is_empty() {
            generics.params.insert(0, GenericParam::lifetime(quote!('event)));
        }
        let named = |ty: &TokenStream| {
            machine.with_impl_parameters(&tokens(ty.clone()), true, &mut generics)
        };
        let types: Vec<_> = self.context_types.iter().map(named).collect();
        let context = quote!((#(#types,)*));
        let SplitGenerics { declared, where_clause, .. } = SplitGenerics::new(&generics);
        let args = machine.context.iter().enumerate().map(|(position, param)| {
            let (reborrow, position) =
                (unique_referent(param).map(|_| quote!(&mut *)), number(position));
            quote!(#reborrow context.#position,)
        });
        let args: TokenStream = args.collect();
        let (handle, update) =
            (quote!(Self::handle(self, event, #args)), quote!(Self::update(self, dt, #args)));
        let (handle, update) = match (&machine.error, self.blueprint.calls.update.is_some()) {
            (Some(_), true) => (handle, update),
            (Some(_), false) => (handle, ok(quote!(()))),
            (None, has_update) => {
                let update = has_update.then(|| quote!(#update;));
                (quote!(#handle.map_err(__fsm::Failed::Refused)), quote!(#update __fsm::Ok(())))
            }
        };
        let hints = &self.blueprint.hints;
        let (inline_handle, inline_update) = (inline(hints.handle), inline(hints.update));
        let failure = quote!(__fsm::Failed<#state_enum, #event_type, #error>);
        let (handled, updated) = (result(quote!(()), failure), result(quote!(()), error));
        quote! {
            impl #declared #krate::Drive<#event_type, #context> for #dispatcher_type #where_clause {
                #inline_handle
                fn handle(&mut self, event: #event_type, context: &mut #context) -> #handled { #handle }
                #inline_update
                fn update(&mut self, dt: __fsm::Duration, context: &mut #context) -> #updated { #update }
            }
        }
    }
}
