//! The private methods that only reach or move data. Each is defined only if a step has asked for it.

use crate::emit::emitter::{Emitter, Helper, Private};
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Slot, SlotKind};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// A group that holds no more than this names each of its leaves. A larger one asks the groups
/// inside it, so that deep machines do not repeat their slots at every level.
const MOST_REPEATED_SLOTS: usize = 2;

impl Emitter<'_> {
    pub fn helper(&self, helper: Helper) -> Ident {
        self.private_name(Private::Helper(helper), || match helper {
            Helper::Lend(group, true) => format!("{}_data", self.snake(group)),
            Helper::Lend(group, false) => format!("{}_data_mut", self.snake(group)),
            Helper::Take(group) => format!("into_{}_data", self.snake(group)),
            Helper::Pause(group) => format!("pause_in_{}", self.snake(group)),
            Helper::Resume(group) => format!("resume_in_{}", self.snake(group)),
            Helper::Shelf(group) => format!("paused_in_{}", self.snake(group)),
            Helper::Leaf(region) => format!("{}_leaf", self.snake(region)),
            Helper::After => "after".to_owned(),
            Helper::Queue => "queue".to_owned(),
            Helper::ToEvent => "to_event".to_owned(),
            Helper::ToWaiting => "to_waiting".to_owned(),
        })
    }

    /// Each with the region whose enum it belongs to.
    pub fn helpers(&self) -> Vec<(StateId, TokenStream)> {
        let mut methods = Vec::new();
        while let Some(helper) = self.next_wanted_helper() {
            let (state, rest) = match helper {
                Helper::Lend(group, is_shared) => (group, self.lend(group, is_shared)),
                Helper::Take(group) => (group, self.take(group)),
                Helper::Pause(group) => (group, self.pause(group)),
                Helper::Resume(group) => (group, self.resume(group)),
                Helper::Shelf(group) => (group, self.shelf(group)),
                Helper::Leaf(region) => {
                    let (states, id) = (&self.state_enum, self.leaf_id(region));
                    (region, quote!((&self) -> #states { #id }))
                }
                Helper::After => (StateId::ROOT, self.after()),
                Helper::Queue => (StateId::ROOT, self.queue()),
                Helper::ToEvent => (StateId::ROOT, self.to_event()),
                Helper::ToWaiting => (StateId::ROOT, self.to_waiting()),
            };
            let name = self.helper(helper);
            let asyncness = (helper == Helper::After).then_some(&self.asyncness);
            methods
                .push((self.machine.region_of(state), quote!(#[inline] #asyncness fn #name #rest)));
        }
        methods
    }

    fn slot_types(&self, slots: &[Slot]) -> Vec<TokenStream> {
        slots.iter().map(|&slot| self.slot_type(slot)).collect()
    }

    fn slot_names(&self, slots: &[Slot]) -> Vec<Ident> {
        slots.iter().map(|&slot| local(self.layout.name(slot))).collect()
    }

    /// A pattern for any of the leaves, which binds these slots.
    fn binding(&self, leaves: &[StateId], slots: &[Slot]) -> TokenStream {
        let names = self.slot_names(slots);
        let pattern = |&leaf: &StateId| {
            let (variant, name) = (self.variant(leaf), mention(&self.machine[leaf].struct_name));
            if names.is_empty() {
                quote!(#variant(_))
            } else {
                quote!(#variant(#name { #(#names,)* .. }))
            }
        };
        let patterns = leaves.iter().map(pattern);
        quote!(#(#patterns)|*)
    }

    /// The leaves of a group that it names, and the groups inside it that it asks.
    fn parts(&self, group: StateId) -> (Vec<StateId>, Vec<StateId>) {
        let asks = self.held_by(group).len() > MOST_REPEATED_SLOTS;
        let (mut leaves, mut groups) = (Vec::new(), Vec::new());
        let mut pending = vec![group];
        while let Some(state) = pending.pop() {
            if !self.machine.is_group(state) {
                leaves.push(state);
            } else if asks && state != group && !self.layout.owned_by(state).is_empty() {
                groups.push(state);
            } else {
                pending.extend(self.machine[state].children.iter().rev());
            }
        }
        (leaves, groups)
    }

    /// A `match` on `self`, whose arms cover `leaves` of the leaves of a state's region.
    fn matching(&self, state: StateId, leaves: usize, arms: TokenStream) -> TokenStream {
        let is_exhaustive = leaves == self.leaf_counts[self.machine.region_of(state).0];
        let others = (!is_exhaustive).then(|| quote!(_ => __fsm::unreachable!(),));
        quote!(match self { #arms #others })
    }

    fn lend(&self, group: StateId, is_shared: bool) -> TokenStream {
        let (slots, (leaves, groups)) = (self.held_by(group), self.parts(group));
        let reference = if is_shared { quote!(&) } else { quote!(&mut) };
        let output = tuple(self.slot_types(&slots).iter().map(|ty| quote!(#reference #ty)));
        let names = self.slot_names(&slots);
        let (pattern, value) = (self.binding(&leaves, &slots), tuple(&names));
        let mut arms =
            TokenStream::from_iter((!leaves.is_empty()).then(|| quote!(#pattern => #value,)));
        for inner in groups {
            let pattern = self.leaves_pattern(&self.machine.leaves(inner));
            let lend = self.helper(Helper::Lend(inner, is_shared));
            arms.extend(quote!(#pattern => { let (#(#names,)* ..) = self.#lend(); #value }));
        }
        let body = self.matching(group, self.machine.leaves(group).len(), arms);
        quote!((#reference self) -> #output { #body })
    }

    /// What lies below the group is returned as a value that drops the inner states' data first.
    fn take(&self, group: StateId) -> TokenStream {
        let Self { machine, layout, .. } = self;
        let (slots, (leaves, groups)) = (self.held_by(group), self.parts(group));
        let below = |state: StateId| {
            let mut own = self.held_by(state).split_off(slots.len());
            own.retain(|slot| slot.holds_user_data());
            own
        };
        let left =
            |state| self.slot_names(&below(state)).into_iter().rev().map(Ident::into_token_stream);
        let (bare, laden): (Vec<_>, Vec<_>) =
            leaves.into_iter().partition(|&leaf| below(leaf).is_empty());
        let mut cases = Vec::from_iter(
            (!bare.is_empty()).then(|| (self.binding(&bare, &slots), quote!(), quote!(()))),
        );
        for leaf in laden {
            cases.push((
                self.binding(&[leaf], &[&slots[..], &below(leaf)].concat()),
                quote!(),
                tuple(left(leaf)),
            ));
        }
        for inner in groups {
            let deeper = layout.has_data_below(machine, inner).then(|| quote!(below));
            let names =
                self.slot_names(&self.held_by(inner)).into_iter().map(Ident::into_token_stream);
            let (names, take) =
                (tuple(names.chain(deeper.clone())), self.helper(Helper::Take(inner)));
            let pattern = self.leaves_pattern(&machine.leaves(inner));
            cases.push((
                pattern,
                quote!(let #names = self.#take();),
                tuple(deeper.into_iter().chain(left(inner))),
            ));
        }
        let (has_below, count) = (layout.has_data_below(machine, group), cases.len());
        let arms = cases.into_iter().enumerate().map(|(index, (pattern, open, left))| {
            let names = self.slot_names(&slots).into_iter().map(Ident::into_token_stream);
            let value = tuple(names.chain(has_below.then(|| either(index, count, left))));
            quote!(#pattern => { #open #value })
        });
        let body = self.matching(group, machine.leaves(group).len(), arms.collect());
        let output = tuple(
            self.slot_types(&slots)
                .into_iter()
                .chain(has_below.then(|| quote!(impl ::core::marker::Sized))),
        );
        quote!((self) -> #output { #body })
    }

    fn pause(&self, group: StateId) -> TokenStream {
        let Self { machine, layout, .. } = self;
        let (kept, shelf) = (self.held_by(group), &layout.shelves[&group]);
        let take = |slot: Slot| {
            let name = layout.name(slot);
            quote!(old.#name)
        };
        let case = |(tier, leaf): (StateId, StateId)| {
            let paused = some(self.paused_variant(group, leaf, take));
            let (variant, field) = (self.variant(leaf), self.tier_field(group, tier));
            let stack = if tier != group {
                let (old, id) = (take(Slot::shelf(machine, tier)), self.state_id(tier));
                quote!({ let mut shelf = #old; shelf.#field = #paused; shelf.order.push(#id); shelf })
            } else if shelf.is_stack(group) {
                let name = self.shelf_struct(group);
                quote!(#name { #field: #paused, ..empty })
            } else {
                paused
            };
            let value = tuple(kept.iter().map(|&slot| take(slot)).chain([stack]));
            let is_empty = layout.is_empty(machine, leaf);
            if is_empty { quote!(#variant(_) => #value,) } else { quote!(#variant(old) => #value,) }
        };
        let leaves =
            shelf.tiers.iter().flat_map(|(&tier, leaves)| leaves.iter().map(move |&it| (tier, it)));
        let body = self.matching(group, leaves.clone().count(), leaves.map(case).collect());
        let ty = self.shelf_type(group);
        let empty = shelf.is_stack(group).then(|| self.empty_shelf(group)).into_iter();
        let output = tuple(self.slot_types(&kept).into_iter().chain([ty.clone()]));
        quote!((self) -> #output { #(let empty: #ty = #empty;)* #body })
    }

    fn resume(&self, group: StateId) -> TokenStream {
        let Self { machine, layout, .. } = self;
        let (kept, shelf) = (self.held_by(group), &layout.shelves[&group]);
        let name = |slot: Slot| match slot.kind {
            SlotKind::Paused(own) if own == group => format_ident!("shelf").into_token_stream(),
            _ => local(layout.name(slot)).into_token_stream(),
        };
        let tier = |tier: StateId, source: TokenStream| {
            let cases = shelf.tiers[&tier].iter().map(|&leaf| {
                let values =
                    self.held_by(leaf).into_iter().map(|it| field_value(layout.name(it), name(it)));
                let value = self.struct_value(
                    leaf,
                    mention(&machine[leaf].struct_name),
                    &values.collect::<Vec<_>>(),
                );
                let (pattern, variant) =
                    (some(self.paused_variant(group, leaf, name)), self.variant(leaf));
                quote!(#pattern => #variant(#value),)
            });
            quote!(match #source { #(#cases)* _ => __fsm::unreachable!() })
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
            quote!(__fsm::Some(#id) => #body,)
        });
        let bottom = tier(group, quote!(shelf.bottom));
        quote!((#(#names: #types,)* mut shelf: #ty) -> Self { match shelf.order.pop() { #(#above)* _ => #bottom } })
    }

    fn shelf(&self, group: StateId) -> TokenStream {
        let machine = self.machine;
        let interrupts =
            self.layout.pausable.keys().copied().filter(|&it| machine.parent(it) == group);
        let leaves: Vec<_> = interrupts.flat_map(|interrupt| machine.leaves(interrupt)).collect();
        let slot = [Slot { owner: group, kind: SlotKind::Paused(group) }];
        let (pattern, name) = (self.binding(&leaves, &slot), self.slot_names(&slot));
        let ty = self.shelf_type(group);
        quote!((&self) -> __fsm::Option<&#ty> { match self { #pattern => __fsm::Some(#(#name)*), _ => __fsm::None } })
    }

    fn after(&self) -> TokenStream {
        let Self { event_type, event_lifetime, context_params, context_args, awaited, .. } = self;
        quote! {
            #event_lifetime(mut self, event: #event_type, #context_params) -> Self {
                let _ = self.handle(event, #context_args) #awaited;
                self
            }
        }
    }

    fn queue(&self) -> TokenStream {
        let slot = [Slot::DEFERRED];
        let (pattern, name, ty) =
            (self.binding(&self.leaves, &slot), self.slot_names(&slot), self.slot_types(&slot));
        quote!((&mut self) -> &mut #(#ty)* { let (#pattern) = self; #(#name)* })
    }

    fn to_event(&self) -> TokenStream {
        let Self { event_type, event_lifetime, .. } = self;
        let waiting = self.layout.deferred_events.iter().map(|&event| self.deferred_value(event));
        let events = self.layout.deferred_events.iter().map(|&event| self.event_value(event));
        let ty = self.applied(&self.deferred_enum());
        quote!(#event_lifetime(waiting: #ty) -> #event_type { match waiting { #(#waiting => #events,)* } })
    }

    fn to_waiting(&self) -> TokenStream {
        let Self { event_type, event_lifetime, layout, .. } = self;
        let waiting = layout.deferred_events.iter().map(|&event| ok(self.deferred_value(event)));
        let events = layout.deferred_events.iter().map(|&event| self.event_value(event));
        let others = (layout.deferred_events.len() < self.machine.events.len())
            .then(|| quote!(event => __fsm::Err(event),));
        let output = result(self.applied(&self.deferred_enum()), event_type);
        quote!(#event_lifetime(event: #event_type) -> #output { match event { #(#events => #waiting,)* #others } })
    }
}
