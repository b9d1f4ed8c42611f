//! The typestate API: on each leaf's struct, a method for each event that it handles.

use crate::emit::emitter::{Emitter, Helper};
use crate::emit::ops::{Body, Ending, Reply, Subject};
use crate::emit::tokens::*;
use crate::emit::types::derives::Deriver;
use fsm_lang::blueprint::{Method, Returns};
use fsm_lang::model::StateId;
use fsm_lang::program::{Op, Slot};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

pub struct Typestate<'e> {
    pub emitter: &'e Emitter<'e>,
    pub method: &'e Method,
}

impl Emitter<'_> {
    pub fn typestate_methods(&self) -> TokenStream {
        let mut items = TokenStream::new();
        for methods in self.blueprint.methods.chunk_by(|a, b| a.leaf == b.leaf) {
            let leaf = methods[0].leaf;
            let methods = methods.iter().map(|method| Typestate { emitter: self, method });
            let ty = self.struct_type(leaf);
            items.extend(self.impl_block(&ty, methods.clone().map(|it| it.definition()).collect()));
            items.extend(methods.clone().filter_map(|it| it.outcome_conversion()));
            if methods.clone().any(|it| it.hands_back_struct()) {
                items.extend(
                    self.impl_named(&ty, plain(&self.machine[leaf].name).into_token_stream()),
                );
            }
        }
        items
    }

    pub fn outcome_enums(&self) -> TokenStream {
        let Self { machine, vis, .. } = self;
        let methods =
            self.blueprint.methods.iter().filter(|it| it.returns == Returns::OneOfOutcomes);
        let define = |&Method { leaf, event, ref outcomes, shares_outcomes, .. }: &Method| {
            if let Some((first, its_event)) =
                shares_outcomes.filter(|&first| first != (leaf, event))
            {
                let (first, name) = (
                    mention(&machine.outcome_enum(first, its_event)),
                    mention(&machine.outcome_enum(leaf, event)),
                );
                return quote!(#vis use #first as #name;);
            }
            let (state, method) =
                (plain(&machine[leaf].struct_name), plain(&machine[event].method));
            let summary = doc(&format!("Where `{method}` leads from [`{state}`]."));
            self.data_enum(
                Deriver::States,
                quote!(#summary #vis),
                &machine.outcome_enum(leaf, event),
                self.leaf_variants(outcomes),
            )
        };
        methods.map(define).collect()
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

    pub fn lifetime(&self) -> &TokenStream {
        let Self { emitter, method } = self;
        let borrows = emitter.machine[method.event].borrows || self.is_fallible();
        if borrows { &emitter.event_lifetime } else { &emitter.context_lifetime }
    }

    /// What the method gives if it succeeds. `None` is the unit type.
    pub fn success_type(&self) -> Option<TokenStream> {
        let Self { emitter, method } = self;
        Some(match method.returns {
            Returns::Nothing => return None,
            Returns::State(leaf) => emitter.struct_type(leaf),
            Returns::OneOfOutcomes => {
                emitter.applied(&emitter.machine.outcome_enum(method.leaf, method.event))
            }
            Returns::Dispatcher => emitter.dispatcher_type.clone(),
            Returns::Unknown => emitter.machine.unknown_type.clone(),
        })
    }

    pub fn output(&self, success: Option<TokenStream>) -> Option<TokenStream> {
        if self.is_fallible() { Some(self.or_failure(success)) } else { success }
    }

    fn definition(&self) -> TokenStream {
        let Self { emitter, method } = self;
        let Emitter { machine, vis, asyncness, context_params, .. } = emitter;
        let (event, lifetime) = (&machine[method.event], self.lifetime());
        let (name, types) = (quiet(&event.method), event.payload.iter().map(|param| &param.ty));
        if method.returns == Returns::Unknown {
            let (params, unknown) =
                (quote!(self, #(_: #types,)* #context_params), self.success_type());
            return quote!(#vis #asyncness fn #name #lifetime(#params) -> #unknown { loop {} });
        }
        let output = returns(self.output(self.success_type()));
        let (body, reassigns) = method
            .ops
            .as_ref()
            .map_or_else(|| (self.dispatched_body(), false), |it| self.direct_body(it));
        let lends_fields =
            method.ops.as_ref().is_some_and(|ops| emitter.blueprint.signature(ops).touches_data);
        let receiver = match method.returns {
            Returns::Nothing => quote!(&mut self),
            _ if method.minds_waiting && method.returns != Returns::Dispatcher => quote!(mut self),
            _ if lends_fields && !emitter.layout.is_empty(machine, method.leaf) => quote!(mut self),
            _ => quote!(self),
        };
        let mutable = reassigns.then(|| quote!(mut));
        let names = emitter.payload(method.event).into_iter().map(|name| quote!(#mutable #name));
        let (docs, deprecation) =
            (self.docs(), event.attrs.iter().find(|it| is_named(it, "deprecated")));
        let inline =
            if method.ops.is_some() { Some(quote!(#[inline])) } else { emitter.inline_wrapper() };
        quote! {
            #docs
            #deprecation
            #inline
            #vis #asyncness fn #name #lifetime(#receiver, #(#names: #types,)* #context_params) #output { #body }
        }
    }

    fn or_failure(&self, output: Option<TokenStream>) -> TokenStream {
        let Self { emitter, method } = self;
        let state = match method.returns {
            Returns::Nothing => emitter.state_enum.to_token_stream(),
            _ if method.fails_elsewhere => emitter.dispatcher_type.clone(),
            _ => quote!(Self),
        };
        result(output.unwrap_or_else(|| quote!(())), emitter.failure_type(state, method.can_fail))
    }

    fn docs(&self) -> TokenStream {
        let Self { emitter, method } = self;
        // A `pop` stays only where `in_*` has built its interrupt.
        let leaves = method.outcomes.iter().filter(|&&leaf| !method.is_open || leaf != method.leaf);
        let links =
            leaves.map(|&leaf| format!("[`{}`]", plain(&emitter.machine[leaf].struct_name)));
        let outcomes = match method.shares_outcomes {
            Some(_) => format!("one of {} states", method.outcomes.len()),
            None => links.collect::<Vec<_>>().join(" or "),
        };
        let mut summary = match method.returns {
            Returns::Nothing => "Stays in this state.".to_owned(),
            Returns::Dispatcher if outcomes.is_empty() => "Returns to an earlier state.".to_owned(),
            Returns::Dispatcher if method.is_open => {
                format!("Leads to {outcomes}, or returns to an earlier state.")
            }
            Returns::Dispatcher => format!("Leads to {outcomes}, and may go on from there."),
            _ => format!("Leads to {outcomes}."),
        };
        if method.can_refuse {
            summary += " Hands the event back if no arm takes it.";
        }
        let own =
            method.arms.iter().map(|&arm| &emitter.code[arm].docs).filter(|docs| !docs.is_empty());
        let (summary, own) = (doc(&summary), own.map(|docs| quote!(#[doc = ""] #(#docs)*)));
        quote!(#summary #(#own)*)
    }

    fn outcome_conversion(&self) -> Option<TokenStream> {
        let Self { emitter, method } = self;
        let is_own =
            method.shares_outcomes.is_none_or(|first| first == (method.leaf, method.event));
        if method.returns != Returns::OneOfOutcomes || !is_own {
            return None;
        }
        let ty = emitter.applied(&emitter.machine.outcome_enum(method.leaf, method.event));
        let patterns = method.outcomes.iter().map(|&leaf| self.outcome(leaf, quote!(state)));
        let variants = method.outcomes.iter().map(|&leaf| emitter.variant(leaf));
        let from = quote! {
            fn from(outcome: #ty) -> Self { match outcome { #(#patterns => #variants(state),)* } }
        };
        let whole = &emitter.dispatcher_type;
        let from = emitter.impl_block(&quote!(__fsm::From<#ty> for #whole), from);
        let narrow = method.shares_outcomes.map(|_| {
            let outcome = self.unwrap(&method.outcomes, &|leaf| self.outcome(leaf, quote!(state)));
            emitter.impl_block(&ty, quote!(#[inline] fn __of(machine: #whole) -> Self { #outcome }))
        });
        Some(quote!(#from #narrow))
    }

    /// The method's value, before any `Ok`, for the struct of the leaf that it led to.
    fn outcome(&self, leaf: StateId, value: TokenStream) -> TokenStream {
        let Self { emitter, method } = self;
        if method.returns != Returns::OneOfOutcomes {
            return value;
        }
        let outcomes = mention(&emitter.machine.outcome_enum(method.leaf, method.event));
        let variant = emitter.state_name(leaf);
        quote!(#outcomes::#variant(#value))
    }

    /// The body, and whether it assigns to the payload.
    fn direct_body(&self, ops: &[Op]) -> (TokenStream, bool) {
        let Self { emitter, method } = self;
        let stays = method.returns == Returns::Nothing;
        let state = match emitter.variant(method.leaf) {
            _ if stays => emitter.state_id(method.leaf),
            variant if method.fails_elsewhere => quote!(#variant(self)),
            _ => quote!(self),
        };
        let value = |subject: &Subject, reply| match (reply, subject) {
            (Reply::Taken, Subject::Struct(value, leaf)) => {
                success((!stays).then(|| self.outcome(*leaf, value.clone())), self.is_fallible())
            }
            (Reply::Taken, _) => success(Some(quote!(whole)), self.is_fallible()),
            (Reply::Refused(event), _) if method.can_refuse => {
                err(emitter.refusal(state.clone(), event, method.can_fail))
            }
            (Reply::Error, Subject::Dispatcher(_)) => {
                err(quote!(__fsm::Failed::Error { state: whole, error }))
            }
            (Reply::Error, _) => err(quote!(__fsm::Failed::Error { state: #state, error })),
            _ => unreachable(),
        };
        let mut body = Body::new(emitter, Subject::Struct(quote!(self), method.leaf), false);
        body.ending = Ending::Public(&value);
        let (begin, code) = (emitter.begin(ops), body.ops(ops, true));
        let waiting = method.minds_waiting.then(|| self.mind_waiting(body.reassigns_payload));
        (quote!(#waiting #begin #code), body.reassigns_payload && !method.minds_waiting)
    }

    fn mind_waiting(&self, is_mutable: bool) -> TokenStream {
        let Self { emitter, method } = self;
        let (queue, event) =
            (emitter.layout.name(Slot::DEFERRED), emitter.deferred_value(method.event));
        let (names, content) = (emitter.payload(method.event), emitter.content(Slot::DEFERRED));
        let mutable = is_mutable.then(|| quote!(let (#(mut #names,)*) = (#(#names,)*);));
        let others = (emitter.layout.deferred_events.len() > 1)
            .then(|| quote!(else { __fsm::unreachable!() }));
        if method.returns != Returns::Dispatcher {
            return quote!(let #event = self.#queue #content.oldest_alike(#event) #others; #mutable);
        }
        let dispatched = self.dispatched_body();
        quote! {
            let waiting = #event;
            let is_behind = self.#queue #content.has_alike(&waiting);
            let #event = waiting #others;
            if is_behind { return { #dispatched }; }
            #mutable
        }
    }

    /// Takes the struct out of the local `machine`, which is in one of these leaves.
    fn unwrap(&self, leaves: &[StateId], wrap: &dyn Fn(StateId) -> TokenStream) -> TokenStream {
        let variants = leaves.iter().map(|&it| self.emitter.variant(it));
        let values = leaves.iter().map(|&it| wrap(it));
        quote!(match machine { #(#variants(state) => #values,)* _ => __fsm::unreachable!() })
    }

    fn dispatched_body(&self) -> TokenStream {
        let Self { emitter, method } = self;
        let Emitter { machine, context_args, awaited, .. } = emitter;
        let unreachable = unreachable();
        let value = match method.returns {
            Returns::Dispatcher => quote!(machine),
            _ if method.shares_outcomes.is_some() => {
                let outcomes = mention(&machine.outcome_enum(method.leaf, method.event));
                quote!(#outcomes::__of(machine))
            }
            _ => self.unwrap(&method.outcomes, &|leaf| self.outcome(leaf, quote!(state))),
        };
        let (variant, event) = (emitter.variant(method.leaf), emitter.event_value(method.event));
        let wrap = quote!(let mut machine = #variant(self););
        let handle = quote!(machine.handle(#event, #context_args) #awaited);
        if !self.is_fallible() && method.returns == Returns::Dispatcher {
            let after = emitter.helper(Helper::After);
            return quote!(#variant(self).#after(#event, #context_args) #awaited);
        }
        if !self.is_fallible() {
            return quote!(#wrap let _ = #handle; #value);
        }
        let state = if method.fails_elsewhere {
            quote!(machine)
        } else {
            self.unwrap(&[method.leaf], &|_| quote!(state))
        };
        let (failure, rest) = match machine.error.is_some() && !method.can_fail {
            true => (quote!(__fsm::Failed::Refused(failure)), Some(quote!(_ => #unreachable,))),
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
