//! The table of a machine whose transitions are looked up, and the step through it.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::blueprint::{ByteRun, Table};
use fsm_lang::model::{EventId, StateId};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    /// The private method that finds what an event does at the active leaf.
    pub fn look_up(&self) -> TokenStream {
        let Self { machine, event_lifetime, event_type, .. } = self;
        let Some(table) = &self.blueprint.table else { return TokenStream::new() };
        let leaf = match self.ids_are_positions() && !table.is_packed {
            true => quote!(self.state() as _),
            false => {
                let variants = self.leaves.iter().map(|&leaf| self.variant(leaf));
                let tags = self.tags(table);
                quote!(match self { #(#variants(_) => #tags,)* })
            }
        };
        let rows = machine.event_ids().map(|event| {
            let (kind, row) = (self.event_kind(event), number(table.row(event)));
            if !table.byte_events.contains(&event) {
                return quote!(#kind => #row,);
            }
            let (events, name) = (&self.event_enum, mention(&machine[event].name));
            quote!(#events::#name(byte) => __fsm::byte_row(#row, *byte),)
        });
        let constant = self.constant(table);
        quote! {
            #[inline]
            fn __look_up #event_lifetime(&self, event: &#event_type) -> __fsm::Step {
                #constant
                __TABLE.step(#leaf, match event { #(#rows)* })
            }
        }
    }

    /// The table, written with names and turned into numbers by the compiler.
    fn constant(&self, table: &Table) -> TokenStream {
        let Self { machine, state_enum, .. } = self;
        let leaves = self.leaves.iter().map(|&leaf| self.state_name(leaf));
        let leaves = match self.ids_are_positions() {
            true => quote!(type Leaf = #state_enum;),
            false => quote!(enum Leaf { #(#leaves),* }),
        };
        let events: Vec<_> = machine.events.iter().map(|event| mention(&event.name)).collect();
        let pair = |leaf: StateId, event: EventId| {
            let (leaf, event) = (self.state_name(leaf), &events[event.0]);
            quote!(Leaf::#leaf, On::#event)
        };
        let lookups = table.lookups.iter().map(|&(leaf, event, next)| {
            let (pair, next) = (pair(leaf, event), self.state_name(next));
            quote!(go(#pair, Leaf::#next))
        });
        let with_code = table.with_code.iter().map(|&(leaf, event)| pair(leaf, event));
        let runs = table.byte_runs.iter().map(|ByteRun { leaf, event, bytes, next }| {
            let (pair, next) = (pair(*leaf, *event), next.map(|next| self.state_name(next)));
            let cell = next.map_or(quote!(run(#pair)), |next| quote!(go(#pair, Leaf::#next)));
            let (first, last) = (number(bytes.start), number(bytes.end - 1));
            quote!(#cell.for_bytes(#first, #last))
        });
        let has_code =
            !table.with_code.is_empty() || table.byte_runs.iter().any(|it| it.next.is_none());
        let run = has_code.then(|| {
            quote!(
                const fn run(leaf: Leaf, on: On) -> __fsm::Cell {
                    __fsm::Cell::run(leaf as _, on as _)
                }
            )
        });
        let ty = match (table.is_packed, table.byte_events.is_empty()) {
            (true, true) => quote!(PackedTable),
            (true, false) => quote!(ByteTable),
            (false, _) => quote!(Table),
        };
        let (leaf_count, row_count) =
            (number(self.leaves.len()), number(table.row(EventId(events.len()))));
        let rows = machine.event_ids().map(|event| {
            let row = number(table.row(event));
            (table.row(event) > event.0).then(|| quote!(= #row))
        });
        quote! {
            const __TABLE: &__fsm::#ty<#leaf_count, #row_count> = {
                #leaves
                enum On { #(#events #rows),* }
                const fn go(leaf: Leaf, on: On, next: Leaf) -> __fsm::Cell {
                    __fsm::Cell::go(leaf as _, on as _, next as _)
                }
                #run
                let cells = [#(#lookups,)* #(run(#with_code),)* #(#runs,)*];
                &__fsm::#ty::new(&cells)
            };
        }
    }

    /// With no groups, a state's id is its position among the leaves.
    fn ids_are_positions(&self) -> bool {
        self.leaves.len() + 1 == self.machine.states.len()
    }

    /// The dispatcher's variants, with the table's numbers as their discriminants.
    pub fn tagged_variants(&self, table: &Table) -> TokenStream {
        let variants = self.leaves.iter().map(|&leaf| self.leaf_variant(leaf));
        let tags = self.tags(table);
        quote!(#(#variants = #tags,)*)
    }

    /// The numbers by which the table knows the leaves, in order.
    pub fn tags(&self, table: &Table) -> impl Iterator<Item = Literal> {
        let spacing = if table.is_packed { 4 } else { 1 };
        (0..self.leaves.len()).map(move |position| number(position * spacing))
    }
}
