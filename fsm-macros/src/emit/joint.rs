//! A joint step: all guards, then all blocks, the exits, the switches and the entries.
//!
//! For each region, `chosen_R` numbers the attempt that it selected and `taken_R` the transition
//! that this led to. Zero is none.

use super::arrive::Stage;
use super::build::Prepared;
use super::handle::Replies;
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::lists::sorted_set;
use fsm_lang::model::{EventId, StateId, Target};
use fsm_lang::plan::{Attempt, Branch, Condition, JointStep, Takes, Transition};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

struct Joint<'a> {
    scope: &'a Scope<'a>,
    event: EventId,
    step: &'a JointStep<'a>,
    order_varies: bool,
}

/// The transitions that a region may take.
struct Candidates<'a> {
    region: StateId,
    list: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    transition: Transition<'a>,
    /// The values that it needs at the switch, and the local in which they wait until then.
    locals: Vec<Ident>,
    stash: Ident,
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
        let chosen: Vec<_> = step.choosers.iter().map(|it| variable("chosen", it.region)).collect();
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
                cases.map(|leaf| (leaf, self.select(leaf))).collect(),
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

        let chosen = variable("chosen", region);
        let none = none();
        let passed = some(quote!(turn));
        let turn = self.order_varies.then(|| variable("turn", region)).into_iter();
        let keep_turn = quote!(#(#turn = turn;)*);
        let choices =
            numbered(&chooser.attempts).filter(|(_, it)| it.site == site).map(|(id, attempt)| {
                let holds = self.ask(attempt);
                quote!(if #holds { #chosen = #id; #keep_turn #none } else)
            });
        quote!(match #open { #passed => #(#choices)* { #passed }, #none => #none })
    }

    fn attempts(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.step.choosers.iter().flat_map(|chooser| &chooser.attempts)
    }

    fn has_arms(&self, site: StateId) -> bool {
        self.attempts().any(|attempt| self.scope.machine.contains(site, attempt.site))
    }

    /// Whether the arm applies, found without running its block.
    fn ask(&self, attempt: &Attempt) -> TokenStream {
        let (scope, runtime) = (self.scope, &self.scope.runtime);
        let condition = scope.test(&attempt.condition);
        if !attempt.can_pass {
            return condition;
        }
        let answer = scope.call_arm(attempt, Some(self.event), quote!(phase));
        let unreachable = unreachable();
        let ask = match scope.hand_back(attempt.id, self.event) {
            Some((payload, arms)) => quote!(#payload = match #answer { #arms _ => #unreachable };),
            None => quote!(let _ = #answer;),
        };
        let condition = (attempt.condition != Condition::Always).then(|| quote!(#condition &&));
        quote!(#condition { let mut phase = #runtime::Phase::Ask; #ask phase.held() })
    }

    /// Defers the event if every arm selected says so.
    fn defer(&self, replies: &Replies) -> Option<TokenStream> {
        self.attempts().find(|it| it.defers())?;
        let tests = self.step.choosers.iter().map(|chooser| {
            let defers =
                numbered(&chooser.attempts).filter(|(_, it)| it.defers()).map(|(id, _)| id);
            let chosen = variable("chosen", chooser.region);
            matches(chosen, quote!(0 #(| #defers)*))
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
        let mut locals = TokenStream::new();
        if self.attempts().any(|attempt| self.scope.plan.calls[attempt.id].takes != Takes::Nothing)
        {
            let payload = some(tuple(self.scope.payload(self.event)));
            locals.extend(quote!(let mut payload = #payload;));
        }
        let (mut acts, mut regions) = (Vec::new(), Vec::new());
        for (position, chooser) in self.step.choosers.iter().enumerate() {
            let mut candidates = Candidates { region: chooser.region, list: Vec::new() };
            acts.push(self.act(position, &mut candidates));
            locals.extend(candidates.declarations());
            regions.push(candidates);
        }
        let (acts, transitions) = (self.in_turn(leaf, &acts), self.transitions(&regions));
        quote!(#locals #acts #transitions)
    }

    fn in_turn(&self, leaf: StateId, acts: &[TokenStream]) -> TokenStream {
        if !self.order_varies {
            return quote!(#(#acts)*);
        }
        let machine = self.scope.machine;
        let regions = machine.subtree(leaf).filter(|&state| machine.is_region(state));
        let turns = regions.map(|region| number(region.0));
        let own = self.step.choosers.iter().map(|chooser| variable("turn", chooser.region));
        quote!(for turn in [#(#turns),*] { #(if #own == turn { #acts })* })
    }

    /// The exits of the transitions that were taken, then their switches, then their arrivals.
    fn transitions(&self, regions: &[Candidates]) -> TokenStream {
        let scope = self.scope;
        let around = |transition: &Transition, code| match transition.region {
            StateId::ROOT => code,
            region => scope.at(scope.machine.parent(region), code),
        };
        let mut code = TokenStream::new();
        for candidates in regions.iter().rev() {
            code.extend(candidates.for_taken(&|Candidate { transition, .. }| {
                scope.at(transition.from, scope.leave(transition))
            }));
        }
        for candidates in regions {
            code.extend(candidates.for_taken(&|Candidate { transition, locals, stash }| {
                let (values, unreachable) = (some(tuple(locals)), unreachable());
                let unstash = (!locals.is_empty())
                    .then(|| quote!(let #values = #stash else { #unreachable };));
                let switch = around(transition, scope.switch(transition));
                quote!(#unstash #switch)
            }));
        }
        for stage in Stage::ALL {
            for candidates in regions {
                code.extend(candidates.for_taken(&|Candidate { transition, .. }| {
                    let arrival = scope.arrival(transition, Some(self.event));
                    around(transition, scope.arrive(&arrival, &[stage]))
                }));
            }
        }
        code
    }

    /// Runs the block and the target of the arm that a region selected.
    fn act(&self, position: usize, candidates: &mut Candidates<'a>) -> TokenStream {
        let chooser = &self.step.choosers[position];
        let mut cases = TokenStream::new();
        for (id, attempt) in numbered(&chooser.attempts) {
            let branches = attempt.branches.iter().zip(attempt.arm.target.branches());
            let bodies = branches.map(|(branch, target)| self.propose(branch, target, candidates));
            let code = self.scope.at(attempt.site, self.call(position, attempt, bodies.collect()));
            cases.extend(quote!(#id => { #code }));
        }
        let chosen = variable("chosen", chooser.region);
        quote!(match #chosen { #cases _ => {} })
    }

    /// Makes a branch's transition a candidate. The code prepares it and marks it as taken.
    fn propose(
        &self,
        branch: &Branch<'a>,
        target: &Target,
        candidates: &mut Candidates<'a>,
    ) -> TokenStream {
        let scope = self.scope;
        let Some(transition) = branch.transition.clone() else { return TokenStream::new() };
        let Prepared { code: prepare, locals: defaults } = scope.prepare(&transition);
        let outputs = scope.outputs(transition.arm, target).into_iter().map(|output| output.local);
        let locals: Vec<_> = outputs.chain(defaults).collect();

        let id = candidates.list.len() + 1;
        let stash = format_ident!("values_{}_{id}", candidates.region.0);
        let values = some(tuple(&locals));
        let keep = (!locals.is_empty()).then(|| quote!(#stash = #values;));
        candidates.list.push(Candidate { transition, locals, stash });
        let (taken, id) = (variable("taken", candidates.region), number(id));
        scope.branch_on(&branch.allowed, quote!(#prepare #keep #taken = #id;), quote!())
    }

    /// Calls the arm's function, if it has one, and runs the body of the branch that it chose.
    fn call(
        &self,
        position: usize,
        attempt: &Attempt,
        mut bodies: Vec<TokenStream>,
    ) -> TokenStream {
        let (scope, runtime) = (self.scope, &self.scope.runtime);
        let call = &scope.plan.calls[attempt.id];
        if !call.exists {
            return quote!(#(#bodies)*);
        }
        let payload = (call.takes != Takes::Nothing).then(|| self.share_payload(position, attempt));
        let answer = scope.call_arm(attempt, Some(self.event), quote!(#runtime::Phase::Act));
        let patterns = scope.branch_patterns(attempt.id);
        bodies.resize(patterns.len(), TokenStream::new());
        match call.can_pass {
            true => quote! {
                #payload
                match #answer { #(#runtime::Arm::Taken(#patterns) => { #bodies })* _ => {} }
            },
            false => quote!(#payload match #answer { #(#patterns => { #bodies })* }),
        }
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

impl Candidates<'_> {
    fn declarations(&self) -> TokenStream {
        let (taken, none) = (variable("taken", self.region), none());
        let stashes = self.list.iter().filter(|it| !it.locals.is_empty()).map(|it| &it.stash);
        quote!(let mut #taken = 0; #(let mut #stashes = #none;)*)
    }

    /// Runs `code` for the one that the region has taken.
    fn for_taken(&self, code: &dyn Fn(&Candidate) -> TokenStream) -> TokenStream {
        let mut cases = TokenStream::new();
        for (id, candidate) in numbered(&self.list) {
            let code = code(candidate);
            cases.extend((!code.is_empty()).then(|| quote!(#id => { #code })));
        }
        let taken = variable("taken", self.region);
        if cases.is_empty() { cases } else { quote!(match #taken { #cases _ => {} }) }
    }
}
