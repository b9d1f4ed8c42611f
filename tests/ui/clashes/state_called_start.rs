fsm_core::state_machine! {
    machine Door {
        events { Open }

        state start { on Open => Closed }
        state Closed { on Open => start }
    }
}

fn main() {}
