//! `DoorState`: an id for every state.

use super::derives::{Deriver, derive};
use crate::emit::editor::declared;
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn state_enum(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let states: Vec<StateId> = machine.state_ids().skip(1).collect();
        let variants = states.iter().map(|&state| {
            // A leaf's attributes go to its struct.
            let is_group = machine.is_group(state);
            let attributes = if is_group { &machine[state].attrs[..] } else { &[] };
            let attributes = self.variant_doc(attributes, || match is_group {
                true => "A group of states.".to_owned(),
                false => format!("The state of [`{}`].", plain(&machine[state].struct_name)),
            });
            let name = declared(&machine[state].name);
            quote!(#attributes #name)
        });
        let summary = doc(&format!("The states of [`{}`], groups included.", plain(&machine.name)));
        let (name, own) = (quiet(&machine.state_enum()), &machine.options.id_attrs);
        let derive = derive(machine, Deriver::Ids);
        quote! {
            #summary
            #[derive(::core::marker::Copy, ::core::cmp::PartialEq, ::core::cmp::Eq)]
            #[derive(::core::cmp::PartialOrd, ::core::cmp::Ord, ::core::hash::Hash)]
            #derive #(#own)*
            #vis enum #name { #(#variants,)* }
        }
    }

    pub fn state_impls(&self) -> TokenStream {
        let Self { machine, vis, state_enum, .. } = self;
        let states: Vec<StateId> = machine.state_ids().skip(1).collect();
        let row = |&state: &StateId| {
            let (id, name) = (self.state_name(state), plain(&machine[state].name));
            let parent = machine[state]
                .parent
                .filter(|&it| it != StateId::ROOT)
                .map(|it| self.state_name(it));
            let parent = parent.map_or_else(none, |parent| some(quote!(Self::#parent)));
            quote!((Self::#id, #name, #parent))
        };
        let rows = states.iter().map(row);
        let count = number(states.len());
        let parsed = result(quote!(Self), quote!(__fsm::UnknownState));
        let formatters = [quote!(Debug), quote!(Display)];
        quote! {
            impl #state_enum {
                /// Every state, in the order of the declaration.
                #vis const ALL: [Self; #count] = __fsm::all(Self::__TREE);
                const __TREE: __fsm::Tree<Self> = &[#(#rows),*];

                /// The state's name, as it was declared.
                #vis const fn name(self) -> &'static __fsm::str {
                    Self::__TREE[self as __fsm::usize].1
                }

                /// The state that this one is declared in.
                #vis const fn parent(self) -> __fsm::Option<Self> { Self::__TREE[self as __fsm::usize].2 }
            }

            // Deriving it would put an `unsafe impl` of a marker trait into the expansion.
            #[automatically_derived]
            impl ::core::clone::Clone for #state_enum {
                #[inline]
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl __fsm::Named for #state_enum {
                fn name(&self) -> &'static __fsm::str {
                    Self::name(*self)
                }
            }

            #(impl __fsm::fmt::#formatters for #state_enum {
                fn fmt(&self, f: &mut __fsm::fmt::Formatter<'_>) -> __fsm::fmt::Result {
                    f.pad(Self::name(*self))
                }
            })*

            impl ::core::str::FromStr for #state_enum {
                type Err = __fsm::UnknownState;

                fn from_str(name: &__fsm::str) -> #parsed {
                    __fsm::parse_state(&Self::ALL, &const { __fsm::names(Self::__TREE) }, name)
                }
            }
        }
    }
}
