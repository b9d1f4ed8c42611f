fsm_core::state_machine! {
    machine Door {
        events { Open, Close }

        state Closed { on Open => Opened }
        state Opened {
            defer Close,
            on Close => Closed,
        }
    }
}

fn main() {}
