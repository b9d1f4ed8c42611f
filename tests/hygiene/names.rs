//! Names that Rust, or the generated code, has a use for too.

use core::time::Duration;
use fsm_core::state_machine;

#[test]
fn states_and_events_named_like_the_prelude_and_keywords() {
    state_machine! {
        #[derive(Debug, Clone, PartialEq)]
        machine Odd {
            events { Move, Loop, Type(r#type: u8), Clone, Crate, Super, Into, From, Drop, Error }
            state None { on Move => Some }
            state Some { on Loop => Ok }
            state Ok { on Type(r#type) if r#type > 0 => Err { r#type } }
            state Err { r#type: u8, on Clone => Box }
            state Box { on Crate | Super => Default }
            state Default { on Into | From | Drop | Error => Error }
            final state Error
        }
    }

    let failed: OddErr = Odd::start().r#move().r#loop().r#type(3).unwrap();
    assert_eq!(failed.r#type, 3);
    let copy = Clone::clone(&failed);
    let _: OddError = failed.clone().crate_().into();

    let mut odd = Odd::from(copy);
    odd.handle(OddEvent::Clone).unwrap();
    assert_eq!(odd.state(), OddState::Box);
    assert_eq!("None".parse(), Ok(OddState::None));
    assert!(OddOk::try_from(odd).is_err());
}

#[test]
fn events_named_like_the_dispatchers_methods() {
    state_machine! {
        machine Meta {
            events { Start, New, Handle, Update, State, Is, Accepts, NextDeadline, Name, Run }
            state Only {
                on Start | New | Handle | Update | State | Is | Accepts => Only,
                on NextDeadline | Name | Run => Only,
                after 1s => Only,
            }
        }
    }

    let only = Meta::start().start().new().handle().update().state().is().accepts();
    let meta = Meta::from(only.next_deadline().name().run());
    assert_eq!(meta.next_deadline(), Some(Duration::from_secs(1)));
}

#[test]
fn names_in_other_scripts() {
    state_machine! {
        machine Guardián {
            events { Ver(距離: u8), 休む }
            state 待機 { on Ver(距離) => Persecución { 距離 } }
            state Persecución { 距離: u8, on 休む => 待機 }
        }
    }

    let chasing: GuardiánPersecución = Guardián::start().ver(2);
    assert_eq!(chasing.距離, 2);
    assert_eq!(Guardián::from(chasing.休む()).state().name(), "待機");
    assert_eq!("Persecución".parse(), Ok(GuardiánState::Persecución));
}

#[test]
fn fields_named_like_the_languages_keywords() {
    state_machine! {
        machine Words {
            events { Next }
            state: u8 = 1,
            update: u8 = 2,
            state First {
                on: u8 = 3,
                raise: u8 = 4,
                after: Duration = Duration::from_secs(1),
                on Next if *raise > *on do { *state += *update } => Second { done: raise },
                after after => First,
            }
            final state Second { done: u8 }
        }
    }

    let second = Words::start().next().ok().unwrap();
    assert_eq!((second.state, second.done), (3, 4));
}

#[test]
fn fields_and_context_named_like_what_the_generated_code_keeps() {
    state_machine! {
        #[derive(Debug, Clone)]
        machine Busy(event: &mut Vec<u8>, dt: u8, machine: u8, this: u8, change: u8, clock: u8) {
            events { Go(event: u8), Wait, Hold, Back }
            timers: u8 = 1,
            history: u8 = 2,
            deferred: u8 = 3,
            paused: u8 = 4,
            raised: u8 = 5,
            marker: u8 = 6,
            changed(_) { event.push(change) }
            state Group {
                on Hold => push Held,
                on Back => history Group,
                state One { after_0: u8 = 7, timer: u8 = 8, defer Wait, after 1s raise Go(9) }
                state Two { on Wait => One }
                on Go(value) do {
                    event.extend([value, dt, machine, this, clock]);
                    event.extend([*timers, *history, *deferred, *paused, *raised, *marker]);
                } => Two,
            }
            state Held { on Back => pop }
        }
    }

    let mut log = Vec::new();
    let mut busy = Busy::new(&mut log, 10, 11, 12, 0, 13);
    busy.update(Duration::from_secs(1), &mut log, 10, 11, 12, 0, 13);
    assert_eq!(log, [0, 9, 10, 11, 12, 13, 1, 2, 3, 4, 5, 6, 0]);
}

#[test]
fn regions_with_fields_of_one_name() {
    state_machine! {
        machine Car {
            events { Faster(out: &mut Vec<u8>) }
            parallel state Driving {
                state Engine { speed: u8, on Faster(out) do { out.push(*speed) } }
                state Type { speed: u8 }
            }
        }
    }

    let mut seen = Vec::new();
    Car::start(1, 2).faster(&mut seen);
    assert_eq!(seen, [1]);
}

#[test]
fn structs_and_methods_can_be_renamed() {
    state_machine! {
        machine Feed {
            events { #[fsm(name = advance)] Move }
            #[fsm(name = Waiting)]
            state State { on Move => Event }
            #[fsm(name = Arrived)]
            final state Event
        }
    }

    let waiting: Waiting = Feed::start();
    let arrived: Arrived = waiting.advance();
    assert_eq!(Feed::from(arrived).state(), FeedState::Event);
}
