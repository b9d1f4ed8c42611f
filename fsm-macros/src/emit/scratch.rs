//! The queue and the flags that a call needs only while it lasts.

use super::emitter::Emitter;
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::StateId;
use proc_macro2::TokenStream;
use quote::quote;

/// A local that lasts one call and is lent to each private method of the dispatcher.
pub struct Scratch {
    pub name: TokenStream,
    pub ty: TokenStream,
    pub empty: TokenStream,
}

impl Scratch {
    pub fn param(self) -> TokenStream {
        let Self { name, ty, .. } = self;
        quote!(#name: &mut #ty,)
    }

    pub fn declaration(self) -> TokenStream {
        let Self { name, empty, .. } = self;
        quote!(let #name = &mut #empty;)
    }
}

impl Emitter<'_> {
    pub fn raised_scratch(&self) -> Scratch {
        let (runtime, event) = (&self.runtime, &self.event_type);
        let capacity = number(self.plan.raised_capacity);
        let ty = quote!(#runtime::Raised<#event, #capacity>);
        Scratch { name: quote!(raised), ty, empty: quote!(#runtime::Raised::empty()) }
    }

    pub fn notify_scratch(&self) -> Option<Scratch> {
        let states = &self.state_enum;
        let ty = quote!(impl ::core::ops::FnMut(#states));
        self.plan.notifies_run().then(|| Scratch {
            name: quote!(notify),
            ty,
            empty: quote!(|_| {}),
        })
    }

    /// The raised events, and the states whose `update` hook has run in this stay.
    pub fn step_scratch(&self) -> Vec<Scratch> {
        let raised = self.plan.raises().then(|| self.raised_scratch());
        let updated = self.plan.tracks_updates().then(|| {
            let (runtime, words) = (&self.runtime, self.flag_words(&self.plan.updating_states));
            let ty = quote!(#runtime::Flags<#words>);
            let empty = quote!(#runtime::Flags::<#words>::empty());
            Scratch { name: quote!(updated), ty, empty }
        });
        raised.into_iter().chain(updated).collect()
    }

    pub fn scratch(&self) -> Vec<Scratch> {
        self.step_scratch().into_iter().chain(self.notify_scratch()).collect()
    }

    /// The scratch and the context, as the last parameters of a private method.
    pub fn step_params(&self) -> TokenStream {
        let scratch = self.scratch().into_iter().map(Scratch::param);
        let context = &self.context_params;
        quote!(#(#scratch)* #context)
    }

    /// The states that have fired an arm in this settling.
    pub fn fired(&self) -> Scratch {
        let (runtime, words) = (&self.runtime, self.flag_words(&self.plan.settling_states));
        let ty = quote!(#runtime::Flags::<#words>);
        Scratch { name: quote!(fired), empty: quote!(#ty::empty()), ty }
    }

    fn flag_words(&self, states: &[StateId]) -> proc_macro2::Literal {
        number(states.len().div_ceil(32))
    }
}

impl Scope<'_> {
    /// The arguments for [`Emitter::step_params`].
    pub fn step_args(&self) -> TokenStream {
        let scratch = self.scratch().into_iter().map(|scratch| self.lend(scratch));
        let context = &self.context_args;
        quote!(#(#scratch,)* #context)
    }

    pub fn lend(&self, Scratch { name, empty, .. }: Scratch) -> TokenStream {
        if self.has_scratch { name } else { quote!(&mut #empty) }
    }
}
