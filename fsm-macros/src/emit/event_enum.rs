//! `DoorEvent`: a variant for every event.

use super::emitter::{Emitter, SplitGenerics};
use super::tokens::*;
use crate::gather::Gather;
use crate::model::{EventId, GenericKind, GenericParam, Generics, Machine, plain};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn event_enum(&self) -> TokenStream {
        let Self { machine, krate, vis, event_type, .. } = self;
        let SplitGenerics { defined, declared, where_clause, .. } = &self.event_generics;
        let summary = || format!("The events of [`{}`].", plain(&machine.name));
        let attributes = documented(&machine.event_attrs, summary);
        let variants = machine.events.iter().map(|event| {
            let summary = || format!("What the method `{}` sends.", plain(&event.method));
            let (attributes, name) = (self.variant_doc(&event.attrs, summary), quiet(&event.name));
            let payload = fields(event.payload.iter().map(|param| &param.ty));
            quote!(#attributes #name #payload)
        });
        // Binding the payload counts as reading it, for a machine used only through its structs.
        let patterns = machine.event_ids().map(|event| {
            let unused = self.payload(event).into_iter().map(|name| format_ident!("_{}", name));
            let (name, payload) = (mention(&machine[event].name), fields(unused));
            quote!(Self::#name #payload)
        });
        let scrutinee = if machine.events.is_empty() { quote!(*self) } else { quote!(self) };
        let names = machine.events.iter().map(|event| plain(&event.name));
        let (name, defined) = (quiet(&machine.event_enum()), angled(defined));
        quote! {
            #attributes
            #vis enum #name #defined #where_clause { #(#variants,)* }

            impl #declared #event_type #where_clause {
                /// The event's name, as it was declared.
                #vis const fn name(&self) -> &'static str {
                    match #scrutinee { #(#patterns => #names,)* }
                }
            }

            impl #declared #krate::Named for #event_type #where_clause {
                fn name(&self) -> &'static str {
                    Self::name(self)
                }
            }
        }
    }

    /// A pattern for the event with any payload.
    pub fn event_kind(&self, event: EventId) -> TokenStream {
        let (events, event) = (&self.event_enum, &self.machine[event]);
        let (name, rest) =
            (mention(&event.name), fields(event.payload.first().map(|_| quote!(..))));
        quote!(#events::#name #rest)
    }
}

/// The generics that the payloads use, since an enum can have no others, and the bounds on those.
pub fn generics(machine: &Machine) -> Generics {
    let mut generics = Generics::default();
    if machine.events.iter().any(|event| event.borrows) {
        let (kind, name) = (GenericKind::Lifetime, quote!('event));
        generics.params.push(GenericParam { kind, declaration: name.clone(), name, default: None });
    }
    if machine.generics.params.is_empty() {
        return generics;
    }
    let payloads = machine.events.iter().flat_map(|event| &event.payload);
    let mentioned = words(&payloads.map(|param| param.ty.clone()).gather());
    let (used, unused): (Vec<_>, Vec<_>) =
        machine.generics.params.iter().partition(|param| words(&param.name).is_subset(&mentioned));
    let unused = words(&unused.into_iter().map(|param| param.name.clone()).gather());
    let fits = |bound: &&TokenStream| words(bound).is_disjoint(&unused);
    for param in used {
        let declaration = Some(&param.declaration).filter(fits).unwrap_or(&param.name).clone();
        generics.params.push(GenericParam { declaration, default: None, ..param.clone() });
    }
    generics.predicates = machine.generics.predicates.iter().filter(fits).cloned().gather();
    generics
}
