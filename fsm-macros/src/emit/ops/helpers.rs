//! The private methods that only reach or move data. Each is defined only if a step has asked for it.

use super::body::Body;
use crate::emit::emitter::{Emitter, Helper, Private};
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Slot, StepId};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::HashMap;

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
            Helper::ByValue(step, _) => format!("{}_by_value", self.blueprint.program[step].name),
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
                Helper::ByValue(step, leaf) => (StateId::ROOT, self.by_value(step, leaf)),
                Helper::After => (StateId::ROOT, self.after()),
                Helper::Queue => (StateId::ROOT, self.queue()),
                Helper::ToEvent => (StateId::ROOT, self.to_event()),
                Helper::ToWaiting => (StateId::ROOT, self.to_waiting()),
            };
            let name = self.helper(helper);
            let is_async = match helper {
                Helper::ByValue(step, _) => self.blueprint.step_signature(step).is_async,
                _ => helper == Helper::After,
            };
            let asyncness = is_async.then_some(&self.asyncness);
            let inline = if helper == Helper::After {
                self.inline_wrapper()
            } else {
                Some(quote!(#[inline]))
            };
            methods
                .push((self.machine.region_of(state), quote!(#inline #asyncness fn #name #rest)));
        }
        methods
    }

    pub(super) fn slot_types(&self, slots: &[Slot]) -> Vec<TokenStream> {
        slots.iter().map(|&slot| self.slot_type(slot)).collect()
    }

    pub(super) fn slot_names(&self, slots: &[Slot]) -> Vec<Ident> {
        slots.iter().map(|&slot| local(self.layout.name(slot))).collect()
    }

    /// A pattern for any of the leaves, which binds these slots.
    pub fn binding(&self, leaves: &[StateId], slots: &[Slot]) -> TokenStream {
        let names = self.slot_names(slots);
        let pattern = |&leaf: &StateId| {
            let (variant, name) = (self.variant(leaf), mention(&self.machine[leaf].struct_name));
            if names.is_empty() {
                quote!(#variant(_))
            } else {
                let is_whole = slots == self.held_by(leaf) && !self.needs_seal(slots);
                let rest = (!is_whole).then(|| quote!(..));
                quote!(#variant(#name { #(#names,)* #rest }))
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
    pub(super) fn matching(&self, state: StateId, leaves: usize, arms: TokenStream) -> TokenStream {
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

    /// The user's data that a state holds below the group around it, inner states first.
    fn data_below(&self, group: StateId, state: StateId) -> Vec<Slot> {
        let own = self.held_by(state).split_off(self.held_by(group).len());
        own.into_iter().rev().filter(|slot| slot.holds_user_data()).collect()
    }

    /// The different types of what can lie below a group, and which of them each of its parts has.
    fn types_below(&self, group: StateId) -> (Vec<TokenStream>, HashMap<StateId, usize>) {
        let (leaves, groups) = self.parts(group);
        let (mut types, mut known) = (Vec::new(), HashMap::new());
        let position = |state: StateId| {
            let deeper = self
                .layout
                .has_data_below(self.machine, state)
                .then(|| either_type(&self.types_below(state).0));
            let ty =
                tuple(deeper.into_iter().chain(self.slot_types(&self.data_below(group, state))));
            let position = known.entry(ty.to_string()).or_insert_with(|| {
                types.push(ty);
                types.len() - 1
            });
            (state, *position)
        };
        let positions = leaves.into_iter().chain(groups).map(position).collect();
        (types, positions)
    }

    /// What lies below the group is returned as a value that drops the inner states' data first.
    fn take(&self, group: StateId) -> TokenStream {
        let Self { machine, layout, .. } = self;
        let (slots, (leaves, groups), (types, positions)) =
            (self.held_by(group), self.parts(group), self.types_below(group));
        let has_below = layout.has_data_below(machine, group);
        let names =
            |slots: &[Slot]| self.slot_names(slots).into_iter().map(Ident::into_token_stream);
        let value = |state: StateId, deeper: Option<TokenStream>| {
            let below = tuple(deeper.into_iter().chain(names(&self.data_below(group, state))));
            tuple(
                names(&slots)
                    .chain(has_below.then(|| either(positions[&state], types.len(), below))),
            )
        };
        let (bare, laden): (Vec<_>, Vec<_>) =
            leaves.into_iter().partition(|&it| self.data_below(group, it).is_empty());
        let mut arms = TokenStream::new();
        for leaves in laden.chunks(1).chain((!bare.is_empty()).then_some(&bare[..])) {
            let pattern =
                self.binding(leaves, &[&slots[..], &self.data_below(group, leaves[0])].concat());
            let value = value(leaves[0], None);
            arms.extend(quote!(#pattern => #value,));
        }
        for inner in groups {
            let deeper = layout.has_data_below(machine, inner).then(|| quote!(below));
            let (taken, take) = (
                tuple(names(&self.held_by(inner)).chain(deeper.clone())),
                self.helper(Helper::Take(inner)),
            );
            let (pattern, value) =
                (self.leaves_pattern(&machine.leaves(inner)), value(inner, deeper));
            arms.extend(quote!(#pattern => { let #taken = self.#take(); #value }));
        }
        let body = self.matching(group, machine.leaves(group).len(), arms);
        let output = tuple(
            self.slot_types(&slots).into_iter().chain(has_below.then(|| either_type(&types))),
        );
        quote!((self) -> #output { #body })
    }

    fn by_value(&self, step: StepId, leaf: StateId) -> TokenStream {
        let (lifetime, params) =
            self.parameters(self.blueprint.step_signature(step), false, &TokenStream::new());
        let (ty, variant, call) = (
            self.struct_type(leaf),
            self.variant(leaf),
            Body::of_self(self, false).call_step(step),
        );
        let body = self.matching(leaf, 1, quote!(#variant(state) => state,));
        quote!(#lifetime(mut self, #params) -> #ty { #call; #body })
    }

    fn after(&self) -> TokenStream {
        let Self { event_type, event_lifetime, context_params, context_args, awaited, .. } = self;
        let handle = quote!(self.handle(event, #context_args) #awaited);
        let mut body = quote!(let _ = #handle;);
        // A waiting event of its kind may go first, and lead to a state that refuses this one.
        if !self.layout.deferred_events.is_empty() {
            let [queue, to_waiting] = [Helper::Queue, Helper::ToWaiting].map(|it| self.helper(it));
            let refused = match self.machine.error {
                Some(_) => quote!(__fsm::Failed::Refused(refused)),
                None => quote!(refused),
            };
            body = quote! {
                let __fsm::Err(#refused) = #handle else { return self };
                if let __fsm::Ok(waiting) = Self::#to_waiting(refused.event) {
                    self.#queue().keep(waiting);
                }
            };
        }
        quote!(#event_lifetime(mut self, event: #event_type, #context_params) -> Self { #body self })
    }
}
