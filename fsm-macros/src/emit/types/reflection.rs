//! What Bevy's `Reflect` needs to see all of a machine.
//!
//! It rebuilds a value from the fields that it sees, so none may be hidden from it. The library
//! does not depend on Bevy, so each of its types is held in a generated one that is opaque.

use super::derives::{Deriver, derive, derives};
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::program::{Slot, SlotKind};
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

impl Emitter<'_> {
    pub(super) fn is_reflected(&self) -> bool {
        derives(self.machine, "Reflect")
    }

    pub fn is_opaque(&self, slot: Slot) -> bool {
        use SlotKind::{Deferred, Owed, Share, Timer};
        matches!(slot.kind, Timer(_) | Owed(_) | Share(_) | Deferred) && self.is_reflected()
    }

    fn holder(&self, ty: &TokenStream) -> Ident {
        let words =
            ty.to_string().replace("__fsm", "").replace(|it: char| !it.is_alphanumeric(), "");
        private(&format!("{}Opaque{words}", plain(&self.machine.name)))
    }

    /// The type of the struct's field for a slot.
    pub fn slot_type(&self, slot: Slot) -> TokenStream {
        let ty = self.content_type(slot);
        match slot.kind {
            _ if !self.is_opaque(slot) => ty,
            SlotKind::Deferred => self.applied(&self.holder(&ty)),
            _ => self.holder(&ty).into_token_stream(),
        }
    }

    /// The field for a slot, from its content.
    pub fn enclosed(&self, slot: Slot, content: TokenStream) -> TokenStream {
        if self.is_opaque(slot) {
            self.in_holder(&self.content_type(slot), content)
        } else {
            content
        }
    }

    /// What follows a slot's field, to reach its content.
    pub fn content(&self, slot: Slot) -> Option<TokenStream> {
        self.is_opaque(slot).then(|| quote!(.0))
    }

    /// A shelf's `PauseOrder`, after its `.`.
    pub fn pause_order(&self) -> TokenStream {
        if self.is_reflected() { quote!(order.0) } else { quote!(order) }
    }

    /// A type of the library's, as a machine holds it.
    pub(super) fn holder_type(&self, ty: TokenStream) -> TokenStream {
        if self.is_reflected() { self.holder(&ty).into_token_stream() } else { ty }
    }

    pub(super) fn in_holder(&self, ty: &TokenStream, value: TokenStream) -> TokenStream {
        let holder = self.is_reflected().then(|| self.holder(ty));
        holder.map_or(value.clone(), |holder| quote!(#holder(#value)))
    }

    pub(super) fn holders(&self) -> TokenStream {
        let Self { machine, layout, .. } = self;
        if !self.is_reflected() {
            return TokenStream::new();
        }
        let slots = machine.state_ids().flat_map(|state| layout.owned_by(state));
        let slots = slots.filter(|&&slot| self.is_opaque(slot));
        let stacks = layout.shelves.iter().filter(|&(&group, shelf)| shelf.is_stack(group));
        let types = slots
            .map(|&slot| (self.content_type(slot), slot == Slot::DEFERRED))
            .chain(stacks.map(|(&group, _)| (self.order_type(group), false)));
        let distinct: BTreeMap<_, _> = types.map(|it| (self.holder(&it.0), it)).collect();
        let derive = derive(machine, Deriver::Opaque);
        let define = |(name, (ty, has_generics)): (Ident, (TokenStream, bool))| {
            if !has_generics {
                return quote!(#derive #[reflect(opaque, Clone)] struct #name(#ty););
            }
            let (defined, bounds) = (angled(&self.generics.defined), &self.generics.where_clause);
            let ty = self.mentioning(ty, &self.associated_types);
            quote! {
                #derive
                #[reflect(opaque, Clone, where Self: ::core::clone::Clone)]
                struct #name #defined (#ty) #bounds;
            }
        };
        distinct.into_iter().map(define).collect()
    }

    pub(super) fn reflect_attribute(&self, slot: Slot) -> Option<TokenStream> {
        // Reflection cannot clone an array by itself.
        (slot == Slot::HISTORY && self.is_reflected()).then(|| quote!(#[reflect(clone)]))
    }

    pub(super) fn unreflected_seal(&self) -> Option<TokenStream> {
        self.is_reflected().then(|| quote!(#[reflect(ignore, clone)]))
    }
}
