//! A joint step: all guards, then all blocks, the exits, the switches and the entries.
//!
//! For each region, `chosen_R` numbers the attempt that it selected and `taken_R` the transition
//! that this led to. Zero is none.

use super::arrive::Stage;
use super::handle::Replies;
use super::scope::Scope;
use super::tokens::*;
use crate::gather::Gather;
use crate::model::{EventId, StateId};
use crate::plan::{Attempt, Chooser, Condition, JointStep, Takes, Transition, sorted_set};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use std::cell::RefCell;

struct Joint<'a> {
    scope: &'a Scope<'a>,
    event: EventId,
    step: &'a JointStep<'a>,
    order_varies: bool,
}

/// A transition that a region may take, with the locals that it needs at the switch.
struct Candidate<'a> {
    transition: Transition<'a>,
    locals: Vec<Ident>,
}

impl Scope<'_> {
    pub fn joint_step(
        &self,
        leaf: StateId,
        event: EventId,
        step: &JointStep,
        replies: &Replies,
    ) -> TokenStream {
        let joint = Joint { scope: self, event, step, order_varies: self.plan.order_varies(step) };
        let chosen: Vec<_> = step.choosers.iter().map(|it| variable("chosen", it.region)).gather();
        let turns = step
            .choosers
            .iter()
            .filter(|_| joint.order_varies)
            .map(|it| variable("turn", it.region));
        let payload = self.payload(event);
        let select = joint.select(leaf);
        let refused = &replies.refused;
        let refuse = (!self.plan.always_takes(leaf, event))
            .then(|| quote!(if #(#chosen == 0)&&* { return #refused; }));
        let (defer, resolve) = (joint.defer(replies), joint.resolve_conflicts());
        let (perform, taken) = (joint.perform(leaf), &replies.in_place);
        quote! {
            #(let mut #payload = #payload;)*
            #(let mut #chosen = 0;)*
            #(let mut #turns = 0;)*
            let _ = #select;
            #refuse
            #defer
            #resolve
            #perform
            #taken
        }
    }
}

fn variable(role: &str, region: StateId) -> Ident {
    format_ident!("{role}_{}", region.0)
}

fn numbered<T>(items: &[T]) -> impl Iterator<Item = (Literal, &T)> {
    items.iter().enumerate().map(|(index, item)| (number(index + 1), item))
}

impl<'a> Joint<'a> {
    /// Selects arms in and at a site. The value is the first region there that passes the event
    /// outwards, if any does: an outer arm takes that region's turn.
    fn select(&self, site: StateId) -> TokenStream {
        let (scope, machine) = (self.scope, self.scope.machine);
        let region = machine.region_of(site);
        let passes = |region: StateId| some(number(region.0));
        let inner = machine.regions(site).iter().map(|&inner| {
            let cases = machine.leaves(inner).into_iter().filter(|&leaf| self.has_arms(leaf));
            let selected = scope.match_leaves(
                inner,
                cases.map(|leaf| (leaf, self.select(leaf))).gather(),
                &passes(inner),
            );
            quote!((#selected))
        });
        let open =
            inner.reduce(|first, next| quote!(#first.or(#next))).unwrap_or_else(|| passes(region));
        let Some(chooser) = self.step.choosers.iter().find(|chooser| chooser.region == region)
        else {
            return open;
        };

        let (chosen, none, passed) = (variable("chosen", region), none(), some(quote!(turn)));
        let turn = self.order_varies.then(|| variable("turn", region)).into_iter();
        let keep_turn = quote!(#(#turn = turn;)*);
        let choices =
            numbered(&chooser.attempts).filter(|(_, it)| it.site == site).map(|(id, attempt)| {
                let holds = self.ask(attempt);
                quote!(if #holds { #chosen = #id; #keep_turn #none } else)
            });
        quote!(match #open { #passed => #(#choices)* { #passed }, #none => #none })
    }

    fn has_arms(&self, site: StateId) -> bool {
        let mut attempts = self.step.choosers.iter().flat_map(|chooser| &chooser.attempts);
        attempts.any(|attempt| self.scope.machine.contains(site, attempt.site))
    }

    /// Whether the arm applies, found without running its block.
    fn ask(&self, attempt: &Attempt) -> TokenStream {
        let (scope, runtime) = (self.scope, &self.scope.runtime);
        let condition = scope.test(&attempt.condition);
        if !attempt.can_pass {
            return condition;
        }
        let (answer, unreachable) =
            (scope.call_arm(attempt, Some(self.event), quote!(phase)), unreachable());
        let ask = match scope.hand_back(attempt.id, self.event) {
            Some((payload, arms)) => quote!(#payload = match #answer { #arms _ => #unreachable };),
            None => quote!(let _ = #answer;),
        };
        let condition = (attempt.condition != Condition::Always).then(|| quote!(#condition &&));
        quote!(#condition { let mut phase = #runtime::Phase::Ask; #ask phase.held() })
    }

    /// Defers the event if every arm selected says so.
    fn defer(&self, replies: &Replies) -> Option<TokenStream> {
        self.step.choosers.iter().flat_map(|chooser| &chooser.attempts).find(|it| it.defers())?;
        let tests = self.step.choosers.iter().map(|chooser| {
            let defers =
                numbered(&chooser.attempts).filter(|(_, it)| it.defers()).map(|(id, _)| id);
            let chosen = variable("chosen", chooser.region);
            quote!(::core::matches!(#chosen, 0 #(| #defers)*))
        });
        let reply = self.scope.defer(self.event, replies);
        Some(quote!(if #(#tests)&&* { return #reply; }))
    }

    /// Drops each arm that would leave a state that an arm of higher priority leaves.
    fn resolve_conflicts(&self) -> Option<TokenStream> {
        let (scope, runtime) = (self.scope, &self.scope.runtime);
        let claims = self.step.choosers.iter().map(|chooser| {
            let chosen = variable("chosen", chooser.region);
            let cases = numbered(&chooser.attempts).filter_map(|(id, attempt)| {
                let domain = scope.plan.claim(attempt)?;
                let (first, end) = (number(domain.0), number(scope.machine[domain].last.0 + 1));
                Some(quote!(#id if !claims.claim(#first..#end) => #chosen = 0,))
            });
            quote!(match #chosen { #(#cases)* _ => {} })
        });
        scope
            .plan
            .can_conflict(self.step)
            .then(|| quote!(let mut claims = #runtime::Claims::NONE; #(#claims)*))
    }

    fn perform(&self, leaf: StateId) -> TokenStream {
        let (scope, machine) = (self.scope, self.scope.machine);
        let mut code = TokenStream::new();
        let mut attempts = self.step.choosers.iter().flat_map(|chooser| &chooser.attempts);
        if attempts.any(|attempt| scope.plan.calls[attempt.id].takes != Takes::Nothing) {
            let payload = some(tuple(scope.payload(self.event)));
            code.extend(quote!(let mut payload = #payload;));
        }
        let (acts, candidates): (Vec<_>, Vec<_>) = self
            .step
            .choosers
            .iter()
            .enumerate()
            .map(|(position, it)| self.act(position, it))
            .unzip();
        let regions: Vec<_> =
            self.step.choosers.iter().map(|chooser| chooser.region).zip(&candidates).gather();
        for &(region, candidates) in &regions {
            let (taken, none) = (variable("taken", region), none());
            let stashes = numbered(candidates)
                .filter(|(_, it)| !it.locals.is_empty())
                .map(|(id, _)| stash(region, &id));
            code.extend(quote!(let mut #taken = 0; #(let mut #stashes = #none;)*));
        }
        if self.order_varies {
            let turns = machine
                .subtree(leaf)
                .filter(|&state| machine.is_region(state))
                .map(|it| number(it.0));
            let own = self.step.choosers.iter().map(|chooser| variable("turn", chooser.region));
            code.extend(quote!(for turn in [#(#turns),*] { #(if #own == turn { #acts })* }));
        } else {
            code.extend(acts);
        }

        let around = |transition: &Transition, code| match transition.region {
            StateId::ROOT => code,
            region => scope.at(machine.parent(region), code),
        };
        for &(region, candidates) in regions.iter().rev() {
            code.extend(for_taken(region, candidates, |_, it| {
                scope.at(it.transition.from, scope.leave(&it.transition))
            }));
        }
        for &(region, candidates) in &regions {
            code.extend(for_taken(region, candidates, |id, Candidate { transition, locals }| {
                let (values, stash, unreachable) =
                    (some(tuple(locals)), stash(region, id), unreachable());
                let unstash = (!locals.is_empty())
                    .then(|| quote!(let #values = #stash else { #unreachable };));
                let switch = around(transition, scope.switch(transition));
                quote!(#unstash #switch)
            }));
        }
        for stage in Stage::ALL {
            for &(region, candidates) in &regions {
                code.extend(for_taken(region, candidates, |_, Candidate { transition, .. }| {
                    around(
                        transition,
                        scope.arrive(&scope.arrival(transition, Some(self.event)), &[stage]),
                    )
                }));
            }
        }
        code
    }

    /// Runs the block and the target of the arm that a region selected.
    fn act(&self, position: usize, chooser: &'a Chooser<'a>) -> (TokenStream, Vec<Candidate<'a>>) {
        let (scope, region) = (self.scope, chooser.region);
        let candidates = RefCell::new(Vec::new());
        let cases = numbered(&chooser.attempts).map(|(id, attempt)| {
            let targets = attempt.arm.target.branches();
            let bodies = attempt.branches.iter().zip(targets).map(|(branch, target)| {
                let Some(transition) = branch.transition.clone() else { return TokenStream::new() };
                let prepared = scope.prepare(&transition);
                let outputs =
                    scope.outputs(attempt.id, target).into_iter().map(|output| output.local);
                let locals: Vec<_> = outputs.chain(prepared.locals).gather();
                let (id, taken) =
                    (number(candidates.borrow().len() + 1), variable("taken", region));
                let (prepare, stash, values) =
                    (prepared.code, stash(region, &id), some(tuple(&locals)));
                let keep = (!locals.is_empty()).then(|| quote!(#stash = #values;));
                candidates.borrow_mut().push(Candidate { transition, locals });
                scope.branch_on(&branch.allowed, quote!(#prepare #keep #taken = #id;), quote!())
            });
            let (call, runtime) = (&scope.plan.calls[attempt.id], &scope.runtime);
            let mut code: Vec<TokenStream> = bodies.gather();
            code.extend(call.skippable.iter().map(|_| TokenStream::new()));
            if call.exists {
                let payload =
                    (call.takes != Takes::Nothing).then(|| self.share_payload(position, attempt));
                let answer =
                    scope.call_arm(attempt, Some(self.event), quote!(#runtime::Phase::Act));
                let patterns = scope.branch_patterns(attempt.id).into_iter();
                let patterns = patterns
                    .map(|it| if call.can_pass { quote!(#runtime::Arm::Taken(#it)) } else { it });
                let rest = call.can_pass.then(|| quote!(_ => {}));
                code = vec![quote!(#payload match #answer { #(#patterns => { #code })* #rest })];
            }
            let code = scope.at(attempt.site, code.into_iter().gather());
            quote!(#id => { #code })
        });
        let (chosen, cases): (_, TokenStream) = (variable("chosen", region), cases.gather());
        (quote!(match #chosen { #cases _ => {} }), candidates.into_inner())
    }

    /// Puts the payload in its locals: a clone, if another region may need it afterwards.
    fn share_payload(&self, position: usize, attempt: &Attempt) -> TokenStream {
        let (scope, choosers) = (self.scope, &self.step.choosers);
        let sharers = sorted_set(scope.plan.sharers(self.step, &choosers[position]));
        let mut later = choosers[if self.order_varies { 0 } else { position }..].iter();
        let source = if later.any(|other| sharers.contains(&other.region)) {
            let span = Span::call_site().located_at(attempt.arm.span);
            quote_spanned!(span=> ::core::clone::Clone::clone(&payload))
        } else {
            quote!(payload.take())
        };
        let (locals, unreachable) = (some(tuple(scope.payload(self.event))), unreachable());
        quote!(let #locals = #source else { #unreachable };)
    }
}

fn stash(region: StateId, id: &Literal) -> Ident {
    format_ident!("values_{}_{}", region.0, id.to_string())
}

/// Runs `code` for the transition that a region has taken.
fn for_taken(
    region: StateId,
    candidates: &[Candidate],
    code: impl Fn(&Literal, &Candidate) -> TokenStream,
) -> TokenStream {
    let cases = numbered(candidates).map(|(id, candidate)| (code(&id, candidate), id));
    let cases =
        cases.filter(|(code, _)| !code.is_empty()).map(|(code, id)| quote!(#id => { #code }));
    let (taken, cases): (_, TokenStream) = (variable("taken", region), cases.gather());
    if cases.is_empty() { cases } else { quote!(match #taken { #cases _ => {} }) }
}
