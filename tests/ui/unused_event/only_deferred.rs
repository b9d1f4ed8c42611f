fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Knock }

        state Closed { on Open => Opened }
        state Opened { defer Knock, on Close => Closed }
    }
}

fn main() {}
