//! `run`: an async machine driven by a stream of events, a clock and its tasks.

use crate::emit::emitter::Emitter;
use crate::emit::ops::{Body, Subject};
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::Op;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn run(&self) -> TokenStream {
        let Self {
            machine, layout, vis, krate, event_lifetime, event_type, context_params, ..
        } = self;
        if !machine.is_async {
            return TokenStream::new();
        }
        let can_fail = machine.error.is_some();
        let states = self.code.tasks.keys().copied();
        let tasks: Vec<_> = states.clone().map(|state| self.task(state)).collect();
        let starts = states.zip(&tasks).map(|(state, task)| self.in_run().start_task(state, task));
        let owe = self.blueprint.program.entries.owe.map(|step| self.step_name(step));
        let owe = owe.map_or_else(none, |owe| some(quote!(Self::#owe)));
        let deadline =
            if layout.timers.is_empty() { none() } else { quote!(machine.next_deadline()) };
        let refusal = self.refusal(quote!(machine.state()), quote!(event), false);
        let refusal_type = self.failure_type(&self.state_enum, false);
        let step = self.run_step(&tasks);
        let refuse_deferred = (!layout.deferred_events.is_empty()).then(|| {
            quote!(if session.machine.is_finished() {
                for event in session.machine.take_deferred() {
                    session.refuse(event);
                }
            })
        });
        let (output, done) = (returns(self.or_error(None, can_fail)), success(None, can_fail));
        quote! {
            /// Drives the machine until it finishes, fails, or nothing more can happen.
            ///
            /// It lets time pass by `clock`, runs the tasks of the active states, and gives each
            /// event that no arm takes to `on_refused`. Dropping it loses no time and no event.
            #vis async fn run #event_lifetime(
                &mut self,
                events: impl __fsm::Stream<Item = #event_type>,
                clock: impl #krate::Clock,
                on_refused: impl ::core::ops::FnMut(#refusal_type),
                #context_params
            ) #output {
                let events = ::core::pin::pin!(events);
                let mut driver = __fsm::Driver::new(events);
                let mailbox = __fsm::Mailbox::new();
                let refusal = |machine: &Self, event| #refusal;
                let mut session = __fsm::Session::new(self, (&clock, &mailbox), #owe, refusal, on_refused);
                #(
                    let #tasks = ::core::pin::pin!(__fsm::None);
                    let mut #tasks = __fsm::Task::new(#tasks);
                )*
                while !session.machine.is_finished() {
                    let machine = &mut *session.machine;
                    #(#starts)*
                    let poll_tasks = |context: &mut ::core::task::Context<'_>| {
                        __fsm::TaskStatus::Absent #(.and(#tasks.poll(context)))*
                    };
                    let deadline = #deadline;
                    let next = driver.next(&mut session.link, &mut session.event, deadline, poll_tasks);
                    let __fsm::Some(wake) = next.await else { break };
                    let (machine, link, event) = session.begin_step();
                    #step
                    session.end_step(wake);
                }
                #refuse_deferred
                #done
            }
        }
    }

    fn in_run(&self) -> Body<'_> {
        Body::new(self, Subject::Dispatcher(quote!(machine)), self.machine.error.is_some())
    }

    /// The local that holds a state's task. It lies on the `task` keyword, so that an error about
    /// what the future borrows points there.
    fn task(&self, state: StateId) -> Ident {
        let span = Span::call_site().located_at(self.code.tasks[&state].keyword_span);
        format_ident!("task_{}_{}", self.snake(state), state.0, span = span)
    }

    /// Does what the local `wake` says, and meanwhile polls the tasks.
    fn run_step(&self, tasks: &[Ident]) -> TokenStream {
        let calls = &self.blueprint.calls;
        let update = calls.update.as_deref().unwrap_or_default();
        let time =
            self.in_frame(update, quote!(machine), quote!(__fsm::Frame::for_run(dt, is_held)));
        let handle = match calls.handle[..] {
            [Op::Run(step)] => self.in_run().call_step(step),
            _ => unreachable(),
        };
        let outputs: Vec<_> = tasks.iter().map(|task| format_ident!("output_of_{task}")).collect();
        let finishes = calls.tasks.iter().map(|(_, ops)| self.in_run().ops(ops, false));
        let all = calls.tasks.iter().flat_map(|(_, ops)| ops).chain(update).chain(&calls.handle);
        let call = self.new_call(&self.blueprint.signature(&all.cloned().collect::<Vec<_>>()));
        let step = quote! {
            #call
            match wake {
                __fsm::Wake::Time { dt, is_held } => { #time }
                __fsm::Wake::Event => {
                    let unhandled = event;
                    if let __fsm::Some(event) = unhandled.take() { *unhandled = (#handle).err(); }
                }
                __fsm::Wake::Task => { #(if let __fsm::Some(output) = #outputs { #finishes })* }
            }
        };
        if tasks.is_empty() {
            return step;
        }
        // The machine's body has no id, and is never left.
        let ids = self.code.tasks.keys().map(|&state| {
            if state == StateId::ROOT { quote!(__fsm::usize::MAX) } else { self.state_id(state) }
        });
        let error = self.machine.error.iter();
        let fail = self.machine.error.as_ref().map(|_| quote!(?));
        quote! {
            let mut wanted = wake == __fsm::Wake::Task;
            #(let #outputs = #tasks.take_output(&mut wanted);)*
            {
                let step = ::core::pin::pin!(async { #step #(__fsm::Ok::<(), #error>(()))* });
                mailbox.beside(step, |left, context| { #(#tasks.tend(#ids as _, left, context);)* }).await #fail;
            }
        }
    }
}
