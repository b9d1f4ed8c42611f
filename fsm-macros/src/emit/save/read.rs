//! `Deserialize`.

use super::data::Mirrors;
use super::{Record, Saver, pairs, payload_list, timer_key};
use crate::emit::tokens::*;
use fsm_lang::model::{ArmId, StateId, Time, Trigger};
use fsm_lang::plan::{Slot, SlotKind, without_history};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

/// The code that reads one record, by the order in which it runs.
#[derive(Default)]
struct Reading {
    timers: Vec<TokenStream>,
    regions: Vec<Ident>,
    paused: Vec<Ident>,

    /// For each interrupt around the leaf, the interrupts that can be under it and their leaves.
    stacks: BTreeMap<StateId, Vec<TokenStream>>,
    before: TokenStream,
    /// What may still read the data, or add to the history.
    after: TokenStream,
    last: TokenStream,
}

impl Saver<'_> {
    pub(super) fn read(&self, derive: &TokenStream) -> TokenStream {
        let (machine, save) = (self.machine, &self.save);
        let mut mirrors = Mirrors::default();
        let mut impls = self.default_functions();
        for (region, ty) in self.leaf_enums() {
            let case = |leaf| {
                let variant = self.variant(leaf);
                (leaf, quote!(#save::Load::load(key, value, around).map(#variant)))
            };
            let cases = machine.leaves(region).into_iter().map(case).collect();
            let expected = format!("a leaf state of `{}`", machine.name_of(region));
            impls.extend(self.impl_load_state(&ty, cases, &expected));
            impls.extend(self.impl_deserialize(&ty, self.state_enum.to_token_stream()));
        }
        for record in self.active_records() {
            let (ty, expected) = (self.struct_type(record.leaf), machine.name_of(record.leaf));
            let case = (record.leaf, self.read_record(&record, derive, &mut mirrors));
            impls.extend(self.impl_load_state(&ty, vec![case], &format!("`{expected}`")));
            impls.extend(self.impl_deserialize(&ty, self.state_enum.to_token_stream()));
        }
        for &interrupt in self.plan.layout.pausable.keys() {
            let records = self.paused_records(interrupt);
            let cases = records.map(|it| (it.leaf, self.read_record(&it, derive, &mut mirrors)));
            let expected = format!("a leaf state that `{}` can pause", machine.name_of(interrupt));
            let ty = self.applied(&self.paused_enum(interrupt));
            impls.extend(self.impl_load_state(&ty, cases.collect(), &expected));
        }
        let (mirrors, events) = (mirrors.items, self.plan.defers().then(|| self.read_events()));
        quote!(#mirrors #impls #events)
    }

    pub(super) fn deserialize_method(&self, body: TokenStream) -> TokenStream {
        let (save, output) = (&self.save, result(quote!(Self), quote!(__D::Error)));
        quote! {
            fn deserialize<__D: #save::Deserializer<'de>>(deserializer: __D) -> #output { #body }
        }
    }

    fn impl_deserialize(&self, ty: &TokenStream, key: TokenStream) -> TokenStream {
        let (Self { save, readable, .. }, declared) = (self, self.declared_after(quote!('de)));
        let method =
            self.deserialize_method(quote!(#save::deserialize::<#key, Self, __D>(deserializer)));
        quote!(impl #declared #save::Deserialize<'de> for #ty #readable { #method })
    }

    fn impl_load(&self, ty: &TokenStream, key: &TokenStream, body: TokenStream) -> TokenStream {
        let (Self { save, readable, .. }, declared) = (self, self.declared_after(quote!('de)));
        let output = result(quote!(Self), quote!(__D::Error));
        quote! {
            impl #declared #save::Load<'de, #key> for #ty #readable {
                fn load<__D: #save::Deserializer<'de>>(
                    key: #key,
                    value: __D,
                    around: #save::Around<'_, #key>,
                ) -> #output {
                    #body
                }
            }
        }
    }

    fn impl_load_state(
        &self,
        ty: &TokenStream,
        cases: Vec<(StateId, TokenStream)>,
        expected: &str,
    ) -> TokenStream {
        let save = &self.save;
        let ids = cases.iter().map(|(leaf, _)| self.state_id(*leaf));
        let bodies = cases.iter().map(|(_, body)| body);
        let misplaced = err(quote!(#save::misplaced(key, #expected)));
        let body = quote!(match key { #(#ids => { #bodies })* _ => #misplaced });
        self.impl_load(ty, &self.state_enum.to_token_stream(), body)
    }

    fn read_record(
        &self,
        record: &Record,
        derive: &TokenStream,
        mirrors: &mut Mirrors,
    ) -> TokenStream {
        let (save, layout) = (&self.save, &self.plan.layout);
        let mut reading = Reading::default();
        record.slots.iter().for_each(|&slot| self.read_slot(record, slot, &mut reading));
        let Reading { timers, regions, paused, stacks, before, after, last } = reading;

        let history = (record.slots.contains(&Slot::HISTORY)).then(|| {
            quote! {
            let history = &FSM_REMEMBERING.map(#save::Memory::of);
                           let around = around.with_history(history);
                       }
        });
        let queue = match record.slots.contains(&Slot::DEFERRED) {
            true => self.slot_type(Slot::DEFERRED),
            false => quote!(#save::NoQueue),
        };
        let lent =
            |slots: Vec<Ident>| pairs(&slots.iter().map(|it| quote!(&mut #it)).collect::<Vec<_>>());
        let (regions, paused, none) = (lent(regions), lent(paused), none());
        let stacks = stacks.into_iter().map(|(top, links)| {
            let top = self.state_id(top);
            quote!(#save::check_stack::<_, __D::Error>(#top, &[#(#links),*])?;)
        });
        let data = self.data_type(record, derive, mirrors);
        let place = |name: &Ident| local(name).into_token_stream();
        let built = ok(match record.paused_by {
            Some(interrupt) => self.paused_variant(interrupt, record.leaf, place),
            None => {
                let names = record.slots.iter().map(|&slot| layout.name(slot));
                let values: Vec<_> = names.map(|name| field_value(name, place(name))).collect();
                self.struct_value(
                    record.leaf,
                    mention(&self.machine[record.leaf].struct_name),
                    &values,
                )
            }
        });
        quote! {
            #history
            #before
            let (timers, mut deferred) = (&[#(#timers),*], #none::<#queue>);
            let around = around.with_timers(timers);
            let record = #save::Record {
                state: key, around, regions: #regions, paused_by: #paused,
                deferred: &mut deferred,
            };
            let mut data: #data = record.read(value)?;
            #(#stacks)*
            #after
            #last
            #built
        }
    }

    /// Leaves the slot's value in a local of the slot's name.
    fn read_slot(&self, record: &Record, slot: Slot, reading: &mut Reading) {
        let save = &self.save;
        let runtime = &self.runtime;
        let name = local(self.plan.layout.name(slot));
        let mut declare = |owner: StateId, ty: Ident| {
            let (owner, ty) = (self.state_id(owner), self.applied(&ty));
            reading.before.extend(quote!(let mut #name = #save::Slot::<_, #ty>::of(#owner);));
        };
        let value = match slot.kind {
            SlotKind::Field(field) => {
                let field = self.field_name(field);
                quote!(data.#field)
            }
            SlotKind::Timer(arm) => {
                let (position, key) = (number(reading.timers.len()), timer_key(arm));
                reading.timers.push(quote!(#save::TimerSlot::new(#key)));
                let restore = self.restore_timer(record, arm);
                return reading.after.extend(quote!(let #name = timers[#position].#restore?;));
            }
            SlotKind::Region(region) => {
                declare(region, self.machine.region_enum(region));
                let first = self.state_id(self.first_leaf(region));
                reading
                    .after
                    .extend(quote!(let #name = #name.or_start::<__D::Error>(#first, around)?;));
                return reading.regions.push(name);
            }
            SlotKind::Paused(interrupt) => {
                declare(interrupt, self.paused_enum(interrupt));
                let id = self.state_id(interrupt);
                reading.stacks.entry(slot.owner).or_default().push(quote!((#id, #name.leaf)));
                reading.paused.push(name.clone());
                quote!(#name.value)
            }
            SlotKind::History => quote!(history.each_ref().map(#save::Memory::child)),
            SlotKind::Deferred => quote!(deferred.unwrap_or_else(#runtime::Deferred::empty)),
        };
        reading.last.extend(quote!(let #name = #value;));
    }

    /// Where a region starts when its parallel state is entered.
    fn first_leaf(&self, region: StateId) -> StateId {
        let mut first = region;
        without_history(self.machine.entry_to(self.machine.parent(region))).walk(
            &mut |entry, _| {
                if entry.state == region {
                    first = self.plan.landing(entry);
                }
            },
        );
        first
    }

    /// The call of a `TimerSlot`'s method that gives the timer.
    fn restore_timer(&self, record: &Record, arm: ArmId) -> TokenStream {
        let literal = |nanos| self.in_query().literal_timer(nanos);
        let (method, new) = match &self.machine[arm].trigger {
            Trigger::After(Time::Field(..)) => (quote!(after_field), quote!()),
            Trigger::After(Time::Literal { nanos, .. }) => (quote!(after_literal), literal(*nanos)),
            Trigger::Every(Time::Literal { nanos, .. }) => (quote!(every_literal), literal(*nanos)),
            Trigger::After(_) => (quote!(after_computed), self.new_length(record, arm)),
            _ => (quote!(every_computed), self.new_length(record, arm)),
        };
        quote!(#method::<__D::Error>(#new))
    }

    /// A closure for the length of a timer that the save lacks. It has only the record's fields.
    fn new_length(&self, record: &Record, arm: ArmId) -> TokenStream {
        let (machine, none, fields) = (self.machine, none(), record.fields());
        let length = match machine[arm].time() {
            Some(Time::Field(field, _)) if fields.contains(field) => {
                let name = self.field_name(*field);
                some(quote!(data.#name))
            }
            Some(Time::Expr(expr))
                if let Some(inputs) = machine.loading_inputs(expr, machine[arm].state)
                    && inputs.iter().all(|input| fields.contains(input)) =>
            {
                let names: Vec<_> = inputs.iter().map(|&field| &machine[field].name).collect();
                let lints = self.lint_attributes(machine[arm].state);
                let length = some(quote!(length));
                let lend = quote!(#(let #names = &mut data.#names; let _ = &#names;)*);
                quote!({ #lend #lints let length = #expr; #length })
            }
            _ => none,
        };
        quote!(|| #length)
    }

    fn read_events(&self) -> TokenStream {
        let save = &self.save;
        let cases = self.plan.deferred_events.iter().map(|&event| {
            let names: Vec<_> = self.payload(event).iter().map(Ident::to_token_stream).collect();
            let types: Vec<_> =
                self.machine[event].payload.iter().map(|it| it.ty.clone()).collect();
            let pattern = payload_list(&names, quote!(_));
            let ty = payload_list(&types, quote!(#save::NoPayload));
            let (name, built) = (mention(&self.machine[event].name), self.deferred_value(event));
            quote! {
                __SavedEventName::#name =>
                    #save::payload::<#ty, __D>(value).map(|#pattern| #built),
            }
        });
        let ty = self.applied(&self.deferred_enum());
        let key = quote!(__SavedEventName);
        let load = self.impl_load(&ty, &key, quote!(match key { #(#cases)* }));
        let deserialize = self.impl_deserialize(&ty, key);
        quote!(#load #deserialize)
    }
}
