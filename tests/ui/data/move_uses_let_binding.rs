fsm_core::state_machine! {
    machine Link {
        events { Upgrade }
        state Plain {
            socket: String,
            on Upgrade if let Some(_key) = socket.pop() => move Secure { tls: _key.into() } else Closed,
        }
        final state Secure { tls: String }
        final state Closed { last: String = String::new() }
    }
}

fn main() {
    let _ = Link::state;
}
