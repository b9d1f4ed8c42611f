//! `update` and `par_update`, which give the storage a function for each leaf.

use super::calls::Lending;
use crate::emit::emitter::{Emitter, unique_referent};
use crate::emit::tokens::*;
use fsm_lang::blueprint::CrowdCalls;
use fsm_lang::user_code::{name_impl_traits, name_lifetimes, tokens};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub(super) fn update_all(&self, lending: &Lending, calls: &CrowdCalls) -> TokenStream {
        let Self { machine, vis, context_lifetime, .. } = self;
        if calls.openings.is_empty() {
            return TokenStream::new();
        }
        let (params, (errors, output, end)) = (&lending.params, self.failures());
        let leaves = self.update_leaves(lending, calls);
        let is_shareable = machine.context[1..].iter().all(|it| unique_referent(it).is_none());
        let on_threads =
            (cfg!(feature = "rayon") && is_shareable).then(|| self.par_update(lending, &leaves));
        quote! {
            /// Lets `dt` pass for every member. One that only waits is not visited until it is due.
            #errors
            #vis fn update #context_lifetime(&mut self, dt: __fsm::Duration, #params) #output {
                let mut update = __fsm::Update::begin(&mut self.members, dt);
                #leaves
                #end
            }
            #on_threads
        }
    }

    /// The docs, the return type and the last expression of an update that can fail.
    fn failures(&self) -> (TokenStream, TokenStream, TokenStream) {
        let (krate, Some(error)) = (&self.krate, &self.machine.error) else {
            return Default::default();
        };
        let docs = quote! {
            ///
            /// # Errors
            /// Each member that failed, with its error. The others are updated all the same.
        };
        let output = result(quote!(()), quote!(#krate::crowd::Failures<#error>));
        (docs, quote!(-> #output), quote!(update.end()))
    }

    fn update_leaves(
        &self,
        Lending { body, args, .. }: &Lending,
        calls: &CrowdCalls,
    ) -> TokenStream {
        let can_fail = self.machine.error.is_some();
        let method = if can_fail { quote!(try_leaf) } else { quote!(leaf) };
        let (finished, moves) =
            (can_fail.then(|| quote!(?)), success(Some(quote!(true)), can_fail));
        let leaves = self.leaves.iter().enumerate().map(|(position, &leaf)| {
            let (position, opening) = (number(position), self.opening_name(leaf));
            quote!(update.#method(#position, #[inline(always)] |machine, #body| machine.#opening(dt, #args));)
        });
        let sleepers = calls.sleepers.iter().map(|&leaf| {
            let (variant, opening) = (self.variant(leaf), self.opening_name(leaf));
            quote!(#variant(_) => _ = machine.#opening(dt, #args) #finished,)
        });
        let woken = number(self.leaves.len());
        quote! {
            #(#leaves)*
            update.#method(#woken, #[inline(always)] |machine, #body| {
                match machine {
                    #(#sleepers)*
                    _ => machine.__update_anywhere(dt, #args) #finished,
                }
                #moves
            });
        }
    }

    fn par_update(&self, Lending { body_type, .. }: &Lending, leaves: &TokenStream) -> TokenStream {
        let Self { machine, krate, vis, dispatcher_type, context_lifetime, .. } = self;
        let names: Vec<_> = machine.context[1..].iter().map(|param| local(&param.name)).collect();
        let mut impls = Vec::new();
        let named = |ty: &TokenStream| name_impl_traits(&tokens(ty.clone()), &mut impls);
        let types: Vec<_> = self.context_types[1..].iter().map(named).collect();
        let lifetime = (!context_lifetime.is_empty()).then(|| quote!('event)).into_iter();
        let impls = impls.iter().map(|(name, bounds)| quote!(#name: #bounds));
        let generics = angled(&lifetime.chain(impls).collect::<Vec<_>>());
        // `for<>` makes a bound that does not hold an error only where the method is called.
        let any = machine.unused_parameter("'shared");
        let shared =
            types.iter().map(|ty| name_lifetimes(&tokens(ty.clone()), &any.to_string(), &mut None));
        let sent = [dispatcher_type, body_type].into_iter().chain(&machine.error);
        let (errors, output, end) = self.failures();
        quote! {
            /// Does what [`update`](Self::update) does, on the threads of rayon's current pool.
            #errors
            #vis fn par_update #generics(&mut self, dt: __fsm::Duration, #(#names: #types,)*) #output
            where
                #(for<#any> #shared: ::core::marker::Sync,)*
                #(for<#any> #sent: ::core::marker::Send,)*
            {
                if !self.members.has_work_for_threads() {
                    return #krate::crowd::Crowd::on_this_thread(self, |crowd| crowd.update(dt, #(#names),*));
                }
                let mut update = __fsm::Update::begin(&mut self.members, dt);
                update.on_threads(|update| { #leaves });
                #end
            }
        }
    }
}
