//! The typestate API: on each leaf's struct, a method for each event that it handles.

use super::emitter::Emitter;
use super::handle::Replies;
use super::tokens::*;
use fsm_lang::model::{Arm, EventId, StateId};
use fsm_lang::plan::{Method, Returns};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

struct Typestate<'a> {
    emitter: &'a Emitter<'a>,
    leaf: StateId,
    event: EventId,
    method: Method,
}

impl Emitter<'_> {
    pub fn typestate_methods(&self) -> TokenStream {
        let mut items = TokenStream::new();
        for &leaf in &self.plan.leaves {
            let methods = self.plan.events_at(leaf).into_iter().map(|event| Typestate {
                emitter: self,
                leaf,
                event,
                method: self.plan.method(&self.settling, leaf, event),
            });
            let methods: Vec<_> = methods.collect();
            let ty = self.struct_type(leaf);
            if !methods.is_empty() {
                items.extend(
                    self.impl_block(&ty, methods.iter().map(Typestate::definition).collect()),
                );
            }
            items.extend(methods.iter().filter_map(Typestate::outcome_enum));
            if methods.iter().any(Typestate::hands_back_struct) {
                items.extend(
                    self.impl_named(&ty, plain(&self.machine[leaf].name).into_token_stream()),
                );
            }
        }
        items
    }
}

impl Typestate<'_> {
    fn is_fallible(&self) -> bool {
        self.method.can_refuse || self.method.can_fail
    }

    fn hands_back_struct(&self) -> bool {
        self.is_fallible()
            && self.method.returns != Returns::Nothing
            && !self.method.fails_elsewhere
    }

    fn definition(&self) -> TokenStream {
        let Emitter { machine, vis, asyncness, context_params, context_used, .. } = self.emitter;
        let emitter = self.emitter;
        let method = &self.method;
        let event = &machine[self.event];
        let receiver = match method.returns {
            Returns::Nothing => quote!(&mut self),
            _ if method.is_dispatched || emitter.plan.is_empty(self.leaf) => quote!(self),
            _ => quote!(mut self),
        };
        let mut output = match method.returns {
            Returns::Nothing => None,
            Returns::State(leaf) => Some(emitter.struct_type(leaf)),
            Returns::OneOfOutcomes => {
                Some(emitter.applied(&machine.outcome_enum(self.leaf, self.event)))
            }
            Returns::Dispatcher => Some(emitter.dispatcher_type.clone()),
        };
        if self.is_fallible() {
            let state = match method.returns {
                Returns::Nothing => emitter.state_enum.to_token_stream(),
                _ if method.fails_elsewhere => emitter.dispatcher_type.clone(),
                _ => quote!(Self),
            };
            output = Some(result(
                output.unwrap_or_else(|| quote!(())),
                emitter.failure_type(state, method.can_fail),
            ));
        }
        let lifetime = (event.borrows || self.is_fallible()).then_some(&emitter.event_lifetime);
        let names = emitter.payload(self.event);
        let types = event.payload.iter().map(|param| &param.ty);
        let body = if method.is_dispatched { self.dispatched_body() } else { self.direct_body() };
        let docs = self.docs();
        let name = quiet(&event.method);
        let output = returns(output);
        if let Some(unknown) = self.unknown_outcome() {
            let params = quote!(self, #(_: #types,)* #context_params);
            return quote!(#vis #asyncness fn #name #lifetime(#params) -> #unknown { loop {} });
        }
        let deprecation = event.attrs.iter().find(|it| is_named(it, "deprecated"));
        quote! {
            #docs
            #deprecation
            #[inline]
            #vis #asyncness fn #name #lifetime(#receiver, #(#names: #types,)* #context_params) #output {
                #context_used
                #body
            }
        }
    }

    /// After a mistake in a target, a type that keeps the method's callers from being blamed too.
    fn unknown_outcome(&self) -> Option<&TokenStream> {
        let machine = self.emitter.machine;
        let applies = |arm: &Arm| arm.handles(self.event) && machine.contains(arm.state, self.leaf);
        machine
            .lost_targets
            .iter()
            .any(|&arm| applies(&machine[arm]))
            .then_some(&machine.unknown_type)
    }

    fn docs(&self) -> TokenStream {
        let (machine, method) = (self.emitter.machine, &self.method);
        let link = |&leaf: &StateId| format!("[`{}`]", plain(&machine[leaf].struct_name));
        let outcomes = method.outcomes.iter().map(link).collect::<Vec<_>>().join(" or ");
        let mut summary = match method.returns {
            Returns::Nothing => "Stays in this state.".to_owned(),
            Returns::Dispatcher if outcomes.is_empty() => "Returns to an earlier state.".to_owned(),
            Returns::Dispatcher => format!("Leads to {outcomes}, and may go on from there."),
            _ => format!("Leads to {outcomes}."),
        };
        if method.can_refuse {
            summary += " Hands the event back if no arm takes it.";
        }
        let states = machine.outwards(self.leaf).chain(machine.subtree(self.leaf).skip(1));
        let arms = states.flat_map(|state| &machine[state].arms).map(|&arm| &machine[arm]);
        let own =
            arms.filter(|arm| !arm.docs.is_empty() && arm.handles(self.event)).map(|arm| &arm.docs);
        let (summary, own) = (doc(&summary), own.map(|docs| quote!(#[doc = ""] #(#docs)*)));
        quote!(#summary #(#own)*)
    }

    fn outcome_enum(&self) -> Option<TokenStream> {
        let Emitter { machine, vis, .. } = self.emitter;
        (self.method.returns == Returns::OneOfOutcomes).then(|| {
            let (state, method) = (plain(&machine[self.leaf].struct_name), plain(&machine[self.event].method));
            let summary = doc(&format!("Where `{method}` leads from [`{state}`]."));
            let (name, outcomes) = (machine.outcome_enum(self.leaf, self.event), &self.method.outcomes);
            let definition = self.emitter.data_enum(quote!(#summary #vis), &name, self.emitter.leaf_variants(outcomes));

            let (ty, whole) = (self.emitter.applied(&name), &self.emitter.dispatcher_type);
            let patterns = outcomes.iter().map(|&leaf| self.outcome(leaf, quote!(state)));
            let variants = outcomes.iter().map(|&leaf| self.emitter.variant(leaf));
            let from = quote!(fn from(outcome: #ty) -> Self { match outcome { #(#patterns => #variants(state),)* } });
            let conversion = self.emitter.impl_block(&quote!(::core::convert::From<#ty> for #whole), from);
            quote!(#definition #conversion)
        })
    }

    /// The method's value, before any `Ok`, for the struct of the leaf that it led to.
    fn outcome(&self, leaf: StateId, value: TokenStream) -> TokenStream {
        if self.method.returns != Returns::OneOfOutcomes {
            return value;
        }
        let outcomes = mention(&self.emitter.machine.outcome_enum(self.leaf, self.event));
        let variant = self.emitter.state_name(leaf);
        quote!(#outcomes::#variant(#value))
    }

    fn direct_body(&self) -> TokenStream {
        let emitter = self.emitter;
        let method = &self.method;
        let krate = &self.emitter.krate;
        let succeed = |value| if self.is_fallible() { ok(value) } else { value };
        let by_value = |leaf, value| succeed(self.outcome(leaf, value));
        let (state, in_place) = match method.returns {
            Returns::Nothing if self.is_fallible() => (emitter.state_id(self.leaf), ok(quote!(()))),
            Returns::Nothing => (quote!(), quote!()),
            _ => (quote!(self), by_value(self.leaf, quote!(self))),
        };
        let mut scope = emitter.in_struct(quote!(self));
        scope.on_error =
            method.can_fail.then(|| err(quote!(#krate::Failed::Error { state: #state, error })));
        let refused = match method.can_refuse {
            true => err(emitter.refusal(state, emitter.event_value(self.event), method.can_fail)),
            false => unreachable(),
        };
        scope.event_step(
            self.leaf,
            self.event,
            &Replies { in_place, by_value: Some(&by_value), refused },
        )
    }

    fn dispatched_body(&self) -> TokenStream {
        let Emitter { machine, krate, context_args, awaited, dispatcher_type, .. } = self.emitter;
        let emitter = self.emitter;
        let method = &self.method;
        let unreachable = unreachable();
        let unwrap = |leaves: &[StateId], wrap: &dyn Fn(StateId) -> TokenStream| {
            let variants = leaves.iter().map(|&it| emitter.variant(it));
            let values = leaves.iter().map(|&it| wrap(it));
            quote!(match machine { #(#variants(state) => #values,)* _ => #unreachable })
        };
        let value = match method.returns {
            Returns::Dispatcher => quote!(machine),
            _ => unwrap(&method.outcomes, &|leaf| self.outcome(leaf, quote!(state))),
        };
        let (variant, event) = (emitter.variant(self.leaf), emitter.event_value(self.event));
        let wrap = quote!(let mut machine: #dispatcher_type = #variant(self););
        let handle = quote!(machine.handle(#event, #context_args) #awaited);
        if !self.is_fallible() {
            return quote!(#wrap let _ = #handle; #value);
        }
        let state = if method.fails_elsewhere {
            quote!(machine)
        } else {
            unwrap(&[self.leaf], &|_| quote!(state))
        };
        let (failure, rest) = match machine.error.is_some() && !method.can_fail {
            true => (quote!(#krate::Failed::Refused(failure)), Some(quote!(_ => #unreachable,))),
            false => (quote!(failure), None),
        };
        let (taken, value) = (ok(quote!(())), ok(value));
        let (failure, handed_back) = (err(failure), err(quote!(failure.with_state(#state))));
        quote! {
            #wrap
            let result = #handle;
            match result { #taken => #value, #failure => #handed_back, #rest }
        }
    }
}
