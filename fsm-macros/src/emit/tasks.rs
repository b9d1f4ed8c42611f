//! A state's `task` and its `done` arms.
//!
//! The type of a task's future has no name, so they are written inside `run`, not in functions of
//! their own.

use super::blocks::quiet_block;
use super::emitter::unique_referent;
use super::functions::mark_used;
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{ArmId, Machine, StateId, Trigger};
use fsm_lang::plan::Slot;
use fsm_lang::user_code::binding_let;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

/// The local in `run` that holds a state's task.
///
/// It lies on the `task` keyword, so that an error about what the future borrows points there.
pub fn task(machine: &Machine, state: StateId) -> Ident {
    let keyword =
        machine[state].hooks.task.as_ref().map_or_else(Span::call_site, |it| it.keyword_span);
    format_ident!("task_{}", state.0, span = Span::call_site().located_at(keyword))
}

/// The local that holds the task's output, in the step that it ends in.
pub fn output(state: StateId) -> Ident {
    format_ident!("output_{}", state.0)
}

impl Scope<'_> {
    /// Runs `code` for the active site of `state`, or `otherwise` if the state is not active.
    fn at_any_site(
        &self,
        state: StateId,
        code: &dyn Fn(StateId) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let cases = self.machine.leaves(state).into_iter().map(|site| (site, code(site))).collect();
        self.match_nested(0, self.machine.region_of(state), cases, otherwise)
    }

    /// Runs `code` with the names that user code in `state` can see, if the state is active.
    /// `in_tests` are more locals, each for whether another state is active.
    fn with_names(
        &self,
        state: StateId,
        in_tests: &[(Ident, StateId)],
        code: TokenStream,
        otherwise: TokenStream,
    ) -> TokenStream {
        let machine = self.machine;
        let fields = machine.fields_in_scope(state);
        let borrow = |site| {
            let fields = fields.iter().map(|&field| self.borrow(Slot::field(machine, field)));
            let tests =
                in_tests.iter().map(|&(_, other)| self.test(&self.plan.is_active(site, other)));
            some(tuple(tests.chain(fields)))
        };
        let names: Vec<_> = fields.iter().map(|&field| &machine[field].name).collect();
        let pattern =
            some(tuple(in_tests.iter().map(|(name, _)| name).chain(names.iter().copied())));
        let context = machine.context.iter().map(|param| {
            let (name, own) = (&param.name, local(&param.name));
            let is_unique = unique_referent(param).is_some();
            if is_unique { quote!(let #name = &mut *#own;) } else { quote!(let #name = #own;) }
        });
        let visible: Vec<_> =
            names.iter().copied().chain(machine.context.iter().map(|it| &it.name)).collect();
        let (found, used) = (self.at_any_site(state, &borrow, &none()), mark_used(&visible));
        if_else(quote!(let #pattern = (#found)), quote!(#(#context)* #used #code), otherwise)
    }

    pub fn start_task(&self, state: StateId) -> TokenStream {
        let hook = self.machine[state].hooks.task.as_ref();
        let task = task(self.machine, state);
        let block = hook.and_then(|hook| hook.block.as_ref()).map(quiet_block);
        let start = self.with_names(state, &[], quote!(#task.start(#block);), quote!());
        quote!(if !#task.is_started() { #start })
    }

    /// Gives a task's output to the `done` arms, and follows the one that takes it.
    pub fn finish_task(&self, state: StateId) -> TokenStream {
        let machine = self.machine;
        let mut arms = machine[state].arms.clone();
        arms.retain(|&arm| matches!(machine[arm].trigger, Trigger::TaskDone(_)));
        let (ready, output) = (some(quote!(output)), output(state));
        let settle = self.settle_statement();
        if arms.is_empty() {
            let task = machine[state].hooks.task.as_ref();
            let span = task.map_or(machine[state].body_span, |hook| hook.keyword_span);
            let unit = respanned(&quote!(()), span);
            return quote!(if let #ready = #output { let #unit = output; #settle });
        }

        let mut branches = Vec::new();
        for &arm in &arms {
            branches.extend(machine[arm].target.branches().into_iter().map(|branch| (arm, branch)));
        }
        let types: Vec<_> =
            branches.iter().map(|&(arm, branch)| self.output_type(arm, branch)).collect();
        let ty = self.either_type(&types);
        let choose = self.choose_done(state, &arms, branches.len());
        let follows = branches.iter().enumerate().map(|(index, &(arm, target))| {
            let pattern = self.either(index, branches.len(), self.branch_pattern(arm, target));
            let follow =
                |site| self.follow(&self.plan.branch(site, arm, target), None, quote!(), quote!());
            let transition = self.at_any_site(state, &follow, &quote!());
            quote!(#pattern => { #transition })
        });
        quote! {
            if let #ready = #output {
                let choice: #ty = #choose;
                match choice { #(#follows)* }
                #settle
            }
        }
    }

    /// Runs the arm that takes the local `output`. The value is one of the arms' `count` branches.
    fn choose_done(&self, state: StateId, arms: &[ArmId], count: usize) -> TokenStream {
        let machine = self.machine;
        let mut cases = TokenStream::new();
        let mut in_tests = Vec::new();
        let mut first_branch = 0;
        for &id in arms {
            let arm = &machine[id];
            let pattern = match &arm.trigger {
                Trigger::TaskDone(Some(pattern)) => pattern.clone(),
                _ => quote!(_),
            };
            let is_in = format_ident!("is_in_{}", id.0);
            let guard = match (arm.in_state, &arm.guard) {
                (Some(_), Some(guard)) if binding_let(guard).is_some() => {
                    quote!(if #is_in && #guard)
                }
                (Some(_), Some(guard)) => quote!(if #is_in && (#guard)),
                (Some(_), None) => quote!(if #is_in),
                (None, Some(guard)) => quote!(if #guard),
                (None, None) => quote!(),
            };
            let effects =
                self.effects(id, &|index, values| self.either(first_branch + index, count, values));
            cases.extend(quote!(#pattern #guard => { #effects }));
            in_tests.extend(arm.in_state.map(|other| (is_in, other)));
            first_branch += arm.target.branches().len();
        }
        // The error for a missing case then lies on the first `done`.
        let scrutinee = Ident::new("output", Span::call_site().located_at(machine[arms[0]].span));
        self.with_names(state, &in_tests, quote!(match #scrutinee { #cases }), unreachable())
    }
}
