//! The conversions between a used machine's events and its host's.

use crate::emit::emitter::Emitter;
use crate::emit::generics::SplitGenerics;
use crate::emit::tokens::*;
use fsm_lang::lists::sorted_set;
use fsm_lang::model::{EventId, EventPattern, UseId};
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn used_events(&self) -> TokenStream {
        let Self { machine, event_type, .. } = self;
        let SplitGenerics { declared, where_clause, .. } = &self.event_generics;
        let uses = machine.reuse.uses.iter().enumerate().filter(|(_, used)| used.outer.is_none());
        let conversions = uses.clone().map(|(position, used)| {
            let id = UseId(position);
            let (name, (ty, alias)) = (converter_name(id), self.used_event_type(id));
            let cases = self.joined_events(id).map(|(own, event)| {
                let (payload, value) = (fields(self.payload(event)), self.event_value(event));
                quote!(__Used::#own #payload => #value,)
            });
            let body = match machine.reuse.is_broken {
                true => quote!(let _ = event; __fsm::unreachable!()),
                false => quote!(#alias match event { #(#cases)* }),
            };
            let is_once = uses.clone().filter(|(_, it)| it.machine == used.machine).count() == 1;
            let from = is_once.then(|| {
                quote! {
                    impl #declared __fsm::From<#ty> for #event_type #where_clause {
                        fn from(event: #ty) -> Self { Self::#name(event) }
                    }
                }
            });
            quote! {
                impl #declared #event_type #where_clause {
                    #[inline]
                    fn #name(event: #ty) -> Self { #body }
                }
                #from
            }
        });
        conversions.collect()
    }

    /// The function that makes the used machine's event into the host's.
    pub fn converter(&self, id: UseId) -> TokenStream {
        let (events, name) = (&self.event_enum, converter_name(id));
        quote!(#events::#name)
    }

    /// Makes the local `event`, which is among the alternatives, into the used machine's.
    pub fn to_used_event(&self, id: UseId, alternatives: &[EventPattern]) -> TokenStream {
        let wanted = sorted_set(alternatives.iter().map(|on| on.event).collect());
        let events = self.joined_events(id).filter(|(_, event)| wanted.contains(event));
        let cases = events.map(|(own, event)| {
            let (payload, pattern) = (fields(self.payload(event)), self.event_value(event));
            quote!(#pattern => __Used::#own #payload,)
        });
        let others =
            (wanted.len() < self.machine.events.len()).then(|| quote!(_ => __fsm::unreachable!()));
        let alias = self.used_event_type(id).1;
        quote!(#alias let event = match event { #(#cases)* #others };)
    }

    /// The name of each of the used machine's variants, and the host's event.
    fn joined_events(&self, id: UseId) -> impl Iterator<Item = (Ident, EventId)> {
        let machine = self.machine;
        machine.reuse.uses[id.0].events.iter().filter_map(|(own, name)| {
            let event = machine.event_ids().find(|&it| plain(&machine[it].name) == plain(name))?;
            Some((mention(own), event))
        })
    }

    /// The type, and the item that names it `__Used`, since a pattern takes no qualified path.
    fn used_event_type(&self, id: UseId) -> (TokenStream, TokenStream) {
        let (used, host) = (&self.machine.reuse.uses[id.0], &self.state_enum);
        let (path, name) = (&used.path, mention(&format_ident!("{}Event", used.machine)));
        let borrows = self.joined_events(id).any(|(_, event)| self.machine[event].borrows);
        let ty = |lifetime: TokenStream| match (used.is_near, borrows) {
            (true, false) => quote!(#name),
            (true, true) => quote!(#name<#lifetime>),
            (false, false) => quote!(<#path as __fsm::Exported<'static, #host>>::Event),
            (false, true) => quote!(<#path as __fsm::Exported<#lifetime, #host>>::Event),
        };
        let (parameter, aliased) = (borrows.then(|| quote!(<'used>)), ty(quote!('used)));
        (ty(quote!('event)), quote!(type __Used #parameter = #aliased;))
    }
}

fn converter_name(id: UseId) -> Ident {
    format_ident!("__from_used_{}", id.0)
}
