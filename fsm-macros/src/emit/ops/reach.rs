//! How code reaches the slots of the active states.
//!
//! A step takes out a *lease* when it first needs a slot, and keeps it until something else
//! borrows the region. The struct of the active leaf is `state`, and that of a region `in_region`.

use super::body::{Body, Lease, LeaseKind, Piece, Spoilt, Subject};
use crate::emit::emitter::Helper;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::Slot;
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// How one slot is reached.
#[derive(Clone)]
pub(super) enum Access {
    Place(TokenStream),
    Reference(Ident),
}

impl Access {
    pub fn place(&self) -> TokenStream {
        match self {
            Self::Place(place) => place.clone(),
            Self::Reference(name) => quote!(*#name),
        }
    }

    /// What goes before a `.` or a `[`.
    pub fn receiver(&self) -> TokenStream {
        match self {
            Self::Place(place) => place.clone(),
            Self::Reference(name) => name.to_token_stream(),
        }
    }

    /// An argument for a parameter that is a reference.
    pub fn argument(&self, is_shared: bool) -> TokenStream {
        match self {
            Self::Place(place) if is_shared => quote!(&#place),
            Self::Place(place) => quote!(&mut #place),
            Self::Reference(name) => name.to_token_stream(),
        }
    }
}

impl Body<'_> {
    /// The slots, all at once, given that `active` is active and has them in its scope.
    pub(super) fn reach(&mut self, slots: &[Slot], active: StateId) -> Vec<Access> {
        // A lease on the innermost owner in a region covers the rest, and the regions around it.
        let mut inner_first = slots.to_vec();
        inner_first.sort_by_key(|slot| !slot.owner.0);
        for slot in inner_first {
            if self.opened(slot).is_none()
                && self.covering(slot).is_none()
                && self.own_struct(slot).is_none()
            {
                self.take_out(slot.owner, active);
            }
        }
        slots.iter().map(|&slot| self.content(slot)).collect()
    }

    fn content(&mut self, slot: Slot) -> Access {
        let field = self.access(slot);
        let Some(content) = self.emitter.content(slot) else { return field };
        let field = field.receiver();
        Access::Place(quote!(#field #content))
    }

    pub(super) fn slot(&mut self, slot: Slot) -> Access {
        self.reach(&[slot], slot.owner).remove(0)
    }

    fn opened(&self, slot: Slot) -> Option<&TokenStream> {
        self.spot.opened.iter().find(|(it, _)| *it == slot).map(|(_, place)| place)
    }

    fn own_struct(&self, slot: Slot) -> Option<&TokenStream> {
        let Subject::Struct(name, leaf) = &self.spot.subject else { return None };
        self.emitter.machine.contains(slot.owner, *leaf).then_some(name)
    }

    fn covering(&self, slot: Slot) -> Option<usize> {
        let machine = self.emitter.machine;
        self.spot.leases.iter().rev().copied().find(|&lease| match &self.leases[lease] {
            Lease { kind: LeaseKind::Paused(slots), .. } => slots.contains(&slot),
            &Lease { state, .. } => {
                machine.contains(slot.owner, state)
                    && machine.region_of(slot.owner) == machine.region_of(state)
            }
        })
    }

    fn access(&mut self, slot: Slot) -> Access {
        if let Some(place) = self.opened(slot) {
            return Access::Place(place.clone());
        }
        let name = self.emitter.layout.name(slot);
        let Some(lease) = self.covering(slot) else {
            let holder = self.own_struct(slot);
            return Access::Place(quote!(#holder.#name));
        };
        self.leases[lease].used.push(slot);
        match self.leases[lease].kind {
            LeaseKind::Leaf => {
                let holder = self.holder(slot.owner);
                Access::Place(quote!(#holder.#name))
            }
            _ => Access::Reference(self.lent(slot)),
        }
    }

    fn holder(&self, state: StateId) -> Ident {
        match self.emitter.machine.region_of(state) {
            StateId::ROOT => format_ident!("state"),
            region => format_ident!("in_{}", self.emitter.snake(region)),
        }
    }

    fn lent(&self, slot: Slot) -> Ident {
        format_ident!(
            "lent_{}{}",
            plain(self.emitter.layout.name(slot)),
            self.emitter.region_suffix(slot.owner)
        )
    }

    /// The enum of an active region, borrowed anew.
    pub(super) fn region(&mut self, region: StateId) -> Access {
        self.spoil(Spoilt::Leases(region));
        match &self.spot.subject {
            Subject::Dispatcher(name) if region == StateId::ROOT => {
                Access::Reference(format_ident!("{name}"))
            }
            _ => self.slot(Slot::region(self.emitter.machine, region)),
        }
    }

    /// The same, for a `match` that binds references to its parts.
    pub(super) fn scrutinee(&mut self, region: StateId) -> TokenStream {
        self.region(region).argument(self.is_shared)
    }

    fn take_out(&mut self, owner: StateId, active: StateId) {
        let machine = self.emitter.machine;
        let region = machine.region_of(owner);
        let states = self.spot.known.iter().copied().chain([active]);
        let mut inside =
            states.filter(|&it| machine.contains(owner, it)).map(|it| machine.leaf_in(region, it));
        let (state, kind) = match inside.find(|&state| !machine.is_group(state)) {
            Some(leaf) => (leaf, LeaseKind::Leaf),
            None => (owner, LeaseKind::Group),
        };
        let source = match kind {
            LeaseKind::Leaf => self.scrutinee(region),
            _ => self.region(region).receiver(),
        };
        let lease = self.lease(state, kind);
        self.block.pieces.push(Piece::Lease(lease, source));
    }

    pub(super) fn lease(&mut self, state: StateId, kind: LeaseKind) -> usize {
        self.leases.push(Lease { state, kind, used: Vec::new() });
        self.spot.leases.push(self.leases.len() - 1);
        self.leases.len() - 1
    }

    /// The pattern for a lease on a leaf, once all that uses it has been printed.
    pub(super) fn leaf_pattern(&self, lease: usize) -> TokenStream {
        let Lease { state, used, .. } = &self.leases[lease];
        let variant = self.emitter.variant(*state);
        let holder =
            if used.is_empty() { quote!(_) } else { self.holder(*state).into_token_stream() };
        quote!(#variant(#holder))
    }

    /// The pattern for one slot of any other lease.
    pub(super) fn slot_pattern(&self, lease: usize, slot: Slot) -> TokenStream {
        if self.leases[lease].used.contains(&slot) {
            self.lent(slot).into_token_stream()
        } else {
            quote!(_)
        }
    }

    pub(super) fn lease_statement(&self, lease: usize, source: &TokenStream) -> TokenStream {
        let Lease { state, kind, .. } = &self.leases[lease];
        if matches!(kind, LeaseKind::Leaf) {
            let (pattern, unreachable) = (self.leaf_pattern(lease), unreachable());
            let has_others = self.emitter.leaf_counts[self.emitter.machine.region_of(*state).0] > 1;
            let otherwise = has_others.then(|| quote!(else { #unreachable }));
            return quote!(let #pattern = #source #otherwise;);
        }
        let slots = self.emitter.held_by(*state).into_iter();
        let pattern = tuple(slots.map(|slot| self.slot_pattern(lease, slot)));
        let lend = self.emitter.helper(Helper::Lend(*state, self.is_shared));
        quote!(let #pattern = #source.#lend();)
    }
}
