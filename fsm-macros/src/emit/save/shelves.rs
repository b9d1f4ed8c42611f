//! The impls for the types that hold paused states.

use super::Saver;
use super::data::Mirrors;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::Slot;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeSet;

impl Saver<'_> {
    pub(super) fn interrupts(&self, group: StateId) -> TokenStream {
        let Self { emitter, machine, layout, .. } = self;
        let pausable = layout.pausable.iter().filter(|&(&it, _)| machine.parent(it) == group);
        let entry = |(&interrupt, leaves): (&StateId, &BTreeSet<StateId>)| {
            let interrupt = emitter.state_id(interrupt);
            let leaves = leaves.iter().map(|&leaf| emitter.state_id(leaf));
            quote!((#interrupt, &[#(#leaves),*]))
        };
        let entries: Vec<_> = pausable.map(entry).collect();
        let (name, ids) = (self.interrupts_of(group), &emitter.state_enum);
        let count = number(entries.len());
        quote!(const #name: __fsm::save::Interrupts<#ids, #count> = [#(#entries),*];)
    }

    pub(super) fn write_shelf(&self, group: StateId, mirrors: &mut Mirrors) -> TokenStream {
        let Self { emitter, program, layout, writable, .. } = self;
        let shelf = &layout.shelves[&group];
        let mut impls = TokenStream::new();
        for (&tier, leaves) in &shelf.tiers {
            let cases = leaves.iter().map(|&leaf| {
                let pattern = emitter.paused_variant(group, leaf, |slot| self.local(slot));
                let record = program.paused_record(group, leaf);
                let body = self.write_record(&record, &|slot| self.local(slot), mirrors);
                quote!(#pattern => #body,)
            });
            let cases: TokenStream = cases.collect();
            let never = unreachable();
            let body = if cases.is_empty() { never } else { quote!(match self { #cases }) };
            let ty = emitter.applied(&emitter.tier_enum(group, tier));
            impls.extend(self.impl_serialize(&ty, body));
        }
        if !shelf.is_stack(group) {
            return impls;
        }
        let cases = shelf.tiers.keys().map(|&tier| {
            let id = if tier == group { none() } else { some(emitter.state_id(tier)) };
            let (field, body) = (emitter.tier_field(group, tier), self.serialized(quote!(*state)));
            quote!((#id, Self { #field: __fsm::Some(state), .. }) => #body,)
        });
        let (declared, ids) = (&emitter.generics.declared, &emitter.state_enum);
        let (ty, never, order) = (emitter.shelf_type(group), unreachable(), emitter.pause_order());
        quote! {
            #impls
            impl #declared __fsm::save::SaveShelf<#ids> for #ty #writable {
                fn downwards(&self) -> impl ::core::iter::Iterator<Item = __fsm::Option<#ids>> {
                    self.#order.occupied(self.bottom.is_some())
                }

                fn save_tier<__S: __fsm::save::Serializer>(&self, tier: __fsm::Option<#ids>, serializer: __S)
                    -> __fsm::Result<__S::Ok, __S::Error>
                {
                    match (tier, self) { #(#cases)* _ => #never }
                }
            }
        }
    }

    pub(super) fn read_shelf(&self, group: StateId, mirrors: &mut Mirrors) -> TokenStream {
        let Self { emitter, program, layout, readable, .. } = self;
        let shelf = &layout.shelves[&group];
        let is_stack = shelf.is_stack(group);
        let mut cases = TokenStream::new();
        for (&tier, leaves) in &shelf.tiers {
            let field = emitter.tier_field(group, tier);
            let place = if is_stack { quote!(self.#field) } else { quote!(*self) };
            for &leaf in leaves {
                let id = emitter.state_id(leaf);
                let locals = self.read_record(&program.paused_record(group, leaf), mirrors);
                let state = emitter.paused_variant(group, leaf, |slot| self.local(slot));
                cases
                    .extend(quote!(#id => { #locals #place = __fsm::Some(#state); __fsm::Ok(()) }));
            }
        }
        let (declared, ids) = (self.declared_after(quote!('de)), &emitter.state_enum);
        let (ty, never, order) = (emitter.shelf_type(group), unreachable(), emitter.pause_order());
        let stack = is_stack
            .then(|| quote!(fn stack(&mut self, interrupt: #ids) { self.#order.push(interrupt); }));
        quote! {
            impl #declared __fsm::save::LoadShelf<'de, #ids> for #ty #readable {
                fn put<__D: __fsm::save::Deserializer<'de>>(
                    &mut self,
                    key: #ids,
                    value: __D,
                    around: __fsm::save::Around<'_, #ids>,
                ) -> __fsm::Result<(), __D::Error> {
                    match key { #cases _ => #never }
                }

                #stack
            }
        }
    }

    /// The local that holds a slot's value.
    pub(super) fn local(&self, slot: Slot) -> TokenStream {
        local(self.layout.name(slot)).into_token_stream()
    }
}
