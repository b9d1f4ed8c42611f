//! Looks through the active states and the paused ones, without changing any.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{FieldId, StateId};
use fsm_lang::program::{Slot, SlotKind};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy)]
pub enum Sought<'s> {
    /// An `Option` of a reference to whichever of these exists.
    Field(&'s [FieldId]),
    /// Whether the local `has` says so of a paused leaf.
    Paused,
}

/// One variant of an enum of leaves.
struct Candidate {
    leaf: StateId,
    slots: Vec<Slot>,
    /// The path of the struct, or the variant, that has those slots.
    holder: TokenStream,
    /// The variant around that struct.
    variant: TokenStream,
}

impl Emitter<'_> {
    pub fn is_paused(&self) -> TokenStream {
        let Self { vis, state_enum, .. } = self;
        if self.layout.shelves.is_empty() {
            return TokenStream::new();
        }
        // Whatever holds a paused leaf is paused too, up to the states that are active.
        let answer = self.search(Sought::Paused).map_or(quote!(false), |found| {
            quote! {
                let is_active = self.is(state);
                let has = |leaf| !is_active && __fsm::holds(#state_enum::parent, state, leaf);
                #found
            }
        });
        quote! {
            /// Whether a `push` has paused the state, and no `pop` has resumed it yet.
            #[inline]
            #vis fn is_paused(&self, state: #state_enum) -> __fsm::bool { #answer }
        }
    }

    /// An expression, in a method of the dispatcher. `None` if nothing can be found.
    pub(super) fn search(&self, sought: Sought) -> Option<TokenStream> {
        self.search_region(sought, StateId::ROOT, quote!(self), None)
    }

    /// The states below `frozen`, if that is given, are paused.
    fn search_region(
        &self,
        sought: Sought,
        region: StateId,
        value: TokenStream,
        frozen: Option<StateId>,
    ) -> Option<TokenStream> {
        let candidates = self.machine.leaves(region).into_iter().map(|leaf| Candidate {
            leaf,
            slots: self.held_by(leaf),
            holder: mention(&self.machine[leaf].struct_name).into_token_stream(),
            variant: self.variant(leaf),
        });
        self.search_leaves(sought, candidates.collect(), value, frozen)
    }

    fn search_shelf(&self, sought: Sought, group: StateId, value: &Ident) -> Vec<TokenStream> {
        let shelf = &self.layout.shelves[&group];
        let tier = |(&tier, leaves): (&StateId, &BTreeSet<StateId>)| {
            let (name, field) = (self.tier_enum(group, tier), self.tier_field(group, tier));
            let candidate = |&leaf: &StateId| {
                let (variant, slots) =
                    (self.state_name(leaf), self.layout.frozen(self.machine, group, leaf));
                Candidate {
                    leaf,
                    slots,
                    holder: quote!(#name::#variant),
                    variant: quote!(__fsm::Some),
                }
            };
            let value = if shelf.is_stack(group) { quote!(&#value.#field) } else { quote!(#value) };
            let candidates = leaves.iter().map(candidate).collect();
            self.search_leaves(sought, candidates, value, Some(group))
        };
        shelf.tiers.iter().filter_map(tier).collect()
    }

    fn search_leaves(
        &self,
        sought: Sought,
        candidates: Vec<Candidate>,
        value: TokenStream,
        frozen: Option<StateId>,
    ) -> Option<TokenStream> {
        let (mut in_slots, mut positions) = (HashMap::new(), HashMap::new());
        let mut cases: Vec<(Vec<TokenStream>, Vec<TokenStream>)> = Vec::new();
        for Candidate { leaf, slots, holder, variant } in candidates {
            let mut finds = Vec::from_iter(self.paused_with(sought, leaf, frozen));
            let mut bindings = Vec::new();
            for slot in slots {
                let found = in_slots
                    .entry(slot.kind)
                    .or_insert_with(|| self.search_slot(sought, slot, frozen));
                bindings.extend((!found.is_empty()).then(|| local(self.layout.name(slot))));
                finds.extend_from_slice(found);
            }
            if !finds.is_empty() {
                let position =
                    *positions.entry(quote!(#(#finds)*).to_string()).or_insert_with(|| {
                        cases.push((Vec::new(), finds));
                        cases.len() - 1
                    });
                cases[position].0.push(quote!(#variant(#holder { #(#bindings,)* .. })));
            }
        }
        let arms = cases.iter().map(|(patterns, finds)| match (sought, &finds[..]) {
            (Sought::Field(_), [first, rest @ ..]) => {
                quote!(#(#patterns)|* => #first #(.or(#rest))*,)
            }
            (_, [only]) => quote!(#(#patterns)|* => #only,),
            _ => quote!(#(#patterns)|* => (#(#finds)||*),),
        });
        let nothing = if let Sought::Paused = sought { quote!(false) } else { none() };
        (!cases.is_empty()).then(|| quote!(match #value { #(#arms)* _ => #nothing }))
    }

    fn search_slot(&self, sought: Sought, slot: Slot, frozen: Option<StateId>) -> Vec<TokenStream> {
        let name = local(self.layout.name(slot));
        match (slot.kind, sought) {
            (SlotKind::Field(field), Sought::Field(fields)) if fields.contains(&field) => {
                vec![some(name)]
            }
            (SlotKind::Region(region), _) => {
                Vec::from_iter(self.search_region(sought, region, quote!(#name), frozen))
            }
            (SlotKind::Paused(group), _) => self.search_shelf(sought, group, &name),
            _ => Vec::new(),
        }
    }

    /// What is asked of the leaf itself.
    fn paused_with(
        &self,
        sought: Sought,
        leaf: StateId,
        frozen: Option<StateId>,
    ) -> Option<TokenStream> {
        let (Sought::Paused, Some(_)) = (sought, frozen) else { return None };
        let leaf = self.state_id(leaf);
        Some(quote!(has(#leaf)))
    }
}
