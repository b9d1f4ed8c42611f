//! The private methods that pause a leaf, resume it, and find what is paused.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Slot, SlotKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

impl Emitter<'_> {
    /// Where the shelf holds one leaf at most, that leaf stands for it.
    pub(super) fn pause(&self, group: StateId) -> TokenStream {
        let Self { machine, layout, .. } = self;
        let (kept, shelf) = (self.held_by(group), &layout.shelves[&group]);
        let name = |slot: Slot| local(layout.name(slot)).into_token_stream();
        let (is_stack, order) = (shelf.is_stack(group), self.pause_order());
        let case = |(tier, leaf): (StateId, StateId)| {
            let (paused, field) =
                (self.paused_variant(group, leaf, name), self.tier_field(group, tier));
            let value = if tier != group {
                let (old, id) = (name(Slot::shelf(machine, tier)), self.state_id(tier));
                quote! {
                    {
                        let mut shelf = #old;
                        shelf.#field = __fsm::Some(#paused);
                        shelf.#order.push(#id);
                        shelf
                    }
                }
            } else if is_stack {
                let name = self.shelf_struct(group);
                quote!(#name { #field: __fsm::Some(#paused), ..empty })
            } else {
                paused
            };
            let value = tuple(kept.iter().map(|&slot| name(slot)).chain([value]));
            let pattern = self.binding(&[leaf], &self.held_by(leaf));
            quote!(#pattern => #value,)
        };
        let leaves =
            shelf.tiers.iter().flat_map(|(&tier, leaves)| leaves.iter().map(move |&it| (tier, it)));
        let body = self.matching(group, leaves.clone().count(), leaves.map(case).collect());
        let ty = if is_stack {
            self.shelf_type(group)
        } else {
            self.applied(&self.tier_enum(group, group))
        };
        let empty = is_stack.then(|| self.empty_shelf(group)).into_iter();
        let output = tuple(self.slot_types(&kept).into_iter().chain([ty.clone()]));
        quote!((self) -> #output { #(let empty: #ty = #empty;)* #body })
    }

    pub(super) fn resume(&self, group: StateId) -> TokenStream {
        let Self { machine, layout, .. } = self;
        let (kept, shelf) = (self.held_by(group), &layout.shelves[&group]);
        let name = |slot: Slot| match slot.kind {
            SlotKind::Paused(own) if own == group => format_ident!("shelf").into_token_stream(),
            _ => local(layout.name(slot)).into_token_stream(),
        };
        let tier = |tier: StateId, source: TokenStream| {
            if shelf.tiers[&tier].is_empty() {
                return unreachable();
            }
            let cases = shelf.tiers[&tier].iter().map(|&leaf| {
                let values =
                    self.held_by(leaf).into_iter().map(|it| field_value(layout.name(it), name(it)));
                let value = self.struct_value(
                    leaf,
                    mention(&machine[leaf].struct_name),
                    &values.collect::<Vec<_>>(),
                );
                let (pattern, variant) =
                    (self.paused_variant(group, leaf, name), self.variant(leaf));
                quote!(#pattern => #variant(#value),)
            });
            quote! {
                let __fsm::Some(leaf) = #source else { __fsm::unreachable!() };
                match leaf { #(#cases)* }
            }
        };
        let (names, types) = (self.slot_names(&kept), self.slot_types(&kept));
        let ty = self.shelf_type(group);
        if !shelf.is_stack(group) {
            let body = tier(group, quote!(shelf));
            return quote!((#(#names: #types,)* shelf: #ty) -> Self { #body });
        }
        let above = shelf.tiers.keys().skip(1).map(|&interrupt| {
            let (id, field) = (self.state_id(interrupt), self.tier_field(group, interrupt));
            let body = tier(interrupt, quote!(shelf.#field.take()));
            quote!(__fsm::Some(#id) => { #body })
        });
        let (bottom, order) = (tier(group, quote!(shelf.bottom)), self.pause_order());
        quote! {
            (#(#names: #types,)* mut shelf: #ty) -> Self {
                match shelf.#order.pop() { #(#above)* _ => { #bottom } }
            }
        }
    }

    pub(super) fn shelf(&self, group: StateId) -> TokenStream {
        let machine = self.machine;
        let interrupts =
            self.layout.pausable.keys().copied().filter(|&it| machine.parent(it) == group);
        let leaves: Vec<_> = interrupts.flat_map(|interrupt| machine.leaves(interrupt)).collect();
        let slot = [Slot { owner: group, kind: SlotKind::Paused(group) }];
        let (pattern, name) = (self.binding(&leaves, &slot), self.slot_names(&slot));
        let ty = self.shelf_type(group);
        quote! {
            (&self) -> __fsm::Option<&#ty> {
                match self { #pattern => __fsm::Some(#(#name)*), _ => __fsm::None }
            }
        }
    }
}
