//! An async `handle` beside statig's, on a machine whose actions and hooks await work that is ready.

use crate::events::random_and_cycle;
use crate::race::{Contender, Effort, race};
use crate::row::{OURS, Row, STATIG, Target};
use LinkEvent::{Ack, Connect, Data, Hangup};
use anyhow::{Result, ensure};
use statig::prelude::*;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

#[derive(Default)]
struct Wire {
    sent: u64,
}

impl Wire {
    async fn send(&mut self, bytes: u32) {
        self.sent += u64::from(std::future::ready(bytes).await);
    }
}

fsm_core::state_machine! {
    async machine Link(wire: &mut Wire) {
        #[derive(Clone, Copy)]
        events { Connect, Ack, Data(bytes: u32), Hangup }

        state Offline { on Connect do { wire.send(1).await } => Connecting }
        state Connecting { on Ack => Online, on Hangup => Offline }
        state Online {
            enter { wire.send(2).await }
            on Data(bytes) do { wire.send(bytes).await }
            on Hangup do { wire.send(3).await } => Offline,
        }
    }
}

#[state_machine(initial = "State::offline()")]
impl Wire {
    #[state]
    async fn offline(&mut self, event: &LinkEvent) -> Outcome<State> {
        match event {
            Connect => {
                self.send(1).await;
                Transition(State::connecting())
            }
            _ => Super,
        }
    }

    #[state]
    fn connecting(event: &LinkEvent) -> Outcome<State> {
        match event {
            Ack => Transition(State::online()),
            Hangup => Transition(State::offline()),
            _ => Super,
        }
    }

    #[state(entry_action = "greet")]
    async fn online(&mut self, event: &LinkEvent) -> Outcome<State> {
        match event {
            Data(bytes) => {
                self.send(*bytes).await;
                Handled
            }
            Hangup => {
                self.send(3).await;
                Transition(State::offline())
            }
            _ => Super,
        }
    }

    #[action]
    async fn greet(&mut self) {
        self.send(2).await;
    }
}

type Statig = statig::awaitable::InitializedStateMachine<Wire>;

fn start_ours() -> (Link, Wire) {
    let mut wire = Wire::default();
    (finish(Link::new(&mut wire)), wire)
}

fn start_statig() -> Statig {
    finish(Wire::default().uninitialized_state_machine().init())
}

async fn play_ours((link, wire): &mut (Link, Wire), events: &[LinkEvent]) {
    for &event in events {
        let _ = link.handle(event, wire).await;
    }
}

async fn play_statig(link: &mut Statig, events: &[LinkEvent]) {
    for event in events {
        link.handle(event).await;
    }
}

pub fn run(effort: Effort) -> Result<Vec<Row>> {
    let cycle = [Connect, Ack, Data(10), Data(20), Hangup];
    let inputs = random_and_cycle(effort, &cycle);
    let mut ours = start_ours();
    let allocated = allocation_counter::measure(|| finish(play_ours(&mut ours, &inputs[0].1)));
    ensure!(allocated.count_total == 0, "an async `handle` allocated");
    Ok(inputs.iter().map(|(input, events)| time(input, events, effort)).collect())
}

fn time(input: &'static str, events: &[LinkEvent], effort: Effort) -> Row {
    let ours = Contender::new(
        OURS,
        start_ours(),
        |state| finish(play_ours(state, events)),
        |(link, wire)| (link.is(LinkState::Online), wire.sent),
    );
    let statig = Contender::new(
        STATIG,
        start_statig(),
        |link| finish(play_statig(link, events)),
        |link| (matches!(link.state(), State::Online {}), link.inner().sent),
    );
    let figures = race(effort.rounds(), events.len(), vec![ours, statig]);
    Row::new("Async `handle`", "ns per event", figures, &[Target::Times(2.0, STATIG)]).on(input)
}

/// Nothing here waits, so one poll is enough and no executor is measured.
fn finish<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("all the awaited work is ready"),
    }
}
