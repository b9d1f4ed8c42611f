//! The names and types of what ops hand to one another.

use super::emitter::{Emitter, Private};
use super::tokens::*;
use fsm_lang::blueprint::Signature;
use fsm_lang::model::{ArmId, FieldId, StateId, snake_case};
use fsm_lang::program::{Local, Mark, Op, Var};
use fsm_lang::user_code::{plain, words};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

impl Emitter<'_> {
    /// The local that holds a field's value until the switch. Regions may repeat a field's name.
    pub fn new_value(&self, field: FieldId) -> Ident {
        local(&format_ident!(
            "{}{}",
            self.machine[field].name,
            self.region_suffix(self.machine[field].state)
        ))
    }

    pub fn region_suffix(&self, state: StateId) -> String {
        match self.machine.region_of(state) {
            StateId::ROOT => String::new(),
            region => format!("_in_{}", self.snake(region)),
        }
    }

    pub fn snake(&self, state: StateId) -> String {
        snake_case(&self.machine[state].name)
    }

    /// The name and type of each variable that the local is made of.
    pub fn variables(&self, local: Local) -> Vec<(Ident, TokenStream)> {
        let Self { machine, state_enum, .. } = self;
        let (name, ty) = match local {
            Local::Payload(event) => {
                let types = machine[event].payload.iter().map(|param| param.ty.clone());
                return self.payload(event).into_iter().zip(types).collect();
            }
            Local::Value(field) => return vec![(self.new_value(field), machine[field].ty.clone())],
            Local::Context(position) => {
                return vec![(
                    self.context_names[position].clone(),
                    self.context_types[position].clone(),
                )];
            }
            Local::From(region) => (self.var(Var::From(region)).to_string(), quote!(#state_enum)),
            Local::Carried(event, position) => {
                let param = &machine[event].payload[position];
                (format!("carried_{}", plain(&param.name)), param.ty.clone())
            }
            Local::Consumed(field) => {
                (format!("consumed_{}", plain(&machine[field].name)), machine[field].ty.clone())
            }
            Local::Recalled(state) => (format!("recalled_{}", self.snake(state)), quote!(_)),
            Local::Event => ("event".into(), self.event_type.clone()),
            Local::Sender => ("sender".into(), quote!(__fsm::Sender)),
            Local::Kind => {
                let waiting = self.applied(&self.deferred_enum());
                ("kind".into(), quote!(::core::mem::Discriminant<#waiting>))
            }
            Local::Cause => ("cause".into(), quote!(__fsm::Cause)),
            Local::Change => ("change".into(), quote!(__fsm::Change<#state_enum>)),
            Local::Step => ("step".into(), quote!(__fsm::trace::Step<#state_enum>)),
            Local::Dt => ("dt".into(), duration()),
            Local::Frame => {
                let timers = self.private_enum("Timer");
                ("frame".into(), quote!(&mut __fsm::Frame<#timers>))
            }
            Local::Passed => ("passed".into(), quote!(__fsm::Wait)),
            Local::Lapse => ("lapse".into(), quote!(__fsm::Lapse)),
            Local::Call => {
                let args = self.call_args(self.raised_type());
                ("call".into(), quote!(&mut __fsm::Call<#args>))
            }
            Local::Link => ("link".into(), quote!(&mut impl __fsm::Link)),
        };
        vec![(format_ident!("{name}"), ty)]
    }

    pub fn names(&self, locals: impl IntoIterator<Item = Local>) -> Vec<Ident> {
        locals.into_iter().flat_map(|local| self.variables(local)).map(|(name, _)| name).collect()
    }

    pub fn types(&self, locals: impl IntoIterator<Item = Local>) -> Vec<TokenStream> {
        locals.into_iter().flat_map(|local| self.variables(local)).map(|(_, ty)| ty).collect()
    }

    /// The patterns that declare the locals. A field's value is `mut` if a default may borrow it.
    pub fn bindings(&self, locals: impl IntoIterator<Item = Local>) -> Vec<TokenStream> {
        let bind = |local| {
            let is_lent =
                matches!(local, Local::Value(field) if self.code.is_read_by_default[field.0]);
            let names = self.names([local]).into_iter();
            names
                .map(move |name| if is_lent { quote!(mut #name) } else { name.into_token_stream() })
        };
        locals.into_iter().flat_map(bind).collect()
    }

    pub fn raised_type(&self) -> TokenStream {
        let (event, capacity) = (&self.event_type, number(self.blueprint.queues.raised));
        quote!(__fsm::Raised<#event, #capacity>)
    }

    fn call_args(&self, raised: TokenStream) -> TokenStream {
        let words = number(self.blueprint.marks.len().div_ceil(32));
        if self.code.can_raise { quote!(#words, #raised) } else { quote!(#words) }
    }

    fn context_used(&self, signature: &Signature) -> TokenStream {
        let is_owning = |&position: &usize| invites_slice_lint(&self.context_types[position]);
        let ignored = (0..self.context_names.len())
            .filter(|&it| !signature.inputs.contains(&Local::Context(it)));
        mark_used(&ignored.filter(is_owning).map(|it| &self.context_names[it]).collect::<Vec<_>>())
    }

    /// Opens a public method that runs these ops.
    pub fn begin(&self, ops: &[Op]) -> TokenStream {
        let signature = self.blueprint.signature(ops);
        let used = self.context_used(&signature);
        let link = signature.inputs.contains(&Local::Link).then(|| quote!(let link = &mut ();));
        let call = self.new_call(&signature);
        quote!(#used #call #link)
    }

    pub fn new_call(&self, signature: &Signature) -> Option<TokenStream> {
        let capacity = number(self.blueprint.queues.raised);
        let args = self.call_args(quote!(__fsm::Raised<_, #capacity>));
        signature
            .inputs
            .contains(&Local::Call)
            .then(|| quote!(let call = &mut __fsm::Call::<#args>::new();))
    }

    pub fn var(&self, var: Var) -> Ident {
        let of = |role: &str, state| format_ident!("{role}_{}", self.snake(state));
        match var {
            Var::Held(state) => of("held_in", state),
            Var::From(StateId::ROOT) => format_ident!("from"),
            Var::From(region) => of("from", region),
            Var::Stay(group) => of("stay_in", group),
            Var::Open(region) => of("open", region),
            Var::Turn(region) => of("turn_of", region),
            Var::Chosen(region) => of("chosen_in", region),
            Var::Taken(region) => of("taken_in", region),
            Var::Values(region, number) => of(&format!("values_{number}_in"), region),
            Var::Cause => format_ident!("cause"),
            Var::Change => format_ident!("change"),
            Var::History => format_ident!("history"),
            Var::Due => format_ident!("due"),
            Var::Now => format_ident!("turn"),
            Var::Payload => format_ident!("payload"),
            Var::Claims => format_ident!("claims"),
        }
    }

    /// The variant for an arm, in the enum of timers or of marks.
    pub fn arm_variant(&self, arm: ArmId) -> Ident {
        self.private_name(Private::Arm(arm), || {
            let role = self.code[arm].name.rsplit('_').next().unwrap_or_default();
            let (first, rest) = role.split_at(1);
            format!(
                "{}{}{rest}",
                plain(&self.machine[self.code[arm].state].name),
                first.to_uppercase()
            )
        })
    }

    pub fn mark_variant(&self, mark: Mark) -> Ident {
        match mark {
            Mark::Stayed(arm) | Mark::Rang(arm) => self.arm_variant(arm),
            Mark::Moved(state) | Mark::Updated(state) => {
                self.private_name(Private::State(state), || plain(&self.machine[state].name))
            }
        }
    }

    /// The position of a state's memory in the history.
    pub fn memory(&self, state: StateId) -> TokenStream {
        let (memories, name) = (self.private_enum("Memory"), self.mark_variant(Mark::Moved(state)));
        quote!(#memories::#name as __fsm::usize)
    }

    pub fn private_enum(&self, role: &str) -> Ident {
        private(&format!("{}{role}", plain(&self.machine.name)))
    }

    pub fn timer_id(&self, timer: ArmId) -> TokenStream {
        let (timers, name) = (self.private_enum("Timer"), self.arm_variant(timer));
        quote!(#timers::#name)
    }

    /// The enums that give names to timers, marks and memories.
    pub fn private_enums(&self) -> TokenStream {
        let Self { layout, blueprint, .. } = self;
        let [timer, mark, memory] = ["Timer", "Mark", "Memory"].map(|role| self.private_enum(role));
        let timers = layout.timers.keys().map(|&timer| self.arm_variant(timer));
        let has_frame = layout.owes || !layout.timers.is_empty();
        let timers = has_frame.then(|| quote!(enum #timer { #(#timers),* }));
        let marks = blueprint.marks.iter().map(|&mark| self.mark_variant(mark));
        let marks = (!blueprint.marks.is_empty()).then(|| quote!(enum #mark { #(#marks),* }));
        let memories = layout.remembering.iter().map(|&it| self.mark_variant(Mark::Moved(it)));
        let memories =
            (!layout.remembering.is_empty()).then(|| quote!(enum #memory { #(#memories),* }));
        quote!(#timers #marks #memories)
    }
}

/// Clippy asks for a slice wherever a function ignores a `&mut Vec` or its like, whoever wrote it.
pub fn invites_slice_lint(ty: &TokenStream) -> bool {
    words(ty).iter().any(|word| matches!(word.as_str(), "Cow" | "PathBuf" | "String" | "Vec"))
}
