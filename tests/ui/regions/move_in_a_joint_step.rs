fsm_core::state_machine! {
    machine Link {
        events { Upgrade }

        parallel state Up {
            state Transport {
                state Plain {
                    socket: String = String::new(),
                    on Upgrade => move Secure { tls: socket.into_bytes() } else Closed,
                }
                state Secure { tls: Vec<u8> }
                final state Closed
            }
            state Log { on Upgrade => stay }
        }
    }
}

fn main() {}
