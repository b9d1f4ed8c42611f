fsm_core::state_machine! {
    machine Link {
        events { Upgrade }
        state Plain {
            socket: String,
            on Upgrade => move Secure { tls: socket } else history Closed,
        }
        final state Secure { tls: String }
        final state Closed { last: String = String::new() }
    }
}

fn main() {
    let _ = Link::state;
}
