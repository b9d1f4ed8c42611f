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
fn a_pop_that_stays_has_room_for_what_the_interrupt_then_raises() {
    state_machine! {
        machine Editor(lines: &mut u32) {
            events { Help, Close, Page, Line }

            state Editing { on Help => push Manual }
            state Manual {
                on Close raise Page raise Page => pop,
                on Page raise Line raise Line raise Line,
                on Line do { *lines += 1 }
            }
        }
    }
    let mut lines = 0;
    let mut editor = Editor::from(Editor::in_manual(&mut lines));
    editor.handle(EditorEvent::Close, &mut lines).unwrap();
    assert_eq!((editor.state(), lines), (EditorState::Manual, 6));
}

#[test]
fn an_arm_can_raise_its_own_event_with_a_value_that_it_does_not_take() {
    state_machine! {
        machine Button(releases: &mut u32) {
            events { Set(down: bool) }

            state Ready { on Set(true) raise Set(false), on Set(false) do { *releases += 1 } }
        }
    }
    let mut releases = 0;
    Button::new(&mut releases).handle(ButtonEvent::Set(true), &mut releases).unwrap();
    assert_eq!(releases, 1);
}

#[test]
fn a_full_deferred_queue_has_room_for_raised_events() {
    state_machine! {
        #[fsm(defer = 2)]
        machine Printer(pages: &mut Vec<u8>) {
            events { Print(page: u8), Warm, Ready }

            state Cold { defer Print, on Warm raise Print(8) raise Print(9) => Warming }
            state Warming { defer Print, on Ready => Idle }
            state Idle { on Print(page) do { pages.push(page) } }
        }
    }
    let pages = &mut Vec::new();
    let mut printer = Printer::new(pages);
    let accepted = [1, 2, 3].map(|page| printer.handle(PrinterEvent::Print(page), pages).is_ok());
    assert_eq!(accepted, [true, true, false]);
    printer.handle(PrinterEvent::Warm, pages).unwrap();
    printer.handle(PrinterEvent::Ready, pages).unwrap();
    assert_eq!(*pages, [1, 2, 8, 9]);
}

#[test]
fn a_waived_raise_is_dropped_once_the_queue_is_full() {
    state_machine! {
        machine Printer(printed: &mut u32) {
            events { Page, Print, Ready }

            state Busy { #[fsm(allow(overflow))] on Page raise Print, defer Print, on Ready => Idle }
            state Idle { on Print do { *printed += 1 } }
        }
    }
    let mut printed = 0;
    let mut printer = Printer::new(&mut printed);
    for _ in 0..100 {
        printer.handle(PrinterEvent::Page, &mut printed).unwrap();
    }
    printer.handle(PrinterEvent::Ready, &mut printed).unwrap();
    assert!((8..100).contains(&printed), "{printed}");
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
