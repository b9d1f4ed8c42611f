//! An interrupt that has paused nothing, as a builder or a save can give.

use crate::support::{Log, ms};
use fsm_core::state_machine;
use serde::Deserialize;

#[test]
fn the_queue_holds_what_is_raised_when_pop_stays() {
    state_machine! {
        #[derive(Deserialize)]
        machine M(echoes: &mut u32) {
            events { Open, Close, Shout, Echo }
            on Echo do { *echoes += 1 }
            state Field { on Open => push Cave, on Shout }
            state Cave {
                on Close raise Shout raise Shout => pop,
                on Shout raise Echo raise Echo raise Echo,
            }
        }
    }
    let built = M::from(M::in_cave(&mut 0));
    for mut m in [built, serde_json::from_str(r#"{ "Cave": {} }"#).unwrap()] {
        let echoes = &mut 0;
        m.handle(MEvent::Close, echoes).unwrap();
        assert_eq!((m.state(), *echoes), (MState::Cave, 6));
    }
}

#[test]
fn a_when_true_that_cannot_pop_fires_once() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Flash }
            state Calm { on Flash => push Flashing }
            state Flashing { when true do { log.note("flash") } => pop }
        }
    }
    let log = &mut Log::default();
    let mut m = M::from(M::in_flashing(log));
    m.update(ms(1), log);
    assert_eq!((log.take().as_str(), m.state()), ("flash", MState::Flashing));
}

#[test]
fn a_timer_that_cannot_pop_does_not_cut_the_hooks_share() {
    state_machine! {
        machine M(log: &mut Log) {
            events { Hit }
            state Walking { on Hit => push Stunned }
            state Stunned { update(dt) { log.note(format!("{dt:?}")) } after 30ms => pop }
        }
    }
    let log = &mut Log::default();
    M::from(M::in_stunned(log)).update(ms(100), log);
    assert_eq!(log.take(), "100ms");
}
