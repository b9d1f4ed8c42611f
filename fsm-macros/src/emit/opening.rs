//! `update` for a machine whose leaf is known: after one `match`, or in each of a crowd's loops.
//!
//! An *opening* is the first round of `update` at one leaf, made of the same parts. Most updates end
//! with it, and it is straight-line code. Once an arm fires, the rest is left to `fsm_resume`.

use super::emitter::Emitter;
use super::scope::Order;
use super::scratch::Scratch;
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::plan::Slot;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn opening_name(&self, leaf: StateId) -> Ident {
        format_ident!("fsm_update_{}", mention(&self.machine.builder(leaf)))
    }

    pub fn openings(&self) -> TokenStream {
        if !self.plan.has_openings() {
            return TokenStream::new();
        }
        let openings = self.plan.leaves.iter().map(|&leaf| self.opening(leaf));
        let resume = self.resume();
        let anywhere = self.machine.options.crowd.map(|_| self.update_anywhere());
        quote!(#(#openings)* #resume #anywhere)
    }

    /// For a crowd's member that no opening suits. More callers would keep `update` from inlining.
    fn update_anywhere(&self) -> TokenStream {
        let Self { plan, runtime, event_lifetime, context_params, context_args, .. } = self;
        let scope = self.in_dispatcher();
        let wake = scope.for_all_timers(&|timer| scope.wake(timer));
        let clock = if plan.has_timers() { quote!(#runtime::Frame::new(dt)) } else { quote!(dt) };
        let empty = [self.fired()].into_iter().chain(self.step_scratch()).map(|it| it.empty);
        let (duration, output) = (duration(), returns(self.or_error(None)));
        quote! {
            #[inline(never)]
            fn fsm_update_anywhere #event_lifetime(&mut self, dt: #duration, #context_params) #output {
                #wake
                self.fsm_resume(#clock, #(#empty,)* #context_args)
            }
        }
    }

    /// The body of an `update` that is only a choice of opening.
    pub fn open_active_leaf(&self) -> TokenStream {
        let (leaves, context_args) = (&self.plan.leaves, &self.context_args);
        let variants = leaves.iter().map(|&leaf| self.variant(leaf));
        let openings = leaves.iter().map(|&leaf| self.opening_name(leaf));
        let open = quote!(match self { #(#variants(_) => self.#openings(dt, #context_args),)* });
        let (finished, done) = (self.finished(), self.success(None));
        if self.machine.options.crowd.is_some() { quote!((#open) #finished; #done) } else { open }
    }

    /// The name and type of what an update counts its time in.
    fn clock(&self) -> (TokenStream, TokenStream) {
        let runtime = &self.runtime;
        match self.plan.has_timers() {
            true => (quote!(frame), quote!(#runtime::Frame)),
            false => (quote!(dt), duration()),
        }
    }

    /// For a crowd, it answers whether the machine may have left the leaf, or now only waits.
    fn opening(&self, leaf: StateId) -> TokenStream {
        let Self { plan, runtime, context_params, context_args, context_used, .. } = self;
        let (clock, unfired) = (self.clock().0, self.fired().empty);
        // Lending these, or the frame, would keep them in memory on the way that never needs them.
        let scratch = self.step_scratch().into_iter();
        let moved =
            scratch.map(|Scratch { name, empty, .. }| quote!(::core::mem::replace(#name, #empty)));
        let mut scope = self.in_dispatcher();
        let is_crowd = self.machine.options.crowd.is_some();
        let hand_over = |call| {
            let finished = self.finished();
            let answer = self.success(is_crowd.then(|| quote!(true)));
            quote!(::core::hint::cold_path(); #call #finished; return #answer;)
        };
        scope.again = hand_over(quote!(
            self.fsm_resume(::core::clone::Clone::clone(&#clock), fired, #(#moved,)* #context_args)
        ));

        let general = hand_over(quote!(self.fsm_update_anywhere(dt, #context_args)));
        let replay = plan.defers().then(|| {
            let queue = scope.place(Slot::DEFERRED);
            quote!(if !#queue.is_empty() { #general })
        });
        let frame = plan.has_timers().then(|| quote!(let mut frame = #runtime::Frame::new(dt);));
        // Where the leaf raises nothing, only the annotation tells the queue's type.
        let declare = |Scratch { name, ty, empty }| quote!(let #name: &mut #ty = &mut #empty;);
        let scratch = self.step_scratch().into_iter().map(declare);
        let wake = scope.for_timers(leaf, &|_, timer| scope.wake(timer));
        let arms = scope.visit(leaf, Order::Inwards, &|site| Some(scope.try_states(site)));
        let step = scope.spend_time(leaf);
        let done = self.success(is_crowd.then(|| quote!(#runtime::Member::only_waits(self))));
        let name = self.opening_name(leaf);
        let variant = self.variant(leaf);
        let duration = duration();
        let answer = is_crowd.then(|| quote!(::core::primitive::bool));
        let (output, event_lifetime) = (returns(self.or_error(answer)), &self.event_lifetime);
        // A panic can leave a crowd's member among those of another leaf.
        let elsewhere = if is_crowd { general } else { unreachable() };
        quote! {
            #[inline(always)]
            fn #name #event_lifetime(&mut self, dt: #duration, #context_params) #output {
                #context_used
                let #variant(state) = self else { #elsewhere };
                #replay
                #frame
                let mut fired = #unfired;
                #(#scratch)*
                #wake
                #arms
                #step
                #done
            }
        }
    }

    fn resume(&self) -> TokenStream {
        let Self { plan, event_lifetime, context_params, context_used, .. } = self;
        let (scope, (clock, clock_type)) = (self.in_dispatcher(), self.clock());
        let Scratch { ty: flags, empty: unfired, .. } = self.fired();
        let scratch = self.step_scratch();
        let names: Vec<_> = scratch.iter().map(|scratch| &scratch.name).collect();
        let types = scratch.iter().map(|scratch| &scratch.ty);
        let (output, done) = (returns(self.or_error(None)), self.success(None));

        let params = self.step_params();
        let args = scope.step_args();
        let finished = self.finished();
        let settle = plan.settles().then(|| {
            quote!(self.fsm_settle_on(::core::mem::replace(&mut fired, #unfired), #args) #finished;)
        });
        let settle_on = plan.settles().then(|| {
            let settling = self.settling_loop();
            quote! {
                #[inline(always)]
                fn fsm_settle_on #event_lifetime(&mut self, mut fired: #flags, #params) #output {
                    #context_used
                    #settling
                }
            }
        });
        let step = scope.spend_time_anywhere();
        let rounds = match plan.has_timers() {
            true => quote!(loop { #settle #step return #done; }),
            false => quote!(#settle #step #done),
        };
        quote! {
            #[inline(never)]
            fn fsm_resume #event_lifetime(
                &mut self, mut #clock: #clock_type, mut fired: #flags, #(mut #names: #types,)* #context_params
            ) #output {
                #context_used
                #(let #names = &mut #names;)*
                #rounds
            }
            #settle_on
        }
    }
}
