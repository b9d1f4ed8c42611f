//! The table of a machine whose transitions are looked up, and the step through it.

use super::emitter::Emitter;
use super::handle::Replies;
use super::tokens::*;
use crate::gather::Gather;
use crate::model::{EventId, StateId};
use crate::plan::Table;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    /// The private method that finds what an event does at the active leaf.
    pub fn look_up(&self) -> TokenStream {
        let Self { machine, plan, runtime, event_lifetime, event_type, .. } = self;
        let Some(table) = &self.table else { return TokenStream::new() };
        let leaves: Vec<_> = plan.leaves.iter().map(|&leaf| self.state_name(leaf)).gather();
        let events: Vec<_> = machine.events.iter().map(|event| mention(&event.name)).gather();
        let pair = |leaf: StateId, event: EventId| {
            let (leaf, event) = (self.state_name(leaf), &events[event.0]);
            quote!(Leaf::#leaf as usize, On::#event as usize)
        };
        let lookups = table.lookups.iter().map(|&(leaf, event, next)| {
            let (pair, next) = (pair(leaf, event), self.state_name(next));
            quote!((#pair, Leaf::#next as usize))
        });
        let with_code = (!table.with_code.is_empty()).then(|| {
            let pairs = table.with_code.iter().map(|&(leaf, event)| pair(leaf, event));
            quote!(.with_code(&[#((#pairs)),*]))
        });
        let (ty, packed) = match table.is_packed {
            true => (quote!(PackedTable), quote!(.packed())),
            false => (quote!(Table), quote!()),
        };
        let (leaf_count, event_count) = (number(leaves.len()), number(events.len()));
        let kinds = machine.event_ids().map(|event| self.event_kind(event));
        let positions = (0..events.len()).map(number);
        let (variants, tags) = (plan.leaves.iter().map(|&it| self.variant(it)), self.tags(table));
        quote! {
            #[inline]
            fn fsm_look_up #event_lifetime(&self, event: &#event_type) -> #runtime::Step {
                const FSM_TABLE: &#runtime::#ty<#leaf_count, #event_count> = {
                    enum Leaf { #(#leaves),* }
                    enum On { #(#events),* }
                    &#runtime::Table::new(&[#(#lookups),*]) #with_code #packed
                };
                let leaf = match self { #(#variants(_) => #tags,)* };
                let event = match event { #(#kinds => #positions,)* };
                FSM_TABLE.step(leaf, event)
            }
        }
    }

    /// Takes the local `event` by the table, or by `with_code` where the table says to.
    pub fn table_step(
        &self,
        table: &Table,
        with_code: TokenStream,
        replies: &Replies,
    ) -> TokenStream {
        let Replies { in_place, refused, .. } = replies;
        let with_code = (!table.with_code.is_empty())
            .then(|| quote!(if step.runs_code() { return #with_code; }));
        let leaves = self.plan.leaves.iter().zip(self.tags(table));
        // The table leads to a leaf with data only from itself, when it refuses the event.
        let cases = leaves.filter(|&(&leaf, _)| self.plan.is_empty(leaf)).map(|(&leaf, tag)| {
            let value = self.struct_value(leaf, mention(&self.machine[leaf].struct_name), &[]);
            let variant = self.variant(leaf);
            quote!(#tag => #variant(#value),)
        });
        quote! {
            let step = self.fsm_look_up(&event);
            #with_code
            *self = match step.next { #(#cases)* _ => return #refused };
            if step.has_arm() { #in_place } else { #refused }
        }
    }

    /// The dispatcher's variants, with the table's numbers as their discriminants.
    pub fn tagged_variants(&self, table: &Table) -> TokenStream {
        let names = self.plan.leaves.iter().map(|&leaf| self.state_name(leaf));
        let types = self.plan.leaves.iter().map(|&leaf| self.struct_type(leaf));
        let tags = self.tags(table);
        quote!(#(#names(#types) = #tags,)*)
    }

    /// The numbers by which the table knows the leaves, in order.
    fn tags(&self, table: &Table) -> impl Iterator<Item = Literal> {
        let spacing = if table.is_packed { 4 } else { 1 };
        (0..self.plan.leaves.len()).map(move |position| number(position * spacing))
    }
}
