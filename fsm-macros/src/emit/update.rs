//! `update` and `next_deadline`: hooks get their share of the time, and timers fire in order.

use super::emitter::Emitter;
use super::functions::HookKind;
use super::scope::{Order, Scope};
use super::scratch::Scratch;
use super::tokens::*;
use fsm_lang::lists::sorted_set;
use fsm_lang::model::{ArmId, StateId, Time, Trigger};
use fsm_lang::plan::{Branch, Cut, Departure, Leaving, Slot};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

impl Emitter<'_> {
    pub fn update(&self) -> TokenStream {
        let Self { plan, vis, runtime, asyncness, awaited, context_params, context_args, .. } =
            self;
        if !plan.has_update() {
            return TokenStream::new();
        }
        let (duration, output) = (duration(), returns(self.or_error(None)));
        let mut body = match plan.updates_by_leaf() {
            true => self.open_active_leaf(),
            false => self.in_dispatcher().pass_time(),
        };
        let used = &self.context_used;
        body = quote!(#used #body);
        let mut advance = None;
        if let Some(notify) = self.notify_scratch() {
            // `run` passes time too, with its own frame and a `notify` that does something.
            let (ignore, notify) = (notify.empty.clone(), notify.param());
            let (time, argument) = match plan.has_timers() {
                true => (quote!(mut frame: #runtime::Frame), quote!(#runtime::Frame::new(dt))),
                false => (quote!(dt: #duration), quote!(dt)),
            };
            advance = Some(
                quote!(async fn fsm_advance(&mut self, #time, #notify #context_params) #output { #body }),
            );
            body = quote!(self.fsm_advance(#argument, &mut #ignore, #context_args) #awaited);
        } else if plan.has_timers() && !plan.updates_by_leaf() {
            body = quote!(let mut frame = #runtime::Frame::new(dt); #body);
        }
        let next_deadline = plan.has_timers().then(|| self.next_deadline());
        quote! {
            /// Lets `dt` pass: tries the `when` arms, runs the `update` hooks and fires the timers.
            #[inline]
            #vis #asyncness fn update(&mut self, dt: #duration, #context_params) #output {
                #body
            }
            #advance
            #next_deadline
        }
    }

    fn next_deadline(&self) -> TokenStream {
        let vis = &self.vis;
        let runtime = &self.runtime;
        let duration = duration();
        let scope = self.in_query();
        let timers = scope.for_all_timers(&|timer| {
            let deadline = scope.deadline(timer);
            quote!(next = next.sooner(#deadline);)
        });
        quote! {
            /// How much time must pass for the next timer to fire, if any is running.
            #[inline]
            #vis fn next_deadline(&self) -> ::core::option::Option<#duration> {
                let mut next = #runtime::Wait::NEVER;
                #timers
                next.deadline()
            }
        }
    }
}

impl Scope<'_> {
    fn pass_time(&self) -> TokenStream {
        let scratch = self.step_scratch().into_iter().map(Scratch::declaration);
        let (settle, done) = (self.settle_statement(), self.success(None));
        let step = self.spend_time_anywhere();
        if !self.plan.has_timers() {
            return quote!(#(#scratch)* #settle #step #done);
        }
        let wake = self.for_all_timers(&|timer| self.wake(timer));
        quote!(#(#scratch)* #wake loop { #settle #step return #done; })
    }

    pub fn spend_time_anywhere(&self) -> TokenStream {
        let cases = self.plan.leaves.iter().map(|&leaf| (leaf, self.spend_time(leaf)));
        self.match_leaves(StateId::ROOT, cases.collect(), &quote!())
    }

    /// Runs the hooks of a leaf that has settled, and its timers up to the first that fires.
    pub fn spend_time(&self, leaf: StateId) -> TokenStream {
        if self.plan.has_timers() {
            let (hooks, timers) = (self.run_hooks(leaf), self.run_timers(leaf));
            return quote!(#hooks #timers);
        }
        self.visit(leaf, Order::Inwards, &|site| {
            let states = self.plan.chain(site).into_iter().rev();
            Some(
                states.map(|state| self.hook(state, HookKind::Update, Some(&quote!(dt)))).collect(),
            )
        })
    }

    /// Runs each `update` hook that has not run in this stay, for as long as its state will last.
    fn run_hooks(&self, leaf: StateId) -> TokenStream {
        let (machine, plan, runtime) = (self.machine, self.plan, &self.runtime);
        let states = plan.sites(leaf).flat_map(|site| plan.chain(site));
        let hooked =
            sorted_set(states.filter(|&state| machine[state].hooks.update.is_some()).collect());
        if hooked.is_empty() {
            return TokenStream::new();
        }
        let cuts = |site| {
            let mut cuts = plan.cuts(site);
            cuts.retain(|cut| {
                hooked.iter().any(|&state| machine.encloses(cut.departure.domain, state))
            });
            cuts
        };
        let domains =
            sorted_set(plan.sites(leaf).flat_map(cuts).map(|cut| cut.departure.domain).collect());
        let measure = self.visit(leaf, Order::Inwards, &|site| {
            Some(cuts(site).iter().map(|it| self.cut(it)).collect())
        });
        let hooks = self.visit(leaf, Order::Inwards, &|site| {
            let run = |state| {
                let bit = number(plan.updating_states.binary_search(&state).ok()?);
                let ends = domains.iter().filter(|&&domain| machine.encloses(domain, state));
                let ends = ends.map(|&domain| stay_below(domain)).map(|name| quote!(#name));
                let stay = ends
                    .reduce(|a, b| quote!(#a.sooner(#b)))
                    .unwrap_or_else(|| quote!(#runtime::Wait::NEVER));
                let hook = self.hook(state, HookKind::Update, Some(&quote!(frame.share(#stay))));
                Some(quote!(if updated.insert(#bit) { #hook }))
            };
            Some(plan.chain(site).into_iter().rev().filter_map(run).collect())
        });
        let stays = domains.iter().map(|&domain| stay_below(domain));
        quote!(if frame.runs_hooks() { #(let mut #stays = #runtime::Wait::NEVER;)* #measure #hooks })
    }

    fn cut(&self, Cut { departure, rivals }: &Cut) -> TokenStream {
        let (stay, wait) = (stay_below(departure.domain), self.wait_for(departure));
        let shorten = quote!(#stay = #stay.sooner(#wait););
        let beats = rivals.iter().map(|(rival, wins_tie)| {
            let rival = self.wait_for(rival);
            if *wins_tie { quote!(#wait < #rival) } else { quote!(#wait <= #rival) }
        });
        if rivals.is_empty() { shorten } else { quote!(if #(#beats)&&* { #shorten }) }
    }

    fn wait_for(&self, Departure { timer, condition, .. }: &Departure) -> TokenStream {
        let runtime = &self.runtime;
        self.branch_on(condition, self.wait(*timer), quote!(#runtime::Wait::NEVER))
    }

    /// Moves on to the next timer and fires it, or else to the end of the frame.
    fn run_timers(&self, leaf: StateId) -> TokenStream {
        let _runtime = &self.runtime;
        let watch = self.for_timers(leaf, &|_, timer| {
            let (id, wait) = (number(timer.0), self.wait(timer));
            quote!(frame.watch(#id, #wait);)
        });
        if watch.is_empty() {
            return watch;
        }
        let elapse = self.for_timers(leaf, &|_, timer| self.elapse(timer, &quote!(passed)));
        let fire = self.for_timers(leaf, &|site, timer| {
            let id = number(timer.0);
            let fire = self.fire(site, timer);
            let again = &self.again;
            quote!(if frame.is_due(#id) { #fire #again })
        });
        quote!(frame.seek(); #watch let passed = frame.advance(); #elapse #fire)
    }

    /// The timer is spent only once its arm has succeeded, so after a failure it is still due.
    fn fire(&self, site: StateId, timer: ArmId) -> TokenStream {
        let (slot, runtime) = (Slot::timer(self.machine, timer), &self.runtime);
        let place = self.place(slot);
        let spend = match self.machine[timer].trigger {
            Trigger::After(Time::Field(..)) => quote!(#place = #runtime::FieldTimer::Fired;),
            Trigger::Every(Time::Literal { nanos, .. }) => {
                let period = self.literal_timer(nanos);
                quote!(#place = #period;)
            }
            Trigger::Every(_) => quote!(#place.repeat();),
            _ => quote!(#place = #runtime::Timer::OFF;),
        };
        let Some(attempt) = self.plan.attempt(site, timer, None) else { return spend };
        let taken = |branch: &Branch| {
            let transition = branch.transition.as_ref();
            let lives_on = transition
                .is_some_and(|it| it.keeps(self.machine, slot) || it.leaving() == Leaving::Pause);
            self.follow(
                branch,
                None,
                if lives_on { spend.clone() } else { quote!() },
                spend.clone(),
            )
        };
        self.attempt(&attempt, None, self.whole_phase(), &taken, spend.clone())
    }
}

/// The local for how long the active descendants of a group will stay.
fn stay_below(domain: StateId) -> Ident {
    format_ident!("stay_below_{}", domain.0)
}
