//! Trying one arm: its condition, the call of its function, and the branch that it chose.

use super::arm_functions::Output;
use super::functions::Function;
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{ArmId, EventId, Route, Target};
use fsm_lang::plan::{Attempt, Branch, Condition, Takes};
use proc_macro2::TokenStream;
use quote::quote;

impl Scope<'_> {
    /// Runs `taken` for the branch that the arm chooses, or else `passed`.
    ///
    /// For an event whose payload the arm takes, `taken` must leave the function unless the arm is
    /// certain, and the payload's locals are bound anew.
    pub fn attempt(
        &self,
        attempt: &Attempt,
        event: Option<EventId>,
        phase: TokenStream,
        taken: &dyn Fn(&Branch) -> TokenStream,
        passed: TokenStream,
    ) -> TokenStream {
        let call = &self.plan.calls[attempt.id];
        let skipped = call.skippable.iter().map(|&index| match &attempt.branches[index] {
            branch if branch.always_happens() => unreachable(),
            branch => taken(&Branch { transition: None, ..branch.clone() }),
        });
        let mut bodies = attempt.branches.iter().map(taken).chain(skipped);
        if !call.exists {
            return self.branch_on(&attempt.condition, bodies.collect(), passed);
        }
        let (answer, runtime) = (self.call_arm(attempt, event, phase), &self.runtime);
        let patterns = self.branch_patterns(attempt.id);
        if !call.can_pass {
            let code =
                match (&patterns[..], self.outputs(attempt.id, &attempt.arm.target).is_empty()) {
                    ([_], true) if !matches!(attempt.arm.target, Target::Match { .. }) => {
                        quote!(#answer; #(#bodies)*)
                    }
                    ([pattern], _) => quote!(let #pattern = #answer; #(#bodies)*),
                    _ => quote!(match #answer { #(#patterns => { #bodies })* }),
                };
            return self.branch_on(&attempt.condition, code, passed);
        }

        let handed_back =
            event.filter(|_| attempt.can_pass).and_then(|it| self.hand_back(attempt.id, it));
        let otherwise = if attempt.can_pass { passed.clone() } else { unreachable() };
        let patterns: Vec<_> =
            patterns.iter().map(|values| quote!(#runtime::Arm::Taken(#values))).collect();
        let Some((payload, rest)) = handed_back else {
            let code = match &patterns[..] {
                [pattern] => if_else(
                    quote!(let #pattern = #answer),
                    bodies.next().unwrap_or_default(),
                    otherwise,
                ),
                _ => quote!(match #answer { #(#patterns => { #bodies })* _ => { #otherwise } }),
            };
            return self.branch_on(&attempt.condition, code, passed);
        };
        let code = quote!(match #answer { #(#patterns => { #bodies })* #rest });
        let code = self.branch_on(&attempt.condition, code, payload.clone());
        quote!(let #payload = #code; #passed)
    }

    /// The payload's locals, and the match arms that get them back from an arm that passed.
    pub fn hand_back(&self, arm: ArmId, event: EventId) -> Option<(TokenStream, TokenStream)> {
        let (runtime, payload) = (&self.runtime, tuple(self.payload(event)));
        let arms = match self.plan.calls[arm].takes {
            Takes::Nothing => return None,
            Takes::Payload(_) => quote!(#runtime::Arm::Passed(payload) => payload,),
            Takes::Event => {
                let (event, unreachable) = (self.event_value(event), unreachable());
                quote!(#runtime::Arm::Passed(#event) => #payload, #runtime::Arm::Passed(_) => #unreachable,)
            }
        };
        Some((payload, arms))
    }

    pub fn call_arm(
        &self,
        attempt: &Attempt,
        event: Option<EventId>,
        phase: TokenStream,
    ) -> TokenStream {
        let id = attempt.id;
        let arm = attempt.arm;
        let call = &self.plan.calls[attempt.id];
        let mut args: Vec<TokenStream> = match (call.takes, event) {
            (Takes::Payload(event), _) => {
                self.payload(event).iter().map(|name| quote!(#name)).collect()
            }
            (Takes::Event, Some(event)) => vec![self.event_value(event)],
            _ => Vec::new(),
        };
        args.extend(
            call.skippable.iter().map(|&index| self.comes_to_nothing(&attempt.branches[index])),
        );
        args.extend(call.is_phased.then(|| quote!(&mut #phase)));
        args.extend((!arm.raises.is_empty()).then(|| self.lend(self.raised_scratch())));
        let answer = self.call(Function::Arm(id), quote!(#(#args,)*), arm.state);
        if call.can_fail { self.or_fail(answer) } else { answer }
    }

    fn comes_to_nothing(&self, branch: &Branch) -> TokenStream {
        let (allowed, already) = (self.test(&branch.allowed), self.test(&branch.already));
        match (&branch.transition, &branch.allowed) {
            (None, _) => quote!(true),
            (_, Condition::Always) => already,
            _ => quote!(!#allowed || #already),
        }
    }

    pub fn whole_phase(&self) -> TokenStream {
        let runtime = &self.runtime;
        quote!(#runtime::Phase::Whole)
    }

    /// For each branch of an arm, the pattern that puts its outputs in their locals. One follows for
    /// each branch that can be skipped.
    pub fn branch_patterns(&self, arm: ArmId) -> Vec<TokenStream> {
        let branches = self.machine[arm].target.branches();
        let count = branches.len() + self.plan.calls[arm].skippable.len();
        let pattern = |index| {
            let branch = branches.get(index).copied().unwrap_or(&Target::Stay);
            self.either(index, count, self.branch_pattern(arm, branch))
        };
        (0..count).map(pattern).collect()
    }

    pub fn branch_pattern(&self, arm: ArmId, branch: &Target) -> TokenStream {
        match branch.routes().last() {
            Some(route) => self.output_pattern(&self.outputs(arm, branch), route),
            None => quote!(()),
        }
    }

    pub fn output_pattern(&self, outputs: &[Output], route: &Route) -> TokenStream {
        tuple(outputs.iter().map(|Output { local, .. }| {
            let field = route.values.iter().find(|(field, _)| self.new_value(*field) == *local);
            field.map_or_else(|| quote!(#local), |&(field, _)| self.binding(local, field))
        }))
    }

    /// The branch's transition in place. `at_switch` runs just before its switch, and `stay` if
    /// there turns out to be none.
    pub fn follow(
        &self,
        branch: &Branch,
        event: Option<EventId>,
        at_switch: TokenStream,
        stay: TokenStream,
    ) -> TokenStream {
        let Some(transition) = &branch.transition else { return stay };
        self.branch_on(&branch.allowed, self.transition(transition, event, at_switch), stay)
    }
}
