//! `run`: an async machine driven by a stream of events, a clock and its tasks.
//!
//! The type of a task's future has no name, so `task` blocks and their `done` arms are written
//! here, not in functions of their own.

use super::blocks::quiet_block;
use super::emitter::Emitter;
use super::functions::mark_used;
use super::scope::{Scope, Scratch};
use super::tokens::*;
use crate::gather::Gather;
use crate::model::{ArmId, StateId, Trigger};
use crate::plan::Slot;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn run(&self) -> TokenStream {
        let Self { plan, vis, krate, runtime, event_lifetime, event_type, context_params, .. } =
            self;
        if !self.machine.is_async {
            return TokenStream::new();
        }
        let scope = self.in_dispatcher();
        let tasks: Vec<_> = plan.task_states.iter().map(|&state| task(state)).gather();
        let outputs = plan.task_states.iter().map(|&state| output(state));
        let wanted = (!tasks.is_empty())
            .then(|| quote!(let mut wanted = ::core::matches!(wake, #runtime::Wake::Task);));
        let starts = plan.task_states.iter().map(|&state| scope.start_task(state));
        let finishes = plan.task_states.iter().map(|&state| scope.finish_task(state));
        let deadline = if plan.has_timers() { quote!(self.next_deadline()) } else { none() };
        let (delays, notify, postpone) = scope.notifications();
        let scratch = self.step_scratch().into_iter().map(Scratch::declaration);
        let (dispatch, finished, settle) =
            (scope.call_dispatch(false), self.finished(), scope.settle_statement());
        let (taken, refused, event, none) =
            (ok(quote!(())), err(quote!(event)), some(quote!(event)), none());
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
            // Whether it is `Send` depends on the caller's stream and clock.
            #[allow(clippy::future_not_send)]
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

fn task(state: StateId) -> Ident {
    format_ident!("task_{}", state.0)
}

fn output(state: StateId) -> Ident {
    format_ident!("output_{}", state.0)
}

impl Scope<'_> {
    fn advance(&self, refuse_unhandled: &TokenStream) -> Option<TokenStream> {
        let (plan, runtime, context) = (self.plan, &self.runtime, &self.context_args);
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
        let (plan, krate, runtime, duration) = (self.plan, &self.krate, &self.runtime, duration());
        let position = |state| plan.timed_states.binary_search(&state).ok().map(number);
        let cases = self.machine.state_ids().skip(1).filter_map(|state| {
            let cancel = self.machine[state].hooks.task.as_ref().map(|_| task(state)).into_iter();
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
            match self.counted_field(timer) {
                Some(field) if plan.counts_field(timer) => {
                    quote!(#runtime::postpone(&mut #field, delays[#position]);)
                }
                Some(_) => quote!(),
                None => {
                    let place = self.timer(timer);
                    quote!(#place.postpone(delays[#position]);)
                }
            }
        });
        let delays = plan.has_timers().then(|| {
            postpone.extend(quote!(delays = [#duration::ZERO; #count];));
            quote!(let mut delays = [#duration::ZERO; #count];)
        });
        (delays, notify, postpone)
    }

    /// Runs `code` for the active site of `state`, or `otherwise` if the state is not active.
    fn at_any_site(
        &self,
        state: StateId,
        code: &dyn Fn(StateId) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let cases = self.machine.leaves(state).into_iter().map(|site| (site, code(site))).gather();
        self.match_nested(0, self.machine.region_of(state), cases, otherwise)
    }

    /// Runs `code` with the names that user code in `state` can see, if the state is active.
    /// `extra` gives more locals, with their values at each site.
    fn with_names(
        &self,
        state: StateId,
        extra: &[(Ident, &dyn Fn(StateId) -> TokenStream)],
        code: TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        let machine = self.machine;
        let fields = machine.fields_in_scope(state);
        let borrow = |site| {
            let fields = fields.iter().map(|&field| self.borrow(Slot::field(machine, field)));
            some(tuple(extra.iter().map(|(_, value)| value(site)).chain(fields)))
        };
        let names: Vec<_> = fields.iter().map(|&field| &machine[field].name).gather();
        let pattern = some(tuple(extra.iter().map(|(name, _)| name).chain(names.iter().copied())));
        let context = machine.context.iter().map(|param| {
            let (name, own, ty) = (&param.name, local(&param.name), &param.ty);
            let is_unique = ty.clone().into_iter().take(4).any(|token| token.to_string() == "mut");
            if is_unique { quote!(let #name = &mut *#own;) } else { quote!(let #name = #own;) }
        });
        let visible: Vec<_> =
            names.iter().copied().chain(machine.context.iter().map(|it| &it.name)).gather();
        let (found, used) = (self.at_any_site(state, &borrow, &none()), mark_used(&visible));
        if_else(quote!(let #pattern = (#found)), quote!(#(#context)* #used #code), otherwise)
    }

    fn start_task(&self, state: StateId) -> TokenStream {
        let hook = self.machine[state].hooks.task.as_ref();
        let (task, block) =
            (task(state), hook.and_then(|hook| hook.block.as_ref()).map(quiet_block));
        let start = self.with_names(state, &[], quote!(#task.start(#block);), quote!());
        quote!(if !#task.is_started() { #start })
    }

    /// Gives a task's output to the `done` arms, and follows the one that takes it.
    fn finish_task(&self, state: StateId) -> TokenStream {
        let machine = self.machine;
        let arms = machine[state].arms.iter().copied();
        let arms: Vec<ArmId> =
            arms.filter(|&arm| matches!(machine[arm].trigger, Trigger::TaskDone(_))).gather();
        let branches: Vec<_> = arms
            .iter()
            .flat_map(|&arm| machine[arm].target.branches().into_iter().map(move |it| (arm, it)))
            .gather();
        let (ready, output, settle) =
            (some(quote!(output)), output(state), self.settle_statement());
        if arms.is_empty() {
            let unit = respanned(
                &quote!(()),
                machine[state]
                    .hooks
                    .task
                    .as_ref()
                    .map_or(machine[state].body_span, |it| it.keyword_span),
            );
            return quote!(if let #ready = #output { let #unit = output; #settle });
        }

        let in_name = |arm: ArmId| format_ident!("is_in_{}", arm.0);
        let in_tests = arms.iter().filter_map(|&arm| {
            let other = machine[arm].in_state?;
            Some((in_name(arm), move |site| self.test(&self.plan.is_active(site, other))))
        });
        let in_tests: Vec<_> = in_tests.gather();
        let extra: Vec<(Ident, &dyn Fn(StateId) -> TokenStream)> =
            in_tests.iter().map(|(name, test)| (name.clone(), test as _)).gather();
        let cases = arms.iter().map(|&id| {
            let Trigger::TaskDone(pattern) = &machine[id].trigger else {
                return TokenStream::new();
            };
            let pattern = pattern.clone().unwrap_or_else(|| quote!(_));
            let guard = match (machine[id].in_state.map(|_| in_name(id)), &machine[id].guard) {
                (Some(is_in), Some(guard)) if words(guard).contains("let") => {
                    quote!(if #is_in && #guard)
                }
                (Some(is_in), Some(guard)) => quote!(if #is_in && (#guard)),
                (Some(is_in), None) => quote!(if #is_in),
                (None, guard) => guard.iter().map(|guard| quote!(if #guard)).gather(),
            };
            let first = branches.iter().position(|(arm, _)| *arm == id).unwrap_or(0);
            let effects = self
                .effects(id, &|index, values| self.either(first + index, branches.len(), values));
            quote!(#pattern #guard => { #effects })
        });
        // The error for a missing case then lies on the first `done`.
        let scrutinee =
            Ident::new("output", proc_macro2::Span::call_site().located_at(machine[arms[0]].span));
        let choose =
            self.with_names(state, &extra, quote!(match #scrutinee { #(#cases)* }), unreachable());

        let types: Vec<_> = branches
            .iter()
            .map(|&(arm, it)| tuple(self.outputs(arm, it).iter().map(|it| &it.ty)))
            .gather();
        let follows = branches.iter().enumerate().map(|(index, &(arm, target))| {
            let pattern = self.either(index, branches.len(), self.branch_pattern(arm, target));
            let follow =
                |site| self.follow(&self.plan.branch(site, arm, target), None, quote!(), quote!());
            let transition = self.at_any_site(state, &follow, &quote!());
            quote!(#pattern => { #transition })
        });
        let ty = self.either_type(&types);
        quote! {
            if let #ready = #output {
                let choice: #ty = #choose;
                match choice { #(#follows)* }
                #settle
            }
        }
    }
}
