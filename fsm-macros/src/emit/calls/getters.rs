//! The methods that `#[fsm(get)]` asks for.

use super::search::Sought;
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{Field, FieldId, StateId};
use fsm_lang::program::Slot;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn dispatcher_getters(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let getter = |(name, fields): (_, Vec<FieldId>)| {
            let field = &machine[fields[0]];
            let (name, docs, ty) = (quiet(&name), getter_docs(field), &field.ty);
            if field.state == StateId::ROOT {
                let slot = [Slot::field(machine, fields[0])];
                let (pattern, value) = (self.binding(&self.leaves, &slot), local(&field.name));
                return quote! {
                    #docs
                    #[inline]
                    #vis const fn #name(&self) -> &#ty { let (#pattern) = self; #value }
                };
            }
            let owners: Vec<_> =
                fields.iter().map(|&it| machine.name_of(machine[it].state)).collect();
            let lifetime =
                doc(&format!("`Some` while `{}` is active or paused.", owners.join("` or `")));
            let value = self.search(Sought::Field(&fields));
            quote! {
                #docs #[doc = ""] #lifetime
                #[inline]
                #vis fn #name(&self) -> __fsm::Option<&#ty> { #value }
            }
        };
        machine.getters().into_iter().map(getter).collect()
    }

    pub fn struct_getters(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let getters = |leaf| {
            let getters = self.gettable(leaf).into_iter().map(|field| {
                let (docs, signature, name) =
                    (getter_docs(field), getter_signature(field), mention(&field.name));
                quote!(#docs #[inline] #vis const #signature { &self.#name })
            });
            let getters: TokenStream = getters.collect();
            (!getters.is_empty()).then(|| self.impl_block(&self.struct_type(leaf), getters))
        };
        let has_any = machine.fields.iter().any(|field| field.getter.is_some());
        machine
            .state_ids()
            .filter(|&it| has_any && !machine.is_group(it))
            .filter_map(getters)
            .collect()
    }

    /// The fields of a leaf's struct that have a getter.
    pub(super) fn gettable(&self, leaf: StateId) -> Vec<&Field> {
        let fields = self.held_by(leaf).into_iter().filter_map(Slot::as_field);
        fields.map(|it| &self.machine[it]).filter(|field| field.getter.is_some()).collect()
    }
}

pub fn getter_signature(field: &Field) -> TokenStream {
    let (name, ty) = (field.getter.as_ref().map(quiet), &field.ty);
    quote!(fn #name(&self) -> &#ty)
}

pub fn getter_docs(field: &Field) -> TokenStream {
    let attributes: Vec<_> =
        field.attrs.iter().filter(|it| is_named(it, "doc deprecated")).cloned().collect();
    documented(&attributes, || format!("The field `{}`.", plain(&field.name)))
}
