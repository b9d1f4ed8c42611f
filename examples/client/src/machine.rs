//! A client that keeps a connection up, whatever the server does.

use std::io;
use std::time::Duration;

use fsm_core::{Change, state_machine};

use crate::link::Link;

const CONNECT_TIMEOUT: Duration = Duration::from_millis(500);
const KEEP_ALIVE: Duration = Duration::from_millis(400);
const PONG_TIMEOUT: Duration = Duration::from_millis(500);

state_machine! {
    pub async machine Client(host: &mut impl Host) {
        #[derive(Debug)]
        events { Send(line: String), Stop }

        changed(change) { host.changed(change) }
        on Stop => Stopped,

        state Offline {
            failures: u32 = 0,
            defer Send,

            state Connecting {
                task { host.connect() }
                done Ok(link) => Online { link },
                done Err(error) do { host.failed(error) } => Backoff,
                // Leaving the state drops its task, which abandons the attempt.
                after CONNECT_TIMEOUT => Backoff,
            }
            state Backoff { after backoff(*failures) do { *failures += 1 } => Connecting }
        }
        state Online {
            link: Link,
            on Send(line) if let Err(error) = link.send(&line).await
                do { host.failed(error) } => Backoff,
            on Send => stay,

            // Each line enters this state anew, which starts the next read and resets the
            // keep-alive. Moving from Quiet to Probing stays inside it, so the read goes on.
            state Listening {
                task { link.next_line() }
                done Ok(line) if line == "pong" => Listening,
                done Ok(line) do { host.receive(line) } => Listening,
                done Err(error) do { host.failed(error) } => Backoff,

                state Quiet {
                    after KEEP_ALIVE => match link.send("ping").await {
                        Ok(()) => Probing,
                        Err(_) => Backoff,
                    }
                }
                state Probing { after PONG_TIMEOUT => Backoff }
            }
        }
        final state Stopped
    }
}

/// 100 ms, doubling with each failure in a row up to 3.2 s.
fn backoff(failures: u32) -> Duration {
    Duration::from_millis(100 << failures.min(5))
}

/// The application around the client.
pub trait Host {
    /// Starts one attempt to reach the server. A task's future may not borrow, hence `use<Self>`.
    fn connect(&mut self) -> impl Future<Output = io::Result<Link>> + use<Self>;
    fn receive(&mut self, line: String);
    fn failed(&mut self, error: io::Error);
    fn changed(&mut self, change: Change<ClientState>);
}
