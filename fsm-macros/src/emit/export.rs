//! `#[fsm(export)]`: a macro under the machine's own name, which hands its parcel to a host.

use super::emitter::Emitter;
use super::tokens::*;
use fsm_lang::reuse::{Export, SerdePath};
use fsm_lang::user_code::{inside, stream, tokens};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Turns `[path].. [last macro] [answers] { source }` into a call of the first path with the rest,
/// with the name that ends each path made this macro's own.
pub fn fetch(input: TokenStream) -> TokenStream {
    let mut paths = tokens(input);
    let rest = stream(&paths.split_off(paths.len().saturating_sub(3)));
    let mut paths = paths.iter().map(|path| {
        let mut path = inside(path);
        let name = path.pop().and_then(|name| name.ident().map(quiet));
        let modules = path.into_iter().map(|token| token.tree);
        quote!(#(#modules)* #name)
    });
    let first = paths.next();
    quote!(#first! { #([#paths])* #rest })
}

impl Emitter<'_> {
    pub fn export(&self) -> TokenStream {
        let Self { machine, vis, dispatcher, event_type, .. } = self;
        let Some(Export { parcel, types, serde_paths }) = &machine.reuse.export else {
            return quote!();
        };
        // Exported macros share the crate's root. No two expansions have one call site.
        let mut hasher = DefaultHasher::new();
        format!("{:?} {parcel}", Span::call_site()).hash(&mut hasher);
        let name = format_ident!("__fsm_{}_{:x}", dispatcher, hasher.finish());
        let is_public = vis.clone().into_iter().count() == 1;
        let public = is_public.then(
            || quote!(#[macro_export] #[allow(non_local_definitions, clippy::crate_in_macro_def)]),
        );
        let positions = (0..types.len()).map(number);
        let functions = serde_paths.iter().map(serde_function);
        let functions = (cfg!(feature = "serde") && !serde_paths.is_empty())
            .then(|| quote!(impl #dispatcher { #(#[doc(hidden)] #vis #functions)* }));
        let parts = machine.reuse.is_shared.then(|| {
            quote! {
                #functions
                #[doc(hidden)]
                impl<'event, __Host> __fsm::Exported<'event, __Host> for #dispatcher {
                    type Event = #event_type;
                }
                #(#[doc(hidden)]
                impl<'event> __fsm::Part<'event, #positions> for #dispatcher { type Type = #types; })*
            }
        });
        quote! {
            #[doc(hidden)]
            #public
            macro_rules! #name {
                ([$($next:tt)*] $($rest:tt)*) => { $($next)*! { $($rest)* #parcel } };
            }
            #[doc(hidden)]
            #vis use #name as #dispatcher;
            #parts
        }
    }
}

fn serde_function(SerdePath { name, option, path, ty }: &SerdePath) -> TokenStream {
    match option.as_str() {
        "default" => quote!(fn #name() -> #ty { #path() }),
        "skip_serializing_if" => quote!(fn #name(value: &#ty) -> __fsm::bool { #path(value) }),
        "serialize_with" => quote! {
            fn #name<__S: __fsm::save::Serializer>(value: &#ty, serializer: __S)
                -> __fsm::Result<__S::Ok, __S::Error> { #path(value, serializer) }
        },
        _ => quote! {
            fn #name<'de, __D: __fsm::save::Deserializer<'de>>(deserializer: __D)
                -> __fsm::Result<#ty, __D::Error> { #path(deserializer) }
        },
    }
}
