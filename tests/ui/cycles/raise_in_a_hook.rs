fsm_core::state_machine! {
    machine Link {
        events { Retry }

        state Connecting {
            enter raise Retry,
            on Retry => Connecting,
        }
    }
}

fn main() {}
