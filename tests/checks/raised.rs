use fsm_core::state_machine;

#[test]
fn a_chain_can_raise_one_event_in_every_state() {
    state_machine! {
        machine Boot(logged: &mut u32) {
            events { Next, Log }

            on Log do { *logged += 1 }

            state Idle { on Next => Memory }
            state Memory { enter raise Next raise Log, on Next => Disk }
            state Disk { enter raise Next raise Log, on Next => Network }
            state Network { enter raise Next raise Log, on Next => Idle }
        }
    }
    let mut logged = 0;
    let mut boot = Boot::new(&mut logged);
    boot.handle(BootEvent::Next, &mut logged).unwrap();
    assert_eq!((boot.state(), logged), (BootState::Idle, 3));
}

#[test]
fn an_interrupt_can_pass_its_event_to_the_state_that_it_paused() {
    state_machine! {
        machine Editor {
            events { Help, Quit }

            state Editing { on Help => push Manual, on Quit => Closed }
            state Manual { on Quit raise Quit => pop }
            final state Closed
        }
    }
    let mut editor = Editor::new();
    editor.handle(EditorEvent::Help).unwrap();
    editor.handle(EditorEvent::Quit).unwrap();
    assert!(editor.is_finished());
}

#[test]
fn the_queue_holds_as_many_as_the_limit() {
    state_machine! {
        machine Pump(drops: &mut u32) {
            events { Flood, Wave, Splash, Drop }

            state Running {
                on Flood raise Wave raise Wave raise Wave raise Wave,
                on Wave raise Splash raise Splash raise Splash raise Splash,
                on Splash raise Drop raise Drop raise Drop raise Drop,
                on Drop do { *drops += 1 }
            }
        }
    }
    let mut drops = 0;
    Pump::new(&mut drops).handle(PumpEvent::Flood, &mut drops).unwrap();
    assert_eq!(drops, 64);
}
