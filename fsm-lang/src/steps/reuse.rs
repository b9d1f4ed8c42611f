//! Which functions call a used machine's, and which are there for hosts to call.
//!
//! Both sides go through their functions in the same order, so a position says which is which.

use super::code::computes;
use crate::model::{Arm, FieldId, HookPart, Machine, Pattern, StateId, Trigger, UseId};
use crate::program::{Function, FunctionBody, FunctionId, HookKind, Intake, UsedCall, UserCode};
use crate::reuse::SharedFunction;
use crate::user_code::{plain, stream, uses, words};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// The functions that hold anything besides names: a host makes the others for itself.
fn portable(machine: &Machine, code: &UserCode) -> Vec<FunctionId> {
    let is_portable = |id: &FunctionId| match *id {
        FunctionId::Arm(arm) => {
            let has_patterns = match &code[arm].intake {
                Intake::Payload(on) => {
                    on.payload.iter().any(|it| matches!(it, Pattern::Other { .. }))
                }
                intake => matches!(intake, Intake::Event(_)),
            };
            has_patterns
                || code[arm].tests
                || computes(&machine[arm])
                || !code.raises(*id).is_empty()
        }
        FunctionId::Hook(_, kind) => kind < HookKind::Changed,
        _ => true,
    };
    code.functions.keys().copied().filter(is_portable).collect()
}

pub fn link(machine: &Machine, code: &mut UserCode) {
    let reuse = &machine.reuse;
    if reuse.uses.is_empty() && !reuse.is_shared {
        return;
    }
    let mut callees: Vec<_> = reuse.uses.iter().map(|used| used.functions.iter()).collect();
    for (position, id) in portable(machine, code).into_iter().enumerate() {
        let is_phased = matches!(id, FunctionId::Arm(arm) if code[arm].is_phased);
        let Some(function) = code.functions.get_mut(&id) else { continue };
        let parts = parts(machine, id);
        if !parts.is_empty() && !has_own_code(machine, id) {
            (function.fields, function.context, function.is_async) = (vec![], vec![], false);
        }
        for part in parts {
            let callee = callees[part.origin.0].next().filter(|_| !reuse.is_broken);
            add_call(machine, id, function, part, callee);
        }
        if let FunctionBody::Value(_, value) = &mut function.body {
            if let Some(call) = function.calls.pop().map(|call| call.tokens(&[])) {
                *value = quote!({ #call });
            }
            // A save is loaded with no context, so a value must not ask for more than it uses.
            let used = uses(value);
            function.fields.retain(|&it| used.contains(&plain(&machine[it].name)));
            function.context.retain(|&it| used.contains(&plain(&machine.context[it].name)));
        }
        function.shared = reuse.is_shared.then(|| SharedFunction {
            name: format_ident!("__{position}_{}", function.name),
            fields: function
                .fields
                .iter()
                .map(|&it| function.name_of(machine, it).clone())
                .collect(),
            context: function.context.clone(),
            is_async: function.is_async,
            can_fail: function.can_fail,
            is_phased,
            asks_for_end: !function.ended_in.is_empty(),
        });
    }
    for (position, state) in Vec::from_iter(code.tasks.keys().copied()).into_iter().enumerate() {
        let part = machine[state].hooks.task.iter().flat_map(|hook| &hook.parts).next();
        let call = part.map(|part| {
            let callee = callees[part.origin.0].next().filter(|_| !reuse.is_broken);
            task_call(machine, part.origin, callee)
        });
        let shared =
            reuse.is_shared.then(|| shared_task(machine, code, state, position, call.as_ref()));
        code.tasks.entry(state).and_modify(|task| (task.call, task.shared) = (call, shared));
    }
}

fn task_call(machine: &Machine, origin: UseId, callee: Option<&SharedFunction>) -> UsedCall {
    let used = &machine.reuse.uses[origin.0];
    // Under the host's own spelling of each, which has the host's hygiene.
    let own = |name: &Ident| {
        let mut fields = (0..machine.fields.len()).map(FieldId);
        let field = fields.find(|&it| machine.comes_by(it, origin) && machine[it].name == *name);
        field.map(|field| machine[field].name.to_token_stream())
    };
    let fields = callee.iter().flat_map(|callee| &callee.fields).filter_map(own);
    UsedCall {
        origin,
        callee: callee.cloned(),
        path: used.path.clone(),
        span: used.machine.span(),
        arguments: fields.chain(used.arguments.iter().map(|code| stream(code))).collect(),
        is_late: false,
        stops_at_end: false,
    }
}

fn shared_task(
    machine: &Machine,
    code: &UserCode,
    state: StateId,
    position: usize,
    call: Option<&UsedCall>,
) -> SharedFunction {
    let (kept, is_async) = match call.and_then(|call| Some((call.origin, call.callee.as_ref()?))) {
        Some((origin, callee)) => {
            let arguments = &machine.reuse.uses[origin.0].arguments;
            (callee.context.iter().map(|&it| stream(&arguments[it])).collect(), callee.is_async)
        }
        None => {
            let mut arms = machine[state].arms.iter().map(|&arm| &machine[arm]);
            let awaits = |arm: &Arm| {
                matches!(arm.trigger, Trigger::TaskDone(_)) && words(&arm.source).contains("await")
            };
            (code.tasks[&state].block.stream(), arms.any(awaits))
        }
    };
    let (kept, positions) = (words(&kept), 0..machine.context.len());
    SharedFunction {
        name: format_ident!("__{position}_task"),
        fields: machine.fields_in_scope(state).iter().map(|&it| machine[it].name.clone()).collect(),
        context: positions.filter(|&it| kept.contains(&plain(&machine.context[it].name))).collect(),
        is_async,
        can_fail: machine.error.is_some(),
        is_phased: false,
        asks_for_end: false,
    }
}

fn parts(machine: &Machine, id: FunctionId) -> Vec<HookPart> {
    let origin = match id {
        FunctionId::Hook(state, kind) => {
            return kind.of(machine, state).map_or(Vec::new(), |hook| hook.parts.clone());
        }
        FunctionId::Default(preset) => machine[preset].origin,
        FunctionId::Arm(arm) | FunctionId::Length(arm) | FunctionId::Consume(arm, _) => {
            machine[arm].origin
        }
    };
    let part = |origin: UseId| HookPart { origin, is_late: false, stops_at_end: false };
    Vec::from_iter(machine.reuse.direct(origin).map(part))
}

fn has_own_code(machine: &Machine, id: FunctionId) -> bool {
    matches!(id, FunctionId::Hook(state, kind) if kind.of(machine, state).is_some_and(|it| it.is_own))
}

fn add_call(
    machine: &Machine,
    id: FunctionId,
    function: &mut Function,
    HookPart { origin, is_late, stops_at_end }: HookPart,
    callee: Option<&SharedFunction>,
) {
    let used = &machine.reuse.uses[origin.0];
    let mut visible = machine.fields_in_scope(function.state);
    visible.extend(function.aliases.iter().map(|(field, _)| field));
    if let FunctionId::Default(preset) = id {
        visible = visible.into_iter().take_while(|&it| it != machine[preset].field).collect();
    }
    let name = |field: &FieldId| function.name_of(machine, *field);
    let lent = callee.iter().flat_map(|callee| &callee.fields);
    let mut fields: Vec<_> = lent
        .filter_map(|wanted| visible.iter().copied().find(|it| plain(name(it)) == plain(wanted)))
        .collect();
    let mut arguments: Vec<_> = fields.iter().map(|it| name(it).to_token_stream()).collect();
    let context = callee.iter().flat_map(|callee| &callee.context);
    let context: Vec<_> = context.map(|&it| stream(&used.arguments[it])).collect();

    let read = words(&context.iter().cloned().collect::<TokenStream>());
    visible.retain(|field| !machine.comes_by(*field, origin));
    fields.extend(visible.iter().filter(|field| read.contains(&plain(name(field)))));
    let positions = 0..machine.context.len();
    function
        .context
        .extend(positions.filter(|&it| read.contains(&plain(&machine.context[it].name))));
    function.context = crate::lists::sorted_set(std::mem::take(&mut function.context));
    function.fields = crate::lists::sorted_set([&function.fields[..], &fields].concat());
    function.uses_all = false;
    function.is_async |= callee.is_some_and(|callee| callee.is_async);
    if stops_at_end || callee.is_some_and(|callee| callee.asks_for_end) {
        let children = machine[function.state].children.iter().copied();
        function.ended_in = children.filter(|&child| machine.is_final(child)).collect();
    }
    arguments.extend(context);
    function.calls.push(UsedCall {
        origin,
        callee: callee.cloned(),
        path: used.path.clone(),
        span: used.machine.span(),
        arguments,
        is_late,
        stops_at_end,
    });
}
