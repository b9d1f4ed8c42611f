//! The table of a machine whose transitions are looked up, and the step through it.

use super::emitter::Emitter;
use super::handle::Replies;
use super::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::plan::Table;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

impl Emitter<'_> {
    /// The private method that finds what an event does at the active leaf.
    pub fn look_up(&self) -> TokenStream {
        let Self { machine, plan, runtime, event_lifetime, event_type, .. } = self;
        let Some(table) = &self.table else { return TokenStream::new() };
        let leaf = match self.ids_are_positions() && !table.is_packed {
            true => quote!(self.state() as usize),
            false => {
                let variants = plan.leaves.iter().map(|&leaf| self.variant(leaf));
                let tags = self.tags(table);
                quote!(match self { #(#variants(_) => #tags,)* })
            }
        };
        let kinds = machine.event_ids().map(|event| self.event_kind(event));
        let (positions, constant) = ((0..machine.events.len()).map(number), self.constant(table));
        quote! {
            #[inline]
            fn fsm_look_up #event_lifetime(&self, event: &#event_type) -> #runtime::Step {
                #constant
                FSM_TABLE.step(#leaf, match event { #(#kinds => #positions,)* })
            }
        }
    }

    /// The table, written with names and turned into numbers by the compiler.
    fn constant(&self, table: &Table) -> TokenStream {
        let Self { machine, plan, runtime, state_enum, .. } = self;
        let leaves = plan.leaves.iter().map(|&leaf| self.state_name(leaf));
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
        let run = (!table.with_code.is_empty()).then(|| {
            quote!(const fn run(leaf: Leaf, on: On) -> #runtime::Cell {
                #runtime::Cell::run(leaf as usize, on as usize)
            })
        });
        let ty = if table.is_packed { quote!(PackedTable) } else { quote!(Table) };
        let (leaf_count, event_count) = (number(plan.leaves.len()), number(events.len()));
        quote! {
            const FSM_TABLE: &#runtime::#ty<#leaf_count, #event_count> = {
                #leaves
                enum On { #(#events),* }
                const fn go(leaf: Leaf, on: On, next: Leaf) -> #runtime::Cell {
                    #runtime::Cell::go(leaf as usize, on as usize, next as usize)
                }
                #run
                let cells = [#(#lookups,)* #(run(#with_code),)*];
                &#runtime::#ty::new(&cells)
            };
        }
    }

    /// With no groups, a state's id is its position among the leaves.
    fn ids_are_positions(&self) -> bool {
        self.plan.leaves.len() + 1 == self.machine.states.len()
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
        let variants = self.plan.leaves.iter().map(|&leaf| self.leaf_variant(leaf));
        let tags = self.tags(table);
        quote!(#(#variants = #tags,)*)
    }

    /// The numbers by which the table knows the leaves, in order.
    fn tags(&self, table: &Table) -> impl Iterator<Item = Literal> {
        let spacing = if table.is_packed { 4 } else { 1 };
        (0..self.plan.leaves.len()).map(move |position| number(position * spacing))
    }
}
