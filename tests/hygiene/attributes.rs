//! Rust's own attributes, in a declaration.
#![deny(deprecated, unused_variables, unfulfilled_lint_expectations)]

use fsm_core::state_machine;

#[test]
fn only_callers_hear_of_a_deprecation() {
    state_machine! {
        #[derive(Debug, Clone)]
        machine Door<const N: usize = { 1 + 1 }> {
            events { Open, #[deprecated] Force(newtons: u32) }
            state Closed { on Open | Force => Ajar }
            #[deprecated]
            state Ajar { #[deprecated] gap: usize = N, on Open => Closed }
        }
    }

    let mut door: Door = Door::new();
    door.handle(DoorEvent::Open).unwrap();
    assert_eq!(door.state(), DoorState::Ajar);
}

#[test]
fn an_expectation_reaches_the_code() {
    state_machine! {
        #[expect(unused_variables)]
        machine Door {
            events { Knock(times: u32) }
            state Closed { on Knock(times) => Opened }
            final state Opened
        }
    }

    let _: DoorOpened = Door::start().knock(3);
}

#[test]
fn a_payload_keeps_its_attributes() {
    state_machine! {
        machine Door {
            #[derive(serde::Serialize)]
            events { Unlock(user: u32, #[serde(skip)] code: u32) }
            state Closed { on Unlock(_, 7) => stay }
        }
    }

    let event = DoorEvent::Unlock(1, 7);
    assert_eq!(serde_json::to_string(&event).unwrap(), r#"{"Unlock":[1]}"#);
    Door::new().handle(event).unwrap();
}

#[test]
fn an_inherited_field_may_hold_the_machine_or_one_of_its_leaves() {
    #[derive(Clone, Debug, PartialEq)]
    struct Undo(Option<Box<EditorClean>>);

    fsm_core::state_machine! {
        #[derive(Clone, Debug, PartialEq)]
        machine Editor {
            events { Type }
            saved: Option<Box<EditorClean>> = None,
            tabs: Vec<Editor> = Vec::new(),
            undo: Undo = Undo(None),
            state Clean { on Type => Dirty }
            state Dirty { on Type => Clean }
        }
    }
    let mut editor = Editor::start();
    editor.tabs.push(Editor::new());
    assert_eq!(editor.clone().r#type().r#type(), editor);
}
