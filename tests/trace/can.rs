//! `#[fsm(can)]`.

use crate::support::Log;
use fsm_core::state_machine;
use futures_util::FutureExt;

/// Not `Clone`.
struct Item(u8);

state_machine! {
    #[fsm(can, defer = 1)]
    machine Hero(log: &mut Log, stamina: u8) {
        events { Dash, Use(item: Item), Say(text: &str), Land, Stun }

        trace(step) { log.step(step) }

        on Stun => push Stunned,
        state Ground {
            on Dash if stamina > 0 do { log.note("dash") } raise Say("hup") => Air,
            on Use(Item(0)),
            on Use(item) if let Some(less) = item.0.checked_sub(9) do { assert!(less < 9) }
            on Say(text) if !text.is_empty(),
        }
        state Air { defer Dash, on Land => Ground }
        state Stunned { on Land => pop }
    }
}

#[test]
fn it_runs_patterns_and_guards_and_nothing_else() {
    let log = &mut Log::default();
    let mut hero = Hero::from(Hero::in_ground(log, 0));
    assert!(!hero.can(HeroEvent::Dash, log, 0) && hero.can(HeroEvent::Dash, log, 1));
    let usable = [0, 1, 9].map(|item| hero.can(HeroEvent::Use(Item(item)), log, 0));
    assert_eq!(usable, [true, false, true]);
    assert!(hero.can(HeroEvent::Say("hi"), log, 0) && !hero.can(HeroEvent::Say(""), log, 0));
    assert!(!hero.can(HeroEvent::Land, log, 0));
    assert_eq!((hero.state(), &*log.take()), (HeroState::Ground, ""));
}

#[test]
fn an_event_can_be_deferred_while_there_is_room() {
    let log = &mut Log::default();
    let mut hero = Hero::from(Hero::in_air(log, 1));
    assert!(hero.can(HeroEvent::Dash, log, 1));
    hero.handle(HeroEvent::Dash, log, 1).unwrap();
    assert!(!hero.can(HeroEvent::Dash, log, 1));
}

#[test]
fn accepted_names_the_events_with_arms() {
    let log = &mut Log::default();
    let mut hero = Hero::new(log, 0);
    let before = hero.accepted();
    hero.handle(HeroEvent::Stun, log, 0).unwrap();
    assert_eq!(before.collect::<Vec<_>>(), ["Dash", "Use", "Say", "Stun"]);
    assert_eq!(hero.accepted().collect::<Vec<_>>(), ["Land"]);
    assert!(!hero.can(HeroEvent::Stun, log, 0));
}

#[test]
fn any_region_can_take_the_event() {
    state_machine! {
        #[fsm(can)]
        machine Pair<T> {
            events { Go(n: u8), Keep(value: T) }
            parallel state Both {
                state Left { on Go(1), on Keep }
                state Right { on Go(n) if n > 5 }
            }
        }
    }
    let mut pair = Pair::<()>::new();
    assert_eq!([1, 2, 6].map(|n| pair.can(PairEvent::Go(n))), [true, false, true]);
    assert_eq!(pair.accepted().count(), 2);
}

#[test]
fn it_waits_and_fails_as_handle_does() {
    state_machine! {
        #[fsm(can)]
        async machine Login {
            type Error = std::num::ParseIntError;
            events { Pin(text: &str) }
            state Out { on Pin(text) if async { text.parse::<u16>() }.await? == 1234 => In }
            final state In
        }
        #[fsm(can)]
        machine Eventless { state Only { every 1s } }
    }
    let mut login = Login::new().now_or_never().unwrap();
    let mut can = |text| login.can(LoginEvent::Pin(text)).now_or_never().unwrap().ok();
    assert_eq!([can("1234"), can("1"), can("x")], [Some(true), Some(false), None]);
    assert_eq!(Eventless::new().accepted().count(), 0);
}
