//! What must hold for any input.

use super::{call, models};
use fsm_lang::model::{
    Entry, Machine, Pattern, Route, StateId, StateKind, Target, Time, Trigger, Value,
};
use fsm_lang::user_code::{Token, tokens};
use proc_macro2::TokenStream;
use quote::quote;

/// Expands the declaration, and panics if anything is amiss.
pub fn assert_sound(declaration: &TokenStream) {
    let (machines, _) = models(declaration);
    machines.iter().for_each(assert_well_formed);
    let output = crate::expand_machines(call(declaration));
    for machine in &machines {
        let is_dispatcher =
            |item: &[Token]| item[0].is("enum") && item[1].ident() == Some(&machine.name);
        assert!(tokens(output.clone()).windows(2).any(is_dispatcher), "a mistake cost the types");
    }
    // The user's code passes through unread, so only its own faults may break the output.
    if machines.iter().all(|machine| syn::parse2::<syn::File>(user_code(machine)).is_ok())
        && let Err(error) = syn::parse2::<syn::File>(output.clone())
    {
        panic!("the expansion is not Rust: {error}\n{output}");
    }
}

fn assert_well_formed(machine: &Machine) {
    assert!(machine.is_group(StateId::ROOT));
    for state in &machine.states {
        match state.kind {
            StateKind::Final => assert!(state.children.is_empty()),
            StateKind::Parallel => assert!(!state.children.is_empty()),
            StateKind::Plain => {}
        }
    }
    assert_enters_no_interrupt(machine, &machine.start(), None);
    for arm in &machine.arms {
        assert!(!machine.ends_machine(arm.state));
        if let Trigger::On(patterns) = &arm.trigger {
            assert!(!patterns.is_empty());
            assert!(patterns.iter().all(|on| on.payload.len() == machine[on.event].payload.len()));
        }
        assert!(
            arm.raises
                .iter()
                .all(|raise| raise.payload.len() == machine[raise.event].payload.len())
        );
        for branch in arm.target.branches() {
            if let Target::Pop { interrupt } = *branch {
                assert!(machine[interrupt].is_interrupt && machine.contains(interrupt, arm.state));
            }
            for route in branch.routes() {
                let is_push = matches!(branch, Target::Push(_));
                let is_inside = machine.contains(route.entry.state, arm.state);
                assert!(!is_push || (machine[route.entry.state].is_interrupt && !is_inside));
                let allowed = (is_push || is_inside).then_some(route.entry.state);
                assert_enters_no_interrupt(machine, &route.entry, allowed);
                assert_gives_every_field(machine, route);
            }
        }
    }
}

fn assert_enters_no_interrupt(machine: &Machine, entry: &Entry, except: Option<StateId>) {
    entry.walk(&mut |entry, _| {
        assert!(!machine[entry.state].is_interrupt || Some(entry.state) == except)
    });
}

fn assert_gives_every_field(machine: &Machine, route: &Route) {
    assert!(machine[route.entry.state].parent == Some(route.domain));
    let mut used = 0;
    route.entry.walk(&mut |entry, recalled| {
        for (field, preset) in machine[entry.state].fields.iter().zip(&entry.presets) {
            let given = route.values.iter().filter(|(other, _)| other == field).count();
            assert!(given <= usize::from(!recalled) && (given == 1 || preset.is_some()));
            used += given;
        }
    });
    assert_eq!(used, route.values.len());
    for (_, value) in &route.values {
        if let Value::Moved(field, _) = value {
            assert!(machine.encloses(route.domain, machine[*field].state));
        }
    }
}

/// Every piece of the user's Rust, each in a place where it would have to parse.
fn user_code(machine: &Machine) -> TokenStream {
    let payloads = machine.events.iter().flat_map(|event| &event.payload);
    let types = (payloads.chain(&machine.context).map(|param| &param.ty))
        .chain(machine.fields.iter().map(|field| &field.ty))
        .chain(&machine.error);
    let attrs = (machine.attrs.iter().chain(&machine.event_attrs))
        .chain(machine.events.iter().flat_map(|event| &event.attrs))
        .chain(machine.states.iter().flat_map(|state| &state.attrs))
        .chain(machine.fields.iter().flat_map(|field| &field.attrs))
        .chain(machine.arms.iter().flat_map(|arm| &arm.docs));
    let visibilities = machine.fields.iter().map(|field| &field.vis).chain([&machine.vis]);
    let generics = machine.generics.params.iter().map(|param| {
        let (declaration, default) = (&param.declaration, param.default.iter());
        quote!(#declaration #(= #default)*)
    });
    let predicates = &machine.generics.predicates;
    let presets = machine.presets.iter().map(|preset| &preset.expr);
    let hooks = machine.states.iter().flat_map(|state| {
        let hooks = &state.hooks;
        [
            &hooks.enter,
            &hooks.exit,
            &hooks.pause,
            &hooks.resume,
            &hooks.update,
            &hooks.changed,
            &hooks.task,
        ]
    });
    let hooks = hooks.flatten().map(|hook| {
        let (parameter, block) = (hook.parameter.iter(), &hook.block);
        let values = hook.raises.iter().flat_map(|raise| &raise.payload);
        quote!(#(fn hook(#parameter: T) {})* #block; #(f(#values);)*)
    });
    let arms = machine.arms.iter().map(|arm| {
        let trigger = match &arm.trigger {
            Trigger::On(events) => (events.iter().flat_map(|event| &event.payload))
                .map(|pattern| match pattern {
                    Pattern::Other { tokens, .. } => {
                        quote!(let (#tokens,);)
                    }
                    Pattern::Name { name, .. } => quote!(let #name;),
                    Pattern::Ignored => quote!(),
                })
                .collect(),
            Trigger::After(Time::Expr(time)) | Trigger::Every(Time::Expr(time)) => {
                quote!(f(#time);)
            }
            Trigger::TaskDone(Some(pattern)) => quote!(match x { #pattern => {} }),
            _ => quote!(),
        };
        let guard = arm.guard.iter();
        let action = &arm.action;
        let target = target_code(&arm.target);
        let values = arm.raises.iter().flat_map(|raise| &raise.payload);
        quote!(#trigger #(if #guard {};)* #action; #(f(#values);)* #target)
    });
    quote! {
        #(#attrs)* struct Generic<#(#generics),*> where #(#predicates),* { #(field: #types,)* }
        #(#visibilities struct Visible;)*
        fn code() { #(f(#presets);)* #(#hooks)* #(#arms)* }
    }
}

fn target_code(target: &Target) -> TokenStream {
    if let Target::Match { scrutinee, cases } = target {
        let cases = cases.iter().map(|case| {
            let pattern = &case.pattern;
            let guard = case.guard.iter();
            let target = target_code(&case.target);
            quote!(#pattern #(if #guard)* => { #target })
        });
        return quote!(match #scrutinee { #(#cases)* });
    }
    let values = target.routes().into_iter().flat_map(|route| &route.values);
    values
        .map(|(_, value)| if let Value::Expr(code) = value { quote!(f(#code);) } else { quote!() })
        .collect()
}
