//! `DoorEvent`: a variant for every event.

use crate::emit::editor::declared;
use crate::emit::emitter::Emitter;
use crate::emit::generics::{SplitGenerics, phantom};
use crate::emit::tokens::*;
use fsm_lang::model::EventId;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn event_enum(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let SplitGenerics { defined, where_clause, .. } = &self.event_generics;
        let summary = || format!("The events of [`{}`].", plain(&machine.name));
        let attributes = documented(&machine.event_attrs, summary);
        let only_in_bounds: Vec<_> =
            machine.event_generics().1.into_iter().filter_map(phantom).collect();
        let variants = machine.events.iter().map(|event| {
            let summary = || format!("What the method `{}` sends.", plain(&event.method));
            let (attributes, name) =
                (self.variant_doc(&event.attrs, summary), declared(&event.name));
            let payload = fields(event.payload.iter().map(|param| {
                let (attributes, ty) =
                    (&param.attrs, self.mentioning(param.ty.clone(), &only_in_bounds));
                quote!(#(#attributes)* #ty)
            }));
            quote!(#attributes #name #payload)
        });
        let (name, defined) = (quiet(&machine.event_enum()), angled(defined));
        quote!(#attributes #vis enum #name #defined #where_clause { #(#variants,)* })
    }

    pub fn event_impls(&self) -> TokenStream {
        let Self { machine, vis, event_type, .. } = self;
        let SplitGenerics { declared, where_clause, .. } = &self.event_generics;
        // Binding the payload counts as reading it, for a machine used only through its structs.
        let patterns = machine.event_ids().map(|event| {
            let unused = self.payload(event).into_iter().map(|name| format_ident!("_{}", name));
            let (name, payload) = (mention(&machine[event].name), fields(unused));
            quote!(Self::#name #payload)
        });
        let scrutinee = if machine.events.is_empty() { quote!(*self) } else { quote!(self) };
        let names = machine.events.iter().map(|event| plain(&event.name));
        quote! {

            impl #declared #event_type #where_clause {
                /// The event's name, as it was declared.
                #vis const fn name(&self) -> &'static __fsm::str {
                    match #scrutinee { #(#patterns => #names,)* }
                }
            }

            impl #declared __fsm::Named for #event_type #where_clause {
                fn name(&self) -> &'static __fsm::str {
                    Self::name(self)
                }
            }
        }
    }

    /// A pattern for the event with any payload.
    pub fn event_kind(&self, event: EventId) -> TokenStream {
        let (events, event) = (&self.event_enum, &self.machine[event]);
        let name = mention(&event.name);
        let rest = fields(event.payload.first().map(|_| quote!(..)));
        quote!(#events::#name #rest)
    }
}
