use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::Duration;

use fsm_core::{Change, TokioClock};
use tokio::time::{Instant, sleep, timeout};

use crate::link::Link;
use crate::machine::ClientState::{Backoff, Connecting, Probing, Quiet};
use crate::machine::{Client, ClientEvent, ClientState, Host};

enum Attempt {
    Refused,
    Hangs,
    Succeeds(Link),
}

/// Plays back its attempts and then refuses. Records each state with its millisecond.
struct Mock {
    attempts: VecDeque<Attempt>,
    start: Instant,
    states: Vec<(u128, ClientState)>,
    received: Vec<String>,
}

impl Host for Mock {
    fn connect(&mut self) -> impl Future<Output = io::Result<Link>> + use<> {
        let attempt = self.attempts.pop_front().unwrap_or(Attempt::Refused);
        async move {
            match attempt {
                Attempt::Refused => Err(ErrorKind::ConnectionRefused.into()),
                Attempt::Hangs => std::future::pending().await,
                Attempt::Succeeds(link) => Ok(link),
            }
        }
    }

    fn receive(&mut self, line: String) {
        self.received.push(line);
    }

    fn failed(&mut self, _error: io::Error) {}

    fn changed(&mut self, change: Change<ClientState>) {
        self.states.push((self.start.elapsed().as_millis(), change.to));
    }
}

/// An attempt that succeeds, and the server's end of it.
fn connection() -> (Attempt, Link) {
    let (near, far) = tokio::io::duplex(1024);
    (Attempt::Succeeds(Link::new(near)), Link::new(far))
}

/// Runs a client for some milliseconds of tokio's paused clock.
async fn run(millis: u64, attempts: impl Into<VecDeque<Attempt>>, lines: &[&str]) -> Mock {
    let (attempts, start) = (attempts.into(), Instant::now());
    let mut host = Mock { attempts, start, states: Vec::new(), received: Vec::new() };
    let events = tokio_stream::iter(lines.iter().map(|&line| ClientEvent::Send(line.to_owned())));
    let mut client = Client::new(&mut host).await;
    let run = client.run(events, TokioClock::new(), |refused| panic!("{refused}"), &mut host);
    timeout(Duration::from_millis(millis), run).await.expect_err("only Stop ends the client");
    host
}

#[tokio::test(start_paused = true)]
async fn the_back_off_doubles_up_to_a_limit() {
    let host = run(10_000, [], &[]).await;
    let attempts = host.states.iter().filter(|(_, state)| *state == Connecting);
    let times: Vec<_> = attempts.map(|(time, _)| *time).collect();
    assert_eq!(times, [0, 100, 300, 700, 1500, 3100, 6300, 9500]);
}

#[tokio::test(start_paused = true)]
async fn an_attempt_that_hangs_times_out() {
    let (success, _server) = connection();
    let host = run(700, [Attempt::Hangs, success], &[]).await;
    assert_eq!(host.states, [(0, Connecting), (500, Backoff), (600, Connecting), (600, Quiet)]);
}

#[tokio::test(start_paused = true)]
async fn traffic_resets_the_keep_alive_and_silence_ends_the_connection() {
    let (success, mut server) = connection();
    let serve = async {
        sleep(Duration::from_millis(300)).await;
        server.send("news").await.unwrap();
        assert_eq!(server.next_line().await.unwrap(), "ping");
        sleep(Duration::from_millis(50)).await;
        server.send("pong").await.unwrap();
    };
    let (host, ()) = tokio::join!(run(1700, [success], &[]), serve);
    let states =
        [(0, Quiet), (300, Quiet), (700, Probing), (750, Quiet), (1150, Probing), (1650, Backoff)];
    assert_eq!(host.states[1..], states);
    assert_eq!(host.received, ["news"]);
}

#[tokio::test(start_paused = true)]
async fn a_dropped_client_reconnects_with_a_fresh_back_off() {
    let ((first, server), (second, _server)) = (connection(), connection());
    let hang_up = async {
        sleep(Duration::from_millis(350)).await;
        drop(server);
    };
    let (host, ()) = tokio::join!(run(500, [Attempt::Refused, first, second], &[]), hang_up);
    assert_eq!(host.states[3..], [(100, Quiet), (350, Backoff), (450, Connecting), (450, Quiet)]);
}

#[tokio::test(start_paused = true)]
async fn lines_sent_while_offline_arrive_in_order() {
    let (success, server) = connection();
    run(200, [Attempt::Refused, success], &["one", "two"]).await;
    assert_eq!(server.next_line().await.unwrap(), "one");
    assert_eq!(server.next_line().await.unwrap(), "two");
}

#[tokio::test]
async fn survives_the_real_server() {
    let mut log = Vec::new();
    crate::converse(|entry| log.push(entry)).await.unwrap();
    // How many attempts are refused depends on the real clock, so other entries may come between.
    let mut entries = log.iter();
    for expected in [
        "Backoff (after)",
        "received \"hello\"",
        "received \"how are you?\"",
        "Probing (after)",
        "Backoff (done)",
        "received \"welcome back\"",
        "Stopped (Stop)",
    ] {
        assert!(entries.any(|entry| entry.trim() == expected), "no {expected} in {log:#?}");
    }
}
