//! The names under which states and deferred events are saved.

use super::{Saver, named};
use crate::emit::tokens::*;
use fsm_lang::model::{SerdeOption, StateId};
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

impl Saver<'_> {
    pub(super) fn names(&self) -> TokenStream {
        let derives = self.saves.serialize.iter().chain(&self.saves.deserialize);
        let derives = quote!(#(#derives),*);
        let states = self.state_names(&derives);
        let events = self.plan.defers().then(|| self.event_names(&derives));
        quote!(#states #events)
    }

    fn state_names(&self, derives: &TokenStream) -> TokenStream {
        let save = &self.save;
        let ids = &self.state_enum;
        let options = &self.saves.states;
        let states = self.machine.state_ids().skip(1);
        let variants = states.map(|state| variant(&self.state_name(state), &options[state.0]));
        let (remote, case) = (plain(ids), named(&options[0], &["rename_all"]));
        let names = self.derived(derives, quote!(remote = #remote, #(#case)*));
        let wrapper = self.derived(derives, quote!(transparent));
        let write = self.saves.serialize.is_some().then(|| {
            let method =
                self.serialize_method(self.serialized(quote!(#save::Name(__SavedName(*self)))));
            quote!(impl #save::Serialize for #ids { #method })
        });
        let read = self.saves.deserialize.is_some().then(|| {
            let method = self.deserialize_method(quote! {
                <#save::Name<__SavedName> as #save::Deserialize>::deserialize(deserializer)
                    .map(|#save::Name(__SavedName(state))| state)
            });
            let tree = self.state_tree();
            quote!(impl<'de> #save::Deserialize<'de> for #ids { #method } #tree)
        });
        quote! {
            #names enum __SavedStateNames { #(#variants,)* }
            #wrapper struct __SavedName(#[serde(with = "__SavedStateNames")] #ids);
            #write
            #read
        }
    }

    fn state_tree(&self) -> TokenStream {
        let (machine, save, ids) = (self.machine, &self.save, &self.state_enum);
        let test = |holds: &dyn Fn(StateId) -> bool| {
            let states = machine.state_ids().filter(|&state| holds(state));
            let states: Vec<_> = states.map(|state| self.state_id(state)).collect();
            if states.is_empty() {
                quote!(false)
            } else {
                matches(quote!(self), quote!(#(#states)|*))
            }
        };
        let is_parallel = test(&|state| machine.is_parallel(state));
        let is_interrupt = test(&|state| machine[state].is_interrupt);
        quote! {
            impl #save::StateId for #ids {
                fn parent(self) -> ::core::option::Option<Self> { Self::parent(self) }
                fn is_parallel(self) -> bool { #is_parallel }
                fn is_interrupt(self) -> bool { #is_interrupt }
            }
        }
    }

    fn event_names(&self, derives: &TokenStream) -> TokenStream {
        let events = self.plan.deferred_events.iter();
        let variants =
            events.map(|&it| variant(&mention(&self.machine[it].name), &self.saves.events[it.0]));
        let case = named(&self.saves.event_enum, &["rename_all"]);
        let derives = quote!(::core::clone::Clone, ::core::marker::Copy, #derives);
        let attributes = self.derived(&derives, quote!(#(#case)*));
        quote!(#attributes enum __SavedEventName { #(#variants,)* })
    }
}

fn variant(name: &Ident, options: &[SerdeOption]) -> TokenStream {
    let options = named(options, &["rename", "alias"]);
    quote!(#(#[serde(#options)])* #name)
}
