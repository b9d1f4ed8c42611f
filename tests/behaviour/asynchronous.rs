//! `async machine`: the same steps, in futures that are `Send` and safe to drop.

use crate::support::{Ledger, Log, Token, block_on, ms, poll_times, yield_now};
use fsm_core::state_machine;

/// Declares one machine twice. `$wait` is `.await` or nothing.
macro_rules! turnstile {
    ($name:ident, [$($asyncness:tt)?], $wait:block) => {
        state_machine! {
            $($asyncness)? machine $name(log: &mut Log) {
                events { Coin(value: u8), Push }
                changed(change) { $wait; log.note(change.to) }
                state Working {
                    on Coin(value) do { $wait; log.note(format!("returned {value}")) }
                    state Locked {
                        exit { $wait; log.note("unlock") }
                        on Coin(value) if { $wait; value >= 5 } => Open,
                    }
                    state Open {
                        update(dt) { $wait; log.note(format!("{dt:?}")) }
                        on Push => Locked,
                        after 30ms => Locked,
                    }
                }
            }
        }
    };
}

turnstile!(Plain, [], {});
turnstile!(Waiting, [async], { yield_now().await });

const TRACE: &str = "Locked, returned 1, unlock, Open, Locked, unlock, Open, 30ms, Locked";

#[test]
fn the_dispatcher_gives_the_trace() {
    let log = &mut Log::default();
    let mut m = Plain::new(log);
    for event in [PlainEvent::Coin(1), PlainEvent::Coin(5), PlainEvent::Push, PlainEvent::Coin(9)] {
        m.handle(event, log).unwrap();
    }
    m.update(ms(50), log);
    assert_eq!(log.take(), TRACE);
}

#[test]
fn the_typestate_gives_the_same_trace() {
    use PlainLockedOnCoin::{Locked, Open};
    let log = &mut Log::default();
    let Locked(locked) = Plain::start(log).coin(1, log) else { panic!("opened") };
    let Open(open) = locked.coin(5, log) else { panic!("still locked") };
    Plain::from(open.push(log).coin(9, log)).update(ms(50), log);
    assert_eq!(log.take(), TRACE);
}

#[test]
fn the_async_machine_gives_the_same_trace() {
    use WaitingLockedOnCoin::Open;
    let log = &mut Log::default();
    block_on(async {
        let mut m = Waiting::new(log).await;
        m.handle(WaitingEvent::Coin(1), log).await.unwrap();
        let locked = WaitingLocked::try_from(m).ok().unwrap();
        let Open(open) = locked.coin(5, log).await else { panic!("still locked") };
        let mut m = Waiting::from(open.push(log).await);
        m.handle(WaitingEvent::Coin(9), log).await.unwrap();
        m.update(ms(50), log).await;
    });
    assert_eq!(log.take(), TRACE);
}

#[test]
fn futures_are_send_if_data_and_context_are_even_when_not_sync() {
    use std::cell::Cell;
    state_machine! {
        async machine M(count: &mut Cell<u8>, out: &mut impl Extend<u8>) {
            events { Go(cell: Cell<u8>), Read(bytes: &[u8]) }
            state A {
                own: Cell<u8> = Cell::new(1),
                enter { yield_now().await }
                on Go(cell) if { yield_now().await; cell.get() > 0 } => A { own: cell },
                on Read(bytes) do { yield_now().await; out.extend(bytes.iter().copied()) }
                every 1s do { yield_now().await; count.set(own.get()) }
            }
        }
    }
    fn send<T>(future: impl Future<Output = T> + Send) -> T {
        block_on(future)
    }
    let (count, out) = (&mut Cell::new(0), &mut Vec::new());
    let a = send(M::start(count, out));
    let mut m = M::from(send(a.go(Cell::new(7), count, out)).unwrap());
    send(m.handle(MEvent::Read(&[1, 2]), count, out)).unwrap();
    send(m.update(ms(1_000), count, out));
    assert_eq!((count.get(), out.as_slice()), (7, [1, 2].as_slice()));
}

async fn slowly<T>(value: T) -> T {
    yield_now().await;
    value
}

state_machine! {
    async machine Link(ledger: &Ledger) {
        events { Go(gift: Token), Upgrade, Reset }
        kept: Token = ledger.token(0),
        on Reset => Source,
        changed(_) { yield_now().await }

        state Source {
            moved: Token = ledger.token(1),
            dropped: Token = ledger.token(2),
            exit { yield_now().await }
            on Go(gift) if slowly(true).await do { yield_now().await }
                => Target { moved, gift, fresh: slowly(ledger.token(3)).await },
            on Upgrade => move Secure { tls: slowly(moved).await } else Closed,
            after 10ms do { yield_now().await } => Closed,
        }
        state Target { moved: Token, gift: Token, fresh: Token, enter { yield_now().await } }
        state Secure { tls: Token, enter { yield_now().await } }
        state Closed
    }
}

/// The state and the number of tokens after dropping the call at each poll in turn.
fn cancel_at_each_poll(call: impl AsyncFn(&mut Link, &Ledger)) -> String {
    let log = &mut Log::default();
    for polls in 0.. {
        let ledger = &Ledger::default();
        let mut link = block_on(Link::new(ledger));
        let has_ended = poll_times(polls, call(&mut link, ledger)).is_some();
        log.note(format!("{} {}", link.state(), ledger.alive()));

        block_on(link.handle(LinkEvent::Reset, ledger)).unwrap();
        assert_eq!(ledger.alive(), 3);
        drop(link);
        assert_eq!(ledger.alive(), 0);
        if has_ended {
            break;
        }
    }
    log.take()
}

#[test]
fn a_cancelled_event_leaves_the_source_or_the_target() {
    let outcomes = cancel_at_each_poll(async |link, ledger| {
        link.handle(LinkEvent::Go(ledger.token(9)), ledger).await.unwrap();
    });
    assert_eq!(outcomes, "Source 3, ".repeat(5) + "Target 4, Target 4, Target 4");
}

#[test]
fn a_cancelled_move_leaves_the_else_state() {
    let outcomes = cancel_at_each_poll(async |link, ledger| {
        link.handle(LinkEvent::Upgrade, ledger).await.unwrap();
    });
    assert_eq!(outcomes, "Source 3, Source 3, Closed 1, Secure 2, Secure 2, Secure 2");
}

#[test]
fn a_cancelled_update_loses_no_timer() {
    let outcomes = cancel_at_each_poll(async |link, ledger| link.update(ms(10), ledger).await);
    assert_eq!(outcomes, "Source 3, Source 3, Source 3, Closed 1, Closed 1");

    for polls in [1, 2] {
        let ledger = &Ledger::default();
        let mut link = block_on(Link::new(ledger));
        poll_times(polls, link.update(ms(10), ledger));
        block_on(link.update(ms(0), ledger));
        assert_eq!(link.state(), LinkState::Closed, "after {polls} polls");
    }
}
