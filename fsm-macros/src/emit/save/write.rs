//! `Serialize`.

use super::data::Mirrors;
use super::{Saver, pairs, payload_list};
use crate::emit::tokens::*;
use fsm_lang::model::FieldId;
use fsm_lang::program::{Length, Slot, SlotKind};
use fsm_lang::saves::{Counted, Record};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// The entries of a record's sections.
#[derive(Default)]
struct Sections {
    timers: Vec<TokenStream>,
    owed: Vec<TokenStream>,
    regions: Vec<TokenStream>,
    paused: Vec<TokenStream>,
    history: Option<TokenStream>,
    deferred: Option<TokenStream>,
}

impl Saver<'_> {
    pub(super) fn write(&self) -> TokenStream {
        let Self { emitter, program, machine, layout, .. } = self;
        let (mut mirrors, mut impls) = (Mirrors::default(), TokenStream::new());
        for (region, ty) in self.leaf_enums() {
            let variants = machine.leaves(region).into_iter().map(|leaf| emitter.variant(leaf));
            let state = self.serialized(if self.lags() {
                quote!(lag.state(state))
            } else {
                quote!(*state)
            });
            impls.extend(
                self.impl_active(&ty, quote!(match self { #(#variants(state) => #state,)* })),
            );
        }
        let place = |slot| {
            let name = layout.name(slot);
            quote!(&self.#name)
        };
        for record in program.active_records() {
            let body = self.write_record(&record, &place, &mut mirrors);
            impls.extend(self.impl_active(&emitter.struct_type(record.leaf), body));
        }
        impls.extend(layout.shelves.keys().map(|&group| self.write_shelf(group, &mut mirrors)));
        let events = (!layout.deferred_events.is_empty()).then(|| self.write_events());
        let mirrors = mirrors.items;
        quote!(#mirrors #impls #events)
    }

    pub(super) fn serialize_method(&self, body: TokenStream) -> TokenStream {
        let output = result(quote!(__S::Ok), quote!(__S::Error));
        quote!(fn serialize<__S: __fsm::save::Serializer>(&self, serializer: __S) -> #output { #body })
    }

    pub(super) fn serialized(&self, value: TokenStream) -> TokenStream {
        quote!(__fsm::save::Serialize::serialize(&#value, serializer))
    }

    pub(super) fn impl_serialize(&self, ty: &TokenStream, body: TokenStream) -> TokenStream {
        let (writable, declared) = (&self.writable, &self.emitter.generics.declared);
        let method = self.serialize_method(body);
        quote!(impl #declared __fsm::save::Serialize for #ty #writable { #method })
    }

    /// Whether active states are saved with a `lag`, since a crowd may have postponed their timers.
    fn lags(&self) -> bool {
        self.machine.options.crowd.is_some()
    }

    fn impl_active(&self, ty: &TokenStream, body: TokenStream) -> TokenStream {
        if !self.lags() {
            return self.impl_serialize(ty, body);
        }
        let (writable, declared) = (&self.writable, &self.emitter.generics.declared);
        let (ids, output) = (&self.emitter.state_enum, result(quote!(__S::Ok), quote!(__S::Error)));
        let lone = quote!(__fsm::save::SaveLagging::save(self, __fsm::save::Lag::NONE, serializer));
        let lone = self.impl_serialize(ty, lone);
        quote! {
            impl #declared __fsm::save::SaveLagging<#ids> for #ty #writable {
                fn save<__S: __fsm::save::Serializer>(&self, lag: __fsm::save::Lag<'_, #ids>, serializer: __S) -> #output {
                    #body
                }
            }
            #lone
        }
    }

    /// Borrows the true value of a field, which may be a timer that lags.
    fn lagging_field(&self, record: &Record, field: FieldId, place: TokenStream) -> TokenStream {
        match self.program.counted(record, field) {
            Counted::Never => place,
            Counted::Always => quote!(&lag.field(#place, true)),
            Counted::While(states) => {
                let states = states.into_iter().map(|state| self.emitter.state_id(state));
                quote!(&lag.field(#place, #(lag.is(#states))||*))
            }
        }
    }

    /// `place` borrows a slot.
    pub(super) fn write_record(
        &self,
        record: &Record,
        place: &dyn Fn(Slot) -> TokenStream,
        mirrors: &mut Mirrors,
    ) -> TokenStream {
        let lags = self.lags() && record.paused_in.is_none();
        let mut sections = Sections::default();
        for &slot in &record.slots {
            self.write_slot(slot, place(slot), lags, &mut sections);
        }
        let Sections { timers, owed, regions, paused, history, deferred } = sections;
        let field = |field| {
            let place = place(Slot::field(self.machine, field));
            if lags { self.lagging_field(record, field, place) } else { place }
        };
        let data = self.data_view(record, &field, mirrors);
        let section = |name: &str, entries: &[TokenStream], joined: TokenStream| {
            (!entries.is_empty()).then(|| quote!(__fsm::save::section(#name, #joined)))
        };
        let sections = [
            data.map(|view| quote!(__fsm::save::Entry("data", #view))),
            section("timers", &timers, quote!([#(#timers),*])),
            section("owed", &owed, quote!([#(#owed),*])),
            section("regions", &regions, pairs(&regions)),
            section("paused_by", &paused, pairs(&paused)),
            history,
            deferred,
        ];
        let sections = pairs(&sections.into_iter().flatten().collect::<Vec<_>>());
        let id = self.emitter.state_id(record.leaf);
        self.serialized(
            quote!(__fsm::save::Map(__fsm::save::Entry(#id, __fsm::save::Map(#sections)))),
        )
    }

    fn write_slot(&self, slot: Slot, place: TokenStream, lags: bool, sections: &mut Sections) {
        let Self { emitter, machine, layout, .. } = self;
        let place = emitter.content(slot).map_or(place.clone(), |it| quote!(&(#place) #it));
        match slot.kind {
            SlotKind::Field(_) => {}
            SlotKind::Timer(timer) => {
                let (key, described) = (self.timer_key(timer), self.describe_timer(timer, &place));
                let reading = quote!(__fsm::save::Reading::#described);
                let reading = if lags { quote!(lag.timer(#reading)) } else { reading };
                sections.timers.push(quote!(#reading.entry(#key.text)));
                if layout.owes && !matches!(layout.timers[&timer].length, Length::Countdown { .. })
                {
                    let is_repeating = layout.timers[&timer].keeps_period();
                    let countdown = if is_repeating { quote!(&(#place).next) } else { place };
                    sections
                        .owed
                        .push(quote!(__fsm::save::Debt::timer(#countdown).entry(#key.text)));
                }
            }
            SlotKind::Owed(timer) => {
                let key = self.timer_key(timer);
                sections.owed.push(quote!(__fsm::save::Debt::field(#place).entry(#key.text)));
            }
            SlotKind::Share(state) => {
                let key = machine.hook_key(state);
                sections.owed.push(quote!(__fsm::save::Debt::hook(#place).entry(#key)));
            }
            SlotKind::Region(region) => {
                let id = emitter.state_id(region);
                let state = if lags { quote!(lag.state(#place)) } else { place };
                sections.regions.push(quote!(__fsm::save::Entry(#id, #state)));
            }
            SlotKind::Paused(group) => {
                let (top, interrupts) = (emitter.state_id(slot.owner), self.interrupts_of(group));
                sections.paused.push(match layout.shelves[&group].is_stack(group) {
                    true => quote!(__fsm::save::Stack { top: #top, interrupts: &#interrupts, shelf: #place }),
                    false => quote!(__fsm::save::entry(#top, #place)),
                });
            }
            SlotKind::History => {
                sections.history = Some(quote!(__fsm::save::history(&__REMEMBERING, #place)))
            }
            SlotKind::Deferred => sections.deferred = Some(quote!(__fsm::save::queue(#place))),
        }
    }

    fn write_events(&self) -> TokenStream {
        let cases = self.layout.deferred_events.iter().map(|&event| {
            let (pattern, name) =
                (self.emitter.deferred_value(event), mention(&self.machine[event].name));
            let values: Vec<_> =
                self.emitter.payload(event).iter().map(Ident::to_token_stream).collect();
            let payload = payload_list(&values, quote!([(); 0]));
            let entry =
                quote!(__fsm::save::Entry(__fsm::save::Name(__SavedEventName::#name), #payload));
            let body = self.serialized(quote!(__fsm::save::Map(#entry)));
            quote!(#pattern => #body,)
        });
        self.impl_serialize(
            &self.emitter.applied(&self.emitter.deferred_enum()),
            quote!(match self { #(#cases)* }),
        )
    }
}
