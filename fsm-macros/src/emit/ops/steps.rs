//! The private method of each step.

use super::body::{Body, Subject};
use crate::emit::emitter::{Emitter, Private};
use crate::emit::tokens::*;
use fsm_lang::blueprint::Answer;
use fsm_lang::program::{Local, Op, StepId, StepRole};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeMap;

impl Emitter<'_> {
    pub fn step_name(&self, step: StepId) -> Ident {
        self.private_name(Private::Step(step), || self.blueprint.program[step].name.clone())
    }

    pub fn steps(&self) -> TokenStream {
        let mut methods: BTreeMap<_, TokenStream> = BTreeMap::new();
        // Callers come first, as a reader meets them.
        for &id in self.blueprint.functions.iter().rev() {
            let step = &self.blueprint.program[id];
            let (leaf, inline) = match step.role {
                StepRole::OnStruct(leaf) => (Some(leaf), quote!(#[inline])),
                StepRole::Hot => (None, quote!(#[inline(always)])),
                StepRole::Cold => (None, quote!(#[inline(never)])),
                _ => (None, quote!(#[inline])),
            };
            let subject = leaf
                .map_or(Subject::Dispatcher(quote!(self)), |it| Subject::Struct(quote!(self), it));
            let method = self.step_method(&self.step_name(id), subject, &step.ops);
            methods.entry(leaf).or_default().extend([inline, method]);
        }
        let impls = methods.into_iter().map(|(leaf, methods)| {
            self.impl_block(
                &leaf.map_or(self.dispatcher_type.clone(), |it| self.struct_type(it)),
                methods,
            )
        });
        let enums = self.private_enums();
        quote!(#enums #(#impls)*)
    }

    /// A method that takes what the ops need, and gives their answer.
    pub fn step_method(&self, name: &Ident, subject: Subject, ops: &[Op]) -> TokenStream {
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
        let param = |&local: &Local| {
            let is_reassigned = body.reassigns_payload && matches!(local, Local::Payload(_));
            let mutable = is_reassigned.then(|| quote!(mut));
            let params = self.bindings([local]).into_iter().zip(self.types([local]));
            params.map(move |(binding, ty)| quote!(#mutable #binding: #ty,))
        };
        let params: TokenStream = signature.inputs.iter().flat_map(param).collect();
        let borrows = fsm_lang::user_code::words(&quote!(#params #output)).contains("'event");
        let lifetime = borrows.then_some(&self.event_lifetime);
        let asyncness = signature.is_async.then_some(&self.asyncness);
        quote!(#asyncness fn #name #lifetime(&mut self, #params) #output { #code #end })
    }
}
