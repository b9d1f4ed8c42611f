//! `Door`: the enum of the leaves, what it can be asked, and its conversions.

use super::derives::{Deriver, derive};
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::Slot;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

impl Emitter<'_> {
    pub fn dispatcher_enum(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let summary = || format!("The `{}` machine, in any of its states.", plain(&machine.name));
        let attributes = documented(&machine.attrs, summary);
        let (repr, variants) = match self
            .blueprint
            .table
            .as_ref()
            .filter(|table| table.is_only_tag || table.is_packed)
        {
            Some(table) => (quote!(#[repr(u8)]), self.tagged_variants(table)),
            None => {
                let repr = self.blueprint.has_plain_tag().then(|| quote!(#[repr(u8)]));
                (quote!(#repr), self.leaf_variants(&self.leaves))
            }
        };
        let transitions = crate::emit::diagram::rustdoc(machine);
        let own = derive(machine, Deriver::DispatcherAlone);
        self.data_enum(
            Deriver::States,
            quote!(#own #attributes #transitions #repr #vis),
            &machine.name,
            variants,
        )
    }

    pub fn queries(&self) -> TokenStream {
        let Self { machine, vis, state_enum, event_type, event_lifetime, .. } = self;
        let (leaf, is) = (self.leaf_id(StateId::ROOT), self.is());
        let ends: Vec<_> =
            self.leaves.iter().copied().filter(|&it| machine.ends_machine(it)).collect();
        let is_finished = self.is_any(&ends);
        let table = self.blueprint.table.as_ref().filter(|table| table.byte_events.is_empty());
        let (event, accepts) = match (table, &self.blueprint.acceptance[..]) {
            (Some(_), _) => (quote!(event), quote!(self.__look_up(event).has_arm())),
            (None, [(_, states)]) => (quote!(_), self.is_any(states)),
            (None, _) => (quote!(event), self.accepts()),
        };
        quote! {
            /// The active leaf. Of a parallel state, ask [`is`](Self::is) about the regions.
            #[inline]
            #vis fn state(&self) -> #state_enum { #leaf }

            /// Whether the state is active. A group is, while any state in it is.
            #[inline]
            #vis fn is(&self, state: #state_enum) -> __fsm::bool { #is }

            /// Whether the machine has reached a top-level `final` state.
            #[inline]
            #vis fn is_finished(&self) -> __fsm::bool { #is_finished }

            /// Whether an active state has an arm for this kind of event. It tries no guard or pattern.
            #[inline]
            #vis fn accepts #event_lifetime(&self, #event: &#event_type) -> __fsm::bool { #accepts }
        }
    }

    /// The id of the leaf in `self`, which is the enum of a region.
    pub fn leaf_id(&self, region: StateId) -> TokenStream {
        let leaves = self.machine.leaves(region);
        let variants = leaves.iter().map(|&leaf| self.variant(leaf));
        let ids = leaves.iter().map(|&leaf| self.state_id(leaf));
        quote!(match self { #(#variants(_) => #ids,)* })
    }

    /// Ids are in document order, so a group's are those from its own to its last descendant's.
    fn is(&self) -> TokenStream {
        let machine = self.machine;
        let case = |state: StateId| {
            let (id, last) = (self.state_id(state), self.state_id(machine[state].last));
            if machine.region_of(state) == StateId::ROOT {
                return machine.is_group(state).then(|| quote!(#id => #last,));
            }
            let is_active = matches(quote!(self), self.active_pattern(StateId::ROOT, state));
            Some(quote!(#id => return #is_active,))
        };
        let cases: TokenStream = machine.state_ids().skip(1).filter_map(case).collect();
        if cases.is_empty() {
            return quote!(self.state() == state);
        }
        quote! {
            let last = match state { #cases _ => state };
            (state..=last).contains(&self.state())
        }
    }

    pub fn is_any(&self, states: &[StateId]) -> TokenStream {
        let is_leaf = |&state: &StateId| self.leaves.binary_search(&state).is_ok();
        let (leaves, others): (Vec<_>, Vec<_>) = states.iter().copied().partition(is_leaf);
        if others.contains(&StateId::ROOT) || states.is_empty() {
            return (!states.is_empty()).into_token_stream();
        }
        let (leaves, others) =
            if leaves.len() == 1 { (Vec::new(), states.to_vec()) } else { (leaves, others) };
        let ids = others.into_iter().map(|state| self.state_id(state));
        let leaves =
            (!leaves.is_empty()).then(|| matches(quote!(self), self.leaves_pattern(&leaves)));
        let tests = ids.map(|id| quote!(self.is(#id))).chain(leaves);
        quote!(#(#tests)||*)
    }

    fn accepts(&self) -> TokenStream {
        let cases = self.blueprint.acceptance.iter().map(|(events, states)| {
            let (kinds, holds) =
                (events.iter().map(|&it| self.event_kind(it)), self.is_any(states));
            quote!(#(#kinds)|* => #holds,)
        });
        quote!(match *event { #(#cases)* })
    }

    /// The values of a region's enum in which `state` is active.
    pub fn active_pattern(&self, region: StateId, state: StateId) -> TokenStream {
        let machine = self.machine;
        let leaf = machine.leaf_in(region, state);
        if leaf == state {
            return self.leaves_pattern(&machine.leaves(state));
        }
        let inner = machine.child_holding(leaf, state);
        let (variant, name) = (self.variant(leaf), mention(&machine[leaf].struct_name));
        let field = self.layout.name(Slot::region(machine, inner));
        let pattern = self.active_pattern(inner, state);
        quote!(#variant(#name { #field: #pattern, .. }))
    }

    pub fn conversions(&self) -> TokenStream {
        let whole = &self.dispatcher_type;
        let converted = result(quote!(Self), whole);
        let (matched, other) = (ok(quote!(it)), err(quote!(any)));
        let conversions = self.leaves.iter().map(|&leaf| {
            let (ty, variant) = (self.struct_type(leaf), self.variant(leaf));
            let from = quote! {
                fn from(state: #ty) -> Self { #variant(state) }
            };
            let try_from = quote! {
                type Error = #whole;

                fn try_from(any: #whole) -> #converted {
                    if let #variant(it) = any { #matched } else { #other }
                }
            };
            let from = self.impl_block(&quote!(__fsm::From<#ty> for #whole), from);
            let try_from = self.impl_block(&quote!(__fsm::TryFrom<#whole> for #ty), try_from);
            quote!(#from #try_from)
        });
        let named = self
            .machine
            .error
            .as_ref()
            .map(|_| self.impl_named(whole, quote!(self.state().name())));
        quote!(#(#conversions)* #named)
    }
}
