//! `#[fsm(get)]` and `is_paused`.

use fsm_core::state_machine;

state_machine! {
    machine Guard<T> {
        events { See(target: u8), Shoot, Stun, Freeze, Wake, Lose }

        #[fsm(get)] badge: T,
        #[fsm(get = home)] state: u8 = 4,

        state Awake {
            #[fsm(get)] ammo: u8 = 3,
            on Stun => push Stunned,
            on Freeze => push Frozen,
            state Patrol { on See(target) => Chase { target } }
            state Chase { #[fsm(get)] target: u8, on Shoot do { *ammo -= 1 } => Attack { target } }
            state Attack { #[fsm(get)] target: u8, on Lose => Retired }
        }
        state Stunned { #[fsm(get)] stars: u8 = 5, on Freeze => push Frozen, on Wake => pop }
        state Frozen { on Wake => pop, on Lose => Retired }
        final state Retired
    }
}

fn guard_after(events: impl IntoIterator<Item = GuardEvent>) -> Guard<&'static str> {
    let mut guard = Guard::new("gate");
    events.into_iter().for_each(|event| guard.handle(event).unwrap());
    guard
}

#[test]
fn a_struct_has_the_getters_of_its_state_and_its_ancestors() {
    let attack = Guard::start("gate").see(9).shoot();
    assert_eq!((attack.badge(), attack.home()), (&"gate", &4));
    assert_eq!((attack.ammo(), attack.target()), (&2, &9));
}

#[test]
fn the_dispatcher_finds_a_field_while_its_state_is_active() {
    use GuardEvent::*;
    assert_eq!((guard_after([]).ammo(), guard_after([]).target()), (Some(&3), None));
    assert_eq!(guard_after([See(1)]).target(), Some(&1));
    assert_eq!(guard_after([See(2), Shoot]).target(), Some(&2));
    let retired = guard_after([See(2), Shoot, Lose]);
    assert_eq!((retired.badge(), retired.ammo(), retired.target()), (&"gate", None, None));
}

#[test]
fn the_dispatcher_finds_a_field_under_any_number_of_interrupts() {
    use GuardEvent::*;
    let frozen = guard_after([See(7), Shoot, Stun, Freeze]);
    assert_eq!((frozen.ammo(), frozen.target(), frozen.stars()), (Some(&2), Some(&7), Some(&5)));
    let frozen = guard_after([Freeze]);
    assert_eq!((frozen.ammo(), frozen.target(), frozen.stars()), (Some(&3), None, None));
    assert_eq!(guard_after([See(7), Freeze, Lose]).target(), None);
}

#[test]
fn a_state_is_paused_from_the_push_to_the_pop() {
    use {GuardEvent::*, GuardState::*};
    let paused = |guard: Guard<_>| {
        Vec::from_iter(GuardState::ALL.into_iter().filter(|&it| guard.is_paused(it)))
    };
    assert_eq!(paused(guard_after([See(1)])), []);
    assert_eq!(paused(guard_after([See(1), Stun])), [Awake, Chase]);
    assert_eq!(paused(guard_after([Stun, Freeze])), [Awake, Patrol, Stunned]);
    assert_eq!(paused(guard_after([Stun, Freeze, Wake])), [Awake, Patrol]);
    assert_eq!(paused(guard_after([Stun, Freeze, Lose])), []);
}

state_machine! {
    machine Game {
        events { Jump, Hit, Recover, Menu, Back }

        parallel state Playing {
            #[fsm(get)] score: u32 = 10,
            on Menu => push Paused,
            state Legs {
                state Ground { on Jump => Air }
                state Air { #[fsm(get)] height: u8 = 2, on Hit => push Dazed }
                state Dazed { on Recover => pop }
            }
            state Arms { #[fsm(get)] held: char = 'k' }
        }
        state Paused { on Back => pop }
    }
}

#[test]
fn regions_are_searched_whether_they_are_active_or_paused() {
    use GameState::*;
    let mut game = Game::new();
    assert_eq!((game.score(), game.height(), game.held()), (Some(&10), None, Some(&'k')));
    let mut paused_after = |event| {
        game.handle(event).unwrap();
        assert_eq!((game.score(), game.height(), game.held()), (Some(&10), Some(&2), Some(&'k')));
        Vec::from_iter(GameState::ALL.into_iter().filter(|&it| game.is_paused(it)))
    };
    assert_eq!(paused_after(GameEvent::Jump), []);
    assert_eq!(paused_after(GameEvent::Hit), [Air]);
    assert_eq!(paused_after(GameEvent::Menu), [Playing, Legs, Air, Dazed, Arms]);
    assert_eq!(paused_after(GameEvent::Back), [Air]);
}
