//! The expressions of a `move`, and the cases that follow them.

use super::body::{Body, Spoilt, Subject};
use super::switch::Rebuild;
use crate::emit::tokens::*;
use fsm_lang::model::StateId;
use fsm_lang::program::{Consume, FunctionBody, FunctionId, Local, Op, Output, Slot, Switch};
use proc_macro2::TokenStream;
use quote::quote;

/// A case of `else abort`: the defaults, the switch, and what follows it.
type Case<'o> = (&'o [Op], &'o Switch, &'o [Op]);

impl Body<'_> {
    pub(super) fn consume(&mut self, consume: &Consume, is_tail: bool) -> TokenStream {
        let (emitter, id) = (self.emitter, FunctionId::Consume(consume.arm, consume.branch));
        let function = &emitter.code.functions[&id];
        let FunctionBody::Consume { inputs, outputs, .. } = &function.body else {
            return unreachable();
        };
        let cases: Vec<_> = consume.cases.iter().filter_map(|ops| split(ops)).collect();
        let region = emitter.machine.region_of(cases[0].1.domain);
        let mut rebuild = match (&consume.failed, &self.spot.subject, region) {
            (Some(_), ..) => None,
            (None, Subject::Struct(old, _), StateId::ROOT) => {
                Some(Rebuild::new(emitter, cases[0].1, old.clone()))
            }
            (None, ..) => return self.consume_in_switch(id, inputs, outputs, &cases),
        };
        let inputs = self.inputs(inputs, rebuild.as_mut());
        let call = self.bare_call(id, inputs, StateId::ROOT);
        let mut call = self.finished(call, function.is_async, false);
        if let Some(failed) = consume.failed.as_ref().filter(|_| function.can_fail) {
            call = self.or_fail(call, failed);
        }
        let cases = consume.cases.iter().map(|ops| self.ops(ops, is_tail)).collect();
        self.by_outputs(call, outputs, cases)
    }

    /// With no fallback to be in, the expressions and the defaults run inside the switch.
    fn consume_in_switch(
        &mut self,
        id: FunctionId,
        inputs: &[Output],
        outputs: &[Vec<Output>],
        cases: &[Case],
    ) -> TokenStream {
        let (emitter, machine, first) = (self.emitter, self.emitter.machine, cases[0].1);
        let region = machine.region_of(first.domain);
        let kept =
            machine.fields_in_scope(first.domain).into_iter().map(|it| Slot::field(machine, it));
        let recalls = cases.iter().flat_map(|case| case.0).any(|op| matches!(op, Op::Recall(..)));
        let kept = kept.chain(recalls.then_some(Slot::HISTORY));
        let (opened, mut around): (Vec<_>, Vec<_>) =
            kept.partition(|slot| machine.region_of(slot.owner) == region);
        around.extend((region != StateId::ROOT).then(|| Slot::region(machine, region)));
        self.reach(&around, first.domain);
        let holder = self.region(region).argument(false);
        self.spoil(Spoilt::Leaves(region));

        let mut rebuild = Rebuild::new(emitter, first, quote!(old));
        rebuild.is_lent = !opened.is_empty();
        self.spot.opened = opened.into_iter().map(|slot| (slot, rebuild.take(slot))).collect();
        let inputs = self.inputs(inputs, Some(&mut rebuild));
        let (call, dropped) = (self.bare_call(id, inputs, StateId::ROOT), tuple(rebuild.dropped()));
        let build = |(position, &(defaults, switch, _)): (usize, &Case)| {
            let (defaults, value) = (self.ops(defaults, false), rebuild.value(&switch.next, false));
            let position = number(position);
            quote!(#defaults (#value, (#position, #dropped)))
        };
        let builds = cases.iter().enumerate().map(build).collect();
        self.spot.opened.clear();
        let (build, open) = (self.by_outputs(call, outputs, builds), rebuild.open());
        let ty = emitter.applied(&emitter.region_enum(region));
        let switch = quote! {
            let rebuild = |old: #ty| { #open #build };
            let (case, _) = __fsm::switch(#holder, rebuild);
        };

        let arrive = |(position, &(_, switch, rest)): (usize, &Case)| {
            let (position, leaf) = (number(position), switch.next.landing());
            let code = self.ops_after(rest, false, |this| this.spot.known.extend(leaf));
            match_arm(&quote!(#position), &code)
        };
        let arrivals: TokenStream =
            cases.iter().enumerate().filter(|(_, it)| !it.2.is_empty()).map(arrive).collect();
        if arrivals.is_empty() { switch } else { quote!(#switch match case { #arrivals _ => {} }) }
    }

    /// What the expressions take by value. The fields come straight from `old`, if that is given.
    fn inputs(&self, inputs: &[Output], mut old: Option<&mut Rebuild>) -> Vec<TokenStream> {
        let argument = |input: &Output| match (input.local, &mut old) {
            (Local::Consumed(field), Some(old)) => {
                vec![old.take(Slot::field(self.emitter.machine, field))]
            }
            (local, _) => self.values(local),
        };
        inputs.iter().flat_map(argument).collect()
    }

    fn by_outputs(
        &self,
        call: TokenStream,
        outputs: &[Vec<Output>],
        cases: Vec<TokenStream>,
    ) -> TokenStream {
        let patterns = outputs
            .iter()
            .enumerate()
            .map(|(position, it)| either(position, outputs.len(), self.pattern(it)));
        match cases.len() {
            1 => quote!(#(let #patterns = #call; #cases)*),
            _ => quote!(let outcome = #call; match outcome { #(#patterns => { #cases })* }),
        }
    }
}

fn split(ops: &[Op]) -> Option<Case<'_>> {
    ops.iter().enumerate().find_map(|(position, op)| match op {
        Op::Switch(switch) => Some((&ops[..position], &**switch, &ops[position + 1..])),
        _ => None,
    })
}
