use fsm_core::state_machine;

#[test]
fn each_waiver_lets_its_item_through() {
    state_machine! {
        machine Door {
            events { Open, #[fsm(allow(unused_event))] Knock }

            state Closed { on Open => Opened, #[fsm(allow(shadowed))] on Open => Closed }
            #[fsm(allow(dead_end))]
            state Opened,
            #[fsm(allow(unreachable))]
            state Imported { on Open => Opened }
        }
    }
    for mut door in [Door::new(), Door::in_imported().into()] {
        assert!(door.handle(DoorEvent::Knock).is_err());
        door.handle(DoorEvent::Open).unwrap();
        assert_eq!(door.state(), DoorState::Opened);
    }
}

#[test]
fn a_state_can_be_reached_by_history_alone() {
    state_machine! {
        machine Wizard {
            events { Skip, Leave, Resume }

            state Menu { on Skip => Summary, on Resume => history Steps }
            state Steps {
                on Leave => Menu,

                state Welcome,
                state Review { state Details, state Summary }
            }
        }
    }
    let mut wizard = Wizard::new();
    for event in [WizardEvent::Skip, WizardEvent::Leave, WizardEvent::Resume] {
        wizard.handle(event).unwrap();
    }
    assert_eq!(wizard.state(), WizardState::Details);
}

#[test]
fn an_arm_after_a_push_applies_during_the_interrupt() {
    state_machine! {
        machine Game {
            events { Escape, Resume }

            require Playing always reachable,

            on Escape => push Paused,
            on Escape => Quit,

            state Playing,
            state Paused { on Resume => pop }
            final state Quit
        }
    }
    let mut game = Game::new();
    game.handle(GameEvent::Escape).unwrap();
    game.handle(GameEvent::Escape).unwrap();
    assert!(game.is_finished());
}

#[test]
fn a_region_can_rest_and_guard_another() {
    state_machine! {
        machine Session {
            events { Login, Toggle }

            require Open only after Known,

            parallel state Up {
                state User { state Guest { on Login => Known } state Known }
                state Gate { state Shut { on Toggle in Known => Open } state Open { on Toggle => Shut } }
            }
        }
    }
    let mut session = Session::new();
    assert!(session.handle(SessionEvent::Toggle).is_err());
    session.handle(SessionEvent::Login).unwrap();
    session.handle(SessionEvent::Toggle).unwrap();
    assert!(session.is(SessionState::Open));
}
