//! The private types that hold paused states.

use super::derives::{Deriver, derive};
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{StateId, snake_case};
use fsm_lang::program::Slot;
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    /// An enum for each tier of a group's shelf and, if there are several, the shelf's struct.
    pub fn paused_types(&self, group: StateId) -> TokenStream {
        let derive = derive(self.machine, Deriver::States);
        let shelf = &self.layout.shelves[&group];
        let enums = shelf.tiers.keys().map(|&tier| self.tier_type(group, tier));
        if !shelf.is_stack(group) {
            return enums.collect();
        }
        let fields = shelf.tiers.keys().map(|&tier| self.tier_field(group, tier));
        let types = shelf.tiers.keys().map(|&tier| self.applied(&self.tier_enum(group, tier)));
        let types = types.map(|ty| self.mentioning(ty, &self.associated_types));
        let (name, order) = (self.shelf_struct(group), self.holder_type(self.order_type(group)));
        let (defined, where_clause) = (angled(&self.generics.defined), &self.generics.where_clause);
        quote! {
            #(#enums)*
            #derive
            struct #name #defined #where_clause {
                #(#fields: __fsm::Option<#types>,)*
                order: #order,
            }
        }
    }

    pub(super) fn order_type(&self, group: StateId) -> TokenStream {
        let (ids, depth) = (&self.state_enum, number(self.layout.shelves[&group].tiers.len() - 1));
        quote!(__fsm::PauseOrder<#ids, #depth>)
    }

    fn tier_type(&self, group: StateId, tier: StateId) -> TokenStream {
        let seal = Vec::from_iter(self.is_generic().then(|| self.seal_type()));
        let (leaves, ignore) = (&self.layout.shelves[&group].tiers[&tier], self.unreflected_seal());
        let variants = leaves.iter().map(|&leaf| {
            let slots = self.layout.frozen(self.machine, group, leaf).into_iter();
            let fields = slots.map(|slot| self.slot_definition(slot, None));
            let name = self.state_name(leaf);
            quote!(#name { #(#fields,)* #(#ignore _sealed: #seal,)* },)
        });
        let unused = seal.iter().filter(|_| leaves.is_empty());
        let never = ignore.is_none().then(|| quote!(::core::convert::Infallible));
        let variants = quote!(#(#variants)* #(Never(#ignore #unused, #never),)*);
        self.data_enum(Deriver::States, TokenStream::new(), &self.tier_enum(group, tier), variants)
    }

    pub fn shelf_type(&self, group: StateId) -> TokenStream {
        if self.layout.shelves[&group].is_stack(group) {
            return self.applied(&self.shelf_struct(group));
        }
        let tier = self.applied(&self.tier_enum(group, group));
        quote!(__fsm::Option<#tier>)
    }

    pub fn shelf_struct(&self, group: StateId) -> Ident {
        private(&format!("{}Shelf", plain(&self.machine[group].struct_name)))
    }

    pub fn tier_enum(&self, group: StateId, tier: StateId) -> Ident {
        if tier == group && self.layout.shelves.len() == 1 {
            return private(&format!("{}Paused", plain(&self.machine.name)));
        }
        let role = if tier == group { "PausedIn" } else { "Paused" };
        private(&format!("{role}{}", plain(&self.machine[tier].struct_name)))
    }

    pub fn tier_field(&self, group: StateId, tier: StateId) -> Ident {
        match self.layout.shelves[&group].tiers.keys().position(|&it| it == tier) {
            Some(position @ 1..) => {
                format_ident!("{}_{position}", snake_case(&self.machine[tier].name))
            }
            _ => format_ident!("bottom"),
        }
    }

    /// A shelf with nothing on it.
    pub fn empty_shelf(&self, group: StateId) -> TokenStream {
        let shelf = &self.layout.shelves[&group];
        if !shelf.is_stack(group) {
            return none();
        }
        let name = self.shelf_struct(group);
        let fields = shelf.tiers.keys().map(|&tier| self.tier_field(group, tier));
        let order = self.in_holder(&self.order_type(group), quote!(__fsm::PauseOrder::EMPTY));
        quote!(#name { #(#fields: __fsm::None,)* order: #order })
    }

    /// A paused leaf, with `value` for each of its slots: an expression, and a pattern too.
    pub fn paused_variant(
        &self,
        group: StateId,
        leaf: StateId,
        value: impl Fn(Slot) -> TokenStream,
    ) -> TokenStream {
        let slots = self.layout.frozen(self.machine, group, leaf).into_iter();
        let values = slots.map(|slot| field_value(self.layout.name(slot), value(slot)));
        let tier = self.tier_enum(group, self.layout.tier_of(self.machine, group, leaf));
        let variant = self.state_name(leaf);
        let seal = self.is_generic().then(|| self.seal_value()).into_iter();
        quote!(#tier::#variant { #(#values,)* #(_sealed: #seal,)* })
    }
}
