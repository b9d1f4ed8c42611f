//! The code of an arm, and what it hands to its transition.

use crate::model::{Arm, EventPattern, FieldId, Machine, Pattern, Route, StateId, Target, Trigger};
use crate::model::{Raise, Value, moves, snake_case};
use crate::program::{Actions, ArmCode, Decision, DecisionCase, Intake, Local, Output};
use crate::user_code::{binding_let, plain, same_tokens, words};
use proc_macro2::TokenStream;
use quote::ToTokens;

pub fn is_tried_in_settling(arm: &Arm) -> bool {
    matches!(arm.trigger, Trigger::When | Trigger::Completed)
}

/// The fields that the expressions of a `move` get by value: those in scope that are left, except
/// what the `else` state takes.
pub fn consumed_fields(
    machine: &Machine,
    arm: &Arm,
    domain: StateId,
    otherwise: Option<&Route>,
) -> Vec<FieldId> {
    let mut fields = machine.fields_seen_by(arm);
    fields.retain(|&field| {
        machine.encloses(domain, machine[field].state)
            && !otherwise.is_some_and(|it| moves(&it.values, field))
    });
    fields
}

pub fn joint_arms(machine: &Machine) -> Vec<bool> {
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

pub fn arm_code(machine: &Machine, arm: &Arm, is_joint: bool) -> ArmCode {
    let patterns = if let Trigger::On(patterns) = &arm.trigger { &patterns[..] } else { &[] };
    let inspects = |on: &EventPattern| on.payload.iter().any(|it| !matches!(it, Pattern::Ignored));
    let intake = match (&arm.trigger, &arm.binding, patterns) {
        (Trigger::TaskDone(pattern), ..) => Intake::Output(pattern.clone()),
        (_, Some((name, mutable)), _) => Intake::Whole(name.clone(), mutable.clone()),
        _ if !patterns.iter().any(inspects) => Intake::Nothing,
        (.., [only]) => Intake::Payload(only.clone()),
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
    let takes_events = matches!(arm.trigger, Trigger::On(_) | Trigger::AnyEvent);
    // A host may put the arm in a region. What a `let` takes from a payload could not be handed back.
    let may_be_asked = machine.reuse.is_shared
        && takes_events
        && (matches!(intake, Intake::Nothing)
            || arm.guard.as_ref().and_then(binding_let).is_none());
    let is_asked = is_joint || may_be_asked || machine.options.can && takes_events;
    let has_effects = computes(arm) || !arm.raises.is_empty();
    let case_raises = case_raises(&arm.target);
    ArmCode {
        name: format!("{}_{}", snake_case(&machine[arm.state].name), trigger_name(machine, arm)),
        state: arm.state,
        span: arm.span,
        docs: arm.docs.clone(),
        guard: arm.guard.clone(),
        actions: Actions { block: arm.action.clone(), raises: arm.raises.clone() },
        decision: decision(&arm.target, &mut 0),
        raises: [arm.raises.clone(), case_raises.concat()].concat(),
        case_raises,
        branches: targets.iter().map(|target| outputs(machine, arm, patterns, target)).collect(),
        skippable: (0..targets.len()).filter(is_skippable).collect(),
        tests,
        is_phased: (is_asked && tests) || (may_not_fire && has_effects && !is_match),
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
pub fn computes(arm: &Arm) -> bool {
    matches!(arm.target, Target::Match { .. })
        || arm.action.is_some()
        || arm.raises.iter().any(|raise| !raise.payload.is_empty())
        || has_expressions(&arm.target)
}

fn has_expressions(target: &Target) -> bool {
    // Those of a `move` itself are a function of their own.
    let routes = if let Target::Move { otherwise, .. } = target {
        otherwise.iter().collect()
    } else {
        target.routes()
    };
    let mut values = routes.into_iter().flat_map(|route| &route.values);
    values.any(|(_, value)| matches!(value, Value::Expr(_)))
}

pub fn decision(target: &Target, next_branch: &mut usize) -> Decision {
    let Target::Match { scrutinee, cases } = target else {
        *next_branch += 1;
        return Decision::Branch(*next_branch - 1);
    };
    let cases = cases.iter().map(|case| DecisionCase {
        pattern: case.pattern.clone(),
        guard: case.guard.clone(),
        actions: Actions { block: case.action.clone(), raises: case.raises.clone() },
        decision: decision(&case.target, next_branch),
    });
    Decision::Match { scrutinee: scrutinee.clone(), cases: cases.collect() }
}

fn case_raises(target: &Target) -> Vec<Vec<Raise>> {
    let Target::Match { cases, .. } = target else { return vec![Vec::new()] };
    let branches = cases.iter().flat_map(|case| {
        case_raises(&case.target).into_iter().map(|inner| [case.raises.clone(), inner].concat())
    });
    branches.collect()
}

fn outputs(
    machine: &Machine,
    arm: &Arm,
    patterns: &[EventPattern],
    target: &Target,
) -> Vec<Output> {
    match target {
        Target::Go(route) | Target::Push(route) => route_outputs(machine, patterns, route),
        Target::Move { to, otherwise } => {
            let fallback = otherwise.iter().flat_map(|route| route_outputs(machine, &[], route));
            fallback.chain(carried(machine, arm, patterns, to)).collect()
        }
        _ => Vec::new(),
    }
}

pub fn route_outputs(machine: &Machine, patterns: &[EventPattern], route: &Route) -> Vec<Output> {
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
fn carried(machine: &Machine, arm: &Arm, patterns: &[EventPattern], to: &Target) -> Vec<Output> {
    let words = words(&expressions(machine, to));
    if let Some((name, _)) = arm.binding.as_ref().filter(|(name, _)| words.contains(&plain(name))) {
        return vec![Output { local: Local::Event, expr: name.to_token_stream(), forwards: None }];
    }
    let Some(on) = patterns.first() else { return Vec::new() };
    let carry = |(position, pattern): (usize, &Pattern)| match pattern {
        Pattern::Name { name, .. } if words.contains(&plain(name)) => {
            let local = Local::Carried(on.event, position);
            Some(Output { local, expr: name.to_token_stream(), forwards: None })
        }
        _ => None,
    };
    on.payload.iter().enumerate().filter_map(carry).collect()
}

fn expressions(machine: &Machine, target: &Target) -> TokenStream {
    let Target::Match { scrutinee, cases } = target else {
        let outputs = target.routes().into_iter().flat_map(|it| route_outputs(machine, &[], it));
        return outputs.map(|it| it.expr).collect();
    };
    let cases = cases
        .iter()
        .flat_map(|case| case.guard.iter().cloned().chain([expressions(machine, &case.target)]));
    cases.chain([scrutinee.clone()]).collect()
}
