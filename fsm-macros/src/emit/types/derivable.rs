//! One error for a trait that an inherited field lacks, and not one for each leaf that holds it.
//!
//! A constant checks the fields' types, and the structs name it beside those types. If it does not
//! compile, the compiler takes them for unknown, and says no more about them.

use super::derives::{derives, last_word};
use crate::emit::tokens::*;
use fsm_lang::model::{FieldId, Machine};
use fsm_lang::user_code::{flattened, is_among, is_primitive, plain, words};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

pub struct DeriveCheck<'m> {
    machine: &'m Machine,
    name: Ident,
    /// For each field, the traits for which it is checked.
    traits: Vec<Vec<TokenStream>>,
}

impl<'m> DeriveCheck<'m> {
    pub fn new(machine: &'m Machine) -> Self {
        let takes_floats = !["Eq", "Ord", "Hash"].iter().any(|name| derives(machine, name));
        // These have every trait that is checked.
        let is_plain = |word: &String| match word.as_str() {
            "f32" | "f64" => takes_floats,
            word => is_primitive(word) || is_among("Duration Option", word),
        };
        // A constant cannot name generics, and would depend on itself through a leaf's struct.
        let structs = machine.states.iter().skip(1).map(|state| plain(&state.struct_name));
        let generics = machine.generics.params.iter().map(|param| param.name.to_string());
        let unnameable = structs.chain(generics).collect();
        let traits = |id: FieldId| {
            let (field, words) = (&machine[id], words(&machine[id].ty));
            let is_checked = machine.is_group(field.state)
                && !words.iter().all(is_plain)
                && words.is_disjoint(&unnameable)
                // Rustdoc would show the check, and an attribute may tell a derive to do without.
                && field.vis.to_string() != "pub"
                && field.attrs.iter().all(|it| is_named(it, "doc"));
            if is_checked { needed_traits(machine, id) } else { Vec::new() }
        };
        let name = private(&format!("{}DeriveCheck", plain(&machine.name)));
        Self { machine, name, traits: (0..machine.fields.len()).map(FieldId).map(traits).collect() }
    }

    /// A field's type, for an item that has derives.
    pub fn field_type(&self, field: FieldId) -> TokenStream {
        let (ty, name) = (&self.machine[field].ty, &self.name);
        match self.traits[field.0].is_empty() {
            true => ty.clone(),
            false => quote!(__fsm::Mentioning<#ty, #name>),
        }
    }

    pub fn definition(&self) -> Option<TokenStream> {
        let fields = self.machine.fields.iter().zip(&self.traits);
        let checks = fields.filter(|(_, traits)| !traits.is_empty()).map(|(field, traits)| {
            let ty = &field.ty;
            quote!({ const fn derived<T: #(#traits)+*>() {} derived::<#ty>(); })
        });
        let (name, checks) = (&self.name, checks.collect::<TokenStream>());
        (!checks.is_empty()).then(|| quote!(type #name = [(); { #checks 0 }];))
    }
}

fn needed_traits(machine: &Machine, field: FieldId) -> Vec<TokenStream> {
    let saves = machine.saves.iter();
    let saves = saves.filter(|saves| cfg!(feature = "serde") && saves.fields[field.0].is_empty());
    let serde = saves.flat_map(|saves| saves.serialize.iter().chain(&saves.deserialize));
    let bound = |path: &TokenStream| {
        let name = flattened(path).pop()?.ident().map(quiet)?;
        let bound = match last_word(path).as_str() {
            "Serialize" => quote!(__fsm::save::#name),
            "Deserialize" => quote!(__fsm::save::#name<'static>),
            // Another crate's derive of the same name may ask for less.
            _ if words(path).len() > 1 => return None,
            "Clone" => quote!(::core::clone::#name),
            "Copy" => quote!(::core::marker::#name),
            "Debug" => quote!(::core::fmt::#name),
            "Hash" => quote!(::core::hash::#name),
            "PartialEq" | "Eq" | "PartialOrd" | "Ord" => quote!(::core::cmp::#name),
            _ => return None,
        };
        Some(located(&bound, name.span()))
    };
    machine.derives.iter().chain(serde).filter_map(bound).collect()
}
