//! The private functions of hooks, defaults and timers' lengths.

use super::emitter::Emitter;
use super::functions::{Definition, Function, HookKind};
use super::tokens::*;
use fsm_lang::model::{FieldId, PresetId, StateId, Time};
use fsm_lang::plan::preset_inputs;
use proc_macro2::TokenStream;
use quote::quote;

impl Emitter<'_> {
    pub fn state_functions(&self) -> TokenStream {
        let machine = self.machine;
        let mut functions = TokenStream::new();
        for (position, preset) in machine.presets.iter().enumerate() {
            let id = PresetId(position);
            let fields = preset_inputs(machine, id);
            let ty = machine[preset.field].ty.clone();
            functions.extend(self.value_function(
                Function::Preset(id),
                preset.scope,
                &fields,
                ty,
                &preset.expr,
            ));
        }
        for arm in machine.arm_ids() {
            let Some(Time::Expr(length)) = machine[arm].time() else { continue };
            let state = machine[arm].state;
            let fields = machine.fields_in_scope(state);
            functions.extend(self.value_function(
                Function::Time(arm),
                state,
                &fields,
                duration(),
                length,
            ));
        }
        for state in machine.state_ids() {
            for kind in HookKind::ALL {
                functions.extend(self.hook_function(state, kind));
            }
        }
        functions
    }

    fn value_function(
        &self,
        function: Function,
        state: StateId,
        fields: &[FieldId],
        ty: TokenStream,
        value: &TokenStream,
    ) -> TokenStream {
        self.define(Definition {
            function,
            state,
            leading: quote!(),
            bound: Vec::new(),
            fields,
            output: Some(ty),
            body: value.clone(),
        })
    }

    fn hook_function(&self, state: StateId, kind: HookKind) -> Option<TokenStream> {
        let Self { machine, krate, state_enum, .. } = self;
        let hook = kind.of(machine, state)?;
        let mut definition = Definition {
            function: Function::Hook(state, kind),
            state,
            leading: quote!(),
            bound: Vec::new(),
            fields: &machine.fields_in_scope(state),
            output: None,
            body: self.only_actions(hook.block.as_ref(), &hook.raises),
        };
        if !hook.raises.is_empty() {
            definition.leading = self.raised_scratch().param();
        }
        if kind == HookKind::Update && machine.error.is_some() {
            definition.body = self.actions(hook.block.as_ref(), &hook.raises);
            definition.body.extend(self.success(None));
            definition.output = self.or_error(None);
        }
        if let Some(pattern) = &hook.parameter {
            let ty = match kind {
                HookKind::Update => duration(),
                _ => quote!(#krate::Change<#state_enum>),
            };
            let body = definition.body;
            definition.leading = quote!(argument: #ty,);
            // A `let`, unlike a parameter, may shadow a field.
            definition.body = quote!(let #pattern = argument; #body);
        }
        Some(self.define(definition))
    }
}
