//! Gathers the user's code into functions.

use super::code::{arm_code, computes, consumed_fields, decision, joint_arms, route_outputs};
use crate::model::{
    ArmId, FieldId, Hook, Machine, Pattern, PresetId, StateId, Target, Time, snake_case,
};
use crate::program::{
    Actions, ArmCode, Decision, Function, FunctionBody, FunctionId, HookKind, Intake,
};
use crate::program::{Local, Output, Task, UserCode, name_among};
use crate::user_code::{may_await, may_hide_names, plain, uses, words};
use proc_macro2::{Delimiter, Group, Ident, TokenStream};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

/// A piece of the user's code, to be searched.
#[derive(Default)]
struct Text {
    statements: TokenStream,
    /// Whatever binds names for them.
    patterns: TokenStream,
    aliases: Vec<(FieldId, Ident)>,
}

pub fn gather(machine: &Machine) -> UserCode {
    let is_joint = joint_arms(machine);
    let mut code = UserCode {
        arms: Vec::new(),
        functions: BTreeMap::new(),
        tasks: BTreeMap::new(),
        can_raise: false,
        is_read_by_default: vec![false; machine.fields.len()],
    };
    for id in machine.arm_ids() {
        let arm = arm_code(machine, &machine[id], is_joint[id.0]);
        code.functions.extend(arm_functions(machine, id, &arm, is_joint[id.0]));
        code.arms.push(arm);
    }
    for state in machine.state_ids() {
        let hooks =
            HookKind::ALL.into_iter().filter_map(|kind| hook_function(machine, state, kind));
        code.functions.extend(hooks);
        if let Some(Hook { keyword_span, block, .. }) = &machine[state].hooks.task {
            let block = block.clone().unwrap_or_else(|| Group::new(Delimiter::Brace, quote!()));
            code.tasks.insert(
                state,
                Task { keyword_span: *keyword_span, block, call: None, shared: None },
            );
        }
    }
    let presets = (0..machine.presets.len()).map(PresetId);
    code.functions.extend(presets.clone().map(|preset| default_function(machine, preset)));
    super::reuse::link(machine, &mut code);
    for field in presets.flat_map(|preset| &code.functions[&FunctionId::Default(preset)].fields) {
        code.is_read_by_default[field.0] = true;
    }
    code.can_raise = code.arms.iter().any(|arm| !arm.raises.is_empty())
        || code.functions.keys().any(|&function| !code.raises(function).is_empty());
    code
}

impl Text {
    fn of(expr: &TokenStream) -> Self {
        Self { statements: quote!((#expr);), ..Self::default() }
    }

    fn add_outputs(&mut self, outputs: &[Output]) {
        let exprs = outputs.iter().map(|output| &output.expr);
        self.statements.extend(quote!(#((#exprs);)*));
    }

    fn add_actions(&mut self, Actions { block, raises }: &Actions) {
        let values = raises.iter().flat_map(|raise| &raise.payload);
        self.statements.extend(quote!(#block; #((#values);)*));
    }

    fn add_guard(&mut self, guard: Option<&TokenStream>) {
        let Some(guard) = guard else { return };
        self.statements.extend(quote!(if #guard {};));
        self.patterns.extend(words(guard).contains("let").then(|| guard.clone()));
    }

    fn add_decision(&mut self, decision: &Decision) {
        let Decision::Match { scrutinee, cases } = decision else { return };
        self.statements.extend(quote!((#scrutinee);));
        for case in cases {
            self.patterns.extend(case.pattern.clone());
            self.add_guard(case.guard.as_ref());
            self.add_actions(&case.actions);
            self.add_decision(&case.decision);
        }
    }

    fn add_intake(&mut self, intake: &Intake) {
        let alternatives = match intake {
            Intake::Payload(on) => std::slice::from_ref(on),
            Intake::Event(alternatives) => alternatives,
            Intake::Whole(name, _) => return name.to_tokens(&mut self.patterns),
            Intake::Nothing | Intake::Output(_) => &[],
        };
        for pattern in alternatives.iter().flat_map(|on| &on.payload) {
            match pattern {
                Pattern::Ignored => {}
                Pattern::Name { name, .. } => name.to_tokens(&mut self.patterns),
                Pattern::Other { tokens, .. } => tokens.to_tokens(&mut self.patterns),
            }
        }
    }

    /// A function that cannot fail. Of `fields` and the context, it takes what it mentions. It takes
    /// them all if a macro may hide a name, or if one is unknown: that may be misspelt or half typed,
    /// and the compiler and the editor should then offer the rest.
    fn function(
        &self,
        machine: &Machine,
        name: String,
        state: StateId,
        mut fields: Vec<FieldId>,
        body: FunctionBody,
    ) -> Function {
        let (mentioned, used, bound) =
            (words(&self.statements), uses(&self.statements), words(&self.patterns));
        let field_name = |field: &FieldId| plain(name_among(&self.aliases, machine, *field));
        let param_name = |position: &usize| plain(&machine.context[*position].name);
        let mut context: Vec<_> = (0..machine.context.len()).collect();
        let visible: Vec<_> =
            fields.iter().map(field_name).chain(context.iter().map(param_name)).collect();
        let is_unknown = |name: &String| {
            !name.starts_with(char::is_uppercase)
                && !visible.contains(name)
                && !bound.contains(name)
        };
        let takes_all = may_hide_names(&self.statements)
            || used.iter().any(is_unknown)
            || mentioned.is_empty() && matches!(body, FunctionBody::Hook { .. });
        fields.retain(|field| takes_all || mentioned.contains(&field_name(field)));
        context.retain(|position| takes_all || mentioned.contains(&param_name(position)));
        let is_used = |name: &String| {
            !mentioned.contains(name) || used.contains(name) && !bound.contains(name)
        };
        let uses_all = !takes_all && visible.iter().all(is_used);
        let is_async = machine.is_async
            && !matches!(body, FunctionBody::Value(..))
            && may_await(&self.statements);
        let aliases = self.aliases.clone();
        Function {
            name,
            state,
            fields,
            aliases,
            context,
            uses_all,
            is_async,
            can_fail: false,
            body,
            calls: Vec::new(),
            ended_in: Vec::new(),
            shared: None,
        }
    }
}

fn arm_functions(
    machine: &Machine,
    id: ArmId,
    code: &ArmCode,
    is_joint: bool,
) -> Vec<(FunctionId, Function)> {
    let arm = &machine[id];
    let mut functions = Vec::new();
    let mut forwarded: Vec<_> = code.branches.iter().flatten().map(|it| it.forwards).collect();
    forwarded.sort_unstable();
    let only_forwards = !forwarded.contains(&None) && forwarded.is_sorted_by(|a, b| a < b);
    let needs_payload = match &code.intake {
        Intake::Payload(on) => {
            let is_plain = |it: &Pattern| !matches!(it, Pattern::Other { .. });
            is_joint || !only_forwards || !on.payload.iter().all(is_plain)
        }
        intake => matches!(intake, Intake::Event(_) | Intake::Whole(..)),
    };
    let has_code = computes(arm) || !arm.raises.is_empty() || code.tests || needs_payload;
    if has_code && !matches!(code.intake, Intake::Output(_)) {
        let mut text = Text { aliases: arm.seen.clone(), ..Text::default() };
        text.add_intake(&code.intake);
        text.add_guard(arm.guard.as_ref());
        text.add_actions(&code.actions);
        text.add_decision(&code.decision);
        code.branches.iter().for_each(|outputs| text.add_outputs(outputs));
        let fields = machine.fields_seen_by(arm);
        let own = Function {
            can_fail: machine.error.is_some() && (computes(arm) || arm.guard.is_some()),
            ..text.function(machine, code.name.clone(), arm.state, fields, FunctionBody::Arm(id))
        };
        functions.push((FunctionId::Arm(id), own));
    }
    if let Some(Time::Expr(length)) = arm.time() {
        let body = FunctionBody::Value(None, length.clone());
        let name = format!("{}_time", code.name);
        functions.push((
            FunctionId::Length(id),
            Text::of(length).function(
                machine,
                name,
                arm.state,
                machine.fields_in_scope(arm.state),
                body,
            ),
        ));
    }
    for (branch, target) in arm.target.branches().into_iter().enumerate() {
        let Target::Move { to, otherwise } = target else { continue };
        let mut inputs = code.branches[branch].clone();
        inputs.retain(|output| matches!(output.local, Local::Carried(..) | Local::Event));
        let (routes, decision) = (to.routes(), decision(to, &mut 0));
        let domain = routes[0].domain;
        let fields =
            consumed_fields(machine, arm, domain, otherwise.as_ref()).into_iter().map(|field| {
                let expr = name_among(&arm.seen, machine, field).to_token_stream();
                Output { local: Local::Consumed(field), expr, forwards: None }
            });
        let outputs: Vec<_> = routes.iter().map(|it| route_outputs(machine, &[], it)).collect();
        let inputs: Vec<_> = fields.chain(inputs).collect();
        let mut text =
            Text { patterns: inputs.iter().map(|it| it.expr.clone()).collect(), ..Text::default() };
        text.add_decision(&decision);
        outputs.iter().for_each(|outputs| text.add_outputs(outputs));
        let can_fail =
            machine.error.is_some() && otherwise.is_some() && !text.statements.is_empty();
        let (name, kept) = (format!("{}_move", code.name), machine.fields_in_scope(domain));
        let body = FunctionBody::Consume { inputs, decision, outputs };
        let consume = text.function(machine, name, arm.state, kept, body);
        let is_async = consume.is_async && otherwise.is_some();
        functions
            .push((FunctionId::Consume(id, branch), Function { can_fail, is_async, ..consume }));
    }
    functions
}

fn hook_function(
    machine: &Machine,
    state: StateId,
    kind: HookKind,
) -> Option<(FunctionId, Function)> {
    let hook = kind.of(machine, state)?;
    let actions = Actions { block: hook.block.clone(), raises: hook.raises.clone() };
    let argument = match kind {
        HookKind::Update => Local::Dt,
        HookKind::Trace => Local::Step,
        _ => Local::Change,
    };
    let mut text = Text { patterns: hook.parameter.clone().unwrap_or_default(), ..Text::default() };
    text.add_actions(&actions);
    let can_fail = machine.error.is_some() && kind == HookKind::Update;
    let parameter = hook.parameter.clone().map(|pattern| (pattern, argument));
    let name = format!("{}_{}", snake_case(&machine[state].name), kind.keyword());
    let body = FunctionBody::Hook { parameter, actions };
    let is_trace = kind == HookKind::Trace;
    let fields = if is_trace { Vec::new() } else { machine.fields_in_scope(state) };
    let function = text.function(machine, name, state, fields, body);
    let is_async = function.is_async && !is_trace;
    Some((FunctionId::Hook(state, kind), Function { can_fail, is_async, ..function }))
}

/// It sees the fields that have their value before it.
fn default_function(machine: &Machine, id: PresetId) -> (FunctionId, Function) {
    let preset = &machine[id];
    let field = &machine[preset.field];
    let name = format!("{}_default_{}", snake_case(&machine[field.state].name), plain(&field.name));
    let body = FunctionBody::Value(Some(preset.field), preset.expr.clone());
    let words = words(&preset.expr);
    let earlier =
        machine.fields_in_scope(preset.scope).into_iter().take_while(|&it| it != preset.field);
    let fields = earlier.filter(|&it| words.contains(&plain(&machine[it].name))).collect();
    (
        FunctionId::Default(id),
        Text::of(&preset.expr).function(machine, name, preset.scope, fields, body),
    )
}
