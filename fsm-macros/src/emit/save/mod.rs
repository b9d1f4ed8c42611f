//! `Serialize` and `Deserialize` for a machine and all that it holds. docs/saves.md has the format.
//!
//! The user's derives are applied to private types that mirror the fields and the names, so their
//! attributes mean what they always do, while the format stays apart from the layout in memory.

mod bounds;
mod data;
mod names;
mod read;
mod write;

use super::emitter::Emitter;
use super::tokens::*;
use fsm_lang::lists::sorted_set;
use fsm_lang::model::{ArmId, FieldId, Saves, SerdeOption, StateId};
use fsm_lang::plan::{Slot, SlotKind};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

struct Saver<'e> {
    emitter: &'e Emitter<'e>,
    saves: &'e Saves,
    /// The module of `fsm-core` for saves.
    save: TokenStream,
    /// The `where` clauses of the two kinds of impl.
    writable: TokenStream,
    readable: TokenStream,
}

/// A leaf with the slots that are saved under its name.
struct Record {
    leaf: StateId,
    /// The interrupt that holds it, if this is the leaf while it is paused.
    paused_by: Option<StateId>,
    slots: Vec<Slot>,
}

impl Emitter<'_> {
    pub fn saves(&self) -> TokenStream {
        let Some(saves) = &self.machine.saves else { return TokenStream::new() };
        let runtime = &self.runtime;
        let saver = Saver {
            emitter: self,
            saves,
            save: quote!(#runtime::save),
            writable: bounds::where_clause_for(self, saves, bounds::Direction::Serialize),
            readable: bounds::where_clause_for(self, saves, bounds::Direction::Deserialize),
        };
        let (names, timers) = (saver.names(), saver.timer_keys());
        let write = saves.serialize.as_ref().map(|derive| saver.write(derive));
        let read = saves.deserialize.as_ref().map(|derive| saver.read(derive));
        let remembering = saver.remembering();
        quote!(const _: () = { #names #timers #remembering #write #read };)
    }
}

impl<'e> std::ops::Deref for Saver<'e> {
    type Target = Emitter<'e>;

    fn deref(&self) -> &Emitter<'e> {
        self.emitter
    }
}

impl Saver<'_> {
    fn active_records(&self) -> impl Iterator<Item = Record> {
        let leaves = self.machine.state_ids().filter(|&state| !self.machine.is_group(state));
        leaves.map(|leaf| Record { leaf, paused_by: None, slots: self.held_by(leaf) })
    }

    fn paused_records(&self, interrupt: StateId) -> impl Iterator<Item = Record> {
        let layout = &self.plan.layout;
        layout.pausable[&interrupt].iter().map(move |&leaf| Record {
            leaf,
            paused_by: Some(interrupt),
            slots: layout.frozen(self.machine, interrupt, leaf),
        })
    }

    /// The dispatcher and each region's enum, with their regions.
    fn leaf_enums(&self) -> impl Iterator<Item = (StateId, TokenStream)> {
        let regions = self.machine.state_ids().filter(|&state| self.machine.is_region(state));
        regions.map(|region| match region {
            StateId::ROOT => (region, self.dispatcher_type.clone()),
            _ => (region, self.applied(&self.machine.region_enum(region))),
        })
    }

    /// The states that the history slot has an entry for.
    fn remembering(&self) -> Option<TokenStream> {
        let states = &self.plan.layout.remembering;
        let ty = &self.state_enum;
        let count = number(states.len());
        let ids = states.iter().map(|&it| self.state_id(it));
        (!states.is_empty()).then(|| quote!(const FSM_REMEMBERING: [#ty; #count] = [#(#ids),*];))
    }

    fn timer_keys(&self) -> TokenStream {
        let Self { save, .. } = self;
        let constant = |(arm, key): (ArmId, fsm_lang::plan::TimerKey)| {
            let name = timer_key(arm);
            let ids = &self.state_enum;
            let (text, former) = (key.text, key.former.map_or_else(none, some));
            let (owner, aliases) = (self.machine[arm].state, &self.machine[arm].aliases);
            let state = if owner == StateId::ROOT { none() } else { some(self.state_id(owner)) };
            quote! {
                const #name: #save::TimerKey<#ids> = #save::TimerKey {
                    state: #state, text: #text, former: #former, aliases: &[#(#aliases),*],
                };
            }
        };
        self.plan.timer_keys().into_iter().map(constant).collect()
    }

    /// The attributes of a mirror type: the user's derives, and these options.
    fn derived(&self, derives: &TokenStream, options: TokenStream) -> TokenStream {
        let path = named(&self.saves.states[0], &["crate"]);
        quote!(#[derive(#derives)] #[serde(#(#path,)* #options)])
    }
}

impl Record {
    /// In the order of the declaration, which positional formats rely on, whatever the layout.
    fn fields(&self) -> Vec<FieldId> {
        let field = |slot: &Slot| if let SlotKind::Field(it) = slot.kind { Some(it) } else { None };
        sorted_set(self.slots.iter().filter_map(field).collect())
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

fn timer_key(arm: ArmId) -> Ident {
    format_ident!("FSM_TIMER_{}", arm.0)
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
