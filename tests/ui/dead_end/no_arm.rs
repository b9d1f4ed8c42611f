fsm_core::state_machine! {
    machine Door {
        events { Open }

        state Closed { on Open => Opened }
        state Opened {}
    }
}

fn main() {}
