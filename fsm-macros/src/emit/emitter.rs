//! The names, generics and signatures that the generated items of one machine share.

use super::generics::{self, SplitGenerics};
use super::tokens::*;
use super::types::derivable::DeriveCheck;
use fsm_lang::blueprint::Blueprint;
use fsm_lang::lists::Namer;
use fsm_lang::model::{ArmId, EventId, Machine, Outline, Param, StateId, escaped};
use fsm_lang::program::{FunctionId, Layout, Program, StepId, UserCode};
use fsm_lang::user_code::{plain, stream, tokens, words};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::cell::RefCell;
use std::collections::HashMap;

pub struct Emitter<'b> {
    pub blueprint: &'b Blueprint,
    pub machine: &'b Machine,
    pub layout: &'b Layout,
    pub code: &'b UserCode,
    /// The leaves of the machine's body: the variants of the dispatcher.
    pub leaves: Vec<StateId>,
    /// For each region, how many leaves it has.
    pub leaf_counts: Vec<usize>,
    /// The `ARMS`, if there is a `trace` hook.
    pub outlines: Vec<Outline>,
    /// `fsm_core`, and the module in it for generated code.
    pub krate: TokenStream,
    pub runtime: TokenStream,
    pub vis: TokenStream,

    pub derive_check: DeriveCheck<'b>,
    pub generics: SplitGenerics,
    pub event_generics: SplitGenerics,
    /// See [`generics::associated_types`].
    pub associated_types: Vec<TokenStream>,
    /// `<'event>`, for functions, if a payload borrows.
    pub event_lifetime: TokenStream,
    /// The same, if a raised payload may borrow from the context.
    pub context_lifetime: TokenStream,
    pub dispatcher: Ident,
    pub dispatcher_type: TokenStream,
    pub state_enum: Ident,
    pub event_enum: Ident,
    pub event_type: TokenStream,
    pub context_names: Vec<Ident>,
    pub context_types: Vec<TokenStream>,
    /// The context, as generated code takes it and passes it on. Each item ends in a comma.
    pub context_params: TokenStream,
    pub context_args: TokenStream,

    pub asyncness: TokenStream,
    pub awaited: TokenStream,
    has_long_signatures: bool,
    names: RefCell<PrivateNames>,
}

/// Something that is named only once it is needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Private {
    Function(FunctionId),
    Step(StepId),
    Helper(Helper),
    /// Variants of the private enums.
    Arm(ArmId),
    State(StateId),
}

/// A method of a region's enum that holds no rule.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    /// Lends the slots of an active group and its ancestors: shared, if `true`.
    Lend(StateId, bool),
    /// Takes them, and whatever lies below.
    Take(StateId),
    /// Takes those of a group, and puts the leaf on its shelf.
    Pause(StateId),
    Resume(StateId),
    /// Lends the shelf of a group, if an interrupt in it is active.
    Shelf(StateId),
    /// The id of the region's leaf.
    Leaf(StateId),
    /// A step, by value, that always ends in this leaf.
    ByValue(StepId, StateId),
    /// `handle`, by value, for an event that is always taken.
    After,
    Queue,
    ToEvent,
    ToWaiting,
}

#[derive(Default)]
struct PrivateNames {
    namer: Namer,
    known: HashMap<Private, Ident>,
    /// The helpers that have been named, and not yet defined.
    wanted: Vec<Helper>,
}

impl<'b> Emitter<'b> {
    pub fn new(blueprint: &'b Blueprint) -> Self {
        let Program { machine, layout, code, .. } = &blueprint.program;
        let krate = &machine.krate;
        let generics = SplitGenerics::new(&machine.generics);
        let event_generics = SplitGenerics::new(&machine.event_generics().0);
        let (dispatcher, event_enum) = (mention(&machine.name), mention(&machine.event_enum()));
        let (args, event_args) = (&generics.args, &event_generics.args);
        // If a parameter is not `Copy`, the compiler's error then lies on it.
        let lent = |param: &Param| escaped(&plain(&param.name), quiet(&param.name).span());
        let names: Vec<_> = machine.context.iter().map(lent).collect();
        let lent_to_raises = blueprint.program.context_lent_to_raises();
        let lend = |(position, param)| lent_type(param, lent_to_raises.contains(&position));
        let types: Vec<_> = machine.context.iter().enumerate().map(lend).collect();
        let borrows = machine.events.iter().any(|event| event.borrows);
        let leaf_count =
            |state| if machine.is_region(state) { machine.leaves(state).len() } else { 0 };
        Self {
            associated_types: generics::associated_types(machine, layout),
            derive_check: DeriveCheck::new(machine),
            blueprint,
            machine,
            layout,
            code,
            leaves: machine.leaves(StateId::ROOT),
            outlines: if machine.is_traced() { machine.outlines() } else { Vec::new() },
            names: RefCell::default(),
            context_lifetime: if lent_to_raises.is_empty() { quote!() } else { quote!(<'event>) },
            krate: krate.clone(),
            runtime: quote!(#krate::__private),
            // Lints blame an item on whoever wrote its first token.
            vis: respanned(&machine.vis, Span::call_site()),

            event_lifetime: if borrows { quote!(<'event>) } else { quote!() },
            dispatcher_type: quote!(#dispatcher #args),
            event_type: quote!(#event_enum #event_args),
            state_enum: mention(&machine.state_enum()),
            context_params: quote!(#(#names: #types,)*),
            context_args: quote!(#(#names,)*),

            asyncness: if machine.is_async { quote!(async) } else { quote!() },
            awaited: if machine.is_async { quote!(.await) } else { quote!() },
            has_long_signatures: has_long_signatures(machine),
            leaf_counts: machine.state_ids().map(leaf_count).collect(),
            context_names: names,
            context_types: types,
            generics,
            event_generics,
            dispatcher,
            event_enum,
        }
    }

    /// The name of something private, which is `natural` if that is free.
    pub fn private_name(&self, what: Private, natural: impl FnOnce() -> String) -> Ident {
        let PrivateNames { namer, known, wanted } = &mut *self.names.borrow_mut();
        let name = known.entry(what).or_insert_with(|| {
            if let Private::Helper(helper) = what {
                wanted.push(helper);
            }
            let name = natural();
            match what {
                Private::Arm(_) | Private::State(_) => {
                    escaped(&namer.fresh(name), Span::call_site())
                }
                _ => format_ident!("{}", namer.fresh(format!("__{name}"))),
            }
        });
        name.clone()
    }

    pub fn next_wanted_helper(&self) -> Option<Helper> {
        self.names.borrow_mut().wanted.pop()
    }

    /// For a function that only passes the context on. Other crates can inline a generic one anyway.
    pub fn inline_wrapper(&self) -> Option<TokenStream> {
        let is_generic = self.machine.context.iter().any(|it| words(&it.ty).contains("impl"));
        (!is_generic).then(|| quote!(#[inline]))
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
        self.impl_block(
            &quote!(__fsm::Named for #ty),
            quote!(fn name(&self) -> &'static __fsm::str { #name }),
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
        let (holder, name) =
            (self.region_enum(self.machine.region_of(leaf)), self.state_name(leaf));
        quote!(#holder::#name)
    }

    /// The enum of a region's leaves.
    pub fn region_enum(&self, region: StateId) -> Ident {
        match region {
            StateId::ROOT => self.dispatcher.clone(),
            _ => mention(&self.machine.region_enum(region)),
        }
    }

    /// The enum of the region that a state is in, as the start of a path in an expression.
    pub fn region_path(&self, state: StateId) -> TokenStream {
        let (name, args) = (self.region_enum(self.machine.region_of(state)), &self.generics.args);
        if self.is_generic() { quote!(#name::#args) } else { quote!(#name) }
    }

    /// A pattern for any of these leaves.
    pub fn leaves_pattern(&self, leaves: &[StateId]) -> TokenStream {
        let variants = leaves.iter().map(|&leaf| self.variant(leaf));
        quote!(#(#variants(_))|*)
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

    /// `ty`, in a `Result` with the machine's error if it `can_fail`. `None` is the unit type.
    pub fn or_error(&self, ty: Option<TokenStream>, can_fail: bool) -> Option<TokenStream> {
        let Some(error) = self.machine.error.as_ref().filter(|_| can_fail) else { return ty };
        Some(result(ty.unwrap_or_else(|| quote!(())), error))
    }

    /// The error of an event call that hands back `state`.
    pub fn failure_type(&self, state: impl ToTokens, can_fail: bool) -> TokenStream {
        let event = &self.event_type;
        match self.machine.error.as_ref().filter(|_| can_fail) {
            Some(error) => quote!(__fsm::Failed<#state, #event, #error>),
            None => quote!(__fsm::Refused<#state, #event>),
        }
    }

    pub fn refusal(&self, state: TokenStream, event: TokenStream, can_fail: bool) -> TokenStream {
        let refused = quote!(__fsm::refused(#state, #event));
        if can_fail { quote!(__fsm::Failed::Refused(#refused)) } else { refused }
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
    // `run` has four of its own, and a step as many.
    let others = fields.unwrap_or(0) + payload.unwrap_or(0) + if machine.is_async { 5 } else { 3 };
    machine.context.len() + others > MOST_PARAMETERS
}

/// A context parameter's type, with a `&` that is the macro's: a function that only passes the
/// context on, or has no use for it, is no reason for a lint on the user's signature.
fn lent_type(param: &Param, outlives_event: bool) -> TokenStream {
    let mut tokens: Vec<TokenTree> = param.ty.clone().into_iter().collect();
    if let Some(referent) = unique_referent(param) {
        // With its lifetime named, the first block to get it would keep it.
        tokens = quote_spanned!(tokens[0].span()=> &mut #referent).into_iter().collect();
    }
    if outlives_event {
        tokens.splice(1..1, quote!('event));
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
