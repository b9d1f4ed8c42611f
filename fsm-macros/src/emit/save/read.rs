//! `Deserialize`.

use super::data::Mirrors;
use super::{Saver, pairs, payload_list};
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Slot, SlotKind};
use fsm_lang::saves::Record;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// The code that reads one record, by the order in which it runs.
#[derive(Default)]
struct Reading {
    before: TokenStream,
    timers: Vec<TokenStream>,
    hooks: Vec<TokenStream>,
    regions: Vec<TokenStream>,
    paused: Vec<TokenStream>,
    /// What may still read the data, or add to the history.
    after: TokenStream,
    last: TokenStream,
}

impl Saver<'_> {
    pub(super) fn read(&self) -> TokenStream {
        let Self { emitter, program, machine, layout, .. } = self;
        let (mut mirrors, mut impls) = (Mirrors::default(), self.default_functions());
        for (region, ty) in self.leaf_enums() {
            let case = |leaf| {
                let variant = emitter.variant(leaf);
                (leaf, quote!(__fsm::save::Load::load(key, value, around).map(#variant)))
            };
            let cases = machine.leaves(region).into_iter().map(case).collect();
            let expected = format!("a leaf state of `{}`", machine.name_of(region));
            impls.extend(self.impl_load_state(&ty, cases, &expected));
        }
        for record in program.active_records() {
            let Record { leaf, ref slots, .. } = record;
            let values = slots.iter().map(|&it| field_value(layout.name(it), self.local(it)));
            let name = mention(&machine[leaf].struct_name);
            let state = emitter.struct_value(leaf, name, &values.collect::<Vec<_>>());
            let locals = self.read_record(&record, &mut mirrors);
            let cases = vec![(leaf, quote!(#locals __fsm::Ok(#state)))];
            let expected = format!("`{}`", machine.name_of(leaf));
            impls.extend(self.impl_load_state(&emitter.struct_type(leaf), cases, &expected));
        }
        impls.extend(layout.shelves.keys().map(|&group| self.read_shelf(group, &mut mirrors)));
        let events = (!layout.deferred_events.is_empty()).then(|| self.read_events());
        let mirrors = mirrors.items;
        quote!(#mirrors #impls #events)
    }

    pub(super) fn deserialize_method(&self, body: TokenStream) -> TokenStream {
        let output = result(quote!(Self), quote!(__D::Error));
        quote! {
            fn deserialize<__D: __fsm::save::Deserializer<'de>>(deserializer: __D) -> #output { #body }
        }
    }

    /// `Load`, and `Deserialize` by way of it.
    fn impl_load(&self, ty: &TokenStream, key: &TokenStream, body: TokenStream) -> TokenStream {
        let (readable, declared) = (&self.readable, self.declared_after(quote!('de)));
        let method = self
            .deserialize_method(quote!(__fsm::save::deserialize::<#key, Self, __D>(deserializer)));
        quote! {
            impl #declared __fsm::save::Load<'de, #key> for #ty #readable {
                fn load<__D: __fsm::save::Deserializer<'de>>(
                    key: #key,
                    value: __D,
                    around: __fsm::save::Around<'_, #key>,
                ) -> __fsm::Result<Self, __D::Error> {
                    #body
                }
            }
            impl #declared __fsm::save::Deserialize<'de> for #ty #readable { #method }
        }
    }

    fn impl_load_state(
        &self,
        ty: &TokenStream,
        cases: Vec<(StateId, TokenStream)>,
        expected: &str,
    ) -> TokenStream {
        let ids = cases.iter().map(|(leaf, _)| self.emitter.state_id(*leaf));
        let bodies = cases.iter().map(|(_, body)| body);
        let misplaced = err(quote!(__fsm::save::misplaced(key, #expected)));
        let body = quote!(match key { #(#ids => { #bodies })* _ => #misplaced });
        self.impl_load(ty, &self.emitter.state_enum.to_token_stream(), body)
    }

    /// Reads `value`, and leaves each of the record's slots in its [`Self::local`].
    pub(super) fn read_record(&self, record: &Record, mirrors: &mut Mirrors) -> TokenStream {
        let mut reading = Reading::default();
        record.slots.iter().for_each(|&slot| self.read_slot(record, slot, &mut reading));
        let Reading { before, timers, hooks, regions, paused, after, last } = reading;
        let queue = match record.slots.contains(&Slot::DEFERRED) {
            true => self.emitter.content_type(Slot::DEFERRED),
            false => quote!(__fsm::save::NoQueue),
        };
        let (regions, paused) = (pairs(&regions), pairs(&paused));
        let data = self.data_type(record, mirrors);
        quote! {
            #before
            let (timers, hooks) = (&[#(#timers),*], &mut [#(#hooks),*]);
            let (around, mut deferred) = (around.with_timers(timers), __fsm::None::<#queue>);
            let record = __fsm::save::Record {
                state: key, around, hooks, regions: #regions, paused_by: #paused,
                deferred: &mut deferred,
            };
            let mut data: #data = record.read(value)?;
            #after
            #last
        }
    }

    fn read_slot(&self, record: &Record, slot: Slot, reading: &mut Reading) {
        let (emitter, name) = (self.emitter, self.local(slot));
        let ty = emitter.slot_type(slot);
        let value = match slot.kind {
            SlotKind::Field(field) => {
                let field = self.field_name(field);
                quote!(data.#field)
            }
            SlotKind::Timer(timer) => {
                let (position, key) = (number(reading.timers.len()), self.timer_key(timer));
                reading.timers.push(quote!(__fsm::save::TimerSlot::new(#key)));
                let restore = self.restore_timer(record, timer);
                let timer = emitter.enclosed(slot, quote!(timers[#position].#restore?));
                return reading.after.extend(quote!(let #name = #timer;));
            }
            SlotKind::Owed(counter) => {
                let timers = record.slots.iter().filter(|it| matches!(it.kind, SlotKind::Timer(_)));
                let position =
                    number(timers.take_while(|it| it.kind != SlotKind::Timer(counter)).count());
                quote!(timers[#position].field_account())
            }
            SlotKind::Share(state) => {
                let (position, owner) = (number(reading.hooks.len()), self.owner(state));
                reading.hooks.push(quote!(__fsm::save::HookSlot::of(#owner)));
                quote!(hooks[#position].account)
            }
            SlotKind::Region(region) => {
                let id = emitter.state_id(region);
                let first = emitter.state_id(self.machine.first_leaf(region));
                reading
                    .before
                    .extend(quote!(let mut #name = __fsm::save::RegionSlot::<_, #ty>::of(#id);));
                reading
                    .after
                    .extend(quote!(let #name = #name.or_start::<__D::Error>(#first, around)?;));
                return reading.regions.push(quote!(&mut #name));
            }
            SlotKind::Paused(group) => {
                let (top, interrupts) = (emitter.state_id(slot.owner), self.interrupts_of(group));
                let empty = emitter.empty_shelf(group);
                reading.before.extend(quote! {
                    let mut #name = __fsm::save::ShelfSlot::<_, #ty, { #interrupts.len() }>::new(#top, #interrupts, #empty);
                });
                reading.paused.push(quote!(&mut #name));
                quote!(#name.finish::<__D::Error>()?)
            }
            SlotKind::History => {
                reading.before.extend(quote! {
                    let history = &__REMEMBERING.map(__fsm::save::Memory::of);
                    let around = around.with_history(history);
                });
                quote!(history.each_ref().map(__fsm::save::Memory::child))
            }
            SlotKind::Deferred => quote!(deferred.unwrap_or_else(__fsm::Deferred::empty)),
        };
        let value = emitter.enclosed(slot, value);
        reading.last.extend(quote!(let #name = #value;));
    }

    fn read_events(&self) -> TokenStream {
        let cases = self.layout.deferred_events.iter().map(|&event| {
            let names: Vec<_> =
                self.emitter.payload(event).iter().map(Ident::to_token_stream).collect();
            let types: Vec<_> =
                self.machine[event].payload.iter().map(|it| it.ty.clone()).collect();
            let pattern = payload_list(&names, quote!(_));
            let ty = payload_list(&types, quote!(__fsm::save::NoPayload));
            let (name, built) =
                (mention(&self.machine[event].name), self.emitter.deferred_value(event));
            quote! {
                __SavedEventName::#name =>
                    __fsm::save::payload::<#ty, __D>(value).map(|#pattern| #built),
            }
        });
        let ty = self.emitter.applied(&self.emitter.deferred_enum());
        let key = quote!(__SavedEventName);
        self.impl_load(&ty, &key, quote!(match key { #(#cases)* }))
    }
}
