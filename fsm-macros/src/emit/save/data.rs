//! The mirrors of a state's fields, to which the user's derives and attributes are applied.

use super::{Saver, has};
use crate::emit::tokens::*;
use fsm_lang::model::{FieldId, StateId};
use fsm_lang::saves::{LoadingDefault, Record};
use fsm_lang::user_code::plain;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;

/// The mirrors defined so far. Records with the same fields and options share one.
#[derive(Default)]
pub struct Mirrors {
    numbers: BTreeMap<(Vec<FieldId>, String), usize>,
    pub items: TokenStream,
}

impl Mirrors {
    fn number(
        &mut self,
        fields: &[FieldId],
        options: &TokenStream,
        define: impl FnOnce(usize) -> TokenStream,
    ) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry((fields.to_vec(), options.to_string())).or_insert_with(|| {
            self.items.extend(define(next));
            next
        })
    }
}

impl Saver<'_> {
    /// A value that borrows the record's fields from `place` and serializes them, if it has any.
    ///
    /// Serde's `remote` reads it through a twin with the fields' real types, so that a function
    /// named in an attribute gets `&T`, not `&&T`.
    pub(super) fn data_view(
        &self,
        record: &Record,
        place: &dyn Fn(FieldId) -> TokenStream,
        mirrors: &mut Mirrors,
    ) -> Option<TokenStream> {
        let fields = Some(record.fields()).filter(|fields| !fields.is_empty())?;
        let options = self.container_options(record.leaf);
        let names: Vec<_> = fields.iter().map(|&field| self.field_name(field)).collect();
        let define = |number| self.view_types(number, &fields, &options);
        let number = mirrors.number(&fields, &options, define);
        let (view, places) =
            (format_ident!("__SavedView{number}"), fields.iter().copied().map(place));
        let args = self.machine.generics.params.iter().map(|param| &param.name);
        Some(quote! {
            #view::<'_, #(#args),*> { #(#names: #places,)* _sealed: ::core::marker::PhantomData }
        })
    }

    fn view_types(&self, number: usize, fields: &[FieldId], options: &TokenStream) -> TokenStream {
        let writable = &self.writable;
        let view = format_ident!("__SavedView{number}");
        let (twin, remote) = (format_ident!("__SavedTwin{number}"), view.to_string());
        let attributes = self.derived(&self.saves.serialize, quote!(remote = #remote, #options));
        let names = fields.iter().map(|&field| self.field_name(field));
        let types = fields.iter().map(|&field| &self.machine[field].ty);
        let owned = fields.iter().map(|&field| self.mirrored(field, None));
        let loan = self.machine.unused_parameter("'fsm");
        let declared = self.declared_after(loan.clone());
        let args = self.machine.generics.params.iter().map(|param| &param.name);
        let (where_clause, seal) = (&self.emitter.generics.where_clause, self.emitter.seal_type());
        let seal = quote!(_sealed: ::core::marker::PhantomData<(&#loan (), #seal)>);
        let method = self.serialize_method(quote!(#twin::serialize(self, serializer)));
        quote! {
            struct #view #declared #where_clause { #(#names: &#loan #types,)* #seal }
            #attributes struct #twin #declared #where_clause { #(#owned,)* #[serde(skip)] #seal }
            impl #declared __fsm::save::Serialize for #view<#loan, #(#args),*> #writable { #method }
        }
    }

    /// The type into which the record's fields are read.
    pub(super) fn data_type(&self, record: &Record, mirrors: &mut Mirrors) -> TokenStream {
        let fields = record.fields();
        let options = self.container_options(record.leaf);
        let denies = |state: StateId| has(&self.saves.states[state.0], &["deny_unknown_fields"]);
        if fields.is_empty() && !self.machine.outwards(record.leaf).any(denies) {
            return quote!(__fsm::save::NoData);
        }
        let number = mirrors.number(&fields, &options, |number| {
            let name = format_ident!("__SavedData{number}");
            let attributes = self.derived(&self.saves.deserialize, options.clone());
            let fields = fields.iter().map(|&it| self.mirrored(it, self.default_option(it)));
            let (declared, where_clause) =
                (&self.emitter.generics.declared, &self.emitter.generics.where_clause);
            let seal = self.emitter.is_generic().then(|| self.emitter.seal_type());
            let seal = seal.map(|seal| quote!(#[serde(skip)] _sealed: #seal));
            quote!(#attributes struct #name #declared #where_clause { #(#fields,)* #seal })
        });
        self.emitter.applied(&format_ident!("__SavedData{number}"))
    }

    pub(super) fn field_name(&self, field: FieldId) -> Ident {
        mention(&self.machine[field].name)
    }

    fn mirrored(&self, field: FieldId, extra: Option<TokenStream>) -> TokenStream {
        let (options, ty) =
            (&self.saves.fields[field.0], self.emitter.derive_check.field_type(field));
        let name = quiet(&self.machine[field].name);
        quote!(#(#[serde(#options)])* #extra #name: #ty)
    }

    /// Of each option for a struct, the one on the leaf or nearest outside it.
    fn container_options(&self, leaf: StateId) -> TokenStream {
        let nearest = |name: &'static str| {
            let rest = self.machine.outwards(leaf).find_map(|state| {
                let is_for_states = state == StateId::ROOT && name == "rename_all";
                let written = if is_for_states { "rename_all_fields" } else { name };
                self.saves.states[state.0].iter().find(|option| option.name == written)
            });
            rest.map(|option| (Ident::new(name, option.name.span()), &option.rest))
        };
        let options =
            ["rename_all", "deny_unknown_fields", "bound"].into_iter().filter_map(nearest);
        let options = options.map(|(name, rest)| quote!(#name #rest));
        quote!(rename = "data", #(#options),*)
    }

    fn default_option(&self, field: FieldId) -> Option<TokenStream> {
        self.machine.loading_default(self.emitter.code, field)?;
        let (dispatcher, name) =
            (self.emitter.region_path(StateId::ROOT), self.default_function(field));
        let path = quote!(#dispatcher::#name).to_string();
        Some(quote!(#[serde(default = #path)]))
    }

    pub(super) fn default_functions(&self) -> TokenStream {
        let functions = (0..self.machine.fields.len()).map(FieldId).filter_map(|field| {
            let LoadingDefault { expr, yields_to_none } =
                self.machine.loading_default(self.emitter.code, field)?;
            let name = self.default_function(field);
            let lints = self.emitter.lint_attributes(self.machine[field].state);
            let ty = &self.machine[field].ty;
            let found = some(quote!(none));
            let none = yields_to_none.then(|| {
                quote! {{
                    use __fsm::save::NotAnOption as _;
                    if let #found = __fsm::save::Missing::<#ty>::none() { return none; }
                };}
            });
            Some(quote!(#lints fn #name() -> #ty { #none #expr }))
        });
        self.emitter.impl_block(&self.emitter.dispatcher_type, functions.collect())
    }

    /// The machine's generic parameters, after one more lifetime.
    pub(super) fn declared_after(&self, lifetime: TokenStream) -> TokenStream {
        let params = self.machine.generics.params.iter().map(|param| &param.declaration);
        quote!(<#lifetime, #(#params),*>)
    }

    fn default_function(&self, field: FieldId) -> Ident {
        format_ident!("__missing_{}_{}", plain(&self.machine[field].name), field.0)
    }
}
