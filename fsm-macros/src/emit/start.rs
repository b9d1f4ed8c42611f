//! The ways to make a machine: `start`, `new`, and an `in_*` builder for each leaf.

use super::arrive::Stage;
use super::build::Builder;
use super::emitter::Emitter;
use super::scope::Scope;
use super::scratch::Scratch;
use super::tokens::*;
use fsm_lang::model::{Entry, FieldId, StateId};
use fsm_lang::plan::without_history;
use fsm_lang::user_code::plain;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    fn field_params(&self, fields: &[FieldId]) -> TokenStream {
        let scope = self.in_dispatcher();
        let names = fields.iter().map(|&field| scope.binding(&self.new_value(field), field));
        let types = fields.iter().map(|&field| &self.machine[field].ty);
        quote!(#(#names: #types,)*)
    }

    pub fn constructors(&self) -> TokenStream {
        let Self { vis, asyncness, awaited, context_params, context_args, .. } = self;
        let used = &self.context_used;
        let entry = without_history(self.machine.start());
        let (leaf, fields) = (self.plan.landing(&entry), self.plan.required_fields(&entry));
        let params = self.field_params(&fields);
        let args = fields.iter().map(|&it| self.new_value(it));
        let start = quote!(Self::start(#(#args,)* #context_args) #awaited);

        let (start_type, body, new_type, new) = if self.plan.start_settles(&self.settling, &entry) {
            let output = if self.settling.can_fail {
                self.or_error(Some(quote!(Self)))
            } else {
                Some(quote!(Self))
            };
            (output.clone(), self.start_and_settle(&entry), output, start)
        } else {
            let (variant, body) = (self.variant(leaf), self.new_struct(&entry, &Stage::ALL));
            (Some(self.struct_type(leaf)), body, Some(quote!(Self)), quote!(#variant(#start)))
        };
        let summary = doc(&format!(
            "Starts the machine in `{}`, running its hooks.",
            plain(&self.machine[leaf].name)
        ));
        quote! {
            #summary
            #[inline]
            #vis #asyncness fn start(#params #context_params) -> #start_type {
                #used
                #body
            }

            /// Starts the machine as [`start`](Self::start) does, for use through [`handle`](Self::handle).
            #[inline]
            #vis #asyncness fn new(#params #context_params) -> #new_type {
                #new
            }
        }
    }

    pub fn builders(&self) -> TokenStream {
        let builder = |&leaf: &StateId| {
            let entry = without_history(self.machine.entry_to(leaf));
            let (name, ty) = (quiet(&self.machine.builder(leaf)), self.struct_type(leaf));
            let params = self.field_params(&self.plan.required_fields(&entry));
            let context = &self.context_params;
            let body = self.new_struct(&entry, &[Stage::Record, Stage::ArmTimers]);
            let used = &self.context_used;
            quote!(fn #name(#params #context) -> #ty { #used #body })
        };
        self.plan.leaves.iter().map(builder).collect()
    }

    fn new_struct(&self, entry: &Entry, stages: &[Stage]) -> TokenStream {
        let scope = self.in_struct(quote!(state));
        let (prepare, value) = first_value(&scope, entry, true);
        let arrive = scope.arrive(&scope.first_arrival(entry), stages);
        if arrive.is_empty() {
            quote!(#prepare #value)
        } else {
            quote!(#prepare let mut state = #value; #arrive state)
        }
    }

    fn start_and_settle(&self, entry: &Entry) -> TokenStream {
        let mut scope = self.in_dispatcher();
        scope.whole = Some(quote!(&mut machine));
        let (prepare, value) = first_value(&scope, entry, false);
        let scratch = self.scratch().into_iter().map(Scratch::declaration);
        let arrive = scope.arrive(&scope.first_arrival(entry), &Stage::ALL);
        let args = scope.step_args();
        let (finished, started) = match self.settling.can_fail {
            true => (self.finished(), self.success(Some(quote!(machine)))),
            false => (self.awaited.clone(), quote!(machine)),
        };
        quote! {
            #(#scratch)*
            #prepare
            let mut machine: Self = #value;
            #arrive
            let _ = machine.fsm_settle(#args) #finished;
            #started
        }
    }
}

fn first_value(scope: &Scope, entry: &Entry, bare: bool) -> (TokenStream, TokenStream) {
    let builder = Builder { scope, domain: None, places: &[], values: &[] };
    (builder.prepare(entry).code, builder.build(entry, &[], &[], bare))
}
