//! Where each of the machine's derives goes, and what Bevy's `Reflect` must be told.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{Machine, StateId};
use fsm_lang::program::{Slot, SlotKind};
use fsm_lang::user_code::{Token, flattened, is_among, plain, words};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

/// The kinds of generated type.
#[derive(Clone, Copy, PartialEq)]
pub enum Deriver {
    /// The structs, and the public enums of them.
    States,
    /// What the dispatcher has beyond those.
    DispatcherAlone,
    /// The types of paused states and of deferred events.
    Hidden,
    /// The enum of state ids, which history holds.
    Ids,
}

pub fn derive(machine: &Machine, deriver: Deriver) -> TokenStream {
    let own = words(&machine.options.id_attrs.iter().cloned().collect());
    let applies = |path: &&TokenStream| match (last_word(path).as_str(), deriver) {
        (name, Deriver::Ids) => is_among("Format Reflect", name) && !own.contains(name),
        // A state that is one of these could be queried for, and would never be found.
        ("Component" | "Resource", _) => deriver == Deriver::DispatcherAlone,
        ("Reflect", _) => deriver == Deriver::States,
        _ => deriver != Deriver::DispatcherAlone,
    };
    let paths: Vec<_> = machine.derives.iter().filter(applies).collect();
    if paths.is_empty() { quote!() } else { quote!(#[derive(#(#paths),*)]) }
}

fn last_word(path: &TokenStream) -> String {
    flattened(path).last().and_then(Token::word).unwrap_or_default().to_owned()
}

impl Emitter<'_> {
    fn derives(&self, name: &str) -> bool {
        self.machine.derives.iter().any(|path| last_word(path) == name)
    }

    /// Whether the machine is reflected, and the slot is of a type that cannot be.
    fn is_unreflected(&self, slot: Slot) -> bool {
        let is_plain =
            matches!(slot.kind, SlotKind::Field(_) | SlotKind::Region(_) | SlotKind::History);
        !is_plain && self.derives("Reflect")
    }

    pub(super) fn reflect_attribute(&self, slot: Slot) -> Option<TokenStream> {
        if !self.is_unreflected(slot) {
            // Reflection cannot clone an array by itself.
            return (slot == Slot::HISTORY && self.derives("Reflect"))
                .then(|| quote!(#[reflect(clone)]));
        }
        let (dispatcher, name) = (self.region_path(StateId::ROOT), self.fresh_name(slot));
        let fresh = quote!(#dispatcher::#name).to_string();
        let clone = (!slot.holds_user_data() || self.derives("Clone")).then(|| quote!(clone,));
        Some(quote!(#[reflect(ignore, #clone default = #fresh)]))
    }

    pub(super) fn unreflected_seal(&self) -> Option<TokenStream> {
        self.derives("Reflect").then(|| quote!(#[reflect(ignore, clone)]))
    }

    fn fresh_name(&self, slot: Slot) -> Ident {
        private(&format!("fresh_{}_{}", plain(self.layout.name(slot)), slot.owner.0))
    }

    /// The functions that give those slots a value, when a machine is rebuilt from its reflection.
    pub fn fresh_slots(&self) -> TokenStream {
        let slots = self.machine.state_ids().flat_map(|state| self.layout.owned_by(state));
        let function = |&slot: &Slot| {
            let (name, ty, value) = (self.fresh_name(slot), self.slot_type(slot), self.fresh(slot));
            quote!(fn #name() -> #ty { #value })
        };
        slots.filter(|&&slot| self.is_unreflected(slot)).map(function).collect()
    }
}
