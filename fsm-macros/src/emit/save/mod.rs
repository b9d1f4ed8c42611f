//! `Serialize` and `Deserialize` for a machine and all that it holds. docs/saves.md has the format.
//!
//! The user's derives are applied to private types that mirror the fields, so their
//! attributes mean what they always do, while the format stays apart from the layout in memory.

mod bounds;
mod data;
mod names;
mod read;
mod shelves;
mod timers;
mod write;

use super::emitter::Emitter;
use super::tokens::*;
use fsm_lang::model::{Machine, Saves, SerdeOption, StateId, snake_case};
use fsm_lang::program::{Layout, Program};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

struct Saver<'e> {
    emitter: &'e Emitter<'e>,
    program: &'e Program,
    machine: &'e Machine,
    layout: &'e Layout,
    saves: &'e Saves,
    /// The `where` clauses of the two kinds of impl.
    writable: TokenStream,
    readable: TokenStream,
}

impl Emitter<'_> {
    pub fn saves(&self) -> TokenStream {
        let Some(saves) = &self.machine.saves else { return TokenStream::new() };
        let saver = Saver {
            emitter: self,
            program: &self.blueprint.program,
            machine: self.machine,
            layout: self.layout,
            saves,
            writable: bounds::where_clause_for(self, saves, bounds::Direction::Serialize),
            readable: bounds::where_clause_for(self, saves, bounds::Direction::Deserialize),
        };
        let (names, timers) = (saver.names(), saver.timer_keys());
        let remembering = saver.remembering();
        let interrupts = self.layout.shelves.keys().map(|&group| saver.interrupts(group));
        let write = saves.serialize.is_some().then(|| saver.write());
        let read = saves.deserialize.is_some().then(|| saver.read());
        quote!(const _: () = { #names #timers #remembering #(#interrupts)* #write #read };)
    }
}

impl Saver<'_> {
    /// The dispatcher and each region's enum, with their regions.
    fn leaf_enums(&self) -> impl Iterator<Item = (StateId, TokenStream)> {
        let regions = self.machine.state_ids().filter(|&state| self.machine.is_region(state));
        regions.map(|region| (region, self.emitter.applied(&self.emitter.region_enum(region))))
    }

    /// The states that the history slot has an entry for.
    fn remembering(&self) -> Option<TokenStream> {
        let (states, ty) = (&self.layout.remembering, &self.emitter.state_enum);
        let count = number(states.len());
        let ids = states.iter().map(|&it| self.emitter.state_id(it));
        (!states.is_empty()).then(|| quote!(const __REMEMBERING: [#ty; #count] = [#(#ids),*];))
    }

    /// A state's id, or `None` for the machine's body.
    fn owner(&self, state: StateId) -> TokenStream {
        if state == StateId::ROOT { none() } else { some(self.emitter.state_id(state)) }
    }

    fn interrupts_of(&self, group: StateId) -> Ident {
        constant(&format!("interrupts_in_{}", snake_case(&self.machine[group].name)), group.0)
    }

    /// The attributes of a mirror type: the user's derives, and these options.
    fn derived(&self, derives: &impl ToTokens, options: TokenStream) -> TokenStream {
        let path = named(&self.saves.states[0], &["crate"]);
        quote!(#[derive(#derives)] #[serde(#(#path,)* #options)])
    }
}

fn named<'o>(
    options: &'o [SerdeOption],
    names: &'o [&str],
) -> impl Iterator<Item = &'o SerdeOption> {
    options.iter().filter(|option| names.iter().any(|name| option.name == name))
}

fn has(options: &[SerdeOption], names: &[&str]) -> bool {
    named(options, names).next().is_some()
}

/// The number keeps apart names that differ only in their case.
fn constant(name: &str, number: usize) -> Ident {
    format_ident!("__{}_{number}", name.to_uppercase())
}

/// Any number of values of different types as one: nested pairs, no deeper than they must be.
fn pairs(items: &[TokenStream]) -> TokenStream {
    if items.len() <= 2 {
        return tuple(items);
    }
    let (left, right) = items.split_at(items.len() / 2);
    tuple([pairs(left), pairs(right)])
}

/// A payload as a list. Serde knows tuples of up to 16 values, and would write `()` as a null.
fn payload_list(values: &[TokenStream], empty: TokenStream) -> TokenStream {
    const LONGEST: usize = 16;
    match values.len() {
        0 => empty,
        1..=LONGEST => quote!((#(#values,)*)),
        _ => {
            let parts: Vec<_> = values.chunks(LONGEST).map(|part| quote!((#(#part,)*))).collect();
            payload_list(&parts, empty)
        }
    }
}
