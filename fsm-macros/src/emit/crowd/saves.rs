//! `Serialize` and `Deserialize` for the crowd, by way of its storage.

use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::Body;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn crowd_saves(
        &self,
        body: &Body,
        crowd: &TokenStream,
        where_storage: &dyn Fn(TokenStream) -> TokenStream,
    ) -> Option<TokenStream> {
        let saves = self.machine.saves.as_ref().filter(|_| cfg!(feature = "serde"))?;
        let params: Vec<_> = body.generics.params.iter().map(|it| &it.declaration).collect();
        let write = saves.serialize.is_some().then(|| {
            let bounds = where_storage(quote!(__fsm::save::Serialize));
            let output = result(quote!(__S::Ok), quote!(__S::Error));
            quote! {
                impl<#(#params),*> __fsm::save::Serialize for #crowd #bounds {
                    fn serialize<__S: __fsm::save::Serializer>(&self, serializer: __S) -> #output {
                        __fsm::save::Serialize::serialize(&self.members, serializer)
                    }
                }
            }
        });
        let read = saves.deserialize.is_some().then(|| {
            let save_lifetime = self.machine.unused_parameter("'de");
            let bounds = where_storage(quote!(__fsm::save::Deserialize<#save_lifetime>));
            let output = result(quote!(Self), quote!(__D::Error));
            quote! {
                impl<#save_lifetime, #(#params),*> __fsm::save::Deserialize<#save_lifetime> for #crowd #bounds {
                    fn deserialize<__D: __fsm::save::Deserializer<#save_lifetime>>(deserializer: __D) -> #output {
                        __fsm::save::Deserialize::deserialize(deserializer).map(|members| Self { members })
                    }
                }
            }
        });
        Some(quote!(#write #read))
    }
}
