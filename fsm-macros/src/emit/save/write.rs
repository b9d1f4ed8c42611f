//! `Serialize`.

use super::data::Mirrors;
use super::{Record, Saver, pairs, payload_list, timer_key};
use crate::emit::tokens::*;
use fsm_lang::model::{ArmId, FieldId, StateId, Time, Trigger};
use fsm_lang::plan::SlotKind;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

impl Saver<'_> {
    pub(super) fn write(&self, derive: &TokenStream) -> TokenStream {
        let mut mirrors = Mirrors::default();
        let mut impls = TokenStream::new();
        for (region, ty) in self.leaf_enums() {
            let variants = self.machine.leaves(region).into_iter().map(|leaf| self.variant(leaf));
            let state = self.serialized(self.lagging(quote!(state)));
            impls.extend(
                self.impl_active(&ty, quote!(match self { #(#variants(state) => #state,)* })),
            );
        }
        for record in self.active_records() {
            let body =
                self.write_record(&record, &|name| quote!(&self.#name), derive, &mut mirrors);
            impls.extend(self.impl_active(&self.struct_type(record.leaf), body));
        }
        for &interrupt in self.plan.layout.pausable.keys() {
            let place = |name: &Ident| local(name).into_token_stream();
            let cases = self.paused_records(interrupt).map(|record| {
                let pattern = self.paused_variant(interrupt, record.leaf, place);
                let body = self.write_record(&record, &place, derive, &mut mirrors);
                quote!(#pattern => #body,)
            });
            let cases: TokenStream = cases.collect();
            let body = if cases.is_empty() {
                quote!(match *self {})
            } else {
                quote!(match self { #cases })
            };
            impls.extend(self.impl_serialize(&self.applied(&self.paused_enum(interrupt)), body));
        }
        let (mirrors, events) = (mirrors.items, self.plan.defers().then(|| self.write_events()));
        quote!(#mirrors #impls #events)
    }

    pub(super) fn serialize_method(&self, body: TokenStream) -> TokenStream {
        let (save, output) = (&self.save, result(quote!(__S::Ok), quote!(__S::Error)));
        quote!(fn serialize<__S: #save::Serializer>(&self, serializer: __S) -> #output { #body })
    }

    pub(super) fn serialized(&self, value: TokenStream) -> TokenStream {
        let save = &self.save;
        quote!(#save::Serialize::serialize(&#value, serializer))
    }

    fn impl_serialize(&self, ty: &TokenStream, body: TokenStream) -> TokenStream {
        let (Self { save, writable, .. }, declared) = (self, &self.generics.declared);
        let method = self.serialize_method(body);
        quote!(impl #declared #save::Serialize for #ty #writable { #method })
    }

    /// Whether active states are saved with a `lag`, since a crowd may have postponed their timers.
    fn lags(&self) -> bool {
        self.machine.options.crowd.is_some()
    }

    fn lagging(&self, state: TokenStream) -> TokenStream {
        if self.lags() { quote!(lag.state(#state)) } else { state }
    }

    fn impl_active(&self, ty: &TokenStream, body: TokenStream) -> TokenStream {
        if !self.lags() {
            return self.impl_serialize(ty, body);
        }
        let (Self { save, writable, .. }, declared) = (self, &self.generics.declared);
        let (ids, output) = (&self.state_enum, result(quote!(__S::Ok), quote!(__S::Error)));
        let lone = quote!(#save::SaveLagging::save(self, #save::Lag::NONE, serializer));
        let lone = self.impl_serialize(ty, lone);
        quote! {
            impl #declared #save::SaveLagging<#ids> for #ty #writable {
                fn save<__S: #save::Serializer>(&self, lag: #save::Lag<'_, #ids>, serializer: __S) -> #output {
                    #body
                }
            }
            #lone
        }
    }

    /// Borrows the true value of a field, which may be a timer that lags.
    fn lagging_field(&self, record: &Record, field: FieldId, place: TokenStream) -> TokenStream {
        let machine = self.machine;
        let counts = |&site: &StateId| {
            self.plan.timers(site).iter().any(|&timer| self.plan.timer_field(timer) == Some(field))
        };
        let sites = machine.state_ids().filter(|&it| machine.contains(record.leaf, it));
        let sites = sites.filter(|&site| !machine.is_group(site)).filter(counts);
        let sites: Vec<_> = sites.map(|site| self.state_id(site)).collect();
        if sites.is_empty() { place } else { quote!(&lag.field(#place, &[#(#sites),*])) }
    }

    /// `place` borrows a slot, given its name.
    fn write_record(
        &self,
        record: &Record,
        place: &dyn Fn(&Ident) -> TokenStream,
        derive: &TokenStream,
        mirrors: &mut Mirrors,
    ) -> TokenStream {
        let save = &self.save;
        let (mut timers, mut regions, mut paused) = (vec![], vec![], vec![]);
        let (mut history, mut deferred) = (None, None);
        let lags = self.lags() && record.paused_by.is_none();
        for &slot in &record.slots {
            let value = place(self.plan.layout.name(slot));
            let keyed = |make: TokenStream, state: StateId, value: &TokenStream| {
                let id = self.state_id(state);
                quote!(#save::#make(#id, #value))
            };
            match slot.kind {
                SlotKind::Field(_) => {}
                SlotKind::Timer(arm) => timers.push(self.write_timer(arm, &value, lags)),
                SlotKind::Region(region) => {
                    let value = if lags { self.lagging(value) } else { value };
                    regions.push(keyed(quote!(Entry), region, &value));
                }
                SlotKind::Paused(interrupt) => paused.push(keyed(quote!(entry), interrupt, &value)),
                SlotKind::History => {
                    history = Some(quote!(#save::history(&FSM_REMEMBERING, #value)))
                }
                SlotKind::Deferred => deferred = Some(quote!(#save::queue(#value))),
            }
        }
        let field = |field| {
            let place = place(&self.field_name(field));
            if lags { self.lagging_field(record, field, place) } else { place }
        };
        let data = self.data_view(record, &field, derive, mirrors);
        let section = |name: &str, entries: &[TokenStream], joined: TokenStream| {
            (!entries.is_empty()).then(|| quote!(#save::section(#name, #joined)))
        };
        let sections = [
            data.map(|view| quote!(#save::Entry("data", #view))),
            section("timers", &timers, quote!([#(#timers),*])),
            section("regions", &regions, pairs(&regions)),
            section("paused_by", &paused, pairs(&paused)),
            history,
            deferred,
        ];
        let sections = pairs(&sections.into_iter().flatten().collect::<Vec<_>>());
        let id = self.state_id(record.leaf);
        self.serialized(quote!(#save::Map(#save::Entry(#id, #save::Map(#sections)))))
    }

    fn write_timer(&self, arm: ArmId, timer: &TokenStream, lags: bool) -> TokenStream {
        let (save, key) = (&self.save, timer_key(arm));
        let reading = match self.machine[arm].trigger {
            Trigger::After(Time::Field(..)) => quote!(field(#timer)),
            Trigger::Every(Time::Literal { nanos, .. }) => {
                let period = self.in_query().literal_timer(nanos);
                quote!(every(#timer, &#period))
            }
            Trigger::Every(_) => quote!(repeating(#timer)),
            _ => quote!(after(#timer)),
        };
        let reading = quote!(#save::Reading::#reading);
        let reading = if lags { quote!(lag.timer(#reading)) } else { reading };
        quote!(#save::Entry(#key, #reading))
    }

    fn write_events(&self) -> TokenStream {
        let save = &self.save;
        let cases = self.plan.deferred_events.iter().map(|&event| {
            let (pattern, name) = (self.deferred_value(event), mention(&self.machine[event].name));
            let values: Vec<_> = self.payload(event).iter().map(Ident::to_token_stream).collect();
            let payload = payload_list(&values, quote!([(); 0]));
            let entry = quote!(#save::Entry(#save::Name(__SavedEventName::#name), #payload));
            let body = self.serialized(quote!(#save::Map(#entry)));
            quote!(#pattern => #body,)
        });
        self.impl_serialize(&self.applied(&self.deferred_enum()), quote!(match self { #(#cases)* }))
    }
}
