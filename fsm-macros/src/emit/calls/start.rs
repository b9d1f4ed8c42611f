//! The ways to make a machine: `start`, `new`, and an `in_*` builder for each leaf.

use crate::emit::emitter::Emitter;
use crate::emit::ops::{Body, Subject};
use crate::emit::tokens::*;
use fsm_lang::blueprint::{Calls, Start};
use fsm_lang::model::StateId;
use fsm_lang::program::{Local, Op};
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    /// The fields that ops which make a machine must be given, outermost first.
    pub fn required_fields(&self, ops: &[Op]) -> Vec<Local> {
        let inputs = self.blueprint.signature(ops).inputs.into_iter();
        inputs.filter(|local| matches!(local, Local::Value(_))).collect()
    }

    fn field_params(&self, ops: &[Op]) -> TokenStream {
        let fields = self.required_fields(ops);
        let (bindings, types) = (self.bindings(fields.clone()), self.types(fields));
        quote!(#(#bindings: #types,)*)
    }

    pub fn constructors(&self) -> TokenStream {
        let Self {
            vis, asyncness, awaited, context_lifetime, context_params, context_args, ..
        } = self;
        let Calls { start: ops, settle, .. } = &self.blueprint.calls;
        let Start { leaf, settles, can_fail } = self.blueprint.start;
        let (params, args) = (self.field_params(ops), self.names(self.required_fields(ops)));
        let start = quote!(Self::start(#(#args,)* #context_args) #awaited);
        let (variant, value) =
            (self.variant(leaf), Body::new(self, Subject::Absent, false).new_struct(ops));
        let new_type = self.or_error(Some(quote!(Self)), can_fail);
        let (start_type, body, new) = if settles {
            let (machine, lend) = match settle[..] {
                [Op::Run(_)] => (quote!(started), quote!()),
                _ => (quote!(machine), quote!(let machine = &mut started;)),
            };
            let settle = Body::new(self, Subject::Dispatcher(machine), can_fail).ops(settle, false);
            let started = success(Some(quote!(started)), can_fail);
            let body = quote!(let mut started = #variant({ #value }); #lend #settle #started);
            (new_type.clone(), body, start)
        } else {
            (Some(self.struct_type(leaf)), value, quote!(#variant(#start)))
        };
        let constness = self.blueprint.constant_start().map(|_| quote!(const));
        let begin = self.begin(&[&ops[..], settle].concat());
        let inline = self.inline_wrapper();
        let summary = doc(&format!(
            "Starts the machine in `{}`, running its hooks.",
            plain(&self.machine[leaf].name)
        ));
        quote! {
            #summary
            #inline
            #vis #constness #asyncness fn start #context_lifetime(#params #context_params) -> #start_type { #begin #body }

            /// Starts the machine as [`start`](Self::start) does, for use through [`handle`](Self::handle).
            #inline
            #vis #constness #asyncness fn new #context_lifetime(#params #context_params) -> #new_type { #new }
        }
    }

    pub fn builders(&self) -> TokenStream {
        let builder = |(leaf, ops): &(StateId, Vec<Op>)| {
            let (name, ty) = (quiet(&self.machine.builder(*leaf)), self.struct_type(*leaf));
            let (params, types, lifetime) =
                (self.field_params(ops), &self.context_types, &self.context_lifetime);
            let inputs = self.blueprint.signature(ops).inputs;
            let name_of = |(position, name)| {
                if inputs.contains(&Local::Context(position)) { quote!(#name) } else { quote!(_) }
            };
            let names = self.context_names.iter().enumerate().map(name_of);
            let context = quote!(#(#names: #types,)*);
            let value = Body::new(self, Subject::Absent, false).new_struct(ops);
            quote!(fn #name #lifetime(#params #context) -> #ty { #value })
        };
        self.blueprint.calls.builders.iter().map(builder).collect()
    }
}
