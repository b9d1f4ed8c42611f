fsm_core::state_machine! {
    machine Door {
        events { name }

        state Closed { on name => Closed }
    }
}

fn main() {}
