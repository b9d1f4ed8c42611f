//! The types that hold a machine's data: a struct for each leaf, and the enums in those.

use super::derives::{Deriver, derive};
use crate::emit::editor::declared;
use crate::emit::emitter::Emitter;
use crate::emit::generics::phantom;
use crate::emit::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::program::{Length, Slot, SlotKind};
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{quote, quote_spanned};

impl Emitter<'_> {
    pub fn data_types(&self) -> TokenStream {
        let machine = self.machine;
        let states = machine.state_ids().skip(1);
        let leaves = states.clone().filter(|&state| !machine.is_group(state));
        let alignment = number(self.blueprint.program.common_alignment());
        let structs = leaves.map(|leaf| self.leaf_struct(leaf, &alignment));
        let regions =
            states.filter(|&state| machine.is_region(state)).map(|it| self.region_type(it));
        let paused = self.layout.shelves.keys().map(|&group| self.paused_types(group));
        let deferred = (!self.layout.deferred_events.is_empty()).then(|| self.deferred_type());
        let (holders, check) = (self.holders(), self.derive_check.definition());
        quote!(#(#structs)* #(#regions)* #(#paused)* #deferred #holders #check)
    }

    pub fn held_by(&self, leaf: StateId) -> Vec<Slot> {
        self.layout.held_by(self.machine, leaf)
    }

    fn leaf_struct(&self, leaf: StateId, alignment: &Literal) -> TokenStream {
        let (state, derive) = (&self.machine[leaf], derive(self.machine, Deriver::States));
        let summary =
            || format!("[`{}`] in the state `{}`.", plain(&self.machine.name), plain(&state.name));
        let attributes = documented(&state.attrs, summary);
        let keyword_span = state.keyword_span.resolved_at(Span::mixed_site());
        let body_span = state.body_span.resolved_at(Span::mixed_site());
        let slots = self.held_by(leaf);
        let body = if slots.is_empty() && !self.is_generic() {
            quote_spanned!(body_span=> (());)
        } else {
            let fields = slots.iter().map(|&slot| {
                let (unreflected, field) = (
                    self.reflect_attribute(slot),
                    self.slot_definition(slot, Some(self.slot_vis(slot))),
                );
                quote!(#unreflected #field)
            });
            let unreflected = self.unreflected_seal();
            let seal = self.needs_seal(&slots).then(|| self.seal_type()).into_iter();
            let where_clause = &self.generics.where_clause;
            let fields = quote!(#(#fields,)* #(#unreflected _sealed: #seal,)*);
            quote_spanned!(body_span=> #where_clause { #fields })
        };

        // With these spans, rustc's error for an illegal call quotes the state's whole declaration.
        let vis = respanned(&self.vis, keyword_span);
        let keyword = quote_spanned!(keyword_span=> struct);
        let (name, defined) = (declared(&state.struct_name), &self.generics.defined);
        let generics = quote_spanned!(body_span=> <#(#defined),*>);
        // Ancestors' slots come first, so `repr(C)` gives them equal offsets in the structs, and equal
        // alignment gives the structs equal offsets in the enum.
        let repr = self
            .blueprint
            .program
            .has_fixed_offsets(leaf)
            .then(|| quote!(#[repr(C, align(#alignment))]));
        quote!(#derive #attributes #repr #vis #keyword #name #generics #body)
    }

    /// A leaf's struct, from `name: value` for each of its slots.
    pub fn struct_value(&self, leaf: StateId, name: Ident, values: &[TokenStream]) -> TokenStream {
        if values.is_empty() && !self.is_generic() {
            return quote!(#name(()));
        }
        let seal = self.needs_seal(&self.held_by(leaf)).then(|| self.seal_value()).into_iter();
        quote!(#name { #(#values,)* #(_sealed: #seal,)* })
    }

    /// A private field keeps other modules from forging a state, and uses the generics.
    pub fn needs_seal(&self, slots: &[Slot]) -> bool {
        self.is_generic() || slots.iter().all(|&slot| !self.slot_vis(slot).is_empty())
    }

    pub fn seal_type(&self) -> TokenStream {
        if !self.is_generic() {
            // With a plain `()`, clippy takes the field for a hand-made `#[non_exhaustive]`.
            return quote!(::core::marker::PhantomData<()>);
        }
        let mut uses: Vec<_> = self.machine.generics.params.iter().filter_map(phantom).collect();
        uses.extend_from_slice(&self.associated_types);
        // The dispatcher brings the outlives bounds of every state's fields; `fn` leaves `Send`
        // and `Sync` to the data.
        let dispatcher = &self.dispatcher_type;
        quote!(::core::marker::PhantomData<fn() -> (#dispatcher, #(#uses),*)>)
    }

    pub fn seal_value(&self) -> TokenStream {
        quote!(::core::marker::PhantomData)
    }

    fn slot_vis(&self, slot: Slot) -> TokenStream {
        match slot.kind {
            SlotKind::Field(field) => self.machine[field].vis.clone(),
            SlotKind::Region(_) => self.vis.clone(),
            _ => TokenStream::new(),
        }
    }

    /// With no `vis`, it is in the enum of a paused state.
    pub fn slot_definition(&self, slot: Slot, vis: Option<TokenStream>) -> TokenStream {
        let (name, ty) = (self.layout.name(slot), self.slot_type(slot));
        match slot.kind {
            SlotKind::Field(field) => {
                let (attributes, ty) =
                    (&self.machine[field].attrs, self.derive_check.field_type(field));
                let name = quiet(&self.machine[field].name);
                let vis = vis.as_ref().map(|vis| respanned(vis, name.span()));
                quote!(#(#attributes)* #vis #name: #ty)
            }
            SlotKind::Region(region) => {
                let summary = doc(&format!("Where `{}` is.", plain(&self.machine[region].name)));
                quote!(#summary #vis #name: #ty)
            }
            _ => quote!(#name: #ty),
        }
    }

    /// The type of what a slot holds.
    pub fn content_type(&self, slot: Slot) -> TokenStream {
        let Self { machine, layout, state_enum, .. } = self;
        let timer = if layout.owes { quote!(__fsm::OwedTimer) } else { quote!(__fsm::Timer) };
        match slot.kind {
            SlotKind::Field(field) => machine[field].ty.clone(),
            SlotKind::Timer(arm) if layout.timers[&arm].keeps_period() => {
                quote!(__fsm::Repeating<#timer>)
            }
            SlotKind::Timer(arm) => match layout.timers[&arm].length {
                Length::Countdown { .. } => quote!(__fsm::FieldTimer),
                _ => match self.blueprint.short_timers.get(&arm) {
                    Some(false) => quote!(__fsm::ShortTimer),
                    Some(true) => quote!(__fsm::ShortTimer<true>),
                    None => timer,
                },
            },
            SlotKind::Owed(_) => quote!(__fsm::OwedField),
            SlotKind::Share(_) => quote!(__fsm::OwedShare),
            SlotKind::History => {
                let count = number(layout.remembering.len());
                quote!([__fsm::Option<#state_enum>; #count])
            }
            SlotKind::Deferred => {
                let event = self.applied(&self.deferred_enum());
                let room =
                    machine.options.defer_capacity + self.blueprint.queues.raised_and_deferred;
                let room = number(room);
                quote!(__fsm::Deferred<#event, #room>)
            }
            SlotKind::Paused(group) => self.shelf_type(group),
            SlotKind::Region(region) => self.applied(&machine.region_enum(region)),
        }
    }

    /// `ty`, written so that `others` appear in it.
    pub fn mentioning(&self, ty: TokenStream, others: &[TokenStream]) -> TokenStream {
        if others.is_empty() { ty } else { quote!(__fsm::Mentioning<#ty, (#(#others,)*)>) }
    }

    /// An enum with the machine's derives and generics.
    pub fn data_enum(
        &self,
        deriver: Deriver,
        head: TokenStream,
        name: &Ident,
        variants: TokenStream,
    ) -> TokenStream {
        let (derive, name) = (derive(self.machine, deriver), quiet(name));
        let (defined, where_clause) = (angled(&self.generics.defined), &self.generics.where_clause);
        quote!(#derive #head enum #name #defined #where_clause { #variants })
    }

    /// A variant's attributes, with `fallback` as its doc if other crates can see it.
    pub fn variant_doc(
        &self,
        attributes: &[TokenStream],
        fallback: impl FnOnce() -> String,
    ) -> TokenStream {
        match self.vis.clone().into_iter().count() {
            1 => documented(attributes, fallback),
            _ => quote!(#(#attributes)*),
        }
    }

    /// A variant for each leaf, holding its struct.
    pub fn leaf_variants(&self, leaves: &[StateId]) -> TokenStream {
        let variants = leaves.iter().map(|&leaf| self.leaf_variant(leaf));
        quote!(#(#variants,)*)
    }

    pub fn leaf_variant(&self, leaf: StateId) -> TokenStream {
        let summary = || format!("In the state `{}`.", plain(&self.machine[leaf].name));
        let (docs, name) = (self.variant_doc(&[], summary), self.state_name(leaf));
        let ty = self.mentioning(self.struct_type(leaf), &self.associated_types);
        quote!(#docs #name(#ty))
    }

    fn region_type(&self, region: StateId) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let summary =
            doc(&format!("The active leaf of the region `{}`.", plain(&machine[region].name)));
        let variants = self.leaf_variants(&machine.leaves(region));
        self.data_enum(
            Deriver::States,
            quote!(#summary #vis),
            &machine.region_enum(region),
            variants,
        )
    }

    /// The events that can wait, apart from the event enum: they take the machine's derives, and
    /// borrow nothing.
    fn deferred_type(&self) -> TokenStream {
        let variants = self.layout.deferred_events.iter().map(|&event| {
            let types = self.machine[event].payload.iter().map(|param| param.ty.clone());
            let name = mention(&self.machine[event].name);
            let payload = fields(types.chain(self.is_generic().then(|| self.seal_type())));
            quote!(#name #payload,)
        });
        self.data_enum(
            Deriver::Deferred,
            TokenStream::new(),
            &self.deferred_enum(),
            variants.collect(),
        )
    }

    /// A waiting event around its payload's locals: an expression, and a pattern too.
    pub fn deferred_value(&self, event: EventId) -> TokenStream {
        let (deferred, name) = (self.deferred_enum(), mention(&self.machine[event].name));
        let payload = self.payload(event).into_iter().map(|name| quote!(#name));
        let payload = fields(payload.chain(self.is_generic().then(|| self.seal_value())));
        quote!(#deferred::#name #payload)
    }
}
