//! `handle`, and the step for one event at one leaf, which the typestate methods share.

use super::emitter::Emitter;
use super::scope::Scope;
use super::scratch::Scratch;
use super::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::plan::{Attempt, Branch, Slot};
use proc_macro2::TokenStream;
use quote::quote;

/// How the function around a step ends.
pub struct Replies<'a> {
    /// The reply if the leaf stays active or the machine was changed in place. Empty for `()`.
    pub in_place: TokenStream,
    /// For a method that consumes its state, the reply with the next leaf's struct.
    pub by_value: Option<&'a dyn Fn(StateId, TokenStream) -> TokenStream>,
    /// The reply if no arm takes the event, whose payload is in its locals.
    pub refused: TokenStream,
}

impl Emitter<'_> {
    pub fn handle(&self) -> TokenStream {
        let Self {
            vis, asyncness, awaited, event_lifetime, event_type, context_params, krate, ..
        } = self;
        let can_fail = self.machine.error.is_some();
        let output = result(quote!(()), self.failure_type(&self.state_enum, can_fail));
        let scratch = self.scratch().into_iter().map(Scratch::declaration);
        let (scope, taken) = (self.in_dispatcher(), ok(quote!(())));
        let dispatch = scope.call_dispatch(false);
        let refusal = err(self.refusal(quote!(self.state()), quote!(event), can_fail));
        let mut refused = err(quote!(event));

        let body = if can_fail {
            let settled = if self.plan.settles() { scope.call_settle() } else { taken.clone() };
            let awaited_settle = self.plan.settles().then_some(awaited);
            let (dispatched, error) = (ok(&taken), err(quote!(error)));
            refused = ok(refused);
            quote! {
                let result = match #dispatch #awaited {
                    #dispatched => #settled #awaited_settle,
                    #refused => return #refusal,
                    #error => #error,
                };
                result.map_err(|error| #krate::Failed::Error { state: self.state(), error })
            }
        } else {
            let settle = scope.settle_statement();
            quote!(match #dispatch #awaited { #taken => { #settle #taken } #refused => #refusal })
        };
        quote! {
            /// Gives the event to the first arm that takes it, from the active leaf outwards.
            ///
            /// # Errors
            /// An event that no arm takes is handed back, and the machine changes nothing.
            #[inline]
            #vis #asyncness fn handle #event_lifetime(&mut self, event: #event_type, #context_params) -> #output {
                #(#scratch)*
                #body
            }
        }
    }

    /// The private method that takes one event, or hands it back, and does not settle.
    pub fn dispatch(&self) -> TokenStream {
        let Self { asyncness, event_lifetime, event_type, .. } = self;
        let scope = self.in_dispatcher();
        let refuse = |event| self.success(Some(err(event)));
        let (in_place, refused) = (self.success(Some(ok(quote!(())))), refuse(quote!(event)));
        let case = |&leaf: &StateId| {
            let events = match &self.table {
                Some(table) => table.events_with_code(leaf),
                None => self.plan.events_at(leaf),
            };
            let rest =
                (events.len() < self.machine.events.len()).then(|| quote!(event => #refused,));
            let arms = events.iter().map(|&event| {
                let pattern = self.event_value(event);
                let replies = Replies {
                    in_place: in_place.clone(),
                    by_value: None,
                    refused: refuse(pattern.clone()),
                };
                let step = scope.event_step(leaf, event, &replies);
                quote!(#pattern => { #step })
            });
            (
                leaf,
                if events.is_empty() { quote!() } else { quote!(match event { #(#arms)* #rest }) },
            )
        };
        let mut body = scope.match_leaves(
            StateId::ROOT,
            self.plan.leaves.iter().map(case).collect(),
            &refused,
        );
        if let Some(table) = &self.table {
            body = self.table_step(table, body, &Replies { in_place, by_value: None, refused });
        }
        let replaying = self.plan.defers().then(|| quote!(replaying: bool,));
        let used = &self.context_used;
        let params = self.step_params();
        let output = self.or_error(Some(result(quote!(()), event_type)));
        quote! {
            #[inline]
            #asyncness fn fsm_dispatch #event_lifetime(&mut self, event: #event_type, #replaying #params) -> #output {
                #used
                #body
            }
        }
    }
}

impl Scope<'_> {
    /// Dispatches the local `event`. An event that is `replaying` is not deferred a second time.
    pub fn call_dispatch(&self, replaying: bool) -> TokenStream {
        let (replaying, args) = (self.plan.defers().then(|| quote!(#replaying,)), self.step_args());
        quote!(self.fsm_dispatch(event, #replaying #args))
    }

    /// The body for one event at a leaf of the machine, whose struct and payload are in scope.
    pub fn event_step(&self, leaf: StateId, event: EventId, replies: &Replies) -> TokenStream {
        if !self.machine.is_parallel(leaf) {
            return self.try_in_turn(&self.plan.event_attempts(leaf, event), event, replies);
        }
        let step = self.plan.joint_step(leaf, event);
        let [chooser] = &step.choosers[..] else {
            return self.joint_step(leaf, event, &step, replies);
        };
        let sites = chooser.attempts.chunk_by(|a, b| a.site == b.site);
        let cases = sites.map(|attempts| {
            let code = self.try_in_turn(attempts, event, replies);
            (attempts[0].site, if code.is_empty() { quote!({}) } else { code })
        });
        match chooser.region {
            StateId::ROOT => cases.map(|(_, code)| code).collect(),
            region => self.match_nested(1, region, cases.collect(), &replies.refused),
        }
    }

    fn try_in_turn(&self, attempts: &[Attempt], event: EventId, replies: &Replies) -> TokenStream {
        let mut code = TokenStream::new();
        for attempt in attempts {
            let taken = |branch: &Branch| self.take(attempt, branch, event, replies);
            code.extend(self.attempt(
                attempt,
                Some(event),
                self.whole_phase(),
                &taken,
                TokenStream::new(),
            ));
        }
        if !attempts.last().is_some_and(Attempt::is_certain) {
            code.extend(replies.refused.clone());
        }
        code
    }

    fn take(
        &self,
        attempt: &Attempt,
        branch: &Branch,
        event: EventId,
        replies: &Replies,
    ) -> TokenStream {
        let reply = |value: &TokenStream| {
            if attempt.is_certain() { value.clone() } else { quote!(return #value;) }
        };
        if attempt.defers() {
            return reply(&self.defer(event, replies));
        }
        let outer =
            branch.transition.as_ref().filter(|transition| transition.region == StateId::ROOT);
        let (Some(by_value), Some((transition, route))) =
            (replies.by_value, outer.and_then(|it| Some((it, it.route()?))))
        else {
            let transition = self.follow(branch, Some(event), quote!(), quote!());
            let reply = reply(&replies.in_place);
            return quote!(#transition #reply);
        };
        let (statements, value) = self.transition_by_value(transition, route, event);
        let went = reply(&by_value(self.plan.landing(&route.entry), value));
        self.branch_on(&branch.allowed, quote!(#statements #went), reply(&replies.in_place))
    }

    /// Queues the event if there is room, and gives the reply.
    pub fn defer(
        &self,
        event: EventId,
        Replies { in_place, refused, .. }: &Replies,
    ) -> TokenStream {
        let (queue, waiting) = (self.place(Slot::DEFERRED), self.deferred_value(event));
        quote!(if replaying || !#queue.has_room() { #refused } else { #queue.push(#waiting); #in_place })
    }
}
