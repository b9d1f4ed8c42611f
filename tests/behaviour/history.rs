//! Shallow and deep history.

use crate::support::ms;
use fsm_core::state_machine;

state_machine! {
    machine Radio {
        events { Next, Band, Off, Plain, Shallow, Deep, Fallback, Own, Call, Hangup }

        state Standby {
            on Plain => On,
            on Shallow => history On,
            on Deep => deep history On,
            on Fallback => history On else News,
        }
        state On {
            on Off => Standby,
            on Own => history On,
            on Call => push Phone,

            state Am { on Band => Fm }
            state Fm {
                state Music { on Next => News }
                state News { plays: u8 = 0, on Next do { *plays += 1 } after 100ms => Music }
            }
            state Phone { on Hangup => pop }
        }
    }
}

use RadioEvent::{Band, Call, Deep, Fallback, Next, Off, Own, Plain, Shallow};

fn play(events: impl IntoIterator<Item = RadioEvent>) -> Radio {
    let mut radio = Radio::new();
    events.into_iter().for_each(|event| radio.handle(event).unwrap());
    radio
}

#[test]
fn with_no_memory_it_enters_the_else_state_or_the_initial_one() {
    assert_eq!(play([Shallow]).state(), RadioState::Am);
    assert_eq!(play([Deep]).state(), RadioState::Am);
    assert_eq!(play([Fallback]).state(), RadioState::News);
    assert_eq!(play([Plain, Off, Fallback]).state(), RadioState::Am);
}

#[test]
fn shallow_history_restores_the_child_and_deep_history_the_leaf() {
    assert_eq!(play([Plain, Band, Next, Off, Shallow]).state(), RadioState::Music);
    assert_eq!(play([Plain, Band, Next, Off, Deep]).state(), RadioState::News);
}

#[test]
fn only_the_last_stay_is_remembered() {
    assert_eq!(play([Plain, Band, Next, Off, Plain, Off, Deep]).state(), RadioState::Am);
}

#[test]
fn a_group_left_for_its_own_history_comes_back_to_the_same_child() {
    assert_eq!(play([Plain, Band, Own]).state(), RadioState::Music);
}

#[test]
fn remembered_states_are_entered_afresh() {
    let mut radio = play([Fallback, Next]);
    radio.update(ms(60));
    [Off, Deep].into_iter().for_each(|event| radio.handle(event).unwrap());
    assert_eq!(radio.next_deadline(), Some(ms(100)));
    assert!(matches!(radio, Radio::News(news) if news.plays == 0));
}

#[test]
fn history_returns_to_what_an_interrupt_had_paused() {
    assert_eq!(play([Plain, Band, Next, Call, Off, Deep]).state(), RadioState::News);
}

#[test]
fn a_group_can_start_in_its_history() {
    state_machine! {
        machine M {
            events { Toggle, Next }
            state Away { on Toggle => Group }
            state Group {
                initial history Group else Second,
                on Toggle => Away,
                state First,
                state Second { on Next => First }
            }
        }
    }
    let mut m = M::new();
    let states = [MEvent::Toggle, MEvent::Next, MEvent::Toggle, MEvent::Toggle].map(|event| {
        m.handle(event).unwrap();
        m.state().name()
    });
    assert_eq!(states, ["Second", "First", "Away", "First"]);
}
