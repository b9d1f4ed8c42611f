fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Knock }

        state Closed { on Open => Opened }
        state Opened { on Close => Closed }
    }
}

fn main() {}
