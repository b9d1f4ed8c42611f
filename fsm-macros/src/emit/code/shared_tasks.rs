//! A task that hosts run. Its output has no name that a function could take, so the future gives a
//! closure that holds the output and runs the `done` arms.

use super::blocks::task_block;
use crate::emit::emitter::{Emitter, unique_referent};
use crate::emit::tokens::*;
use fsm_lang::model::{ArmId, StateId};
use fsm_lang::program::{Condition, Op, UsedCall};
use fsm_lang::reuse::SharedFunction;
use fsm_lang::user_code::{name_impl_traits, name_lifetimes, tokens};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

/// Where the `done` arms of a task stand.
pub struct DoneSite<'s> {
    /// For each arm, the local that says whether it applies, unless it always does.
    pub applies: &'s [Option<Ident>],
    /// The place for the position of the last arm to run.
    pub tried: Option<TokenStream>,
    pub raised: TokenStream,
    pub can_await: bool,
}

impl Emitter<'_> {
    /// The future of a state's task, where the names of the state are in scope.
    pub fn task_future(&self, state: StateId) -> TokenStream {
        let task = &self.code.tasks[&state];
        match &task.call {
            Some(UsedCall { callee: None, .. }) => quote!(::core::future::pending::<()>()),
            Some(call) => {
                let call = call.tokens(&[]);
                quote!({ #call.await })
            }
            None => {
                let names = self.setting_in_run(state, &[]).unique_names;
                task_block(&task.block, &names.unwrap_or_default())
            }
        }
    }

    /// What a used machine's `done` arms choose, from the local `output`.
    pub(super) fn used_choice(
        &self,
        call: &UsedCall,
        arms: &[ArmId],
        site: &DoneSite,
    ) -> TokenStream {
        let Some(callee) = &call.callee else {
            return quote!({
                let _ = output;
                __fsm::mistaken()
            });
        };
        let applies =
            site.applies.iter().map(|it| it.as_ref().map_or(quote!(true), Ident::to_token_stream));
        let tried = site.tried.clone().unwrap_or_else(|| quote!(0));
        let (raised, convert) = (&site.raised, self.converter(call.origin));
        let relay =
            self.any_raises(arms).then(|| quote!(&mut __fsm::Relay(&mut #raised, #convert),));
        let (arguments, awaited) = (&call.arguments, callee.is_async.then(|| quote!(.await)));
        let span = call.span.resolved_at(Span::mixed_site());
        let question = callee.can_fail.then(|| quote_spanned!(span=> ?));
        quote!(output([#(#applies),*], &mut #tried, #relay #(#arguments),*) #awaited #question)
    }

    fn any_raises(&self, arms: &[ArmId]) -> bool {
        arms.iter().any(|&arm| !self.code[arm].raises.is_empty())
    }

    pub fn shared_tasks(&self) -> TokenStream {
        let ops = self.blueprint.program.entries.tasks.iter().map(|(_, ops)| &ops[0]);
        let define = |op: &Op| {
            let Op::TaskDone(done) = op else { return None };
            let shared = self.code.tasks[&done.state].shared.as_ref()?;
            Some(self.shared_task(done.state, &done.arms, shared))
        };
        ops.filter_map(define).collect()
    }

    fn shared_task(
        &self,
        state: StateId,
        arms: &[(ArmId, Condition)],
        shared: &SharedFunction,
    ) -> TokenStream {
        let machine = self.machine;
        let fields = machine.fields_in_scope(state).into_iter().map(|field| &machine[field]);
        let context = machine.context.iter().map(|param| &param.name);
        let names: Vec<_> = fields.clone().map(|field| &field.name).chain(context).collect();
        let field_types = fields.map(|field| &field.ty).map(|ty| quote!(&mut #ty));
        // A future says what it captures, so each lifetime and type that it may needs a name.
        let mut generics = Vec::new();
        let named = self
            .context_types
            .iter()
            .map(|it| name_impl_traits(&tokens(it.clone()), &mut generics));
        let named: Vec<_> = named.collect();
        let mut lifetimes =
            Vec::from_iter((!self.event_lifetime.is_empty()).then(|| quote!('event)));
        let kept = named.iter().enumerate().map(|(position, ty)| {
            if !shared.context.contains(&position) {
                return ty.clone();
            }
            let (ty, lifetime) = (tokens(ty.clone()), format!("'context{position}"));
            let lent = unique_referent(&machine.context[position]).map_or(0, |_| 2);
            let (prefix, mut elided) = (ty[..lent].iter().map(|it| &it.tree), None);
            let rest = name_lifetimes(&ty[lent..], &lifetime, &mut elided);
            lifetimes.extend(elided.and_then(|_| lifetime.parse().ok()));
            quote!(#(#prefix)* #rest)
        });
        let params: Vec<_> = field_types.clone().chain(kept).collect();
        let (types, bounds): (Vec<_>, Vec<_>) = generics.into_iter().unzip();
        let captures = quote!(use<#(#lifetimes,)* #(#types),*>);
        let (output, value) = match arms {
            [] => (quote!(()), quote!(output)),
            _ => {
                let types: Vec<_> = field_types.chain(named).collect();
                let (bound, closure) = self.done_closure(arms, shared, &names, &types);
                (quote!(impl #bound + #captures), closure)
            }
        };
        let (name, lints, used) = (&shared.name, self.lint_attributes(state), mark_used(&names));
        let (vis, future) = (self.shared_vis(), self.task_future(state));
        quote! {
            #lints #vis async fn #name<#(#lifetimes,)* #(#types: #bounds),*>(#(#names: #params),*)
                -> impl ::core::future::Future<Output = #output> + #captures
            {
                #used
                let future = ::core::future::IntoFuture::into_future(#future);
                async move { let output = future.await; #value }
            }
        }
    }

    /// The trait of the closure, and the closure.
    fn done_closure(
        &self,
        arms: &[(ArmId, Condition)],
        shared: &SharedFunction,
        names: &[&Ident],
        types: &[TokenStream],
    ) -> (TokenStream, TokenStream) {
        let ids: Vec<_> = arms.iter().map(|(arm, _)| *arm).collect();
        let local = |(position, (_, condition)): (usize, &(ArmId, Condition))| {
            (*condition != Condition::Always).then(|| format_ident!("applies_{position}"))
        };
        let applies: Vec<_> = arms.iter().enumerate().map(local).collect();
        let patterns =
            applies.iter().map(|it| it.as_ref().map_or(quote!(_), Ident::to_token_stream));
        let (count, event) = (number(arms.len()), &self.event_type);
        let sink =
            Vec::from_iter(self.any_raises(&ids).then(|| quote!(&mut dyn __fsm::Sink<#event>)));
        let (tried, raised) = (Some(quote!(*tried)), quote!((*raised)));
        let site = DoneSite { applies: &applies, tried, raised, can_await: shared.is_async };
        let (ty, choice) = self.done_choice(&ids, &site);
        let output = returns(self.or_error(Some(ty), shared.can_fail));
        let (answer, used) = (success(Some(quote!(choice)), shared.can_fail), mark_used(names));
        let (name, asyncness) = match shared.is_async {
            true => (quote!(AsyncFnOnce), quote!(async)),
            false => (quote!(FnOnce), quote!()),
        };
        let flags = quote!([__fsm::bool; #count]);
        let bound =
            quote!((::core::ops::#name(#flags, &mut __fsm::usize, #(#sink,)* #(#types),*) #output));
        let closure = quote! {
            #asyncness move |
                [#(#patterns),*]: #flags, tried: &mut __fsm::usize, #(raised: #sink,)* #(#names: #types),*
            | #output { #used #choice #answer }
        };
        (bound, closure)
    }
}
