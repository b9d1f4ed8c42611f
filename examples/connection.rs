//! A connection that can send only while it is open.
//!
//! It shows the two APIs of one declaration: typestate, where sending too early does not compile,
//! and the dispatcher, where it is refused at run time.
//!
//! ```text
//! cargo run --example connection
//! ```

use std::time::Duration;

use fsm_core::state_machine;

state_machine! {
    machine Connection(wire: &mut impl Wire) {
        events { Connect, Accepted, Send(text: &str), Close }

        state Closed { on Connect => Connecting }
        state Connecting {
            enter { wire.write("HELLO") }
            on Accepted => Open,
            on Close => Closed,
            after 5s => Closed,
        }
        state Open {
            on Send(text) do { wire.write(text) }
            on Connect => stay,
            on Close => Closed,
            exit { wire.write("BYE") }
        }
    }
}

trait Wire {
    fn write(&mut self, text: &str);
}

struct Console;

impl Wire for Console {
    fn write(&mut self, text: &str) {
        println!("    wire: {text}");
    }
}

/// When the order of events is written in the code, the compiler checks it.
fn typestate(wire: &mut impl Wire) -> ConnectionClosed {
    let connecting = Connection::start(wire).connect(wire);
    // connecting.send("too early", wire); // error: no method named `send`
    let mut open = connecting.accepted(wire);
    open.send("ping", wire);
    open.connect(wire);
    open.close(wire)
}

/// When events come from outside, the dispatcher hands back those that do not fit.
fn dispatcher(mut connection: Connection, wire: &mut impl Wire) {
    use ConnectionEvent::{Accepted, Close, Connect, Send};
    for event in [Send("too early"), Connect, Accepted, Connect, Send("ping"), Close, Connect] {
        let name = event.name();
        match connection.handle(event, wire) {
            Ok(()) => println!("  {name}: now {}", connection.state()),
            Err(refused) => println!("  {refused}"),
        }
    }
    connection.update(Duration::from_secs(5), wire);
    println!("  5s without an answer: now {}", connection.state());
}

fn main() {
    println!("Typestate");
    let closed = typestate(&mut Console);
    println!("Dispatcher");
    dispatcher(closed.into(), &mut Console);
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Wire for Vec<String> {
        fn write(&mut self, text: &str) {
            self.push(text.to_owned());
        }
    }

    #[test]
    fn both_apis_put_the_same_on_the_wire() {
        let mut wire = Vec::new();
        let closed = typestate(&mut wire);
        assert_eq!(wire, ["HELLO", "ping", "BYE"]);
        dispatcher(closed.into(), &mut wire);
        assert_eq!(wire[3..], ["HELLO", "ping", "BYE", "HELLO"]);
    }

    #[test]
    fn sending_while_closed_hands_the_text_back() {
        let wire = &mut Vec::new();
        let refused = Connection::new(wire).handle(ConnectionEvent::Send("hi"), wire).unwrap_err();
        assert_eq!(refused.state, ConnectionState::Closed);
        assert!(matches!(refused.event, ConnectionEvent::Send("hi")));
    }

    #[test]
    fn connecting_gives_up_after_five_seconds() {
        let wire = &mut Vec::new();
        let mut connection = Connection::from(Connection::start(wire).connect(wire));
        connection.update(Duration::from_millis(4999), wire);
        assert_eq!(connection.state(), ConnectionState::Connecting);
        connection.update(Duration::from_millis(1), wire);
        assert_eq!(connection.state(), ConnectionState::Closed);
    }
}
