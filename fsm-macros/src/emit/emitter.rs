//! The names, generics and signatures that the generated items of one machine share.

use super::functions::{Functions, mark_used};
use super::generics;
use super::tokens::*;
use fsm_lang::model::{EventId, FieldId, Generics, Machine, Param, StateId, escaped};
use fsm_lang::plan::{Plan, Settling, Table};
use fsm_lang::user_code::{plain, stream, tokens, words};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

pub struct Emitter<'p> {
    pub plan: &'p Plan<'p>,
    pub machine: &'p Machine,
    pub settling: Settling,
    pub table: Option<Table>,
    pub functions: Functions,
    /// `fsm_core`, and the module in it for generated code.
    pub krate: TokenStream,
    pub runtime: TokenStream,
    pub vis: TokenStream,
    pub derive: TokenStream,
    pub generics: SplitGenerics,
    pub event_generics: SplitGenerics,
    /// See [`generics::associated_types`].
    pub associated_types: Vec<TokenStream>,
    /// `<'event>`, for functions, if a payload borrows.
    pub event_lifetime: TokenStream,
    pub dispatcher: Ident,
    pub dispatcher_type: TokenStream,
    pub state_enum: Ident,
    pub event_enum: Ident,
    pub event_type: TokenStream,
    /// The context, as generated code takes it and passes it on. Each item ends in a comma.
    pub context_params: TokenStream,
    pub context_args: TokenStream,
    /// Opens a function that may have no use for the context: see [`owning_context_used`].
    pub context_used: TokenStream,
    pub asyncness: TokenStream,
    pub awaited: TokenStream,
    pub has_long_signatures: bool,
    /// For each region, how many leaves it has.
    pub leaf_counts: Vec<usize>,
}

pub struct SplitGenerics {
    /// The parameters of a type's definition, defaults included, without the angle brackets.
    pub defined: Vec<TokenStream>,
    pub declared: TokenStream,
    pub args: TokenStream,
    pub where_clause: TokenStream,
}

impl SplitGenerics {
    pub fn new(generics: &Generics) -> Self {
        let params = generics.params.iter();
        let defined = params.clone().map(|param| {
            let (declaration, default) = (&param.declaration, param.default.iter());
            quote!(#declaration #(= #default)*)
        });
        let declared: Vec<_> = params.clone().map(|param| param.declaration.clone()).collect();
        Self {
            defined: defined.collect(),
            declared: angled(&declared),
            args: angled(&params.map(|param| param.name.clone()).collect::<Vec<_>>()),
            where_clause: where_clause(&generics.predicates),
        }
    }
}

impl<'p> Emitter<'p> {
    pub fn new(plan: &'p Plan<'p>) -> Self {
        let machine = plan.machine;
        let (krate, derives) = (&machine.krate, &machine.derives);
        let generics = SplitGenerics::new(&machine.generics);
        let event_generics = SplitGenerics::new(&generics::of_events(machine).0);
        let (dispatcher, event_enum) = (mention(&machine.name), mention(&machine.event_enum()));
        let (args, event_args) = (&generics.args, &event_generics.args);
        // If a parameter is not `Copy`, the compiler's error then lies on it.
        let lent = |param: &Param| escaped(&plain(&param.name), quiet(&param.name).span());
        let names: Vec<_> = machine.context.iter().map(lent).collect();
        let types = machine.context.iter().map(lent_type);
        let borrows = machine.events.iter().any(|event| event.borrows);
        let leaf_count =
            |state| if machine.is_region(state) { machine.leaves(state).len() } else { 0 };
        Self {
            associated_types: generics::associated_types(plan),
            plan,
            machine,
            settling: plan.settling(),
            table: plan.table(),
            functions: Functions::new(plan),
            krate: krate.clone(),
            runtime: quote!(#krate::__private),
            // Lints blame an item on whoever wrote its first token.
            vis: respanned(&machine.vis, Span::call_site()),
            derive: if derives.is_empty() { quote!() } else { quote!(#[derive(#(#derives),*)]) },
            event_lifetime: if borrows { quote!(<'event>) } else { quote!() },
            dispatcher_type: quote!(#dispatcher #args),
            event_type: quote!(#event_enum #event_args),
            state_enum: mention(&machine.state_enum()),
            context_params: quote!(#(#names: #types,)*),
            context_args: quote!(#(#names,)*),
            context_used: owning_context_used(&machine.context, &names),
            asyncness: if machine.is_async { quote!(async) } else { quote!() },
            awaited: if machine.is_async { quote!(.await) } else { quote!() },
            has_long_signatures: has_long_signatures(machine),
            leaf_counts: machine.state_ids().map(leaf_count).collect(),
            generics,
            event_generics,
            dispatcher,
            event_enum,
        }
    }

    pub fn is_generic(&self) -> bool {
        !self.machine.generics.params.is_empty()
    }

    pub fn impl_block(&self, ty: &TokenStream, members: TokenStream) -> TokenStream {
        let SplitGenerics { declared, where_clause, .. } = &self.generics;
        let lints = self.signature_lints();
        // Whether a future is `Send` depends on the user's types, and on `run`'s stream and clock.
        let send = self.machine.is_async.then(|| quote!(#[allow(clippy::future_not_send)]));
        quote!(#lints #send impl #declared #ty #where_clause { #members })
    }

    pub fn signature_lints(&self) -> Option<TokenStream> {
        self.has_long_signatures.then(|| quote!(#[allow(clippy::too_many_arguments)]))
    }

    pub fn impl_named(&self, ty: &TokenStream, name: TokenStream) -> TokenStream {
        let krate = &self.krate;
        self.impl_block(
            &quote!(#krate::Named for #ty),
            quote!(fn name(&self) -> &'static str { #name }),
        )
    }

    /// A generated type, with the machine's generics.
    pub fn applied(&self, name: &Ident) -> TokenStream {
        let (name, args) = (mention(name), &self.generics.args);
        quote!(#name #args)
    }

    pub fn struct_type(&self, leaf: StateId) -> TokenStream {
        self.applied(&self.machine[leaf].struct_name)
    }

    pub fn state_name(&self, state: StateId) -> Ident {
        mention(&self.machine[state].name)
    }

    /// The variant of the enum of state ids.
    pub fn state_id(&self, state: StateId) -> TokenStream {
        let (states, name) = (&self.state_enum, self.state_name(state));
        quote!(#states::#name)
    }

    /// The variant that holds a leaf, in the dispatcher or in its region's enum.
    pub fn variant(&self, leaf: StateId) -> TokenStream {
        let name = self.state_name(leaf);
        let holder = match self.machine.region_of(leaf) {
            StateId::ROOT => self.dispatcher.clone(),
            region => mention(&self.machine.region_enum(region)),
        };
        quote!(#holder::#name)
    }

    pub fn paused_enum(&self, interrupt: StateId) -> Ident {
        mention(&self.machine.paused_enum(interrupt))
    }

    pub fn deferred_enum(&self) -> Ident {
        mention(&self.machine.deferred_enum())
    }

    /// The locals that hold an event's payload.
    pub fn payload(&self, event: EventId) -> Vec<Ident> {
        let name = |(position, param): (usize, &Param)| {
            let text = plain(&param.name);
            let mut context = self.machine.context.iter();
            let clashes = text == "_" || context.any(|lent| plain(&lent.name) == text);
            local(&if clashes { format_ident!("{text}_{position}") } else { param.name.clone() })
        };
        self.machine[event].payload.iter().enumerate().map(name).collect()
    }

    /// The event around its payload's locals: an expression, and a pattern too.
    pub fn event_value(&self, event: EventId) -> TokenStream {
        let (events, name) = (&self.event_enum, mention(&self.machine[event].name));
        let payload = fields(self.payload(event));
        quote!(#events::#name #payload)
    }

    /// The local that holds a field's value until the switch. Regions may repeat a field's name.
    pub fn new_value(&self, field: FieldId) -> Ident {
        let field = &self.machine[field];
        match self.machine.region_of(field.state) {
            StateId::ROOT => local(&field.name),
            region => local(&format_ident!("{}_{}", field.name, region.0)),
        }
    }

    /// The type of a value that is one of several branches.
    pub fn either_type(&self, branches: &[TokenStream]) -> TokenStream {
        if let [only] = branches {
            return only.clone();
        }
        let (left, right) = branches.split_at(branches.len() / 2);
        let runtime = &self.runtime;
        let left = self.either_type(left);
        let right = self.either_type(right);
        quote!(#runtime::Either<#left, #right>)
    }

    /// Branch `index` of `count`, around `inner`: an expression, and a pattern too.
    pub fn either(&self, index: usize, count: usize, inner: TokenStream) -> TokenStream {
        let (runtime, half) = (&self.runtime, count / 2);
        if half == 0 {
            return inner;
        }
        let (side, inner) = match index.checked_sub(half) {
            None => (quote!(Left), self.either(index, half, inner)),
            Some(index) => (quote!(Right), self.either(index, count - half, inner)),
        };
        quote!(#runtime::Either::#side(#inner))
    }

    /// `ty` in a `Result` with the machine's error, if it has one. `None` is the unit type.
    pub fn or_error(&self, ty: Option<TokenStream>) -> Option<TokenStream> {
        let Some(error) = &self.machine.error else { return ty };
        Some(result(ty.unwrap_or_else(|| quote!(())), error))
    }

    /// The value of a function that returns [`Self::or_error`]. `None` is the unit value.
    pub fn success(&self, value: Option<TokenStream>) -> TokenStream {
        match self.machine.error {
            Some(_) => ok(value.unwrap_or_else(|| quote!(()))),
            None => value.to_token_stream(),
        }
    }

    /// What follows a call of a private method that returns [`Self::or_error`].
    pub fn finished(&self) -> TokenStream {
        let (awaited, unwrapped) = (&self.awaited, self.machine.error.as_ref().map(|_| quote!(?)));
        quote!(#awaited #unwrapped)
    }

    /// The error of an event call that hands back `state`.
    pub fn failure_type(&self, state: impl ToTokens, can_fail: bool) -> TokenStream {
        let (krate, event) = (&self.krate, &self.event_type);
        match self.machine.error.as_ref().filter(|_| can_fail) {
            Some(error) => quote!(#krate::Failed<#state, #event, #error>),
            None => quote!(#krate::Refused<#state, #event>),
        }
    }

    pub fn refusal(&self, state: TokenStream, event: TokenStream, can_fail: bool) -> TokenStream {
        let krate = &self.krate;
        let event = field_value(&format_ident!("event"), event);
        let refused = quote!(#krate::Refused { state: #state, #event });
        if can_fail { quote!(#krate::Failed::Refused(#refused)) } else { refused }
    }
}

/// Whether a function may have more parameters than clippy likes, which is not the user's doing.
fn has_long_signatures(machine: &Machine) -> bool {
    const MOST_PARAMETERS: usize = 7;
    let fields = match machine.state_ids().any(|state| machine.is_parallel(state)) {
        true => Some(machine.fields.len()),
        false => machine.state_ids().map(|state| machine.fields_in_scope(state).len()).max(),
    };
    let payload = machine.events.iter().map(|event| event.payload.len()).max();
    // `run` has four of its own, and an arm at most two.
    let others = (fields.unwrap_or(0) + payload.unwrap_or(0) + 2).max(4);
    machine.context.len() + others > MOST_PARAMETERS
}

/// A context parameter's type, with a `&` that is the macro's: a function that only passes the
/// context on, or has no use for it, is no reason for a lint on the user's signature.
pub fn lent_type(param: &Param) -> TokenStream {
    let mut tokens: Vec<TokenTree> = param.ty.clone().into_iter().collect();
    if let Some(referent) = unique_referent(param) {
        // With its lifetime named, the first block to get it would keep it.
        tokens = quote_spanned!(tokens[0].span()=> &mut #referent).into_iter().collect();
    }
    if let Some(TokenTree::Punct(first)) = tokens.first_mut() {
        first.set_span(first.span().resolved_at(Span::mixed_site()));
    }
    tokens.into_iter().collect()
}

/// The `T` of a context parameter that is `&mut T`.
pub fn unique_referent(param: &Param) -> Option<TokenStream> {
    let ty = tokens(param.ty.clone());
    match ty.as_slice() {
        [first, second, rest @ ..] if first.is("&") && second.is("mut") => Some(stream(rest)),
        [first, _, _, last, rest @ ..] if first.is("&") && ty[1].is("'") && last.is("mut") => {
            Some(stream(rest))
        }
        _ => None,
    }
}

/// Clippy asks for a slice wherever a function ignores a `&mut Vec` or its like, whoever wrote it.
fn owning_context_used(context: &[Param], names: &[Ident]) -> TokenStream {
    let is_owning = |param: &Param| {
        let words = words(&param.ty);
        ["Vec", "String", "PathBuf", "Cow"].into_iter().any(|owner| words.contains(owner))
    };
    let owning = context.iter().zip(names).filter(|(param, _)| is_owning(param));
    mark_used(&owning.map(|(_, name)| name).collect::<Vec<_>>())
}
