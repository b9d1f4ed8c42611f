//! The ops that offer an event, from the caller or from a queue, and the methods that they need.

use super::body::{Body, Reply, Subject};
use crate::emit::emitter::{Emitter, Helper};
use crate::emit::tokens::*;
use fsm_lang::model::{EventId, StateId};
use fsm_lang::program::{Local, Offer, Op, Sender, Slot, StepId};
use proc_macro2::TokenStream;
use quote::quote;

impl Body<'_> {
    pub(super) fn offer(
        &mut self,
        Offer { sender, dispatch, then }: &Offer,
        is_tail: bool,
    ) -> TokenStream {
        let emitter = self.emitter;
        let name = match sender {
            Sender::Caller => quote!(Caller),
            Sender::Raised => quote!(Raised),
            Sender::Deferred | Sender::DeferredAlike => quote!(Deferred),
        };
        if emitter.blueprint.step_signature(*dispatch).inputs.contains(&Local::Sender) {
            self.say(quote!(let sender = __fsm::Sender::#name;));
        }
        let answer = self.call_step(*dispatch);
        let kind = match sender {
            Sender::Caller => return self.taken_or_refused(answer, then, is_tail),
            Sender::Raised => {
                let then = self.ops(then, false);
                return quote!(if let __fsm::Some(event) = call.raised.pop() { let _ = #answer; #then });
            }
            Sender::Deferred => none(),
            Sender::DeferredAlike => some(quote!(kind)),
        };
        let machine = self.region(StateId::ROOT).receiver();
        let (whole, then) = (emitter.region_path(StateId::ROOT), self.ops(then, false));
        let [queue, to_event, to_waiting] =
            [Helper::Queue, Helper::ToEvent, Helper::ToWaiting].map(|it| emitter.helper(it));
        quote! {
            let mut is_taken = false;
            for position in 0..#machine.#queue().close_gaps() {
                let __fsm::Some(waiting) = #machine.#queue().lift(position, #kind) else { continue };
                let event = #whole::#to_event(waiting);
                let __fsm::Err(event) = #answer else { is_taken = true; break };
                if let __fsm::Ok(waiting) = #whole::#to_waiting(event) {
                    #machine.#queue().put_back(position, waiting);
                }
            }
            if is_taken { #then }
        }
    }

    pub(super) fn hold(&mut self, step: StepId, failed: &[Op]) -> TokenStream {
        let emitter = self.emitter;
        let (machine, whole) =
            (self.region(StateId::ROOT).receiver(), emitter.region_path(StateId::ROOT));
        let [queue, to_event, to_waiting] =
            [Helper::Queue, Helper::ToEvent, Helper::ToWaiting].map(|it| emitter.helper(it));
        let outer =
            std::mem::replace(&mut self.spot.subject, Subject::Dispatcher(quote!(held.machine)));
        let tells = !failed.is_empty() && emitter.blueprint.step_signature(step).can_fail;
        let name = tells.then(|| quote!(let held_name = __fsm::Named::name(&event);));
        let offer = if tells {
            let result = self.step_result(step);
            self.or_fail(result, failed)
        } else {
            self.call_step(step)
        };
        self.spot.subject = outer;
        quote! {
            #name
            let event = match #whole::#to_waiting(event) {
                __fsm::Ok(waiting) if #machine.#queue().has_alike(&waiting) => {
                    let kind = ::core::mem::discriminant(&waiting);
                    let held = __fsm::Held::new(#machine, waiting, #whole::#queue);
                    #offer;
                    #whole::#to_event(held.release())
                }
                __fsm::Ok(waiting) => #whole::#to_event(waiting),
                __fsm::Err(event) => event,
            };
        }
    }

    pub(super) fn defer(&mut self, event: EventId, is_tail: bool) -> TokenStream {
        let emitter = self.emitter;
        let (queue, waiting) =
            (self.slot(Slot::DEFERRED).receiver(), emitter.deferred_value(event));
        let limit = number(emitter.machine.options.defer_capacity);
        let taken = self.reply(Reply::Taken, is_tail);
        let refused = self.reply(Reply::Refused(emitter.event_value(event)), is_tail);
        quote!(if #queue.admits(sender, #limit) { #queue.push(#waiting); #taken } else { #refused })
    }
}

impl Emitter<'_> {
    pub(super) fn queue(&self) -> TokenStream {
        let slot = Slot::DEFERRED;
        let (pattern, name) = (self.binding(&self.leaves, &[slot]), local(self.layout.name(slot)));
        let queue = self.content(slot).map_or(quote!(#name), |content| quote!(&mut #name #content));
        let ty = self.content_type(slot);
        quote!((&mut self) -> &mut #ty { let (#pattern) = self; #queue })
    }

    pub(super) fn to_event(&self) -> TokenStream {
        let Self { event_type, event_lifetime, .. } = self;
        let waiting = self.layout.deferred_events.iter().map(|&event| self.deferred_value(event));
        let events = self.layout.deferred_events.iter().map(|&event| self.event_value(event));
        let ty = self.applied(&self.deferred_enum());
        quote!(#event_lifetime(waiting: #ty) -> #event_type { match waiting { #(#waiting => #events,)* } })
    }

    pub(super) fn to_waiting(&self) -> TokenStream {
        let Self { event_type, event_lifetime, layout, .. } = self;
        let waiting = layout.deferred_events.iter().map(|&event| ok(self.deferred_value(event)));
        let events = layout.deferred_events.iter().map(|&event| self.event_value(event));
        let others = (layout.deferred_events.len() < self.machine.events.len())
            .then(|| quote!(event => __fsm::Err(event),));
        let output = result(self.applied(&self.deferred_enum()), event_type);
        quote! {
            #event_lifetime(event: #event_type) -> #output {
                match event { #(#events => #waiting,)* #others }
            }
        }
    }
}
