//! `run`: an async machine driven by a stream of events, a clock and its tasks.

use super::emitter::Emitter;
use super::scope::Scope;
use super::scratch::Scratch;
use super::tasks::{output, task};
use super::tokens::*;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn run(&self) -> TokenStream {
        let Self { plan, vis, krate, runtime, event_lifetime, event_type, context_params, .. } =
            self;
        if !self.machine.is_async {
            return TokenStream::new();
        }
        let scope = self.in_dispatcher();
        let tasks: Vec<_> =
            plan.task_states.iter().map(|&state| task(self.machine, state)).collect();
        let outputs = plan.task_states.iter().map(|&state| output(state));
        let wanted = (!tasks.is_empty()).then(|| {
            let is_task = matches(quote!(wake), quote!(#runtime::Wake::Task));
            quote!(let mut wanted = #is_task;)
        });
        let starts = plan.task_states.iter().map(|&state| scope.start_task(state));
        let finishes = plan.task_states.iter().map(|&state| scope.finish_task(state));
        let deadline = if plan.has_timers() { quote!(self.next_deadline()) } else { none() };
        let (delays, notify, postpone) = scope.notifications();
        let scratch = self.step_scratch().into_iter().map(Scratch::declaration);
        let dispatch = scope.call_dispatch(false);
        let finished = self.finished();
        let settle = scope.settle_statement();
        let taken = ok(quote!(()));
        let refused = err(quote!(event));
        let event = some(quote!(event));
        let none = none();
        let refusal = self.refusal(quote!(self.state()), quote!(event), false);
        let refusal_type = self.failure_type(&self.state_enum, false);
        let refuse_unhandled =
            quote!(if let #event = driver.take_unhandled() { on_refused(#refusal); });
        let advance = scope.advance(&refuse_unhandled);
        let (output, done) = (returns(self.or_error(None)), self.success(None));
        quote! {
            /// Drives the machine until it finishes, fails, or nothing more can happen.
            ///
            /// It lets time pass by `clock`, runs the tasks of the active states, and gives each
            /// event that no arm takes to `on_refused`.
            #vis async fn run #event_lifetime(
                &mut self,
                events: impl #runtime::Stream<Item = #event_type>,
                clock: impl #krate::Clock,
                mut on_refused: impl ::core::ops::FnMut(#refusal_type),
                #context_params
            ) #output {
                let events = ::core::pin::pin!(events);
                let mut driver = #runtime::Driver::new(events, &clock);
                #(
                    let #tasks = ::core::pin::pin!(#none);
                    let mut #tasks = #runtime::Task::new(#tasks);
                )*
                #delays
                while !self.is_finished() {
                    #(#starts)*
                    let deadline = #deadline;
                    let poll_tasks = |context: &mut ::core::task::Context<'_>| {
                        #runtime::TaskStatus::Absent #(.and(#tasks.poll(context)))*
                    };
                    let wake = driver.next(deadline, poll_tasks).await;
                    #wanted
                    #(let #outputs = #tasks.take_output(&mut wanted);)*
                    #notify
                    #(#scratch)*
                    match wake {
                        #runtime::Wake::Time(frame) => { #advance }
                        #runtime::Wake::Event(event) => match #dispatch #finished {
                            #taken => { #settle }
                            #refused => on_refused(#refusal),
                        },
                        #runtime::Wake::Task => { #(#finishes)* }
                        #runtime::Wake::Never => break,
                    }
                    #postpone
                }
                #refuse_unhandled
                #done
            }
        }
    }
}

impl Scope<'_> {
    fn advance(&self, refuse_unhandled: &TokenStream) -> Option<TokenStream> {
        let plan = self.plan;
        let runtime = &self.runtime;
        let context = &self.context_args;
        let time = if plan.has_timers() {
            quote!(frame)
        } else {
            quote!(frame.share(#runtime::Wait::NEVER))
        };
        let call = match plan.notifies_run() {
            true => quote!(self.fsm_advance(#time, notify, #context).await),
            false => quote!(self.update(#time, #context).await),
        };
        let error = err(quote!(error));
        plan.has_update().then(|| match self.machine.error {
            Some(_) => quote!(if let #error = #call { #refuse_unhandled return #error; }),
            None => quote!(#call;),
        })
    }

    /// Cancels the task of a state as it is left. And since the time that a step spends awaiting
    /// is passed on afterwards, postpones the timers of a state by how late in it that was entered.
    fn notifications(&self) -> (Option<TokenStream>, Option<TokenStream>, TokenStream) {
        let (plan, krate, duration) = (self.plan, &self.krate, duration());
        let position = |state| plan.timed_states.binary_search(&state).ok().map(number);
        let cases = self.machine.state_ids().skip(1).filter_map(|state| {
            let cancel = self.machine[state].hooks.task.as_ref().map(|_| task(self.machine, state)).into_iter();
            let delay = position(state).into_iter();
            let code = quote!(#(#cancel.cancel();)* #(delays[#delay] = #krate::Clock::now(&clock).saturating_sub(step_began);)*);
            let id = self.state_id(state);
            (!code.is_empty()).then(|| quote!(#id => { #code }))
        });
        let (states, count) = (&self.state_enum, number(plan.timed_states.len()));
        let began = plan.has_timers().then(|| quote!(let step_began = #krate::Clock::now(&clock);));
        let notify = plan.notifies_run().then(|| {
            quote!(#began let notify = &mut |state: #states| match state { #(#cases)* _ => {} };)
        });
        let mut postpone = self.for_all_timers(&|timer| {
            let position = position(self.machine[timer].state);
            self.postpone(timer, &quote!(delays[#position]))
        });
        let delays = plan.has_timers().then(|| {
            postpone.extend(quote!(delays = [#duration::ZERO; #count];));
            quote!(let mut delays = [#duration::ZERO; #count];)
        });
        (delays, notify, postpone)
    }
}
