//! The private method of each step.

use super::body::{Body, Subject};
use crate::emit::emitter::{Emitter, Private};
use crate::emit::tokens::*;
use fsm_lang::blueprint::{Answer, Signature};
use fsm_lang::model::StateId;
use fsm_lang::program::{Local, Op, StepId, StepRole};
use fsm_lang::user_code::words;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeMap;

impl Emitter<'_> {
    pub fn step_name(&self, step: StepId) -> Ident {
        self.private_name(Private::Step(step), || self.blueprint.program[step].name.clone())
    }

    /// The impl of the dispatcher, with its private methods after the `public` ones; and those of
    /// the regions and the parallel states.
    pub fn impls(&self, mut public: TokenStream) -> TokenStream {
        public.extend([self.user_functions(), self.shared_tasks(), self.look_up()]);
        // A region stands for its enum, and a parallel leaf for its struct.
        let mut methods = BTreeMap::from([(StateId::ROOT, public)]);
        for (owner, method) in self.steps().into_iter().chain(self.helpers()) {
            methods.entry(owner).or_default().extend(method);
        }
        let impl_block = |(owner, methods)| match self.machine.is_region(owner) {
            true => self.impl_block(&self.applied(&self.region_enum(owner)), methods),
            false => self.impl_block(&self.struct_type(owner), methods),
        };
        methods.into_iter().map(impl_block).collect()
    }

    fn steps(&self) -> Vec<(StateId, TokenStream)> {
        let mut methods = Vec::new();
        // Callers come first, as a reader meets them.
        for &id in self.blueprint.functions.iter().rev() {
            let step = &self.blueprint.program[id];
            let leaf = if let StepRole::OnStruct(leaf) = step.role { Some(leaf) } else { None };
            let inline = inline(self.blueprint.hints.steps[id.0]);
            let subject = leaf
                .map_or(Subject::Dispatcher(quote!(self)), |it| Subject::Struct(quote!(self), it));
            let method = self.step_method(&self.step_name(id), subject, &step.ops);
            methods.push((leaf.unwrap_or(StateId::ROOT), quote!(#inline #method)));
        }
        methods
    }

    /// A method that takes what the ops need, and gives their answer.
    fn step_method(&self, name: &Ident, subject: Subject, ops: &[Op]) -> TokenStream {
        let signature = self.blueprint.signature(ops);
        let mut body = Body::new(self, subject, signature.can_fail);
        let (code, is_whole) = match signature.answer {
            Answer::Fired if !signature.always_finishes => (body.fired(ops), true),
            _ => (body.ops(ops, true), signature.always_finishes),
        };
        let (output, end) = match signature.answer {
            Answer::Nothing => (None, None),
            Answer::Fired => (Some(quote!(__fsm::bool)), None),
            Answer::Taken => (Some(result(quote!(()), &self.event_type)), Some(unreachable())),
        };
        let output = returns(self.or_error(output, signature.can_fail));
        let end = (!is_whole).then(|| success(end, signature.can_fail));
        let (lifetime, params) = self.parameters(&signature, body.reassigns_payload, &output);
        let asyncness = signature.is_async.then_some(&self.asyncness);
        quote!(#asyncness fn #name #lifetime(&mut self, #params) #output { #code #end })
    }

    /// The lifetime that a step declares, if any, and its parameters.
    pub(super) fn parameters(
        &self,
        signature: &Signature,
        reassigns_payload: bool,
        output: &TokenStream,
    ) -> (Option<&TokenStream>, TokenStream) {
        let param = |&local: &Local| {
            let is_reassigned = reassigns_payload && matches!(local, Local::Payload(_));
            let mutable = is_reassigned.then(|| quote!(mut));
            let params = self.bindings([local]).into_iter().zip(self.types([local]));
            params.map(move |(binding, ty)| quote!(#mutable #binding: #ty,))
        };
        let params: TokenStream = signature.inputs.iter().flat_map(param).collect();
        let borrows = words(&quote!(#params #output)).contains("'event");
        (borrows.then_some(&self.event_lifetime), params)
    }
}
