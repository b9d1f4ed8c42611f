fsm_core::state_machine! {
    machine Door {
        state Closed { when true => Opened }
        state Opened { when true => Closed }
    }
}

fn main() {}
