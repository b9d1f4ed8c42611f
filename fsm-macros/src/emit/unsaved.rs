//! Without the `serde` feature: impls that keep its one error from being followed by others.

use super::emitter::Emitter;
use super::tokens::*;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn saves(&self) -> TokenStream {
        let Some(saves) = &self.machine.saves else { return TokenStream::new() };
        let derives = saves.serialize.iter().chain(&saves.deserialize);
        let (params, never) = (&self.machine.generics.params, unreachable());
        let (declared, where_clause) = (&self.generics.declared, &self.generics.where_clause);
        let params: Vec<_> = params.iter().map(|param| &param.declaration).collect();
        let written = result(quote!(__S::Ok), quote!(__S::Error));
        let read = result(quote!(Self), quote!(__D::Error));
        let write =
            quote!(fn serialize<__S: ::serde::Serializer>(&self, _: __S) -> #written { #never });
        let read =
            quote!(fn deserialize<__D: ::serde::Deserializer<'de>>(_: __D) -> #read { #never });
        let structs = self.leaves.iter().map(|&leaf| self.struct_type(leaf));
        let impls = structs.chain([self.dispatcher_type.clone()]).map(|ty| {
            quote! {
                impl #declared ::serde::Serialize for #ty #where_clause { #write }
                impl<'de, #(#params),*> ::serde::Deserialize<'de> for #ty #where_clause { #read }
            }
        });
        let ids = &self.state_enum;
        quote! {
            const _: () = { #[derive(#(#derives),*)] struct KeepsImportsUsed; };
            #(#impls)*
            impl ::serde::Serialize for #ids { #write }
            impl<'de> ::serde::Deserialize<'de> for #ids { #read }
        }
    }
}
