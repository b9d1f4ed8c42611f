fsm_core::state_machine! {
    machine Game {
        events { Ping, Pong }

        state Playing {
            on Ping raise Pong,
            on Pong raise Ping,
        }
    }
}

fn main() {}
