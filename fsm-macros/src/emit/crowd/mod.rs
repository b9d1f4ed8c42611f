//! `EnemyCrowd`: a struct around `fsm-core`'s storage.

mod calls;
mod member;
mod saves;
mod update;

use super::emitter::Emitter;
use super::generics::SplitGenerics;
use super::tokens::*;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// The struct, and the impls.
    pub fn crowd(&self) -> (TokenStream, TokenStream) {
        let Some((body, calls)) =
            self.machine.crowd_body().zip(self.blueprint.calls.crowd.as_ref())
        else {
            return Default::default();
        };
        let Self { machine, krate, vis, dispatcher_type, .. } = self;
        let lending = self.lending(&body);
        let SplitGenerics { defined, declared, args, where_clause } =
            SplitGenerics::new(&body.generics);
        let name = quiet(&machine.crowd_struct());
        let defined = angled(&defined);
        let body_type = &lending.body_type;
        let storage = quote!(#krate::crowd::Crowd<#dispatcher_type, #body_type>);
        let crowd = mention(&name);
        let crowd = quote!(#crowd #args);
        // `for<>` makes a bound that does not hold no error: the crowd then lacks the trait.
        let predicates = &body.generics.predicates;
        let any = machine.unused_parameter("'storage");
        let where_storage = |bound| quote!(where #(#predicates,)* for<#any> #storage: #bound);
        let if_clone = where_storage(quote!(::core::clone::Clone));
        let if_debug = where_storage(quote!(::core::fmt::Debug));
        let saves = self.crowd_saves(&body, &crowd, &where_storage);
        let summary = doc(&format!(
            "Many [`{}`] machines stored by state, each with its own `{}`.",
            plain(&machine.name),
            plain(&machine.context[0].name)
        ));
        let methods =
            [self.spawn(&lending), self.handle_one(&lending), self.update_all(&lending, calls)];
        let (member, lints) = (self.member(calls), self.signature_lints());
        let definition =
            quote!(#summary #vis struct #name #defined #where_clause { members: #storage });
        let impls = quote! {
            #lints
            impl #declared #crowd #where_clause {
                /// A crowd with no members. It allocates nothing yet.
                #[inline]
                #[must_use]
                #vis const fn new() -> Self {
                    Self { members: #krate::crowd::Crowd::empty() }
                }
                #(#methods)*
            }

            impl #declared ::core::ops::Deref for #crowd #where_clause {
                type Target = #storage;

                fn deref(&self) -> &Self::Target { &self.members }
            }

            impl #declared ::core::ops::DerefMut for #crowd #where_clause {
                fn deref_mut(&mut self) -> &mut Self::Target { &mut self.members }
            }

            impl #declared ::core::default::Default for #crowd #where_clause {
                fn default() -> Self { Self::new() }
            }

            #[automatically_derived]
            impl #declared ::core::clone::Clone for #crowd #if_clone {
                fn clone(&self) -> Self { Self { members: ::core::clone::Clone::clone(&self.members) } }
            }

            impl #declared ::core::fmt::Debug for #crowd #if_debug {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(&self.members, f)
                }
            }

            #saves
            #member
        };
        (definition, impls)
    }
}
