//! `Door`: the enum of the leaves, what it can be asked, and its conversions.

use super::emitter::Emitter;
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn dispatcher_enum(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let summary = || format!("The `{}` machine, in any of its states.", plain(&machine.name));
        let attributes = documented(&machine.attrs, summary);
        let (repr, variants) = match self.table.as_ref().filter(|table| table.is_packed) {
            Some(table) => (quote!(#[repr(u8)]), self.tagged_variants(table)),
            None => (quote!(), self.leaf_variants(&self.plan.leaves)),
        };
        let transitions = super::diagram::rustdoc(machine);
        self.data_enum(quote!(#attributes #transitions #repr #vis), &machine.name, variants)
    }

    pub fn queries(&self) -> TokenStream {
        let Self { machine, vis, state_enum, event_type, event_lifetime, .. } = self;
        let scope = self.in_query();
        let leaves = &self.plan.leaves;
        let variants = leaves.iter().map(|&leaf| self.variant(leaf));
        let ids = leaves.iter().map(|&leaf| self.state_id(leaf));

        let others =
            machine.state_ids().skip(1).filter(|state| leaves.binary_search(state).is_err());
        let others = others.map(|state| {
            let (id, pattern) = (self.state_id(state), scope.active_pattern(StateId::ROOT, state));
            let holds = matches(quote!(self), pattern);
            quote!(#id => #holds,)
        });
        let others: TokenStream = others.collect();
        let is = match others.is_empty() {
            true => quote!(self.state() == state),
            false => quote!(match state { #others _ => self.state() == state }),
        };

        let ends = leaves.iter().filter(|&&leaf| machine.ends_machine(leaf));
        let ends: Vec<_> = ends.map(|&leaf| self.variant(leaf)).collect();
        let is_finished = if ends.is_empty() {
            quote!(false)
        } else {
            matches(quote!(self), quote!(#(#ends(_))|*))
        };
        let accepts = match self.table {
            Some(_) => quote!(self.fsm_look_up(event).has_arm()),
            None => scope.accepts(StateId::ROOT),
        };
        quote! {
            /// The active leaf. Of a parallel state, ask [`is`](Self::is) about the regions.
            #[inline]
            #vis fn state(&self) -> #state_enum {
                match self { #(#variants(_) => #ids,)* }
            }

            /// Whether the state is active. A group is, while any state in it is.
            #[inline]
            #vis fn is(&self, state: #state_enum) -> bool {
                #is
            }

            /// Whether the machine has reached a top-level `final` state.
            #[inline]
            #vis fn is_finished(&self) -> bool {
                #is_finished
            }

            /// Whether an active state has an arm for this kind of event. It tries no guard or pattern.
            #[inline]
            #vis fn accepts #event_lifetime(&self, event: &#event_type) -> bool {
                #accepts
            }
        }
    }

    pub fn conversions(&self) -> TokenStream {
        let whole = &self.dispatcher_type;
        let converted = result(quote!(Self), whole);
        let (matched, other) = (ok(quote!(state)), err(quote!(machine)));
        let conversions = self.plan.leaves.iter().map(|&leaf| {
            let (ty, variant) = (self.struct_type(leaf), self.variant(leaf));
            let from = quote! {
                fn from(state: #ty) -> Self {
                    #variant(state)
                }
            };
            let try_from = quote! {
                type Error = #whole;

                fn try_from(machine: #whole) -> #converted {
                    if let #variant(state) = machine { #matched } else { #other }
                }
            };
            let from = self.impl_block(&quote!(::core::convert::From<#ty> for #whole), from);
            let try_from =
                self.impl_block(&quote!(::core::convert::TryFrom<#whole> for #ty), try_from);
            quote!(#from #try_from)
        });
        let named = self
            .machine
            .error
            .as_ref()
            .map(|_| self.impl_named(whole, quote!(self.state().name())));
        quote!(#(#conversions)* #named)
    }
}

impl Scope<'_> {
    fn accepts(&self, region: StateId) -> TokenStream {
        let case = |site: StateId| {
            let kinds =
                self.plan.chain_events(site).into_iter().map(|event| self.event_kind(event));
            let kinds: Vec<_> = kinds.collect();
            let own = (!kinds.is_empty()).then(|| matches(quote!(event), quote!(#(#kinds)|*)));
            let regions = self.machine.regions(site).iter().map(|&region| self.accepts(region));
            let either = |a, b| quote!((#a) || (#b));
            (site, own.into_iter().chain(regions).reduce(either).unwrap_or_default())
        };
        let cases = self.machine.leaves(region).into_iter().map(case).collect();
        self.match_leaves(region, cases, &quote!(false))
    }
}
