//! The private function of each arm: its patterns, guard, block and the expressions of its target.

use super::emitter::Emitter;
use super::functions::{Definition, Function};
use super::tokens::*;
use fsm_lang::model::{
    Arm, ArmId, EventPattern, FieldId, Pattern, Route, Target, Trigger, Value, snake_case,
};
use fsm_lang::plan::{Call, Takes};
use fsm_lang::user_code::{binding_let, plain};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

/// One of the values that an arm hands to its transition.
pub struct Output {
    pub local: Ident,
    pub ty: TokenStream,
    pub expr: TokenStream,
}

/// How an arm's function receives the event, and tests it.
#[derive(Default)]
struct Intake {
    params: TokenStream,
    bound: Vec<String>,
    /// The expression to match, and the pattern, if there is more to do than to bind names.
    test: Option<(TokenStream, TokenStream)>,
    /// What is handed back if the arm passes, and its type.
    payload: Vec<(TokenStream, TokenStream)>,
}

impl Emitter<'_> {
    pub fn arm_functions(&self) -> TokenStream {
        let mut functions = TokenStream::new();
        for id in self.machine.arm_ids() {
            let is_inlined = matches!(self.machine[id].trigger, Trigger::TaskDone(_));
            if self.plan.calls[id].exists && !is_inlined {
                functions.extend(self.arm_function(id));
            }
            for (index, branch) in self.machine[id].target.branches().into_iter().enumerate() {
                if let Target::Move { to, otherwise } = branch {
                    functions.extend(self.consume_function(id, index, to, otherwise));
                }
            }
        }
        functions
    }

    pub fn trigger_name(&self, arm: ArmId) -> String {
        match &self.machine[arm].trigger {
            Trigger::On(patterns) => {
                format!("on_{}", snake_case(&self.machine[patterns[0].event].name))
            }
            Trigger::AnyEvent => "on_any".to_owned(),
            Trigger::When => "when".to_owned(),
            Trigger::After(_) => "after".to_owned(),
            Trigger::Every(_) => "every".to_owned(),
            Trigger::Completed | Trigger::TaskDone(_) => "done".to_owned(),
        }
    }

    /// All of the arm's user code, in no useful order.
    pub fn arm_code(&self, id: ArmId) -> TokenStream {
        let arm = &self.machine[id];
        let (guard, effects) = (&arm.guard, self.effects(id, &|_, values| values));
        let moves = arm.target.branches().into_iter().filter_map(|branch| match branch {
            Target::Move { to, .. } => Some(self.route_outputs(to)),
            _ => None,
        });
        let moves = moves.flatten().map(|output| output.expr);
        quote!(#guard #effects #(#moves)*)
    }

    fn arm_function(&self, id: ArmId) -> TokenStream {
        let arm = &self.machine[id];
        let call = &self.plan.calls[id];
        let runtime = &self.runtime;
        let Intake { params, bound, test, payload } = self.intake(arm, call.takes);
        let (output, mut taken) = self.when_taken(id, tuple(payload.iter().map(|(_, ty)| ty)));
        let payload = tuple(payload.iter().map(|(name, _)| name));
        let passed = match call.can_pass {
            true => succeed(call, quote!(#runtime::Arm::Passed(#payload))),
            false => unreachable(),
        };

        let flags = call.skippable.iter().map(|&index| skips(index));
        let phase = call.is_phased.then(|| quote!(phase: &mut #runtime::Phase,));
        let raised = (!arm.raises.is_empty()).then(|| self.raised_scratch().param());
        let leading = quote!(#params #(#flags: bool,)* #phase #raised);

        let mut guard = arm.guard.clone();
        if call.is_phased && matches!(arm.trigger, Trigger::On(_) | Trigger::AnyEvent) {
            guard = Some(phased_guard(guard));
        } else if call.is_phased {
            // The guard of a `when` may bind with `let`, so it stays a condition of its own.
            taken = if_else(quote!(phase.admits(true)), taken, passed.clone());
        }
        let body = match (test, guard) {
            (Some((value, pattern)), guard) => {
                let guard = guard.into_iter();
                quote!(match #value { #pattern #(if #guard)* => { #taken } #value => #passed })
            }
            (None, Some(guard)) => if_else(guard, taken, passed),
            (None, None) => taken,
        };
        let (function, state) = (Function::Arm(id), arm.state);
        let fields = &self.machine.fields_in_scope(state);
        self.define(Definition { function, state, leading, bound, fields, output, body })
    }

    /// The type that an arm's function returns, and its code once the guard has held.
    fn when_taken(
        &self,
        id: ArmId,
        payload_type: TokenStream,
    ) -> (Option<TokenStream>, TokenStream) {
        let arm = &self.machine[id];
        let call = &self.plan.calls[id];
        let runtime = &self.runtime;
        let is_match = matches!(arm.target, Target::Match { .. });
        if !call.can_fail && !call.can_pass && !is_match && self.outputs(id, &arm.target).is_empty()
        {
            return (None, self.only_actions(arm.action.as_ref(), &arm.raises));
        }

        let branches = arm.target.branches();
        let count = branches.len() + call.skippable.len();
        let mut types: Vec<_> =
            branches.iter().map(|branch| self.output_type(id, branch)).collect();
        types.resize(count, quote!(()));
        let mut ty = self.either_type(&types);
        if call.can_pass {
            ty = quote!(#runtime::Arm<#ty, #payload_type>);
        }

        let code = self.effects(id, &|index, values| {
            let mut values = self.either(index, count, values);
            if let Ok(position) = call.skippable.binary_search(&index) {
                let skipped = self.either(branches.len() + position, count, quote!(()));
                values = if_else(skips(index).into_token_stream(), skipped, values);
            }
            succeed(
                call,
                if call.can_pass { quote!(#runtime::Arm::Taken(#values)) } else { values },
            )
        });
        (if call.can_fail { self.or_error(Some(ty)) } else { Some(ty) }, code)
    }

    fn intake(&self, arm: &Arm, takes: Takes) -> Intake {
        let (Trigger::On(alternatives), false) = (&arm.trigger, takes == Takes::Nothing) else {
            return Intake::default();
        };
        let Takes::Payload(event) = takes else {
            let ty = &self.event_type;
            let patterns = alternatives.iter().map(|on| self.event_pattern(on));
            return Intake {
                params: quote!(event: #ty,),
                bound: Vec::new(),
                test: Some((quote!(event), quote!(#(#patterns)|*))),
                payload: vec![(quote!(event), ty.clone())],
            };
        };
        // Plain names are parameters: in a `match`, a `let` guard could not borrow from them.
        let mut intake = Intake::default();
        let (mut values, mut patterns) = (Vec::new(), Vec::new());
        let positions = self.payload(event).into_iter().zip(&self.machine[event].payload);
        for ((mut name, param), pattern) in positions.zip(&alternatives[0].payload) {
            match pattern {
                Pattern::Ignored => {}
                Pattern::Name { name: own, mutable } => {
                    name = own.clone();
                    intake.bound.push(plain(own));
                    mutable.to_tokens(&mut intake.params);
                }
                Pattern::Other { tokens, .. } => {
                    values.push(name.clone());
                    patterns.push(tokens);
                }
            }
            let ty = &param.ty;
            intake.params.extend(quote!(#name: #ty,));
            intake.payload.push((name.into_token_stream(), ty.clone()));
        }
        intake.test = (!values.is_empty()).then(|| (tuple(values), tuple(patterns)));
        intake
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

    /// Runs the block and the raises, then `answer`s with the branch chosen and its outputs.
    pub fn effects(
        &self,
        id: ArmId,
        answer: &dyn Fn(usize, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let arm = &self.machine[id];
        let actions = self.actions(arm.action.as_ref(), &arm.raises);
        let target = self.choose(id, &arm.target, &mut 0, answer);
        // A block that ends in `()` draws a lint.
        if is_unit(&target) { actions } else { quote!(#actions #target) }
    }

    fn choose(
        &self,
        id: ArmId,
        target: &Target,
        next_index: &mut usize,
        answer: &dyn Fn(usize, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let Target::Match { scrutinee, cases } = target else {
            *next_index += 1;
            return answer(
                *next_index - 1,
                tuple(self.outputs(id, target).iter().map(|it| &it.expr)),
            );
        };
        let cases = cases.iter().map(|case| {
            let (pattern, guard) = (&case.pattern, case.guard.iter());
            let value = self.choose(id, &case.target, next_index, answer);
            quote!(#pattern #(if #guard)* => #value,)
        });
        let cases: TokenStream = cases.collect();
        quote!(match #scrutinee { #cases })
    }

    /// What an arm computes for one branch before anything is left.
    pub fn outputs(&self, arm: ArmId, branch: &Target) -> Vec<Output> {
        match branch {
            Target::Go(route) | Target::Push(route) => self.route_outputs(route),
            Target::Move { to, otherwise } => {
                self.route_outputs(otherwise).into_iter().chain(self.carried(arm, to)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn output_type(&self, arm: ArmId, branch: &Target) -> TokenStream {
        tuple(self.outputs(arm, branch).iter().map(|output| &output.ty))
    }

    pub fn route_outputs(&self, route: &Route) -> Vec<Output> {
        let output = |(field, value): &(FieldId, Value)| {
            let expr = match value {
                Value::Binding(name) => name.to_token_stream(),
                Value::Expr(expr) => expr.clone(),
                Value::Moved(..) => return None,
            };
            Some(Output {
                local: self.new_value(*field),
                ty: self.machine[*field].ty.clone(),
                expr,
            })
        };
        route.values.iter().filter_map(output).collect()
    }
}

fn succeed(call: &Call, value: TokenStream) -> TokenStream {
    if call.can_fail { ok(value) } else { value }
}

/// The guard of an `on` arm that can be asked alone, or passed by.
fn phased_guard(guard: Option<TokenStream>) -> TokenStream {
    let holds = guard.unwrap_or_else(|| quote!(true));
    match binding_let(&holds) {
        // The checker has refused it. Keeping it valid spares a second error.
        Some(_) => holds,
        None => quote!(phase.skips_guard() || phase.admits(#holds)),
    }
}

/// The parameter that says whether a branch's expressions are skipped.
fn skips(branch: usize) -> Ident {
    format_ident!("skips_{branch}")
}

fn is_unit(value: &TokenStream) -> bool {
    let mut tokens = value.clone().into_iter();
    matches!((tokens.next(), tokens.next()), (Some(TokenTree::Group(group)), None) if group.stream().is_empty())
}
