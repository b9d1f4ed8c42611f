//! Gathers the user's code into functions.

use crate::model::{Arm, ArmId, EventPattern, FieldId, Hook, Machine, Pattern, PresetId, Route};
use crate::model::{StateId, Target, Time, Trigger, Value, moves, snake_case};
use crate::program::{Actions, ArmCode, Decision, DecisionCase, Function, FunctionBody};
use crate::program::{FunctionId, HookKind, Intake, Local, Output, Task, UserCode};
use crate::user_code::{may_await, plain, same_tokens, words};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::collections::BTreeMap;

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
        if let Some(Hook { keyword_span, block: Some(block), .. }) = &machine[state].hooks.task {
            code.tasks.insert(state, Task { keyword_span: *keyword_span, block: block.clone() });
        }
    }
    let presets = (0..machine.presets.len()).map(PresetId);
    for (id, function) in presets.map(|preset| default_function(machine, preset)) {
        function.fields.iter().for_each(|field| code.is_read_by_default[field.0] = true);
        code.functions.insert(id, function);
    }
    code.can_raise = machine.arms.iter().any(|arm| !arm.raises.is_empty())
        || code.functions.keys().any(|&function| !code.raises(function).is_empty());
    code
}

pub fn is_tried_in_settling(arm: &Arm) -> bool {
    matches!(arm.trigger, Trigger::When | Trigger::Completed)
}

/// The fields that the expressions of a `move` get by value: those in scope that are left, except
/// what the `else` state takes.
pub fn consumed_fields(machine: &Machine, source: StateId, otherwise: &Route) -> Vec<FieldId> {
    let mut fields = machine.fields_in_scope(source);
    fields.retain(|&field| {
        machine.encloses(otherwise.domain, machine[field].state) && !moves(&otherwise.values, field)
    });
    fields
}

fn joint_arms(machine: &Machine) -> Vec<bool> {
    let mut is_joint = vec![false; machine.arms.len()];
    for leaf in machine.leaves(StateId::ROOT).into_iter().filter(|&it| machine.is_parallel(it)) {
        for event in machine.event_ids().filter(|&event| machine.is_joint(leaf, event)) {
            for state in machine.outwards(leaf).chain(machine.subtree(leaf)) {
                for &arm in &machine[state].arms {
                    is_joint[arm.0] |= machine[arm].handles(event);
                }
            }
        }
    }
    is_joint
}

fn arm_code(machine: &Machine, arm: &Arm, is_joint: bool) -> ArmCode {
    let patterns = if let Trigger::On(patterns) = &arm.trigger { &patterns[..] } else { &[] };
    let inspects = |on: &EventPattern| on.payload.iter().any(|it| !matches!(it, Pattern::Ignored));
    let intake = match (&arm.trigger, patterns) {
        (Trigger::TaskDone(pattern), _) => Intake::Output(pattern.clone()),
        _ if !patterns.iter().any(inspects) => Intake::Nothing,
        (_, [only]) => Intake::Payload(only.clone()),
        _ => Intake::Event(patterns.to_vec()),
    };
    let targets = arm.target.branches();
    let is_match = matches!(arm.target, Target::Match { .. });
    let may_not_fire = is_tried_in_settling(arm) && machine.may_lead_inside(arm);
    let is_skippable = |&index: &usize| {
        let target = targets[index];
        let may_be_active = matches!(target, Target::Push(_))
            || may_not_fire && machine.leads_inside(arm.state, target);
        is_match && !matches!(intake, Intake::Output(_)) && may_be_active && has_expressions(target)
    };
    let tests = arm.guard.is_some() || patterns.iter().any(EventPattern::can_refuse);
    let has_effects = computes(arm) || !arm.raises.is_empty();
    ArmCode {
        name: format!("{}_{}", snake_case(&machine[arm.state].name), trigger_name(machine, arm)),
        state: arm.state,
        span: arm.span,
        docs: arm.docs.clone(),
        guard: arm.guard.clone(),
        actions: Actions { block: arm.action.clone(), raises: arm.raises.clone() },
        decision: decision(&arm.target, &mut 0),
        branches: targets.iter().map(|target| outputs(machine, patterns, target)).collect(),
        skippable: (0..targets.len()).filter(is_skippable).collect(),
        tests,
        is_phased: (is_joint && tests) || (may_not_fire && has_effects && !is_match),
        intake,
    }
}

fn trigger_name(machine: &Machine, arm: &Arm) -> String {
    match &arm.trigger {
        Trigger::On(patterns) => format!("on_{}", snake_case(&machine[patterns[0].event].name)),
        Trigger::AnyEvent => "on_any".to_owned(),
        Trigger::When => "when".to_owned(),
        Trigger::After(_) => "after".to_owned(),
        Trigger::Every(_) => "every".to_owned(),
        Trigger::Completed | Trigger::TaskDone(_) => "done".to_owned(),
    }
}

/// Whether any expression or block follows the guard.
fn computes(arm: &Arm) -> bool {
    matches!(arm.target, Target::Match { .. })
        || arm.action.is_some()
        || arm.raises.iter().any(|raise| !raise.payload.is_empty())
        || has_expressions(&arm.target)
}

fn has_expressions(target: &Target) -> bool {
    let mut values = target.routes().into_iter().flat_map(|route| &route.values);
    values.any(|(_, value)| matches!(value, Value::Expr(_)))
}

fn decision(target: &Target, next_branch: &mut usize) -> Decision {
    let Target::Match { scrutinee, cases } = target else {
        *next_branch += 1;
        return Decision::Branch(*next_branch - 1);
    };
    let cases = cases.iter().map(|case| DecisionCase {
        pattern: case.pattern.clone(),
        guard: case.guard.clone(),
        decision: decision(&case.target, next_branch),
    });
    Decision::Match { scrutinee: scrutinee.clone(), cases: cases.collect() }
}

fn outputs(machine: &Machine, patterns: &[EventPattern], target: &Target) -> Vec<Output> {
    match target {
        Target::Go(route) | Target::Push(route) => route_outputs(machine, patterns, route),
        Target::Move { to, otherwise } => {
            [route_outputs(machine, &[], otherwise), carried(machine, patterns, to)].concat()
        }
        _ => Vec::new(),
    }
}

fn route_outputs(machine: &Machine, patterns: &[EventPattern], route: &Route) -> Vec<Output> {
    let output = |(field, value): &(FieldId, Value)| {
        let (expr, forwards) = match (value, patterns) {
            (Value::Binding(name), [on]) => {
                let mut payload = on.payload.iter().zip(&machine[on.event].payload);
                let forwards = payload.position(|(pattern, param)| {
                    matches!(pattern, Pattern::Name { name: bound, .. } if bound == name)
                        && same_tokens(&param.ty, &machine[*field].ty)
                });
                (name.to_token_stream(), forwards)
            }
            (Value::Binding(name), _) => (name.to_token_stream(), None),
            (Value::Expr(expr), _) => (expr.clone(), None),
            (Value::Moved(..), _) => return None,
        };
        Some(Output { local: Local::Value(*field), expr, forwards })
    };
    route.values.iter().filter_map(output).collect()
}

/// The payload's names that the expressions of a `move` may use, after the arm has returned.
fn carried(machine: &Machine, patterns: &[EventPattern], to: &Route) -> Vec<Output> {
    let Some(on) = patterns.first() else { return Vec::new() };
    let words = words(&expressions(&route_outputs(machine, &[], to)));
    let carry = |(position, pattern): (usize, &Pattern)| match pattern {
        Pattern::Name { name, .. } if words.contains(&plain(name)) => {
            let local = Local::Carried(on.event, position);
            Some(Output { local, expr: name.to_token_stream(), forwards: None })
        }
        _ => None,
    };
    on.payload.iter().enumerate().filter_map(carry).collect()
}

fn expressions(outputs: &[Output]) -> TokenStream {
    outputs.iter().map(|output| output.expr.clone()).collect()
}

fn action_tokens(Actions { block, raises }: &Actions) -> TokenStream {
    let values = raises.iter().flat_map(|raise| &raise.payload);
    quote!(#block #(#values)*)
}

fn decision_tokens(decision: &Decision) -> TokenStream {
    let Decision::Match { scrutinee, cases } = decision else { return TokenStream::new() };
    let guards = cases.iter().map(|case| &case.guard);
    let inner = cases.iter().map(|case| decision_tokens(&case.decision));
    quote!(#scrutinee #(#guards #inner)*)
}

/// A function that sees all the fields in the scope of its state, and neither waits nor fails.
fn function(machine: &Machine, name: String, state: StateId, body: FunctionBody) -> Function {
    let fields = machine.fields_in_scope(state);
    Function { name, state, fields, is_async: false, can_fail: false, body }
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
        intake => matches!(intake, Intake::Event(_)),
    };
    let has_code = computes(arm) || !arm.raises.is_empty() || code.tests || needs_payload;
    if has_code && !matches!(code.intake, Intake::Output(_)) {
        let mut tokens = action_tokens(&code.actions);
        tokens.extend([arm.guard.to_token_stream(), decision_tokens(&code.decision)]);
        tokens.extend(code.branches.iter().map(|outputs| expressions(outputs)));
        let own = Function {
            is_async: machine.is_async && may_await(&tokens),
            can_fail: machine.error.is_some() && (computes(arm) || arm.guard.is_some()),
            ..function(machine, code.name.clone(), arm.state, FunctionBody::Arm(id))
        };
        functions.push((FunctionId::Arm(id), own));
    }
    if let Some(Time::Expr(length)) = arm.time() {
        let body = FunctionBody::Value(None, length.clone());
        let name = format!("{}_time", code.name);
        functions.push((FunctionId::Length(id), function(machine, name, arm.state, body)));
    }
    for (branch, target) in arm.target.branches().into_iter().enumerate() {
        let Target::Move { to, otherwise } = target else { continue };
        let mut inputs = code.branches[branch].clone();
        inputs.retain(|output| matches!(output.local, Local::Carried(..)));
        let fields = consumed_fields(machine, arm.state, otherwise).into_iter().map(|field| {
            let expr = machine[field].name.to_token_stream();
            Output { local: Local::Consumed(field), expr, forwards: None }
        });
        let outputs = route_outputs(machine, &[], to);
        let consume = Function {
            name: format!("{}_move", code.name),
            state: arm.state,
            fields: machine.fields_in_scope(to.domain),
            is_async: machine.is_async && may_await(&expressions(&outputs)),
            can_fail: machine.error.is_some() && !outputs.is_empty(),
            body: FunctionBody::Consume { inputs: fields.chain(inputs).collect(), outputs },
        };
        functions.push((FunctionId::Consume(id, branch), consume));
    }
    functions
}

fn hook_function(
    machine: &Machine,
    state: StateId,
    kind: HookKind,
) -> Option<(FunctionId, Function)> {
    let hooks = &machine[state].hooks;
    let all =
        [&hooks.enter, &hooks.exit, &hooks.pause, &hooks.resume, &hooks.update, &hooks.changed];
    let hook = all[kind as usize].as_ref()?;
    let actions = Actions { block: hook.block.clone(), raises: hook.raises.clone() };
    let argument = if kind == HookKind::Update { Local::Dt } else { Local::Change };
    let is_async = machine.is_async && may_await(&action_tokens(&actions));
    let can_fail = machine.error.is_some() && kind == HookKind::Update;
    let parameter = hook.parameter.clone().map(|pattern| (pattern, argument));
    let name = format!("{}_{}", snake_case(&machine[state].name), kind.keyword());
    let plain = function(machine, name, state, FunctionBody::Hook { parameter, actions });
    Some((FunctionId::Hook(state, kind), Function { is_async, can_fail, ..plain }))
}

/// It borrows only the fields that it may read, of those that have their value before it.
fn default_function(machine: &Machine, id: PresetId) -> (FunctionId, Function) {
    let preset = &machine[id];
    let field = &machine[preset.field];
    let name = format!("{}_default_{}", snake_case(&machine[field.state].name), plain(&field.name));
    let body = FunctionBody::Value(Some(preset.field), preset.expr.clone());
    let mut function = function(machine, name, preset.scope, body);
    let words = words(&preset.expr);
    let earlier = function.fields.into_iter().take_while(|&field| field != preset.field);
    function.fields = earlier.filter(|&it| words.contains(&plain(&machine[it].name))).collect();
    (FunctionId::Default(id), function)
}
