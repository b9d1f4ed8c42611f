//! Settling: `when` and `done` arms, then raised events, then deferred ones.

use super::emitter::Emitter;
use super::scope::{Order, Scope};
use super::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::plan::{Attempt, Branch, Condition, Slot};
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn settle(&self) -> TokenStream {
        let Self { plan, asyncness, event_lifetime, .. } = self;
        if !plan.settles() {
            return TokenStream::new();
        }
        let used = &self.context_used;
        let (params, output) = (self.step_params(), returns(self.or_error(None)));
        let settling = if plan.has_openings() {
            let (unfired, args) = (self.fired().empty, self.in_dispatcher().step_args());
            quote!(self.fsm_settle_on(#unfired, #args))
        } else {
            let (unfired, settling) = (self.unfired().into_iter(), self.settling_loop());
            quote!(#(let mut fired = #unfired;)* #settling)
        };
        let queue = plan.defers().then(|| self.in_dispatcher().queue_accessor());
        quote! {
            #[inline]
            #asyncness fn fsm_settle #event_lifetime(&mut self, #params) #output {
                #used
                #settling
            }
            #queue
        }
    }

    fn unfired(&self) -> Option<TokenStream> {
        (!self.plan.settling_states.is_empty()).then(|| self.fired().empty)
    }

    /// Settles and returns, given the local `fired`.
    pub fn settling_loop(&self) -> TokenStream {
        let (plan, scope) = (self.plan, self.in_dispatcher());
        let arms =
            scope.visit_region(StateId::ROOT, Order::Inwards, &|site| Some(scope.try_states(site)));
        let raised = plan.raises().then(|| {
            let event = some(quote!(event));
            let dispatch = scope.call_dispatch(false);
            let finished = self.finished();
            quote!(if let #event = raised.pop() { let _ = #dispatch #finished; continue; })
        });
        let restart = self.unfired().map(|unfired| quote!(fired = #unfired;));
        let (label, deferred) =
            plan.defers().then(|| (quote!('settle:), scope.replay(restart))).unzip();
        let settled = self.success(None);
        quote!(#label loop { #arms #raised #deferred return #settled; })
    }
}

impl Scope<'_> {
    pub fn call_settle(&self) -> TokenStream {
        let args = self.step_args();
        quote!(self.fsm_settle(#args))
    }

    /// Settles, if there is anything to, in a function that returns the machine's error.
    pub fn settle_statement(&self) -> Option<TokenStream> {
        let (call, finished) = (self.call_settle(), self.finished());
        self.plan.settles().then(|| quote!(#call #finished;))
    }

    /// Tries the `when` and `done` arms of a site's states, from the outside in.
    pub fn try_states(&self, site: StateId) -> TokenStream {
        self.plan.chain(site).into_iter().rev().map(|state| self.try_state(site, state)).collect()
    }

    /// Tries the `when` and `done` arms of one state, unless it has fired one in this settling.
    fn try_state(&self, site: StateId, state: StateId) -> TokenStream {
        let Ok(bit) = self.plan.settling_states.binary_search(&state) else {
            return TokenStream::new();
        };
        let bit = number(bit);
        let mut code = TokenStream::new();
        // Whether an earlier arm may hold with its target already active, which sets `held`.
        let mut may_hold = false;
        for attempt in self.plan.settling_attempts(site, state) {
            let tried = self.try_arm(&attempt, &quote!(fired.insert(#bit);));
            let yields = may_hold && self.machine.may_lead_inside(attempt.arm);
            code.extend(if yields { quote!(if !held { #tried }) } else { tried });
            may_hold |= attempt.branches.iter().any(|branch| branch.already != Condition::Never);
        }
        let held = may_hold.then(|| quote!(let mut held = false;));
        if code.is_empty() { code } else { quote!(if !fired.contains(#bit) { #held #code }) }
    }

    fn try_arm(&self, attempt: &Attempt, mark_fired: &TokenStream) -> TokenStream {
        // A `match` learns its target after it has raised, and a state may raise only once.
        let has_raised = !attempt.arm.raises.is_empty() && !self.plan.calls[attempt.id].is_phased;
        let again = &self.again;
        let hold = if has_raised { quote!(#mark_fired #again) } else { quote!(held = true;) };
        let taken = |branch: &Branch| {
            let transition = self.follow(branch, None, quote!(), quote!());
            self.branch_on(&branch.already, hold.clone(), quote!(#mark_fired #transition #again))
        };
        let is_phased = self.plan.calls[attempt.id].is_phased;
        let already = &attempt.branches[0].already;
        if !is_phased || *already == Condition::Never {
            let code = self.attempt(attempt, None, self.whole_phase(), &taken, quote!());
            return self.keep_reachable(attempt, code);
        }
        let (runtime, already) = (&self.runtime, self.test(already));
        let attempt = Attempt { can_pass: true, ..attempt.clone() };
        let tried =
            self.attempt(&attempt, None, quote!(phase), &taken, quote!(held = phase.held();));
        quote!(let mut phase = #runtime::Phase::ask_if(#already); #tried)
    }

    /// An arm that always fires would make the code after it unreachable, which is a warning.
    fn keep_reachable(&self, attempt: &Attempt, code: TokenStream) -> TokenStream {
        if attempt.is_certain() && self.machine.may_lead_inside(attempt.arm) {
            quote!(if true { #code })
        } else {
            code
        }
    }

    /// Offers each deferred event again, oldest first, until one is taken.
    fn replay(&self, restart: Option<TokenStream>) -> TokenStream {
        let events = &self.plan.deferred_events;
        let waiting: Vec<_> = events.iter().map(|&event| self.deferred_value(event)).collect();
        let offered: Vec<_> = events.iter().map(|&event| self.event_value(event)).collect();
        let (lifted, refused) = (waiting.iter().map(some), offered.iter().map(err));
        let (dispatch, finished) = (self.call_dispatch(true), self.finished());
        let (taken, none, unreachable) = (ok(quote!(())), none(), unreachable());
        quote! {
            for position in 0..self.fsm_deferred().close_gaps() {
                let event = match self.fsm_deferred().lift(position) { #(#lifted => #offered,)* #none => break };
                let waiting = match #dispatch #finished {
                    #taken => { #restart continue 'settle; }
                    #(#refused => #waiting,)*
                    _ => #unreachable,
                };
                self.fsm_deferred().put_back(position, waiting);
            }
        }
    }

    fn queue_accessor(&self) -> TokenStream {
        let cases = self.plan.leaves.iter().map(|&leaf| (leaf, self.borrow(Slot::DEFERRED)));
        let ty = self.slot_type(Slot::DEFERRED);
        let body = self.match_leaves(StateId::ROOT, cases.collect(), &quote!());
        quote!(#[inline] fn fsm_deferred(&mut self) -> &mut #ty { #body })
    }
}
