//! States are found by name.

use super::*;
use crate::formats::postcard;

version!(first(log) {
    events { Next, Leave, Return, Pause }
    state Play {
        on Leave => Away,
        on Pause => push Paused,
        state Intro { on Next => Level { score: 7 } }
        state Level { score: u32 = 0, after 3s do { log.push("bonus") } }
    }
    state Paused { on Return => pop }
    state Away { on Return => history Play }
});

fn saved<const N: usize>(events: [first::MEvent; N]) -> first::M {
    let mut machine = first::M::new(&mut Log::new());
    for event in events {
        machine.handle(event, &mut Log::new()).unwrap();
        machine.update(Duration::from_secs(1), &mut Log::new());
    }
    machine
}

// States are added, reordered and wrapped, and bring a queue, an interrupt and more history.
version!(grown(log) {
    events { Next, Leave, Return, Pause, Call, Mail }
    state Title { on Next => Play }
    state Away { on Return => deep history Play, on Next => history Stages else Boss }
    state Phone { on Return => pop, on Pause => push Paused, defer Mail }
    state Paused { on Return => pop, on Call => push Phone }
    state Play {
        on Leave => Away,
        on Pause => push Paused,
        on Call => push Phone,
        on Mail do { log.push("mail") }
        state Intro { on Next => Level }
        state Stages {
            state Boss,
            state Level {
                score: u32 = 0,
                after 3s do { log.push("bonus") }
                enter { log.push("enter") }
            }
        }
    }
});

#[test]
fn paused_states_resume_in_a_grown_machine() {
    use grown::{M, MEvent::*};
    for mut machine in restored::<M>(&saved([first::MEvent::Next, first::MEvent::Pause])) {
        let mut log = Log::new();
        for event in [Call, Mail, Return, Return] {
            machine.handle(event, &mut log).unwrap();
        }
        assert_eq!(log, ["mail"]);
        assert!(json(&machine).starts_with(r#"{"Level":{"data":{"score":7}"#));
        assert_eq!(seconds!(machine, 2), ",bonus");
    }
}

#[test]
fn history_reaches_through_a_new_group() {
    for mut machine in restored::<grown::M>(&saved([first::MEvent::Next, first::MEvent::Leave])) {
        machine.handle(grown::MEvent::Return, &mut Log::new()).unwrap();
        assert_eq!(machine.state(), grown::MState::Level);
    }
}

#[test]
fn new_history_knows_the_active_state() {
    for mut machine in restored::<grown::M>(&saved([first::MEvent::Next])) {
        machine.handle(grown::MEvent::Leave, &mut Log::new()).unwrap();
        machine.handle(grown::MEvent::Next, &mut Log::new()).unwrap();
        assert_eq!(machine.state(), grown::MState::Level);
    }
}

version!(wrapped_interrupt(log) {
    events { Pause, Return }
    state Play {
        on Pause => push Paused,
        state Level { score: u32 = 0, after 3s do { log.push("bonus") } }
    }
    state Menus { on Return => pop, state Options, state Paused }
});

#[test]
fn a_group_around_an_interrupt_takes_over_what_is_paused() {
    let paused = saved([first::MEvent::Next, first::MEvent::Pause]);
    for mut machine in restored::<wrapped_interrupt::M>(&paused) {
        machine.handle(wrapped_interrupt::MEvent::Return, &mut Log::new()).unwrap();
        assert_eq!(seconds!(machine, 2), ",bonus");
    }
}

version!(renamed(log) {
    events { Leave }
    #[serde(alias = "Play")]
    state Game {
        on Leave => Game,
        #[serde(alias = "Level")]
        state Stage { #[serde(alias = "score")] points: u32 = 0, after 3s do { log.push("bonus") } }
    }
});

#[test]
fn aliases_follow_new_names_and_unused_history_is_passed_over() {
    for mut machine in restored::<renamed::M>(&saved([first::MEvent::Next])) {
        assert!(json(&machine).starts_with(r#"{"Stage":{"data":{"points":7}"#));
        assert_eq!(seconds!(machine, 2), ",bonus");
    }
}

#[test]
fn a_state_that_is_gone_is_an_error_in_any_format() {
    let away = saved([first::MEvent::Leave]);
    assert_refused::<renamed::M>(&json(&away), "unknown variant `Away`");
    assert!(postcard::from_bytes::<renamed::M>(&postcard(&away)).is_err());
}

version!(one_region(log) {
    events { Step }
    parallel state Body { state Legs { state Stand { on Step => Run } state Run } }
});
version!(two_regions(log) {
    events { Step }
    parallel state Body {
        state Eyes { initial Open, state Shut, state Open { after 2s do { log.push("blink") } => Shut } }
        state Lower { state Legs { state Stand { on Step => Run } state Run } }
    }
});

#[test]
fn a_new_region_starts_in_its_initial_state() {
    let mut old = one_region::M::new(&mut Log::new());
    old.handle(one_region::MEvent::Step, &mut Log::new()).unwrap();
    for mut machine in restored::<two_regions::M>(&old) {
        assert!(machine.is(two_regions::MState::Run));
        assert_eq!(seconds!(machine, 2), ",blink");
    }
}

version!(bare(log) { state Idle { old: u8 = 1 } });
version!(defaults(log) {
    lives: u8 = 3,
    state Idle {
        #[serde(default)]
        level: u8 = 9,
        target: Option<u8> = Some(1),
    }
});
version!(computed(log) { state Idle { size: usize = log.len() } });
version!(derived(log) { state Idle { old: u8 = 0, next: u8 = *old + 1 } });

#[test]
fn a_new_field_takes_a_default_that_stands_alone() {
    let save = json(&bare::M::new(&mut Log::new()));
    let machine: defaults::M = serde_json::from_str(&save).unwrap();
    assert_eq!(json(&machine), r#"{"Idle":{"data":{"lives":3,"level":0,"target":null}}}"#);
    assert_refused::<computed::M>(&save, "missing field `size`");
    assert_refused::<derived::M>(&save, "missing field `next`");
}

struct Limits {
    old: u8,
}

const LIMITS: Limits = Limits { old: 3 };
type Target = Option<u8>;

version!(spelt_alike(log) {
    state Idle {
        old: u8 = 0,
        #[serde(skip)]
        most: u8 = LIMITS.old,
        note: String = format!("{} log", [1].map(|old| old + 1)[0]),
        target: Target = Some(1),
    }
});
version!(captured(log) { state Idle { old: u8 = 0, note: String = format!("{old}") } });

#[test]
fn a_default_is_judged_by_what_it_uses_and_a_field_by_its_type() {
    let save = json(&bare::M::new(&mut Log::new()));
    let spelt_alike::M::Idle(idle) = serde_json::from_str(&save).unwrap();
    let expected = r#"old: 1, most: 3, note: "2 log", target: None"#;
    assert!(format!("{idle:?}").contains(expected), "{idle:?}");
    assert_refused::<captured::M>(&save, "missing field `note`");
}

version!(timed_alike(log) {
    state Idle { after Duration::from_secs("log".len() as u64) do { log.push("ring") } }
});

#[test]
fn a_length_that_only_spells_the_context_is_computed_on_loading() {
    let save = json(&bare::M::new(&mut Log::new()));
    let machine: timed_alike::M = serde_json::from_str(&save).unwrap();
    assert_eq!(machine.next_deadline(), Some(Duration::from_secs(3)));
}
