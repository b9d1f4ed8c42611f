//! What must hold for any input.

use super::mutants::{SAMPLES, check_mutants, mutant};
use super::{lex, models};
use crate::model::{Entry, Machine, Route, StateId, StateKind, Target, Trigger, Value};
use proc_macro2::TokenStream;

#[test]
fn samples_are_valid() {
    for sample in SAMPLES.map(lex) {
        let (_, errors) = models(&sample);
        assert!(errors.iter().all(|error| error.contains("`alloc` feature")), "{errors:?}");
        assert_sound(&sample);
    }
}

#[test]
fn mutants_give_sound_models() {
    check_mutants(300, mutant, assert_sound);
}

#[test]
fn inputs_that_fuzzing_found_give_sound_models() {
    for declaration in [
        "machine k#Door { events { k#Open } state k#Closed }",
        "machine M(log: &mut Log, k#word) { state S }",
        "machine M { events { E } state A { on E => pop } state B { on E => push Gone } }",
    ] {
        assert_sound(&lex(declaration));
    }
}

#[test]
#[cfg(feature = "alloc")]
fn a_crowd_outlives_a_fragment_that_is_no_type() {
    let fragment = proc_macro2::Group::new(proc_macro2::Delimiter::None, lex("a.b"));
    let (machines, _) = models(&quote::quote!(#[fsm(crowd)] machine M(me: &#fragment) { state S }));
    assert!(machines[0].crowd_body().is_some());
}

fn assert_sound(declaration: &TokenStream) {
    models(declaration).0.iter().for_each(assert_well_formed);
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
