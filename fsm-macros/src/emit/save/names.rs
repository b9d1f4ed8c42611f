//! The names under which states and deferred events are saved.

use super::Saver;
use crate::emit::tokens::*;
use fsm_lang::model::{SavedName, StateId};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Saver<'_> {
    pub(super) fn names(&self) -> TokenStream {
        let derives = self.saves.serialize.iter().chain(&self.saves.deserialize);
        let derives = self.derived(&quote!(#(#derives),*), quote!());
        let states = self.state_names();
        let events = (!self.layout.deferred_events.is_empty()).then(|| self.event_names());
        quote!(#derives struct __KeepsImportsUsed; #states #events)
    }

    fn state_names(&self) -> TokenStream {
        let ids = &self.emitter.state_enum;
        let states = self.machine.state_ids().skip(1);
        let names = states.map(|state| (self.emitter.state_id(state), self.saves.name_of(state)));
        let names = self.impl_saved_name(ids.to_token_stream(), names.collect());
        let write = self.saves.serialize.is_some().then(|| {
            let method = self.serialize_method(self.serialized(quote!(__fsm::save::Name(*self))));
            quote!(impl __fsm::save::Serialize for #ids { #method })
        });
        let read = self.saves.deserialize.is_some().then(|| {
            let method = self.deserialize_method(quote! {
                <__fsm::save::Name<Self> as __fsm::save::Deserialize>::deserialize(deserializer).map(|it| it.0)
            });
            let tree = self.state_tree();
            quote!(impl<'de> __fsm::save::Deserialize<'de> for #ids { #method } #tree)
        });
        quote!(#names #write #read)
    }

    fn state_tree(&self) -> TokenStream {
        let (machine, ids) = (self.machine, &self.emitter.state_enum);
        let test = |holds: &dyn Fn(StateId) -> bool| {
            let states = machine.state_ids().filter(|&state| holds(state));
            let states: Vec<_> = states.map(|state| self.emitter.state_id(state)).collect();
            if states.is_empty() {
                quote!(false)
            } else {
                matches(quote!(self), quote!(#(#states)|*))
            }
        };
        let is_parallel = test(&|state| machine.is_parallel(state));
        let is_interrupt = test(&|state| machine[state].is_interrupt);
        quote! {
            impl __fsm::save::StateId for #ids {
                fn parent(self) -> __fsm::Option<Self> { Self::parent(self) }
                fn is_parallel(self) -> __fsm::bool { #is_parallel }
                fn is_interrupt(self) -> __fsm::bool { #is_interrupt }
            }
        }
    }

    fn event_names(&self) -> TokenStream {
        let events = &self.layout.deferred_events;
        let variants: Vec<_> = events.iter().map(|&it| mention(&self.machine[it].name)).collect();
        let ids = variants.iter().map(|variant| quote!(Self::#variant));
        let names = ids.zip(events.iter().map(|event| &self.saves.event_names[event.0]));
        let names = self.impl_saved_name(quote!(__SavedEventName), names.collect());
        quote! {
            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            enum __SavedEventName { #(#variants,)* }
            #names
        }
    }

    fn impl_saved_name(&self, ty: TokenStream, ids: Vec<(TokenStream, &SavedName)>) -> TokenStream {
        let text = quote!(&'static __fsm::str);
        let read = ids.iter().flat_map(|(id, name)| name.read.iter().map(move |it| (it, id)));
        let (names, named): (Vec<_>, Vec<_>) = read.unzip();
        let (ids, written): (Vec<_>, Vec<_>) = ids.iter().map(|(id, it)| (id, &it.written)).unzip();
        quote! {
            impl __fsm::save::SavedName for #ty {
                const NAMES: &'static [#text] = &[#(#names),*];
                const NAMED: &'static [Self] = &[#(#named),*];

                fn saved_name(self) -> #text { match self { #(#ids => #written,)* } }
            }
        }
    }
}
