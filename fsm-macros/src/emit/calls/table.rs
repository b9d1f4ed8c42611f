//! The table of a machine whose transitions are looked up, and the step through it.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::blueprint::{ByteRun, Inline, Table};
use fsm_lang::model::{EventId, StateId};
use fsm_lang::user_code::words;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

/// `fsm_core`'s packed tables number their leaves 0, 4, 8 and so on.
const PACKED_SPACING: usize = 4;

impl Emitter<'_> {
    /// The private methods that find what an event does at the active leaf, and go where it leads.
    pub fn look_up(&self) -> TokenStream {
        let Self { event_lifetime, event_type, .. } = self;
        let Some(table) = &self.blueprint.table else { return TokenStream::new() };
        let leaf = if table.is_only_tag {
            quote!(__fsm::tag(self))
        } else if self.ids_are_positions() && !table.is_packed {
            quote!(self.state() as _)
        } else {
            let variants = self.leaves.iter().map(|&leaf| self.variant(leaf));
            let tags = self.tags(table);
            quote!(match self { #(#variants(_) => #tags,)* })
        };
        let (inline, go) = match table.is_only_tag {
            true => (inline(Inline::Always), quote!(__fsm::set_tag(self, step.next);)),
            false => (inline(Inline::IfItPays), self.go_by_match(table)),
        };
        let (constant, row) = (self.constant(table), self.row(table));
        quote! {
            #inline
            fn __follow_table #event_lifetime(&mut self, event: &#event_type) -> __fsm::Hop {
                let step = self.__look_up(event);
                #go
                step
            }
            #[inline(always)]
            fn __look_up #event_lifetime(&self, event: &#event_type) -> __fsm::Hop {
                #constant
                __TABLE.step(#leaf, #row)
            }
        }
    }

    /// The row of `event`. Without optimisation a `match` is a branch, so a cast is better.
    fn row(&self, table: &Table) -> TokenStream {
        let machine = self.machine;
        let derives_copy = |it: &TokenStream| is_named(it, "derive") && words(it).contains("Copy");
        if machine.event_attrs.iter().any(derives_copy)
            && machine.events.iter().all(|event| event.payload.is_empty())
        {
            return quote!(*event as _);
        }
        let rows = machine.event_ids().map(|event| {
            let (kind, row) = (self.event_kind(event), number(table.row(event)));
            if !table.byte_events.contains(&event) {
                return quote!(#kind => #row,);
            }
            let (events, name) = (&self.event_enum, mention(&machine[event].name));
            quote!(#events::#name(byte) => __fsm::byte_row(#row, *byte),)
        });
        quote!(match event { #(#rows)* })
    }

    /// The optimiser must reduce this `match` to one store. It is likeliest to before the user's
    /// code and loop are around it, so the function that holds it is not forced inline.
    fn go_by_match(&self, table: &Table) -> TokenStream {
        let leaves = self.leaves.iter().enumerate();
        let empty = leaves.filter(|&(_, &leaf)| self.layout.is_empty(self.machine, leaf));
        let (positions, values): (Vec<_>, Vec<_>) =
            empty.map(|(position, &leaf)| (number(position), self.empty_leaf(leaf))).unzip();
        let cases = quote!(#(#positions => #values,)*);
        if table.byte_events.is_empty() {
            // Refusals are too common to branch on. Only they and code lead to a leaf with data.
            return quote!(*self = match step.next { #cases _ => return step };);
        }
        let spacing = table.is_packed.then(|| number(PACKED_SPACING)).into_iter();
        quote! {
            if step.has_arm() && !step.runs_code() {
                *self = match step.next #(/ #spacing)* { #cases _ => __fsm::unreachable!() };
            }
        }
    }

    fn empty_leaf(&self, leaf: StateId) -> TokenStream {
        let value = self.struct_value(leaf, mention(&self.machine[leaf].struct_name), &[]);
        let variant = self.variant(leaf);
        quote!(#variant(#value))
    }

    /// What lets `fsm-core` make the machine from its tag.
    pub fn impl_tagged(&self) -> TokenStream {
        if !self.blueprint.table.as_ref().is_some_and(|table| table.is_only_tag) {
            return TokenStream::new();
        }
        let (ty, count) = (&self.dispatcher_type, number(self.leaves.len()));
        let leaves = self.leaves.iter().map(|&leaf| self.empty_leaf(leaf));
        let constant = quote!(const LEAVES: [Self; #count] = [#(#leaves),*];);
        self.impl_block(&quote!(__fsm::Tagged<#count> for #ty), constant)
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
    fn tags(&self, table: &Table) -> impl Iterator<Item = Literal> {
        let spacing = if table.is_packed { PACKED_SPACING } else { 1 };
        (0..self.leaves.len()).map(move |position| number(position * spacing))
    }
}
