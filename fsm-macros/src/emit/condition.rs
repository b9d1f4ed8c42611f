//! The tests for what the plan could not decide about the active states.

use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::plan::{Condition, Slot, SlotKind};
use proc_macro2::TokenStream;
use quote::quote;

impl Scope<'_> {
    pub fn test(&self, condition: &Condition) -> TokenStream {
        let tests =
            |parts: &[Condition]| parts.iter().map(|part| self.test(part)).collect::<Vec<_>>();
        match condition {
            Condition::Always => quote!(true),
            Condition::Never => quote!(false),
            &Condition::Active { region, state } => {
                let place = self.place(Slot::region(self.machine, region));
                let pattern = self.active_pattern(region, state);
                matches(place, pattern)
            }
            &Condition::NotPaused { holder, interrupt } => self.is_not_paused(holder, interrupt),
            &Condition::Occupied(slot) => {
                let place = self.place(slot);
                quote!(#place.is_some())
            }
            Condition::All(parts) => {
                let parts = tests(parts);
                quote!((#(#parts)&&*))
            }
            Condition::Any(parts) => {
                let parts = tests(parts);
                quote!((#(#parts)||*))
            }
        }
    }

    /// The interrupt's own slot would not tell, since one built by `in_*` has paused nothing.
    fn is_not_paused(&self, holder: StateId, interrupt: StateId) -> TokenStream {
        let layout = &self.plan.layout;
        let tests = layout.owned_by(holder).iter().filter_map(|&slot| {
            let SlotKind::Paused(above) = slot.kind else { return None };
            let leaves = layout.pausable[&above].range(interrupt..=self.machine[interrupt].last);
            let names: Vec<_> = leaves.map(|&leaf| self.state_name(leaf)).collect();
            let (place, paused) = (self.place(slot), self.paused_enum(above));
            let pattern = some(quote!(#(#paused::#names { .. })|*));
            let is_paused = matches(place, pattern);
            (!names.is_empty()).then(|| quote!(!#is_paused))
        });
        quote!(#(#tests)&&*)
    }

    /// `then` or `otherwise`, with a test only if it is not known which.
    pub fn branch_on(
        &self,
        condition: &Condition,
        then: TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        match condition {
            Condition::Always => then,
            Condition::Never => otherwise,
            _ => if_else(self.test(condition), then, otherwise),
        }
    }

    /// The values of a region's enum in which `state` is active.
    pub fn active_pattern(&self, region: StateId, state: StateId) -> TokenStream {
        let machine = self.machine;
        let leaf = machine.leaf_in(region, state);
        if leaf == state {
            let variants = machine.leaves(state).into_iter().map(|leaf| self.variant(leaf));
            return quote!(#(#variants(_))|*);
        }
        let inner = machine.child_holding(leaf, state);
        let (variant, name) = (self.variant(leaf), mention(&machine[leaf].struct_name));
        let field = self.plan.layout.name(Slot::region(machine, inner));
        let pattern = self.active_pattern(inner, state);
        quote!(#variant(#name { #field: #pattern, .. }))
    }
}
