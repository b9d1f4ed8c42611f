//! How the private functions that hold user code are named, defined and called.
//!
//! Each piece of user code is in one function, whose parameters are the names that it can see.

use super::blocks::{quiet_block, statement};
use super::emitter::{Emitter, lent_type};
use super::scope::Scope;
use super::tokens::*;
use fsm_lang::model::{ArmId, FieldId, Hook, Machine, PresetId, Raise, StateId, snake_case};
use fsm_lang::plan::{Leaving, Namer, Plan, Slot};
use fsm_lang::user_code::{plain, words};
use proc_macro2::{Group, Ident, TokenStream};
use quote::{ToTokens, quote};
use std::cell::RefCell;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    Arm(ArmId),
    /// The expressions of the `move` in this branch of the arm.
    Consume(ArmId, usize),
    Hook(StateId, HookKind),
    Preset(PresetId),
    Time(ArmId),
    LeaveRegions(StateId, HookKind),
    Abandon(StateId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum HookKind {
    Enter,
    Exit,
    Pause,
    Resume,
    Update,
    Changed,
}

/// The name of each function, and whether it is async, settled when it is first asked for.
pub struct Functions {
    namer: RefCell<Namer>,
    known: RefCell<HashMap<Function, (Ident, bool)>>,
}

/// A function around user code.
pub struct Definition<'a> {
    pub function: Function,
    /// The state whose code it is.
    pub state: StateId,
    /// The parameters before the fields, each ending in a comma.
    pub leading: TokenStream,
    /// The names that those bind, which shadow fields and the context.
    pub bound: Vec<String>,
    pub fields: &'a [FieldId],
    pub output: Option<TokenStream>,
    pub body: TokenStream,
}

impl Functions {
    pub fn new(plan: &Plan) -> Self {
        let builders = plan.leaves.iter().map(|&leaf| plan.machine.builder(leaf).to_string());
        Self { namer: RefCell::new(Namer::reserving(builders)), known: RefCell::default() }
    }
}

impl HookKind {
    pub const ALL: [Self; 6] =
        [Self::Enter, Self::Exit, Self::Pause, Self::Resume, Self::Update, Self::Changed];

    fn keyword(self) -> &'static str {
        ["enter", "exit", "pause", "resume", "update", "changed"][self as usize]
    }

    pub fn of(self, machine: &Machine, state: StateId) -> Option<&Hook> {
        let hooks = &machine[state].hooks;
        [&hooks.enter, &hooks.exit, &hooks.pause, &hooks.resume, &hooks.update, &hooks.changed]
            [self as usize]
            .as_ref()
    }
}

impl From<Leaving> for HookKind {
    fn from(leaving: Leaving) -> Self {
        if leaving == Leaving::Exit { Self::Exit } else { Self::Pause }
    }
}

impl Emitter<'_> {
    /// The function's name, and whether it is async.
    pub fn function(&self, function: Function) -> (Ident, bool) {
        let describe = || {
            let name = self.functions.namer.borrow_mut().fresh(self.natural_name(function));
            (name, self.machine.is_async && self.may_await(function))
        };
        self.functions.known.borrow_mut().entry(function).or_insert_with(describe).clone()
    }

    fn natural_name(&self, function: Function) -> String {
        let machine = self.machine;
        let (state, role) = match function {
            Function::Arm(arm) => (machine[arm].state, self.trigger_name(arm)),
            Function::Consume(arm, _) => (machine[arm].state, self.trigger_name(arm) + "_move"),
            Function::Time(arm) => (machine[arm].state, self.trigger_name(arm) + "_time"),
            Function::Hook(state, kind) => (state, kind.keyword().to_owned()),
            Function::Preset(preset) => {
                let field = &machine[machine[preset].field];
                (field.state, format!("default_{}", plain(&field.name)))
            }
            Function::LeaveRegions(state, kind) => (state, format!("{}_regions", kind.keyword())),
            Function::Abandon(interrupt) => (interrupt, "exit_paused".to_owned()),
        };
        format!("{}_{role}", snake_case(&machine[state].name))
    }

    /// Code with no `.await` stays a plain function, which keeps the machine's futures small.
    fn may_await(&self, function: Function) -> bool {
        let code = match function {
            Function::Arm(arm) | Function::Consume(arm, _) => self.arm_code(arm),
            Function::Hook(state, kind) => {
                let Some(hook) = kind.of(self.machine, state) else { return false };
                self.actions(hook.block.as_ref(), &hook.raises)
            }
            Function::Preset(_) | Function::Time(_) => return false,
            Function::LeaveRegions(..) | Function::Abandon(_) => return true,
        };
        let words = words(&code);
        words.contains("await") || words.contains("!")
    }

    pub fn define(&self, definition: Definition) -> TokenStream {
        let Definition { function, state, leading, bound, fields, output, body } = definition;
        let machine = self.machine;
        let fields = fields.iter().map(|&field| {
            let ty = &machine[field].ty;
            (&machine[field].name, quote!(&mut #ty))
        });
        let context = machine.context.iter().map(|param| (&param.name, lent_type(param)));
        let mut visible = Vec::new();
        let mut params = TokenStream::new();
        for (name, ty) in fields.chain(context) {
            if bound.contains(&plain(name)) {
                params.extend(quote!(_: #ty,));
            } else {
                params.extend(quote!(#name: #ty,));
                visible.push(name);
            }
        }
        let (name, is_async) = self.function(function);
        let asyncness = is_async.then_some(&self.asyncness);
        let (lints, lifetime) = (self.lint_attributes(state), &self.event_lifetime);
        let (output, used) = (returns(output), mark_used(&visible));
        quote! {
            #lints
            #[inline]
            #asyncness fn #name #lifetime(#leading #params) #output { #used #body }
        }
    }

    /// An `allow` on the machine or on a state is meant for the code in it.
    pub fn lint_attributes(&self, state: StateId) -> TokenStream {
        let states =
            self.machine.path(state).into_iter().flat_map(|state| &self.machine[state].attrs);
        let is_lint = |attribute: &&TokenStream| is_named(attribute, "allow warn deny");
        self.machine.attrs.iter().chain(states).filter(is_lint).cloned().collect()
    }

    /// The block of an arm or a hook, and then its raises.
    pub fn actions(&self, block: Option<&Group>, raises: &[Raise]) -> TokenStream {
        let block = block.map(statement);
        let raises = raises.iter().map(|raise| self.raise(raise));
        quote!(#block #(#raises)*)
    }

    /// [`Self::actions`] as the whole body of a function.
    pub fn only_actions(&self, block: Option<&Group>, raises: &[Raise]) -> TokenStream {
        match block {
            Some(block) if raises.is_empty() => quiet_block(block).into_token_stream(),
            _ => self.actions(block, raises),
        }
    }

    fn raise(&self, raise: &Raise) -> TokenStream {
        let events = &self.event_enum;
        let name = mention_at(&self.machine[raise.event].name, raise.span);
        let payload = fields(&raise.payload);
        quote!(raised.push(#events::#name #payload);)
    }
}

impl Scope<'_> {
    /// A call of one of the dispatcher's private functions.
    pub fn invoke(&self, function: Function, args: TokenStream) -> TokenStream {
        let (name, is_async) = self.function(function);
        let (dispatcher, generics) = (&self.dispatcher, &self.generics.args);
        let turbofish = self.is_generic().then(|| quote!(::#generics));
        let awaited = is_async.then_some(&self.awaited);
        quote!(#dispatcher #turbofish::#name(#args) #awaited)
    }

    /// A call of user code that sees all the fields in the scope of `state`.
    pub fn call(&self, function: Function, leading: TokenStream, state: StateId) -> TokenStream {
        let fields = self.machine.fields_in_scope(state).into_iter();
        let fields = fields.map(|field| self.borrow(Slot::field(self.machine, field)));
        let context = &self.context_args;
        self.invoke(function, quote!(#leading #(#fields,)* #context))
    }

    /// The value of a call that returns the machine's error, which ends the whole call.
    pub fn or_fail(&self, call: TokenStream) -> TokenStream {
        let Some(failure) = &self.on_error else { return quote!(#call?) };
        let (value, error) = (ok(quote!(value)), err(quote!(error)));
        quote!((match #call { #value => value, #error => return #failure }))
    }

    /// The statement that runs a hook, if the state has it.
    pub fn hook(
        &self,
        state: StateId,
        kind: HookKind,
        argument: Option<&TokenStream>,
    ) -> TokenStream {
        let Some(hook) = kind.of(self.machine, state) else { return TokenStream::new() };
        let raised = (!hook.raises.is_empty()).then(|| self.lend(self.raised_scratch()));
        let leading = argument.into_iter().chain(&raised);
        let mut call = self.call(Function::Hook(state, kind), quote!(#(#leading,)*), state);
        if kind == HookKind::Update && self.machine.error.is_some() {
            call = self.or_fail(call);
        }
        quote!(#call;)
    }
}

/// Code need not use every name that it can see.
pub fn mark_used(names: &[&Ident]) -> TokenStream {
    let names: Vec<_> = names.iter().filter(|name| !plain(name).starts_with('_')).collect();
    if names.is_empty() {
        return TokenStream::new();
    }
    let references = tuple(names.iter().map(|name| quote!(&#name)));
    quote!(let _ = #references;)
}
