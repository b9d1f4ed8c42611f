//! The code of an arm: its patterns, guard, block and the expressions of its target.

use super::blocks::awaited;
use super::decision::{choose, let_guard};
use super::functions::Definition;
use super::shared_tasks::DoneSite;
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::{ArmId, EventPattern, Pattern};
use fsm_lang::program::{ArmCode, Decision, Function, Intake};
use fsm_lang::user_code::{binding_let, may_await, words};
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

/// What an arm's function answers, before any `Result`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Nothing,
    /// The outputs of the branch that it chose.
    Values,
    /// Whether it was taken.
    Bool,
    /// The outputs if it was taken, and else the payload.
    Arm,
}

/// How an arm's function receives the event, and tests it.
#[derive(Default)]
struct Reception {
    params: TokenStream,
    bound: Vec<Ident>,
    /// The expression to match, and the pattern, if there is more to do than to bind names.
    test: Option<(TokenStream, TokenStream)>,
    /// What is handed back if the arm passes, and its type.
    payload: Vec<(TokenStream, TokenStream)>,
}

impl Shape {
    pub fn of(arm: &ArmCode) -> Self {
        let has_values =
            matches!(arm.decision, Decision::Match { .. }) || !arm.branches[0].is_empty();
        match (arm.can_pass(), has_values) {
            (false, false) => Self::Nothing,
            (false, true) => Self::Values,
            (true, false) if !arm.takes_payload() => Self::Bool,
            (true, _) => Self::Arm,
        }
    }
}

impl Emitter<'_> {
    pub fn arm_definition(&self, id: ArmId, function: &Function) -> Definition {
        let arm = &self.code[id];
        let Reception { params, bound, test, payload } = self.reception(&arm.intake);
        let rebinding =
            [params.clone(), test.clone().unwrap_or_default().1, let_guard(arm.guard.as_ref())];
        let shape = Shape::of(arm);
        let (output, mut taken) = match shape {
            Shape::Nothing => {
                let Definition { output, body, .. } =
                    self.only_actions(function, &arm.actions, &rebinding);
                (output, body)
            }
            _ => {
                self.when_taken(arm, function, tuple(payload.iter().map(|(_, ty)| ty)), &rebinding)
            }
        };
        let payload = tuple(payload.iter().map(|(name, _)| name));
        let passed = match shape {
            Shape::Bool => success(Some(quote!(false)), function.can_fail),
            Shape::Arm => success(Some(quote!(__fsm::Passed(#payload))), function.can_fail),
            _ => unreachable(),
        };
        let mut guard = arm.guard.clone();
        // Only the guard of a `when` may bind with `let`, and it then stays a condition of its own.
        if arm.is_phased && guard.as_ref().and_then(binding_let).is_some() {
            taken = if_else(quote!(phase.admits(true)), taken, passed.clone());
        } else if arm.is_phased {
            let holds = guard.unwrap_or_else(|| quote!(true));
            guard = Some(quote!(phase.skips_guard() || phase.admits(#holds)));
        }
        let only_tests =
            shape == Shape::Bool && arm.actions.block.is_none() && arm.actions.raises.is_empty();
        let body = match (test, guard) {
            (Some((value, pattern)), guard) => {
                let guard = guard.into_iter();
                quote!(match #value { #pattern #(if #guard)* => { #taken } #value => #passed })
            }
            (None, Some(guard)) if only_tests && !words(&guard).contains("let") => {
                success(Some(as_value(guard)), function.can_fail)
            }
            (None, Some(guard)) => quote!(if #guard { #taken } else { #passed }),
            (None, None) => taken,
        };
        let flags = arm.skippable.iter().map(|&branch| skips(branch));
        let phase = arm.is_phased.then(|| quote!(phase: &mut __fsm::Phase,));
        Definition { leading: quote!(#params #(#flags: __fsm::bool,)* #phase), bound, output, body }
    }

    /// The type that an arm's function returns, and its code once the guard has held.
    fn when_taken(
        &self,
        arm: &ArmCode,
        function: &Function,
        payload_type: TokenStream,
        rebinding: &[TokenStream],
    ) -> (Option<TokenStream>, TokenStream) {
        let count = arm.branches.len() + arm.skippable.len();
        let mut types: Vec<_> =
            arm.branches.iter().map(|outputs| self.output_type(outputs)).collect();
        types.resize(count, quote!(()));
        let (shape, values_type) = (Shape::of(arm), either_type(&types));
        let act = |actions: &_, rebinding: &_| {
            self.actions(actions, &self.setting(function, rebinding), &quote!(raised))
        };
        let branches = self.advised_outputs(arm, function, rebinding);
        let choice = choose(&branches, &arm.decision, &act, rebinding, &|index, values| {
            let mut values = either(index, count, values);
            if let Ok(position) = arm.skippable.binary_search(&index) {
                let skipped = either(arm.branches.len() + position, count, quote!(()));
                values = if_else(skips(index).into_token_stream(), skipped, values);
            }
            let answer = match shape {
                Shape::Bool => quote!(true),
                Shape::Arm => quote!(__fsm::Taken(#values)),
                _ => values,
            };
            success(Some(answer), function.can_fail)
        });
        let ty = match shape {
            Shape::Bool => quote!(__fsm::bool),
            Shape::Arm => quote!(__fsm::Answer<#values_type, #payload_type>),
            _ => values_type,
        };
        let actions = act(&arm.actions, rebinding);
        (Some(ty), quote!(#actions #choice))
    }

    fn reception(&self, intake: &Intake) -> Reception {
        let on = match intake {
            Intake::Payload(on) => on,
            Intake::Event(alternatives) => {
                let ty = &self.event_type;
                let patterns = alternatives.iter().map(|on| self.event_pattern(on));
                let patterns = quote!(#(#patterns)|*);
                let mutable = lends_mutably(&patterns);
                return Reception {
                    params: quote!(#mutable event: #ty,),
                    bound: Vec::new(),
                    test: Some((quote!(event), patterns)),
                    payload: vec![(quote!(event), ty.clone())],
                };
            }
            Intake::Whole(name, mutable) => {
                let ty = &self.event_type;
                return Reception {
                    params: quote!(#mutable #name: #ty,),
                    bound: vec![name.clone()],
                    test: None,
                    payload: vec![(quote!(#name), ty.clone())],
                };
            }
            _ => return Reception::default(),
        };
        // Plain names are parameters: in a `match`, a `let` guard could not borrow from them.
        let mut reception = Reception::default();
        let (mut values, mut patterns) = (Vec::new(), Vec::new());
        let positions = self.payload(on.event).into_iter().zip(&self.machine[on.event].payload);
        for ((mut name, param), pattern) in positions.zip(&on.payload) {
            match pattern {
                Pattern::Ignored => {}
                Pattern::Name { name: own, mutable } => {
                    name = own.clone();
                    reception.bound.push(own.clone());
                    mutable.to_tokens(&mut reception.params);
                }
                Pattern::Other { tokens, .. } => {
                    reception.params.extend(lends_mutably(tokens));
                    values.push(name.clone());
                    patterns.push(tokens);
                }
            }
            let ty = &param.ty;
            reception.params.extend(quote!(#name: #ty,));
            reception.payload.push((name.into_token_stream(), ty.clone()));
        }
        reception.test = (!values.is_empty()).then(|| (tuple(values), tuple(patterns)));
        reception
    }

    fn event_pattern(&self, on: &EventPattern) -> TokenStream {
        let events = &self.event_enum;
        let name = mention_at(&self.machine[on.event].name, on.span);
        let payload = fields(on.payload.iter().map(|pattern| match pattern {
            Pattern::Ignored => quote!(_),
            Pattern::Name { name, mutable } => quote!(#mutable #name),
            Pattern::Other { tokens, .. } => tokens.clone(),
        }));
        quote!(#events::#name #payload)
    }

    /// Runs the `done` arm that takes the local `output`, where each has a local that says whether
    /// it applies, or none. The value is one of all their branches. If it `tells` of a failure, the
    /// value stays in its `Result`, and the local `tried` has the position of the last arm to run.
    pub fn choose_done(
        &self,
        arms: &[ArmId],
        applies: &[Option<Ident>],
        tells: bool,
    ) -> TokenStream {
        let (tried, raised) = (tells.then(|| quote!(tried)), quote!(call.raised));
        let (_, choose) =
            self.done_choice(arms, &DoneSite { applies, tried, raised, can_await: true });
        let names =
            self.setting_in_run(self.code[arms[0]].state, &[]).unique_names.unwrap_or_default();
        // Line coverage can count one of the blocks that have no closure of their own.
        let mut blocks = arms.iter().filter_map(|&arm| self.code[arm].actions.block.as_ref());
        let span =
            blocks.find(|it| may_await(&it.stream())).map_or_else(Span::call_site, Group::span);
        match &self.machine.error {
            Some(error) => {
                let choice = awaited(quote!(#choose __fsm::Ok::<_, #error>(choice)), &names, span);
                if tells { choice } else { quote!(#choice?.0) }
            }
            None => {
                let choice = awaited(quote!(#choose choice), &names, span);
                quote!(#choice.0)
            }
        }
    }

    /// The type of the local `choice`, and the statements that give it.
    pub(super) fn done_choice(
        &self,
        arms: &[ArmId],
        site: &DoneSite,
    ) -> (TokenStream, TokenStream) {
        let branches = arms.iter().flat_map(|&arm| &self.code[arm].branches);
        let types: Vec<_> = branches.map(|outputs| self.output_type(outputs)).collect();
        let (first, ty) = (&self.code[arms[0]], either_type(&types));
        let ty = quote!(__fsm::Chosen<#ty>);
        if let Some(call) = &self.code.tasks[&first.state].call {
            let choice = self.used_choice(call, arms, site);
            return (ty.clone(), quote!(let choice: #ty = #choice;));
        }
        let (mut cases, mut first_branch) = (TokenStream::new(), 0);
        for (position, (&id, applies)) in arms.iter().zip(site.applies).enumerate() {
            let arm = &self.code[id];
            let pattern = if let Intake::Output(Some(pattern)) = &arm.intake {
                pattern.clone()
            } else {
                quote!(_)
            };
            let position = number(position);
            let note = site.tried.as_ref().map(|tried| quote!(#tried = #position;));
            let applies = match (applies, note.as_ref().filter(|_| arm.guard.is_some())) {
                (Some(applies), Some(note)) => Some(quote!(({ #note #applies }))),
                (None, Some(note)) => Some(quote!(({ #note true }))),
                (applies, None) => applies.as_ref().map(Ident::to_token_stream),
            };
            let guard = match (applies, &arm.guard) {
                (Some(applies), Some(guard)) if binding_let(guard).is_some() => {
                    quote!(if #applies && #guard)
                }
                (Some(applies), Some(guard)) => quote!(if #applies && (#guard)),
                (Some(applies), None) => quote!(if #applies),
                (None, Some(guard)) => quote!(if #guard),
                (None, None) => quote!(),
            };
            let rebinding = [pattern.clone(), let_guard(arm.guard.as_ref())];
            let act = |actions: &_, rebinding: &_| {
                let mut setting = self.setting_in_run(arm.state, rebinding);
                setting.unique_names.take_if(|_| !site.can_await);
                self.actions(actions, &setting, &site.raised)
            };
            let actions = act(&arm.actions, &rebinding[..]);
            let choice =
                choose(&arm.branches, &arm.decision, &act, &rebinding, &|index, values| {
                    let values = either(first_branch + index, types.len(), values);
                    quote!(__fsm::Chosen(#values))
                });
            cases.extend(quote!(#pattern #guard => { #note #actions #choice }));
            first_branch += arm.branches.len();
        }
        // The error for a missing case then lies on the first `done`.
        let scrutinee = Ident::new("output", Span::call_site().located_at(first.span));
        let choose =
            quote!(let mut #scrutinee = output; let choice: #ty = match #scrutinee { #cases };);
        (ty, choose)
    }
}

/// A guard as the value of a block, where one that begins with a block would be a statement.
fn as_value(guard: TokenStream) -> TokenStream {
    let is_plain = match guard.clone().into_iter().next() {
        Some(TokenTree::Ident(first)) => {
            !["match", "if", "unsafe", "loop", "const"].iter().any(|it| first == it)
        }
        first => matches!(first, Some(TokenTree::Punct(_) | TokenTree::Literal(_))),
    };
    if is_plain { guard } else { quote!(if #guard { true } else { false }) }
}

/// The `mut` that a value needs if the pattern may have a `ref mut`.
fn lends_mutably(pattern: &TokenStream) -> Option<TokenStream> {
    words(pattern).contains("ref").then(|| quote!(mut))
}

/// The parameter that says whether a branch's expressions are skipped.
pub fn skips(branch: usize) -> Ident {
    format_ident!("skips_{branch}")
}
