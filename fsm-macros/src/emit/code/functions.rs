//! Each piece of user code is in one function, whose parameters are the names that it can see. So
//! a mistake in it is one error, however many leaves inherit it.

use super::blocks::{Setting, counted, counted_async, quiet_block, statement};
use super::decision::choose;
use crate::emit::emitter::{Emitter, Private, unique_referent};
use crate::emit::locals::invites_slice_lint;
use crate::emit::tokens::*;
use fsm_lang::model::{Raise, StateId};
use fsm_lang::program::{Actions, Decision, Function, FunctionBody, FunctionId, Local, Output};
use fsm_lang::user_code::{plain, same_hygiene, tokens, words};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// What differs among the functions.
#[derive(Default)]
pub struct Definition {
    /// The parameters before the fields, each ending in a comma.
    pub leading: TokenStream,
    /// The names that those bind, which shadow fields and the context.
    pub bound: Vec<Ident>,
    /// Before any `Result`.
    pub output: Option<TokenStream>,
    pub body: TokenStream,
}

impl Emitter<'_> {
    fn function_name(&self, id: FunctionId) -> Ident {
        match &self.code.functions[&id] {
            Function { shared: Some(shared), .. } => shared.name.clone(),
            Function { name, .. } => self.private_name(Private::Function(id), || name.clone()),
        }
    }

    /// A call of a function, before any `.await`, given the arguments before the context.
    pub fn invoke(&self, id: FunctionId, args: &[TokenStream]) -> TokenStream {
        let (dispatcher, name, context) = (
            self.region_path(StateId::ROOT),
            self.function_name(id),
            &self.code.functions[&id].context,
        );
        let context = context.iter().map(|&position| &self.context_names[position]);
        quote!(#dispatcher::#name(#(#args,)* #(#context),*))
    }

    pub fn user_functions(&self) -> TokenStream {
        let constant = self.blueprint.constant_start().unwrap_or_default();
        self.code
            .functions
            .iter()
            .map(|(&id, it)| self.define(id, it, constant.contains(&id)))
            .collect()
    }

    fn define(&self, id: FunctionId, function: &Function, is_const: bool) -> TokenStream {
        let machine = self.machine;
        let own = match &function.body {
            FunctionBody::Arm(arm) => self.arm_definition(*arm, function),
            FunctionBody::Hook { parameter, actions } => {
                self.hook_definition(function, parameter.as_ref(), actions)
            }
            FunctionBody::Consume { inputs, decision, outputs } => {
                self.consume_definition(function, inputs, decision, outputs)
            }
            FunctionBody::Value(field, value) => {
                let ty = field.map_or_else(duration, |field| machine[field].ty.clone());
                Definition { output: Some(ty), body: value.clone(), ..Definition::default() }
            }
        };
        let Definition { leading, bound, output, body } =
            self.calling_definition(id, function, own);
        let event = &self.event_type;
        let queue = match function.shared {
            Some(_) => quote!(impl __fsm::Sink<#event>),
            None => self.raised_type(),
        };
        let raised = (!self.code.raises(id).is_empty()).then_some(queue).into_iter();
        let fields = function.fields.iter().map(|&field| {
            let ty = &machine[field].ty;
            (function.name_of(machine, field), quote!(&mut #ty))
        });
        let context = function
            .context
            .iter()
            .map(|&it| (&machine.context[it].name, self.context_types[it].clone()));
        let mut marked = Vec::new();
        let mut params = quote!(#leading #(raised: &mut #raised,)*);
        for (name, ty) in fields.chain(context) {
            if bound.iter().any(|binding| shadows(binding, name)) {
                params.extend(quote!(_: #ty,));
            } else {
                params.extend(quote!(#name: #ty,));
                marked.extend((invites_slice_lint(&ty) || !function.uses_all).then_some(name));
            }
        }
        let (name, lints) = (self.function_name(id), self.lint_attributes(function.state));
        let (asyncness, lifetime) =
            (function.is_async.then_some(&self.asyncness), &self.event_lifetime);
        let output = returns(self.or_error(output, function.can_fail));
        let used = (!marked.is_empty()).then(|| mark_used(&marked));
        let body = match (&used, &Vec::from_iter(body.clone())[..]) {
            (None, [TokenTree::Group(block)]) if block.delimiter() == Delimiter::Brace => {
                block.stream()
            }
            _ => quote!(#used #body),
        };
        let vis = function.shared.iter().flat_map(|_| self.shared_vis()).collect();
        let span = self.block_of(function).map_or_else(Span::call_site, Group::span);
        let constness = is_const.then(|| quote!(const));
        let signature = quote!(#constness #asyncness fn #name #lifetime(#params) #output);
        let head = match function.is_async && self.block_of(function).is_some() {
            true => counted_async(vis, signature, span),
            false => quote!(#vis #signature),
        };
        let body = counted(body, span);
        quote!(#lints #[inline] #head #body)
    }

    /// What goes before a function that hosts call.
    pub(super) fn shared_vis(&self) -> TokenStream {
        let vis = &self.vis;
        self.machine.reuse.export.iter().map(|_| quote!(#[doc(hidden)] #vis)).collect()
    }

    fn block_of<'f>(&'f self, function: &'f Function) -> Option<&'f Group> {
        match &function.body {
            &FunctionBody::Arm(arm) => self.code[arm].actions.block.as_ref(),
            FunctionBody::Hook { actions, .. } => actions.block.as_ref(),
            _ => None,
        }
    }

    fn hook_definition(
        &self,
        function: &Function,
        parameter: Option<&(TokenStream, Local)>,
        actions: &Actions,
    ) -> Definition {
        let mut definition = self.only_actions(function, actions, &[]);
        if let Some((pattern, local)) = parameter {
            let (ty, body) = (self.types([*local]).remove(0), definition.body);
            let name = match &Vec::from_iter(pattern.clone())[..] {
                [TokenTree::Ident(name)] => Some(name.clone()),
                _ => None,
            };
            (definition.leading, definition.body) = match &name {
                Some(name) => (quote!(#name: #ty,), body),
                // A `let`, unlike a parameter, may shadow a field.
                None => (quote!(argument: #ty,), quote!(let #pattern = argument; #body)),
            };
            definition.bound.extend(name);
        }
        definition
    }

    fn consume_definition(
        &self,
        function: &Function,
        inputs: &[Output],
        decision: &Decision,
        outputs: &[Vec<Output>],
    ) -> Definition {
        let names = inputs.iter().flat_map(|input| tokens(input.expr.clone()));
        let names: Vec<_> = names.filter_map(|name| name.ident().cloned()).collect();
        let mut definition = Definition::default();
        for (position, (name, ty)) in
            names.iter().zip(self.types(inputs.iter().map(|it| it.local))).enumerate()
        {
            if names[position + 1..].iter().any(|later| shadows(later, name)) {
                definition.leading.extend(quote!(_: #ty,));
            } else {
                definition.leading.extend(quote!(mut #name: #ty,));
                definition.body.extend(quote!(let _ = &mut #name;));
            }
        }
        if matches!(decision, Decision::Match { .. }) || !outputs[0].is_empty() {
            let types: Vec<_> = outputs.iter().map(|it| self.output_type(it)).collect();
            let answer =
                |case, values| success(Some(either(case, types.len(), values)), function.can_fail);
            definition.output = Some(either_type(&types));
            definition.body.extend(choose(outputs, decision, &|_, _| quote!(), &[], &answer));
        }
        Definition { bound: names, ..definition }
    }

    pub fn output_type(&self, outputs: &[Output]) -> TokenStream {
        tuple(self.types(outputs.iter().map(|output| output.local)))
    }

    /// An `allow` on the machine or on a state is meant for the code in it.
    pub fn lint_attributes(&self, state: StateId) -> TokenStream {
        let states =
            self.machine.path(state).into_iter().flat_map(|state| &self.machine[state].attrs);
        let is_lint = |attribute: &&TokenStream| is_named(attribute, "allow warn deny");
        self.machine.attrs.iter().chain(states).filter(is_lint).cloned().collect()
    }

    /// Those of the fields and the context that are `&mut`, unless `rebinding` may hide them.
    pub fn unique_names(
        &self,
        fields: Vec<&Ident>,
        context: &[usize],
        rebinding: &[TokenStream],
    ) -> Vec<Ident> {
        let machine = self.machine;
        let context = context
            .iter()
            .map(|&it| &machine.context[it])
            .filter(|it| unique_referent(it).is_some())
            .map(|it| &it.name);
        let hidden = words(&quote!(#(#rebinding)*));
        fields
            .into_iter()
            .chain(context)
            .filter(|name| !hidden.contains(&plain(name)))
            .cloned()
            .collect()
    }

    /// A block and then its raises, which more code follows. `raised` is the queue.
    pub fn actions(
        &self,
        Actions { block, raises }: &Actions,
        setting: &Setting,
        raised: &TokenStream,
    ) -> TokenStream {
        let block = block.as_ref().map(|block| statement(block, setting));
        let raises = raises.iter().map(|raise| self.raise(raise, raised));
        quote!(#block #(#raises)*)
    }

    /// A block and its raises as the whole of a function.
    pub fn only_actions(
        &self,
        function: &Function,
        actions: &Actions,
        rebinding: &[TokenStream],
    ) -> Definition {
        let setting = self.setting(function, rebinding);
        let has_values = actions.raises.iter().any(|raise| !raise.payload.is_empty());
        let body = match &actions.block {
            Some(block) if actions.raises.is_empty() && !function.can_fail => {
                quiet_block(block).into_token_stream()
            }
            _ => self.actions(
                actions,
                &Setting { is_last: actions.raises.is_empty(), ..setting },
                &quote!(raised),
            ),
        };
        let output = has_values.then(|| quote!(__fsm::Ran));
        let end = success(output.clone(), function.can_fail);
        Definition { output, body: quote!(#body #end), ..Definition::default() }
    }

    pub fn setting(&self, function: &Function, rebinding: &[TokenStream]) -> Setting {
        let fields = function.fields.iter().map(|&field| function.name_of(self.machine, field));
        Setting {
            error: self.machine.error.clone().filter(|_| function.can_fail),
            unique_names: function
                .is_async
                .then(|| self.unique_names(fields.collect(), &function.context, rebinding)),
            is_last: false,
            is_in_run: false,
        }
    }

    /// For code that stands inside `run`, and sees every name of its state.
    pub fn setting_in_run(&self, state: StateId, rebinding: &[TokenStream]) -> Setting {
        let context: Vec<_> = (0..self.machine.context.len()).collect();
        let fields = self.machine.fields_in_scope(state).into_iter();
        let fields = fields.map(|field| &self.machine[field].name);
        let names = self.unique_names(fields.collect(), &context, rebinding);
        Setting {
            error: self.machine.error.clone(),
            unique_names: Some(names),
            is_last: false,
            is_in_run: true,
        }
    }

    fn raise(&self, raise: &Raise, raised: &TokenStream) -> TokenStream {
        let events = &self.event_enum;
        let name = mention_at(&self.machine[raise.event].name, raise.span);
        let payload = fields(&raise.payload);
        quote!(#raised.push(#events::#name #payload);)
    }
}

/// Whether two parameters would have one name, as the compiler sees it.
fn shadows(binding: &Ident, name: &Ident) -> bool {
    plain(binding) == plain(name) && same_hygiene(binding, name)
}
