//! A TCP client on tokio, run against an unreliable server that it starts on loopback.
//!
//! It shows an `async machine` driven by `run`: a `task` cancelled by a timeout, exponential
//! back-off, a keep-alive that traffic resets, and messages deferred while offline.
//!
//! ```text
//! cd examples/client && cargo run
//! ```

mod link;
mod machine;
mod server;
#[cfg(test)]
mod tests;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use fsm_core::{Change, TokioClock};
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::{Instant, timeout};
use tokio_stream::wrappers::UnboundedReceiverStream;

use link::Link;
use machine::{Client, ClientEvent, ClientState, Host};

/// Says two things to the server, and leaves once it has been welcomed back.
struct Chat<Log> {
    server: SocketAddr,
    events: UnboundedSender<ClientEvent>,
    log: Log,
}

impl<Log> Chat<Log> {
    fn post(&self, event: ClientEvent) {
        self.events.send(event).expect("the client reads events for as long as it runs");
    }
}

impl<Log: FnMut(String)> Host for Chat<Log> {
    fn connect(&mut self) -> impl Future<Output = io::Result<Link>> + use<Log> {
        let server = self.server;
        async move {
            let link = Link::new(TcpStream::connect(server).await?);
            let _greeting = link.next_line().await?;
            Ok(link)
        }
    }

    fn receive(&mut self, line: String) {
        (self.log)(format!("  received {line:?}"));
        match line.as_str() {
            "hello" => self.post(ClientEvent::Send("how are you?".to_owned())),
            "welcome back" => self.post(ClientEvent::Stop),
            _ => {}
        }
    }

    fn failed(&mut self, error: io::Error) {
        (self.log)(format!("  {error}"));
    }

    fn changed(&mut self, change: Change<ClientState>) {
        (self.log)(format!("{} ({})", change.to, change.cause));
    }
}

async fn converse(log: impl FnMut(String)) -> io::Result<()> {
    let socket = TcpSocket::new_v4()?;
    socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
    let (events, inbox) = mpsc::unbounded_channel();
    let mut chat = Chat { server: socket.local_addr()?, events, log };
    let server = tokio::spawn(server::serve(socket));

    // There is no connection yet: the machine holds this back until there is.
    chat.post(ClientEvent::Send("hello".to_owned()));

    let mut client = Client::new(&mut chat).await;
    let on_refused = |refused| eprintln!("not sent: {refused}");
    let run =
        client.run(UnboundedReceiverStream::new(inbox), TokioClock::new(), on_refused, &mut chat);
    timeout(Duration::from_secs(30), run).await?;
    server.await?
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let start = Instant::now();
    converse(|entry| println!("{:>5} ms  {entry}", start.elapsed().as_millis())).await
}
