//! What a step says: its fields, its line of text and its JSON.

use fsm_core::trace::{Kind, Step, Traced};
use fsm_core::{Cause, state_machine};
use serde_json::json;

const FIRST_LINE: u32 = line!() + 5;
state_machine! {
    machine Safe(keep: &mut dyn FnMut(Step<SafeState>)) {
        events { Try(code: u32), Knock }
        trace(step) { keep(step) }
        on Knock do { /* Nobody answers. */ }
        state Shut {
            secret: u32 = 7,
            on Try(0),
            on Try(code @ 1..) if code == *secret
                => Open,
        }
        state Open { defer Knock, when 1 < 2 => Shut { secret: 8 } }
    }
}

fn steps_of(event: SafeEvent) -> Vec<Step<SafeState>> {
    let mut steps = Vec::new();
    let keep = &mut |step| steps.push(step);
    let _ = Safe::new(keep).handle(event, keep);
    steps
}

#[test]
fn arms_have_their_text_and_their_place() {
    let arms = Safe::ARMS.iter().map(|arm| (arm.index, arm.text, arm.line - FIRST_LINE));
    assert_eq!(
        arms.collect::<Vec<_>>(),
        [
            (0, "on Knock do { .. }", 0),
            (1, "on Try(0)", 3),
            (2, "on Try(code @ 1..) if code == *secret => Open", 4),
            (3, "when 1 < 2 => Shut { secret: 8 }", 7),
        ]
    );
    assert!(Safe::ARMS.iter().all(|arm| arm.file == file!()));
}

#[test]
fn an_arm_of_the_body_has_no_state() {
    let Step { kind, state, cause, arm, .. } = steps_of(SafeEvent::Knock)[1];
    assert_eq!((kind, state, cause), (Kind::Taken, None, Cause::Event("Knock")));
    assert_eq!(arm, Some(&Safe::ARMS[0]));
}

#[test]
fn a_step_is_one_line_of_text() {
    let lines: Vec<_> = steps_of(SafeEvent::Try(1)).iter().map(Step::to_string).collect();
    let place = |offset| format!("{}:{}", file!(), FIRST_LINE + offset);
    assert_eq!(
        lines,
        [
            "Entered Shut (start)".to_owned(),
            format!("Passed in Shut: `on Try(0)` at {}, as its pattern does not match", place(3)),
            format!(
                "Passed in Shut: `on Try(code @ 1..) if code == *secret => Open` at {}, as its \
                 pattern or its guard does not hold",
                place(4)
            ),
            "Refused Try in Shut".to_owned(),
        ]
    );
}

#[test]
fn a_step_is_one_flat_record() {
    #[derive(serde::Serialize)]
    struct Line {
        id: u8,
        #[serde(flatten)]
        step: Step<SafeState>,
    }
    let steps = steps_of(SafeEvent::Try(1));
    let fingerprint = format!("{:016x}", SafeState::DECLARATION.fingerprint);
    assert_eq!(
        serde_json::to_value(steps[0]).unwrap(),
        json!({
            "machine": "Safe", "file": file!(), "fingerprint": fingerprint, "kind": "Entered",
            "state": "Shut", "cause": "start", "event": null, "arm": null, "why": null,
        })
    );
    assert_eq!(
        serde_json::to_value(Line { id: 3, step: steps[1] }).unwrap(),
        json!({
            "id": 3, "machine": "Safe", "file": file!(), "fingerprint": fingerprint,
            "kind": "Passed", "state": "Shut", "cause": "event", "event": "Try",
            "arm": { "index": 1, "text": "on Try(0)", "file": file!(), "line": FIRST_LINE + 3 },
            "why": "its pattern does not match",
        })
    );
    assert!(postcard::to_slice(&steps[1], &mut [0; 256]).is_ok());
}

#[test]
fn the_fingerprint_follows_the_arms_and_not_the_layout() {
    macro_rules! fingerprint {
        ($($body:tt)*) => {{
            state_machine! { machine Lamp { trace(_) {} $($body)* } }
            LampState::DECLARATION.fingerprint
        }};
    }
    let first = fingerprint!(state On { n: u8 = 0, after 1s => On { n: 1 } });
    assert_eq!(first, fingerprint!(state On { n: u8 = 0, after 1s => On { n: 1, }, }));
    assert_ne!(first, fingerprint!(state On { n: u8 = 0, after 2s => On { n: 1 } }));
}

#[test]
fn a_ring_of_steps_allocates_nothing() {
    let (mut ring, mut count) = ([None; 64], 0);
    let keep = &mut |step| {
        ring[count % 64] = Some(step);
        count += 1;
    };
    let allocations = allocation_counter::measure(|| {
        let mut safe = Safe::new(keep);
        (0..100).for_each(|code| _ = safe.handle(SafeEvent::Try(code), keep));
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(ring[(count - 1) % 64].map(|step| step.kind), Some(Kind::Refused));
}

#[test]
fn a_used_machine_reports_to_its_host_with_its_own_text_and_place() {
    const GUN_LINE: u32 = line!() + 6;
    state_machine! {
        #[fsm(export)]
        machine Gun(ammo: u8) {
            events { Fire }
            trace(_) { unreachable!("the host's hook takes its place") }
            state Ready { on Fire if ammo > 0 do { /* Bang. */ } }
        }
    }
    state_machine! {
        machine Archer(steps: &mut Vec<Step<ArcherState>>) {
            trace(step) { steps.push(step) }
            state Combat { use Gun(0) as Left }
        }
    }
    let steps = &mut Vec::new();
    Archer::new(steps).handle(ArcherEvent::Fire, steps).unwrap_err();
    let (Step { kind, state, .. }, arm) = (steps[2], steps[2].arm.unwrap());
    assert_eq!((kind, state), (Kind::Passed, Some(ArcherState::LeftReady)));
    assert_eq!(
        (arm.text, arm.file, arm.line),
        ("on Fire if ammo > 0 do { .. }", file!(), GUN_LINE)
    );
    assert_eq!(steps[2].why(), Some("its guard is false"));
}
