//! `#[fsm(trait)]`.

use fsm_core::{Refused, state_machine};
use futures_util::FutureExt;

state_machine! {
    pub machine Session<Peer>(wire: &mut Vec<String>) where Peer: Copy {
        events { Open(peer: Peer), Login, Say(text: &str), Close, Kick(strikes: u8), Probe(ok: bool) }

        state Closed { on Open(peer) => Anonymous { peer } }
        #[fsm(trait)]
        state Connected {
            #[fsm(get)] peer: Peer,
            on Say(text) do { wire.push(text.into()) }
            on Close => Closed,
            on Kick(3..) => Closed,
            on Probe(ok) => match ok { true => stay, false => Closed },

            state Anonymous { #[fsm(get)] rank: u8 = 0, on Login => Member }
            state Member { #[fsm(get)] rank: u8 = 1 }
        }
    }
}

fn part<S: SessionConnected<u8>>(mut session: S, wire: &mut Vec<String>) -> SessionClosed<u8> {
    session.say(&format!("bye from {}, rank {}", session.peer(), session.rank()), wire);
    let Err(Refused { state: session, .. }) = session.kick(1, wire) else { panic!("one strike") };
    session.close(wire)
}

#[test]
fn every_leaf_of_the_group_has_the_getters_and_methods_that_they_share() {
    let wire = &mut Vec::new();
    let closed = part(Session::start(wire).open(7, wire), wire);
    part(closed.open(8, wire).login(wire), wire);
    assert_eq!(*wire, ["bye from 7, rank 0", "bye from 8, rank 1"]);
}

#[test]
fn a_leaf_and_its_outcomes_turn_into_the_dispatcher() {
    fn probed(session: impl SessionConnected<u8>, ok: bool) -> Session<u8> {
        session.probe(ok, &mut Vec::new()).into()
    }
    fn erased(session: impl SessionConnected<u8>) -> Session<u8> {
        session.into()
    }
    let open = || Session::start(&mut Vec::new()).open(7, &mut Vec::new());
    assert_eq!(erased(open()).state(), SessionState::Anonymous);
    assert_eq!(probed(open(), true).state(), SessionState::Anonymous);
    assert_eq!(probed(open(), false).state(), SessionState::Closed);
}

#[test]
fn an_async_machine_in_a_function_has_traits_for_nested_groups() {
    state_machine! {
        async machine Link(log: &mut impl Extend<u8>) {
            type Error = String;
            events { Ping, Next, Drop }

            #[fsm(trait, name = AnyUp)]
            state Up {
                on Ping do { async { log.extend([1]) }.await }
                on Drop => Down,
                #[fsm(trait)]
                state Busy { state First { on Next => Second } state Second }
            }
            final state Down
        }
    }
    async fn end(mut link: impl AnyUp + LinkBusy, log: &mut Vec<u8>) -> LinkDown {
        AnyUp::ping(&mut link, log).await.unwrap();
        LinkBusy::drop(link, log).await
    }
    let log = &mut Vec::new();
    async { end(Link::start(log).await.next(log).await, log).await }.now_or_never().unwrap();
    assert_eq!(*log, [1]);
}
