fsm_core::state_machine! {
    machine Door {
        events { Open }

        state name { on Open => Closed }
        state Closed { on Open => name }
    }
}

fn main() {}
