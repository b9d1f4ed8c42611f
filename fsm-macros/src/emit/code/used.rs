//! The functions that stand for a used machine's code, and only call it.

use super::arms::{Shape, skips};
use super::functions::Definition;
use crate::emit::emitter::Emitter;
use crate::emit::tokens::*;
use fsm_lang::model::ArmId;
use fsm_lang::program::{
    Actions, Function, FunctionBody, FunctionId, Intake, Local, Output, UsedCall,
};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

impl Emitter<'_> {
    /// A function of the same type as `own`, which is what it would be if its code were the host's.
    pub(super) fn calling_definition(
        &self,
        id: FunctionId,
        function: &Function,
        own: Definition,
    ) -> Definition {
        let Some(call) = function.calls.first() else { return own };
        let (leading, body) = match &function.body {
            FunctionBody::Arm(arm) => self.calling_arm(*arm, call),
            FunctionBody::Consume { inputs, .. } => self.calling_consume(inputs, call),
            FunctionBody::Hook { parameter, actions } => {
                return self.calling_hook(id, function, parameter.as_ref(), actions, own);
            }
            FunctionBody::Value(..) => return own,
        };
        let body = match (function.can_fail, &own.output) {
            _ if call.callee.is_none() => call.tokens(&[]),
            (true, None) => quote!(#body; __fsm::Ok(())),
            (true, Some(_)) => quote!(let answer = { #body }; __fsm::Ok(answer)),
            (false, _) => body,
        };
        Definition { leading, bound: Vec::new(), output: own.output, body }
    }

    /// Statements, and then the callee's answer. `raises` says whether it takes the queue.
    fn call_used(
        &self,
        call: &UsedCall,
        mut leading: Vec<TokenStream>,
        raises: bool,
    ) -> TokenStream {
        let Some(callee) = &call.callee else { return quote!(()) };
        let convert = self.converter(call.origin);
        leading.extend(raises.then(|| quote!(&mut __fsm::Relay(raised, #convert))));
        let span = call.span.resolved_at(Span::mixed_site());
        let (tokens, awaited) = (call.tokens(&leading), callee.is_async.then(|| quote!(.await)));
        let question = callee.can_fail.then(|| quote_spanned!(span=> ?));
        quote!(#tokens #awaited #question)
    }

    fn calling_arm(&self, id: ArmId, call: &UsedCall) -> (TokenStream, TokenStream) {
        let arm = &self.code[id];
        let (mut params, mut leading, mut before) = (quote!(), Vec::new(), quote!());
        match &arm.intake {
            Intake::Payload(on) => {
                let names = self.payload(on.event);
                let types = self.machine[on.event].payload.iter().map(|param| &param.ty);
                params = quote!(#(#names: #types,)*);
                leading.extend(names.iter().map(Ident::to_token_stream));
            }
            Intake::Event(alternatives) => {
                let ty = &self.event_type;
                params = quote!(event: #ty,);
                before = self.to_used_event(call.origin, alternatives);
                leading.push(quote!(event));
            }
            Intake::Whole(..) => {
                let ty = &self.event_type;
                params = quote!(_: #ty,);
            }
            Intake::Nothing | Intake::Output(_) => {}
        }
        for flag in arm.skippable.iter().map(|&branch| skips(branch)) {
            params.extend(quote!(#flag: __fsm::bool,));
            leading.push(flag.into_token_stream());
        }
        params.extend(arm.is_phased.then(|| quote!(phase: &mut __fsm::Phase,)));
        // The `use` has an error for this.
        if matches!(arm.intake, Intake::Whole(..)) {
            return (params, unreachable());
        }
        match (arm.is_phased, call.callee.as_ref().is_none_or(|callee| callee.is_phased)) {
            (true, true) => leading.push(quote!(phase)),
            (false, true) => leading.push(quote!(&mut __fsm::Phase::Whole)),
            (false, false) => {}
            (true, false) => {
                let message = "a guard of this machine binds with `let`, so it cannot be asked apart \
                               from its block, as regions and `can` do; bind in a `match` target";
                return (params, syn::Error::new(call.span, message).into_compile_error());
            }
        }
        let raises = !self.code.raises(FunctionId::Arm(id)).is_empty();
        let answer = self.call_used(call, leading, raises);
        if !matches!(arm.intake, Intake::Event(_)) || Shape::of(arm) != Shape::Arm {
            return (params, quote!(#before #answer));
        }
        let convert = self.converter(call.origin);
        let body = quote! {
            #before
            let answer = { #answer };
            match answer {
                __fsm::Taken(values) => __fsm::Taken(values),
                __fsm::Passed(event) => __fsm::Passed(#convert(event)),
            }
        };
        (params, body)
    }

    /// A field that the host added to a state is not the callee's to take, and is dropped here.
    fn calling_consume(&self, inputs: &[Output], call: &UsedCall) -> (TokenStream, TokenStream) {
        let (mut params, mut leading) = (TokenStream::new(), Vec::new());
        for (position, input) in inputs.iter().enumerate() {
            let (name, ty) = (format_ident!("_input{position}"), self.types([input.local]));
            params.extend(quote!(#name: #(#ty)*,));
            let is_its_own = match input.local {
                Local::Consumed(field) => self.machine.comes_by(field, call.origin),
                _ => true,
            };
            leading.extend(is_its_own.then(|| name.into_token_stream()));
        }
        (params, self.call_used(call, leading, false))
    }

    fn calling_hook(
        &self,
        id: FunctionId,
        function: &Function,
        parameter: Option<&(TokenStream, Local)>,
        actions: &Actions,
        own: Definition,
    ) -> Definition {
        let reuse = &self.machine.reuse;
        let statement = |call: &UsedCall| {
            let mut leading = Vec::from_iter(parameter.map(|_| quote!(argument)));
            let asks = call.callee.as_ref().is_some_and(|callee| callee.asks_for_end);
            leading.extend(asks.then(|| quote!(has_ended)));
            let mut raises = self.code.raises(id).iter();
            let raises = raises.any(|raise| reuse.direct(raise.origin) == Some(call.origin));
            let answer = self.call_used(call, leading, raises);
            let test = call.stops_at_end.then(|| quote!(if !has_ended));
            quote!(#test { #answer; })
        };
        let (late, early): (Vec<_>, Vec<_>) = function.calls.iter().partition(|call| call.is_late);
        let (early, late) = (early.into_iter().map(statement), late.into_iter().map(statement));
        let mut raises = actions.raises.clone();
        raises.retain(|raise| raise.origin.is_none());
        let patterns = Vec::from_iter(parameter.map(|(pattern, _)| pattern.clone()));
        let actions = Actions { block: actions.block.clone(), raises };
        let actions = self.actions(&actions, &self.setting(function, &patterns), &quote!(raised));
        let end = success(own.output.clone(), function.can_fail);
        let types = self.types(parameter.map(|(_, local)| *local));
        let has_ended = (!function.ended_in.is_empty()).then(|| quote!(has_ended: __fsm::bool,));
        Definition {
            leading: quote!(#(argument: #types,)* #has_ended),
            bound: Vec::new(),
            output: own.output,
            body: quote!(#(#early)* { #(let #patterns = argument;)* #actions } #(#late)* #end),
        }
    }
}
