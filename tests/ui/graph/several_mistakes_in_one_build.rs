fsm_core::state_machine! {
    machine Door {
        events { Open, Close, Knock }

        state Closed { on Open => Opend }
        state Opened { on Close => Stuck, on Close => Closed }
        state Stuck {}
        state Locked { on Open => Closed }
    }
}

fn main() {}
