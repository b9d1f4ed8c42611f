//! `DoorState`: an id for every state.

use super::emitter::Emitter;
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn state_enum(&self) -> TokenStream {
        let Self { machine, krate, runtime, vis, state_enum, .. } = self;
        let states: Vec<StateId> = machine.state_ids().skip(1).collect();
        let variants = states.iter().map(|&state| {
            // A leaf's attributes go to its struct.
            let is_group = machine.is_group(state);
            let attributes = if is_group { &machine[state].attrs[..] } else { &[] };
            let attributes = self.variant_doc(attributes, || match is_group {
                true => "A group of states.".to_owned(),
                false => format!("The state of [`{}`].", plain(&machine[state].struct_name)),
            });
            let name = quiet(&machine[state].name);
            quote!(#attributes #name)
        });
        let ids = states.iter().map(|&state| self.state_name(state));
        let names = states.iter().map(|&state| plain(&machine[state].name));
        let parents = states.iter().filter(|&&state| !machine[state].children.is_empty());
        let parents = parents.map(|&parent| {
            let children = machine[parent].children.iter().map(|&child| self.state_name(child));
            let parent = self.state_name(parent);
            let parent = some(quote!(Self::#parent));
            quote!(#(Self::#children)|* => #parent,)
        });
        let (parents, none): (TokenStream, _) = (parents.collect(), none());
        let parent =
            if parents.is_empty() { none } else { quote!(match self { #parents _ => #none }) };
        let summary = doc(&format!("The states of [`{}`], groups included.", plain(&machine.name)));
        let (defined, count) = (quiet(&machine.state_enum()), number(states.len()));
        let parsed = result(quote!(Self), quote!(#krate::UnknownState));
        let formatters = [quote!(Debug), quote!(Display)];
        quote! {
            #summary
            #[derive(
                ::core::marker::Copy,
                ::core::cmp::PartialEq,
                ::core::cmp::Eq,
                ::core::cmp::PartialOrd,
                ::core::cmp::Ord,
                ::core::hash::Hash
            )]
            #vis enum #defined { #(#variants,)* }

            impl #state_enum {
                /// Every state, in the order of the declaration.
                #vis const ALL: [Self; #count] = [#(Self::#ids),*];
                const FSM_NAMES: &'static [&'static str] = &[#(#names),*];

                /// The state's name, as it was declared.
                #vis const fn name(self) -> &'static str {
                    Self::FSM_NAMES[self as usize]
                }

                /// The state that this one is declared in.
                #vis const fn parent(self) -> ::core::option::Option<Self> {
                    #parent
                }
            }

            // Deriving it would put an `unsafe impl` of a marker trait into the expansion.
            #[automatically_derived]
            impl ::core::clone::Clone for #state_enum {
                #[inline]
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl #krate::Named for #state_enum {
                fn name(&self) -> &'static str {
                    Self::name(*self)
                }
            }

            #(impl ::core::fmt::#formatters for #state_enum {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.pad(Self::name(*self))
                }
            })*

            impl ::core::str::FromStr for #state_enum {
                type Err = #krate::UnknownState;

                fn from_str(name: &str) -> #parsed {
                    #runtime::parse_state(&Self::ALL, Self::FSM_NAMES, name)
                }
            }
        }
    }
}
