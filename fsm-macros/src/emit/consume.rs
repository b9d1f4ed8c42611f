//! `move A { .. } else B`: a switch to `B`, the function that consumes the old fields, and a switch
//! to `A`.

use super::arm_functions::Output;
use super::arrive::Stage;
use super::emitter::Emitter;
use super::functions::{Definition, Function};
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{ArmId, EventId, FieldId, Param, Pattern, Route, Target, Trigger};
use fsm_lang::plan::{Transition, TransitionKind, consumed_fields};
use fsm_lang::user_code::{plain, words};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};

impl Emitter<'_> {
    /// The payload's names that the expressions of a `move` use, after the arm has returned.
    pub fn carried(&self, arm: ArmId, to: &Route) -> Vec<Output> {
        let Trigger::On(alternatives) = &self.machine[arm].trigger else { return Vec::new() };
        let words = words(&self.route_outputs(to).into_iter().map(|output| output.expr).collect());
        let on = &alternatives[0];
        let carry = |(pattern, param): (&Pattern, &Param)| match pattern {
            Pattern::Name { name, .. } if words.contains(&plain(name)) => Some(Output {
                local: format_ident!("carried_{}", name, span = Span::call_site()),
                ty: param.ty.clone(),
                expr: name.to_token_stream(),
            }),
            _ => None,
        };
        on.payload.iter().zip(&self.machine[on.event].payload).filter_map(carry).collect()
    }

    pub fn consume_function(
        &self,
        id: ArmId,
        index: usize,
        to: &Route,
        otherwise: &Route,
    ) -> TokenStream {
        let machine = self.machine;
        let carried = self.carried(id, to);
        let bound: Vec<String> = carried.iter().flat_map(|output| words(&output.expr)).collect();
        let mut leading: TokenStream =
            carried.iter().map(|Output { expr, ty, .. }| quote!(mut #expr: #ty,)).collect();
        let mut used = TokenStream::new();
        for field in consumed_fields(machine, id, otherwise) {
            let (name, ty) = (&machine[field].name, &machine[field].ty);
            if bound.contains(&plain(name)) {
                leading.extend(quote!(_: #ty,));
            } else {
                leading.extend(quote!(mut #name: #ty,));
                used.extend(quote!(let _ = &mut #name;));
            }
        }
        let outputs = self.route_outputs(to);
        let has_outputs = !outputs.is_empty();
        let values = self.success(has_outputs.then(|| tuple(outputs.iter().map(|it| &it.expr))));
        self.define(Definition {
            function: Function::Consume(id, index),
            state: machine[id].state,
            leading,
            bound,
            fields: &machine.fields_in_scope(to.domain),
            output: self.or_error(has_outputs.then(|| tuple(outputs.iter().map(|it| &it.ty)))),
            body: quote!(#used #values),
        })
    }
}

impl Scope<'_> {
    pub fn consumed_locals(&self, transition: &Transition, otherwise: &Route) -> Vec<Ident> {
        let fields = consumed_fields(self.machine, transition.arm, otherwise).into_iter();
        let name = |field: FieldId| {
            format_ident!("consumed_{}", self.machine[field].name, span = Span::call_site())
        };
        fields.map(name).collect()
    }

    /// The rest of a `move`, once the machine rests in its `else` state.
    pub fn finish_move(
        &self,
        first: &Transition,
        event: Option<EventId>,
        to: &Route,
        otherwise: &Route,
    ) -> TokenStream {
        let machine = self.machine;
        let fallback = self.arrival(first, event);
        // A panic or a cancellation leaves the machine here, so the state must be complete.
        let rest_here = self.arrive(&fallback, &[Stage::Record, Stage::ArmTimers]);

        let is_this = |branch: &&Target| matches!(branch, Target::Move { to: own, .. } if std::ptr::eq(own, to));
        let index = machine[first.arm].target.branches().iter().position(is_this).unwrap_or(0);
        let carried = self.carried(first.arm, to).into_iter().map(|output| output.local);
        let inputs = carried.chain(self.consumed_locals(first, otherwise));
        let call = self.call(Function::Consume(first.arm, index), quote!(#(#inputs,)*), to.domain);

        let values = self.output_pattern(&self.route_outputs(to), to);
        let consume = match machine.error {
            None => quote!(let #values = #call;),
            Some(_) => {
                let enter = self.arrive(&fallback, &[Stage::Enter, Stage::Changed]);
                let (done, failed) = (ok(quote!(values)), err(quote!(error)));
                quote!(let #values = match #call { #done => values, #failed => { #enter return #failed; } };)
            }
        };
        let second = Transition { kind: TransitionKind::Go(to), ..first.clone() };
        let arrive = self.arrive(&self.arrival(&second, event), &Stage::ALL);
        let go_on = |resting| {
            let second = Transition { site: resting, from: resting, ..second.clone() };
            let (prepare, switch) = (self.prepare(&second).code, self.switch(&second));
            (resting, quote!(#consume #prepare #switch #arrive))
        };
        // There are several if the `else` state starts in its history.
        let mut restings = self.plan.landings(&otherwise.entry);
        restings.retain(|&leaf| machine.region_of(leaf) == first.region);
        let cases = restings.into_iter().map(go_on).collect();
        let rest = self.match_leaves(first.region, cases, &unreachable());
        quote!(#rest_here #rest)
    }
}
