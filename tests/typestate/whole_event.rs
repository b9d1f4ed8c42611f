//! `on event @ _`.

use fsm_core::state_machine;

state_machine! {
    machine Inbox(kept: &mut Vec<InboxEvent>) {
        #[derive(Debug, PartialEq)]
        events { Text(text: String), Number(value: u8), Close }

        on Number(0) => Closed { last: InboxEvent::Close },
        state Open {
            on event @ _ if event == InboxEvent::Close => Closed { last: event },
            on event @ _ if event != InboxEvent::Number(0) do { kept.push(event) }
        }
        state Closed {
            #[fsm(get)] last: InboxEvent,
            on event @ _ => move Sealed { both: [last, event] } else abort,
        }
        final state Sealed { #[fsm(get)] both: [InboxEvent; 2] }
    }
}

#[test]
fn an_arm_owns_the_event_that_it_takes_and_passes_on_the_rest() {
    use InboxEvent::*;
    let kept = &mut Vec::new();
    let mut inbox = Inbox::new(kept);
    for event in [Text("a".into()), Number(1), Number(0)] {
        inbox.handle(event, kept).unwrap();
    }
    assert_eq!((&kept[..], inbox.last()), (&[Text("a".into()), Number(1)][..], Some(&Close)));
    inbox.handle(Number(7), kept).unwrap();
    assert_eq!(inbox.both(), Some(&[Close, Number(7)]));
}

state_machine! {
    machine Spy(seen: &mut Vec<String>) {
        #[derive(Debug)]
        events { Say(text: &str), Flip }

        parallel state Watching {
            state Ears { on event @ _ do { seen.push(format!("{event:?}")) } }
            state Eyes { state Shut { on Say("look") | Flip => Wide } state Wide }
        }
    }
}

#[test]
fn a_region_sees_a_borrowed_event_that_another_takes_too() {
    let seen = &mut Vec::new();
    let mut watching = Spy::start(seen);
    watching.say(&String::from("look"), seen);
    watching.flip(seen);
    assert!(Spy::from(watching).is(SpyState::Wide));
    assert_eq!(*seen, ["Say(\"look\")", "Flip"]);
}
