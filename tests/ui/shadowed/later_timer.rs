fsm_core::state_machine! {
    machine Door {
        state Opened {
            after 5s => Closed,
            after 1min => Alarm,
        }
        final state Closed,
        final state Alarm,
    }
}

fn main() {}
